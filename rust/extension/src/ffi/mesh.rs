//! A mesh that a worker thread hands to the main one.

use godot::classes::ArrayMesh;
use godot::prelude::*;

/// A reference to a mesh that may change threads, since all that it can do is count and be dropped.
pub struct SendMesh(Gd<ArrayMesh>);

// SAFETY: the engine counts references atomically, and lets any thread free a resource.
unsafe impl Send for SendMesh {}

impl SendMesh {
    pub fn new(mesh: &Gd<ArrayMesh>) -> Self {
        Self(mesh.clone())
    }

    pub fn is_shared(&self) -> bool {
        self.0.get_reference_count() > 1
    }
}
