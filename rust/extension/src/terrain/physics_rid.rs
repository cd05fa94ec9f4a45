//! A body or a shape on the physics server.

use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::prelude::*;

/// It is freed when dropped.
pub struct PhysicsRid(pub Rid);

impl PhysicsRid {
    /// A body that is in no space yet. Physics reports `owner` as the collider.
    pub fn static_body(owner: InstanceId) -> Self {
        let mut server = PhysicsServer3D::singleton();
        let rid = server.body_create();
        server.body_set_mode(rid, BodyMode::STATIC);
        server.body_attach_object_instance_id(rid, owner.to_i64() as u64);
        Self(rid)
    }

    pub fn place_body(&self, transform: Transform3D) {
        PhysicsServer3D::singleton().body_set_state(self.0, BodyState::TRANSFORM, &transform.to_variant());
    }
}

impl Drop for PhysicsRid {
    fn drop(&mut self) {
        PhysicsServer3D::singleton().free_rid(self.0);
    }
}
