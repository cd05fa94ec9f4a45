//! What a terrain tells the nodes that grow on it.

use glam::Vec3;
use godot::prelude::*;
use quadland_terrain::scatter::{Audience, Site};

use super::CdlodTerrain;
pub use super::collider::PhysicsRid;
pub use super::listener::{Listener, Watch};
pub use super::multimesh::MultiMeshInstance;
use super::nodes::nodes_in_tree;
pub use super::typed_list::TypedList;
use super::viewers::current_camera;
pub use super::viewers::drawn_transform;
use crate::convert::ToGlam;

impl CdlodTerrain {
    /// Whom the ground is drawn for.
    pub fn audience(&self, site: &Site) -> Audience {
        Audience::new(site, &self.viewers().eyes(), self.drawing.view())
    }

    /// The global positions that need solid ground.
    pub fn target_positions(&self) -> Vec<Vec3> {
        let mut lists = [&self.collision_targets, &self.viewers].into_iter().map(nodes_in_tree);
        let targets =
            lists.find(|nodes| !nodes.is_empty()).unwrap_or_else(|| Vec::from_iter(current_camera(&self.base())));
        targets.iter().map(|target| target.get_global_position().glam()).collect()
    }
}
