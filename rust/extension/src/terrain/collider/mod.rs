//! Collision: static bodies made straight on the physics server, each holding a block of square tiles.

mod bodies;
mod tiles;

use bodies::BodySettings;
use godot::classes::{PhysicsMaterial, ProjectSettings};
use godot::prelude::*;
use quadland_terrain::collision::{Coverage, Physics, Recipe, radius_for};
use quadland_terrain::{Map, Placement, Snapshot};
use tiles::Tiles;

use super::listener::Listener;
use super::nodes::NodeList;
use super::viewers::target_positions;
use crate::convert::ToGlam;

/// What a terrain asks of its collider.
pub struct CollisionSettings {
    pub node: Gd<Node3D>,
    /// `None` if there is none, or collision is off.
    pub map: Option<Map>,
    pub height_scale: f32,
    pub origin_cell: Vector2i,
    pub layer: u32,
    pub mask: u32,
    pub material: Option<Gd<PhysicsMaterial>>,
    pub radius: f32,
    /// The first of these that has a node in the tree needs solid ground.
    pub targets: [NodeList; 2],
}

/// A terrain's collider, and what keeps it up to date.
#[derive(Default)]
pub struct Collision {
    tiles: Option<Tiles>,
    /// The physics space and its engine, while the node is in a world.
    space: Option<(Rid, Physics)>,
    physics_frames: Option<Listener>,
}

impl Collision {
    /// The node has entered a world. In the editor it has no `physics_frames`.
    pub fn start(&mut self, space: Rid, physics_frames: Option<Listener>) {
        let engine = ProjectSettings::singleton().get_setting_with_override("physics/3d/physics_engine");
        self.space = Some((space, if engine.to_string().contains("Jolt") { Physics::Jolt } else { Physics::Godot }));
        self.physics_frames = physics_frames;
    }

    /// The node is leaving its world. The tiles are kept, so that a change of parent does not build them again.
    pub fn stop(&mut self) {
        self.space = None;
        self.physics_frames = None;
        if let Some(tiles) = &mut self.tiles {
            tiles.bodies.leave_space();
        }
    }

    /// Catches up with the map's edits and with the targets.
    pub fn update(&mut self, settings: &CollisionSettings) {
        self.cover(settings, |map, placement| {
            radius_for(map, placement, settings.radius).map_or(Coverage::WholeMap, |radius| {
                Coverage::near(
                    placement,
                    target_positions(&settings.node, settings.targets.each_ref()).into_iter(),
                    radius,
                )
            })
        });
    }

    /// Catches up with the map's edits, and makes solid what `coverage` asks for.
    pub fn cover(&mut self, settings: &CollisionSettings, coverage: impl FnOnce(&Snapshot, &Placement) -> Coverage) {
        let (Some(body), Some(map), Some((_, physics))) = (self.body_settings(settings), &settings.map, self.space)
        else {
            self.tiles = None;
            return;
        };
        let map = map.snapshot();
        let frame = map.frame(settings.height_scale, settings.origin_cell.glam());
        let placement = Placement { frame, transform: body.transform.glam() };
        let recipe = Recipe::new(physics, frame, placement.node_scale().y);
        let tiles = self.tiles.get_or_insert_with(|| Tiles::new(settings.node.instance_id(), body, recipe));
        tiles.bodies.configure(body);
        tiles.update(&map, recipe, coverage(&map, &placement));
    }

    /// Only a physics frame may call it.
    pub fn wake_sleepers(&mut self) {
        if let Some(tiles) = &mut self.tiles {
            tiles.wake_sleepers();
        }
    }

    /// Passes on what takes no rebuilding: the ground's place, its layers, and that collision is off.
    pub fn sync_bodies(&mut self, settings: &CollisionSettings) {
        if settings.map.is_none() {
            self.tiles = None;
        }
        if let (Some(body), Some(tiles)) = (self.body_settings(settings), &mut self.tiles) {
            tiles.bodies.configure(body);
        }
    }

    /// `None` when there should be no collision.
    fn body_settings(&self, settings: &CollisionSettings) -> Option<BodySettings> {
        let (space, _) = self.space.filter(|_| settings.map.is_some())?;
        let transform = settings.node.get_global_transform();
        let material = settings.material.as_ref();
        // The server takes "rough" and "absorbent" as a minus sign.
        let signed = |value: f32, minus: bool| if minus { -value } else { value };
        (transform.is_finite() && transform.basis.determinant().is_normal()).then(|| BodySettings {
            space,
            transform,
            origin_cell: settings.origin_cell,
            layer: settings.layer,
            mask: settings.mask,
            friction: material.map_or(1.0, |material| signed(material.get_friction(), material.is_rough())),
            bounce: material.map_or(0.0, |material| signed(material.get_bounce(), material.is_absorbent())),
        })
    }
}
