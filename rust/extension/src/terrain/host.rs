//! What a terrain tells the nodes that grow on it.

use glam::Vec3;
use godot::prelude::*;
use quadland_terrain::scatter::{Audience, Site};

use super::CdlodTerrain;
pub use super::lender::Lender;
pub use super::listener::{Listener, Watch};
pub use super::multimesh::MultiMeshInstance;
pub use super::physics_rid::PhysicsRid;
pub use super::typed_list::TypedList;
pub use super::viewers::drawn_transform;
use super::viewers::target_positions;

impl CdlodTerrain {
    /// Whom the ground is drawn for.
    pub fn audience(&self, site: &Site) -> Audience {
        Audience::new(site, &self.viewers().eyes(), self.drawing.view())
    }

    /// The global positions that need solid ground.
    pub fn target_positions(&self) -> Vec<Vec3> {
        target_positions(&self.base(), [&self.collision_targets, &self.viewers])
    }
}
