//! A MultiMesh on the rendering server.

use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{MultiMesh, RenderingServer};
use godot::prelude::*;

use crate::ffi::by_name;

/// A MultiMesh in the world. It is no node, so it is never saved, duplicated or found among its owner's children.
pub struct MultiMeshInstance {
    pub rid: Rid,
    pub multimesh: Gd<MultiMesh>,
}

impl MultiMeshInstance {
    pub fn new(multimesh: Gd<MultiMesh>, casting: ShadowCastingSetting, owner: InstanceId) -> Self {
        let mut server = RenderingServer::singleton();
        let rid = server.instance_create();
        server.instance_set_base(rid, multimesh.get_rid());
        server.instance_attach_object_instance_id(rid, owner.to_i64() as u64);
        server.instance_geometry_set_cast_shadows_setting(rid, casting);
        // Engine 4.4 interpolates in the server, and the transform that we give is interpolated already.
        let set_interpolated = by_name("RenderingServer.instance_set_interpolated");
        if server.has_method(set_interpolated) {
            server.call(set_interpolated, vslice![rid, false]);
        }
        Self { rid, multimesh }
    }
}

impl Drop for MultiMeshInstance {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.rid);
    }
}
