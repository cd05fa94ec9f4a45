//! The one patch mesh, and the two MultiMeshes that repeat it: one for colour and one for shadows.

use glam::{UVec2, Vec2, Vec3};
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{ArrayMesh, MultiMesh, RenderingServer};
use godot::prelude::*;
use quadland_cdlod::{SampleRect, grid_indices};

use crate::ffi::by_name;
use crate::terrain::mesh::array_mesh;

/// The shader places every vertex. Origins in the transforms would round differently for each patch, and open cracks far
/// from the world's origin.
const IDENTITY: [f32; 12] = [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0];

/// What the engine must know of an instance.
#[derive(Clone, Copy, PartialEq)]
pub struct Pose {
    pub scenario: Rid,
    pub transform: Transform3D,
    pub layers: u32,
    pub material: Rid,
}

/// What takes new instances to change.
#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    pub patch_size: u32,
    pub capacity: usize,
    pub has_double_sided_shadows: bool,
}

pub struct Instances {
    pub shape: Shape,
    pose: Option<Pose>,
    bounds: Option<Aabb>,
    color: Batch,
    shadow: Batch,
}

impl Instances {
    pub fn new(shape: Shape, owner: InstanceId) -> Self {
        let transforms = PackedFloat32Array::from(IDENTITY.repeat(shape.capacity));
        let batch = |is_double_sided| Batch::new(&patch_mesh(shape.patch_size, is_double_sided), &transforms, owner);
        let (color, shadow) = (batch(false), batch(shape.has_double_sided_shadows));
        let mut server = RenderingServer::singleton();
        server.instance_geometry_set_cast_shadows_setting(color.instance, ShadowCastingSetting::OFF);
        server.instance_geometry_set_cast_shadows_setting(shadow.instance, ShadowCastingSetting::SHADOWS_ONLY);
        Self { shape, pose: None, bounds: None, color, shadow }
    }

    pub fn set_pose(&mut self, pose: Pose) {
        let old = self.pose.replace(pose);
        if old == Some(pose) {
            return;
        }
        let mut server = RenderingServer::singleton();
        for instance in [self.color.instance, self.shadow.instance] {
            server.instance_set_transform(instance, pose.transform);
            if old.map(|old| Pose { transform: pose.transform, ..old }) != Some(pose) {
                server.instance_set_scenario(instance, pose.scenario);
                server.instance_set_layer_mask(instance, pose.layers);
                server.instance_geometry_set_material_override(instance, pose.material);
            }
        }
    }

    /// Leaves the world until the next [`Self::set_pose`].
    pub fn withdraw(&mut self) {
        if self.pose.take().is_some() {
            for instance in [self.color.instance, self.shadow.instance] {
                RenderingServer::singleton().instance_set_scenario(instance, Rid::Invalid);
            }
        }
    }

    /// Sets the local box round the ground. After an edit it is set even if it is the same, which makes lights draw their
    /// cached shadows again.
    pub fn set_bounds(&mut self, bounds: Aabb, is_edited: bool) {
        if self.bounds.replace(bounds) != Some(bounds) || is_edited {
            for batch in [&mut self.color, &mut self.shadow] {
                batch.multimesh.set_custom_aabb(bounds);
            }
        }
    }

    /// Draws the first `color` patches of the table, and the shadows of the first `shadow`.
    pub fn set_counts(&mut self, color: usize, shadow: usize) {
        for (batch, count) in [(&mut self.color, color), (&mut self.shadow, shadow)] {
            if std::mem::replace(&mut batch.count, count) != count {
                batch.multimesh.set_visible_instance_count(count as i32);
            }
        }
    }
}

/// A MultiMesh in the world. It is no node, so it is never saved, duplicated or found among the terrain's children.
struct Batch {
    instance: Rid,
    multimesh: Gd<MultiMesh>,
    count: usize,
}

impl Batch {
    fn new(mesh: &Gd<ArrayMesh>, transforms: &PackedFloat32Array, owner: InstanceId) -> Self {
        let mut multimesh = MultiMesh::new_gd();
        multimesh.set_transform_format(TransformFormat::TRANSFORM_3D);
        multimesh.set_mesh(mesh);
        multimesh.set_instance_count((transforms.len() / IDENTITY.len()) as i32);
        multimesh.set_buffer(transforms);
        multimesh.set_visible_instance_count(0);

        let mut server = RenderingServer::singleton();
        let instance = server.instance_create();
        server.instance_set_base(instance, multimesh.get_rid());
        server.instance_attach_object_instance_id(instance, owner.to_i64() as u64);
        // Engine 4.4 interpolates in the server, and the transform that we give is interpolated already.
        let set_interpolated = by_name("RenderingServer.instance_set_interpolated");
        if server.has_method(set_interpolated) {
            server.call(set_interpolated, vslice![instance, false]);
        }
        Self { instance, multimesh, count: 0 }
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.instance);
    }
}

/// A flat grid whose vertices lie at whole numbers. The normals and UVs are there for the shader to overwrite.
///
/// The engine has no setting for shadows only *and* double-sided, so a double-sided mesh has each triangle twice.
fn patch_mesh(patch_size: u32, is_double_sided: bool) -> Gd<ArrayMesh> {
    let quads = UVec2::splat(patch_size);
    let grid = SampleRect::new(UVec2::ZERO, quads + 1);
    let positions: Vec<_> = grid.samples().map(|at| Vec3::new(at.x as f32, 0.0, at.y as f32)).collect();
    let backs = grid_indices(quads).filter(|_| is_double_sided).map(|[a, b, c]| [a, c, b]);
    let indices: Vec<_> = grid_indices(quads).chain(backs).flatten().collect();
    array_mesh(&positions, &vec![Vec3::Y; grid.area()], &vec![Vec2::ZERO; grid.area()], &indices)
}
