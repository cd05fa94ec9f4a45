//! A little solid ground for the editor, whose Snap to Floor and whose dropping of scenes cast physics rays.

use glam::Vec3;
use godot::prelude::*;
use quadland_terrain::collision::Coverage;

use super::CdlodTerrain;
use super::collider::{Collision, CollisionSettings};

const RADIUS_IN_CELLS: f32 = 8.0;

/// It is apart from the terrain's own collider, which a tool script may be using.
pub struct Floor(Collision);

impl Floor {
    pub fn new(space: Rid) -> Self {
        let mut collision = Collision::default();
        collision.start(space, None);
        Self(collision)
    }

    /// Makes the ground solid under global `spots`, even with collision off. Only a physics frame may call it.
    pub fn lay(&mut self, terrain: &Gd<CdlodTerrain>, spots: impl Iterator<Item = Vec3>) {
        let (usual, map) = (terrain.bind().collision_settings(), terrain.bind().map.clone());
        let settings = CollisionSettings { map, layer: usual.layer.max(1), ..usual };
        self.0.cover(&settings, |_, placement| {
            Coverage::near(placement, spots, RADIUS_IN_CELLS * placement.cell_width())
        });
        self.0.wake_sleepers();
    }
}
