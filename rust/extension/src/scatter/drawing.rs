//! Drawing: each batch that the workers make becomes a MultiMesh, which the engine culls.

use std::time::Duration;

use glam::DVec2;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::rendering_server::{ShadowCastingSetting, VisibilityRangeFadeMode};
use godot::classes::{Mesh, MultiMesh, RenderingServer};
use godot::prelude::*;
use quadland_terrain::scatter::{Audience, Batch, Field, Site, Stream};

use super::look::{Look, Recipe};
use crate::convert::{ToEngine, aabb};
use crate::executor;
use crate::terrain::host::MultiMeshInstance;

/// What the engine must know of every batch.
#[derive(Clone, Copy, PartialEq)]
pub struct Pose {
    pub scenario: Rid,
    /// Where the terrain is drawn in this frame.
    pub site: Site,
    pub layers: u32,
    pub owner: InstanceId,
}

/// What a scatter draws.
#[derive(Default)]
pub struct Drawing {
    stream: Stream<Draw>,
    look: Option<Look>,
    pose: Option<Pose>,
    pub update_time: Duration,
    uploaded_bytes: usize,
}

/// A batch on the rendering server.
struct Draw {
    passes: Vec<MultiMeshInstance>,
    /// In metres.
    corner: DVec2,
    count: usize,
}

impl Drawing {
    pub fn update(&mut self, field: &Field, recipe: Recipe, audience: Audience, pose: Pose) {
        self.look.take_if(|look| !look.follows(&recipe));
        let look = self.look.get_or_insert_with(|| Look::new(recipe));
        look.copies.follow();
        if self.pose.replace(pose) != Some(pose) {
            self.stream.draws().for_each(|draw| draw.set_pose(&pose));
        }
        self.stream.update(field, &look.levels, audience, executor::for_map(&field.map), |batch, corner| {
            let buffer = PackedFloat32Array::from(batch.instances.as_flattened());
            let pass =
                |(mesh, casting)| pass_of(&batch, &buffer, mesh, casting, look.levels.fade_range()[1], pose.owner);
            let draw = Draw {
                passes: look.passes(&batch).into_iter().map(pass).collect(),
                corner,
                count: batch.instances.len(),
            };
            draw.set_pose(&pose);
            self.uploaded_bytes += draw.passes.len() * size_of_val(buffer.as_slice());
            draw
        });
    }

    /// Frees all that is drawn.
    pub fn withdraw(&mut self) {
        (self.stream, self.look) = Default::default();
    }

    pub fn is_loading(&self) -> bool {
        self.stream.is_loading()
    }

    pub fn stats(&self) -> VarDictionary {
        vdict! {
            "instances" => self.stream.draws().map(|draw| draw.count).sum::<usize>() as i64,
            "batches" => self.stream.draws().count() as i64,
            "update_usec" => self.update_time.as_nanos().div_ceil(1000) as i64,
            "uploaded_bytes" => self.uploaded_bytes as i64,
        }
    }
}

impl Draw {
    fn set_pose(&self, pose: &Pose) {
        let mut server = RenderingServer::singleton();
        for pass in &self.passes {
            server.instance_set_transform(pass.rid, pose.site.space_at(self.corner).as_affine3a().engine());
            server.instance_set_layer_mask(pass.rid, pose.layers);
            server.instance_set_scenario(pass.rid, pose.scenario);
        }
    }
}

fn pass_of(
    batch: &Batch,
    buffer: &PackedFloat32Array,
    mesh: &Gd<Mesh>,
    casting: ShadowCastingSetting,
    reach: f32,
    owner: InstanceId,
) -> MultiMeshInstance {
    let bounds = aabb(batch.bounds);
    let mut multimesh = MultiMesh::new_gd();
    multimesh.set_transform_format(TransformFormat::TRANSFORM_3D);
    multimesh.set_use_colors(true);
    multimesh.set_use_custom_data(true);
    multimesh.set_mesh(mesh);
    multimesh.set_instance_count(batch.instances.len() as i32);
    // With a box of its own, the engine does not measure each instance.
    multimesh.set_custom_aabb(bounds);
    multimesh.set_buffer(buffer);
    let pass = MultiMeshInstance::new(multimesh, casting, owner);
    let (range, fade) = (reach + bounds.size.length() / 2.0, VisibilityRangeFadeMode::DISABLED);
    RenderingServer::singleton().instance_geometry_set_visibility_range(pass.rid, 0.0, range, 0.0, 0.0, fade);
    pass
}
