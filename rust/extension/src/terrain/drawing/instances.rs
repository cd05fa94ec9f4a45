//! The MultiMeshes that repeat the patch mesh: one for colour, and one or many for shadows.

use glam::{UVec2, Vec2, Vec3};
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{ArrayMesh, MultiMesh, RenderingServer};
use godot::prelude::*;
use quadland_cdlod::internal::Frame;
use quadland_cdlod::{SampleRect, grid_indices};
use quadland_terrain::draw::ShadowBatch;

use crate::convert::aabb;
use crate::terrain::mesh::array_mesh;
use crate::terrain::multimesh::MultiMeshInstance;

/// The shader places every vertex. Origins in the transforms would round differently for each patch, and open cracks far
/// from the world's origin.
const IDENTITY: [f32; 12] = [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0];

/// The fewest patches that a MultiMesh has room for: enough for any shadow batch at the default settings.
const LEAST_CAPACITY: usize = 64;

/// Triangles are drawn in strips of so many quads across, which lets a GPU reuse more vertices than whole rows do.
const STRIP_QUADS: u32 = 4;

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
    pub has_double_sided_shadows: bool,
    pub owner: InstanceId,
}

pub struct Instances {
    pub shape: Shape,
    pose: Option<Pose>,
    color: Batch,
    /// All the shadows, while there are no batches. It spans the ground even then, so that every light hears of an edit.
    shadow: Batch,
    shadow_batches: Vec<Batch>,
}

impl Instances {
    pub fn new(shape: Shape) -> Self {
        let color = Batch::new(&patch_mesh(shape.patch_size, false, 0), ShadowCastingSetting::OFF, shape.owner);
        Self { shape, pose: None, color, shadow: Batch::for_shadows(shape, 0), shadow_batches: Vec::new() }
    }

    pub fn set_pose(&mut self, pose: Pose) {
        let old = self.pose.replace(pose);
        if old != Some(pose) {
            self.all().for_each(|batch| batch.set_pose(old, pose));
        }
    }

    /// Leaves the world until the next [`Self::set_pose`].
    pub fn withdraw(&mut self) {
        if self.pose.take().is_some() {
            let mut server = RenderingServer::singleton();
            self.all().for_each(|batch| server.instance_set_scenario(batch.instance.rid, Rid::Invalid));
        }
    }

    /// Sets the local box round the ground. After an edit it is set even if it is the same, which makes lights draw their
    /// cached shadows again.
    pub fn set_bounds(&mut self, bounds: Aabb, is_edited: bool) {
        if is_edited {
            self.shadow.bounds = None;
        }
        self.color.set_bounds(bounds);
        self.shadow.set_bounds(bounds);
    }

    /// Draws the first `color` patches of the table, and the shadows of the first `shadow`.
    pub fn set_counts(&mut self, color: usize, shadow: usize) {
        self.color.set_count(color);
        self.shadow.set_count(shadow);
    }

    /// Draws the shadows of a plan's batches, which `frame` puts in local space.
    pub fn set_shadow_batches(&mut self, wanted: &[ShadowBatch], frame: &Frame) {
        self.shadow_batches.truncate(wanted.len());
        for number in self.shadow_batches.len()..wanted.len() {
            let batch = Batch::for_shadows(self.shape, number + 1);
            self.pose.inspect(|&pose| batch.set_pose(None, pose));
            self.shadow_batches.push(batch);
        }
        for (batch, wanted) in self.shadow_batches.iter_mut().zip(wanted) {
            if wanted.count > 0 {
                batch.set_bounds(aabb(frame.local_box(wanted.start, wanted.end, wanted.heights)));
            }
            batch.set_count(wanted.count);
        }
    }

    fn all(&self) -> impl Iterator<Item = &Batch> {
        [&self.color, &self.shadow].into_iter().chain(&self.shadow_batches)
    }
}

struct Batch {
    instance: MultiMeshInstance,
    bounds: Option<Aabb>,
    capacity: usize,
    count: usize,
}

impl Batch {
    fn new(mesh: &Gd<ArrayMesh>, casting: ShadowCastingSetting, owner: InstanceId) -> Self {
        let mut multimesh = MultiMesh::new_gd();
        multimesh.set_transform_format(TransformFormat::TRANSFORM_3D);
        multimesh.set_mesh(mesh);
        let instance = MultiMeshInstance::new(multimesh, casting, owner);
        let mut batch = Self { instance, bounds: None, capacity: 0, count: 0 };
        batch.make_room(LEAST_CAPACITY);
        batch.instance.multimesh.set_visible_instance_count(0);
        batch
    }

    fn for_shadows(shape: Shape, mark: usize) -> Self {
        let mesh = patch_mesh(shape.patch_size, shape.has_double_sided_shadows, mark);
        Self::new(&mesh, ShadowCastingSetting::SHADOWS_ONLY, shape.owner)
    }

    fn set_pose(&self, old: Option<Pose>, pose: Pose) {
        let mut server = RenderingServer::singleton();
        server.instance_set_transform(self.instance.rid, pose.transform);
        if old.map(|old| Pose { transform: pose.transform, ..old }) != Some(pose) {
            server.instance_set_scenario(self.instance.rid, pose.scenario);
            server.instance_set_layer_mask(self.instance.rid, pose.layers);
            server.instance_geometry_set_material_override(self.instance.rid, pose.material);
        }
    }

    fn set_bounds(&mut self, bounds: Aabb) {
        if self.bounds.replace(bounds) != Some(bounds) {
            self.instance.multimesh.set_custom_aabb(bounds);
        }
    }

    fn set_count(&mut self, count: usize) {
        if count > self.capacity {
            self.make_room((2 * count).next_power_of_two());
        }
        if std::mem::replace(&mut self.count, count) != count {
            self.instance.multimesh.set_visible_instance_count(count as i32);
        }
    }

    fn make_room(&mut self, capacity: usize) {
        self.capacity = capacity;
        self.instance.multimesh.set_instance_count(capacity as i32);
        self.instance.multimesh.set_buffer(&PackedFloat32Array::from(IDENTITY.repeat(capacity)));
    }
}

/// A flat grid whose vertices lie at whole numbers. The normals and UVs are there for the shader to overwrite.
///
/// Its height is `mark`: 0, or one more than the number of its shadow batch. Nothing else that differs from one MultiMesh
/// to the next reaches `cdlod_vertex`.
///
/// The engine has no setting for shadows only *and* double-sided, so a double-sided mesh has each triangle twice.
fn patch_mesh(patch_size: u32, is_double_sided: bool, mark: usize) -> Gd<ArrayMesh> {
    let quads = UVec2::splat(patch_size);
    let grid = SampleRect::new(UVec2::ZERO, quads + 1);
    let positions: Vec<_> = grid.samples().map(|at| Vec3::new(at.x as f32, mark as f32, at.y as f32)).collect();
    let mut fronts: Vec<_> = grid_indices(quads).collect();
    fronts.sort_by_key(|[_, _, south_west]| south_west % (patch_size + 1) / STRIP_QUADS);
    let backs = fronts.iter().filter(|_| is_double_sided).map(|&[a, b, c]| [a, c, b]);
    let indices: Vec<_> = fronts.iter().copied().chain(backs).flatten().collect();
    array_mesh(&positions, &vec![Vec3::Y; grid.area()], &vec![Vec2::ZERO; grid.area()], &indices)
}
