//! Everything that a terrain keeps on the GPU, brought up to date with as few writes as can be.

use glam::{UVec2, Vec2};
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::prelude::*;
use quadland_cdlod::{Camera, Cdlod, Heightfield, Viewer};

use super::instances::{Instances, Pose, Shape};
use super::material::{PrivateMaterial, Recipe};
use super::plan::{Plan, View};
use super::textures::{MapTextures, PatchTable};
use crate::convert::ToEngine;
use crate::heightmap::Change;
use crate::terrain::placement::Placement;

/// The length of `_cdlod_morph_ranges`: the levels of the widest map with the smallest patches.
const LEVELS: u32 = (Heightfield::MAX_SIDE / 2).ilog2() + 1;

/// What the node asks for in one frame, besides its patches.
pub struct Appearance {
    pub owner: InstanceId,
    pub scenario: Rid,
    pub layers: u32,
    pub cast_shadow: ShadowCastingSetting,
    pub debug_view: i64,
    pub recipe: Recipe,
}

#[derive(Default)]
pub struct Renderer {
    // Fields drop in this order: each before what it refers to.
    instances: Option<Instances>,
    pub material: PrivateMaterial,
    table: PatchTable,
    map: Option<MapTextures>,
    /// The settings whose ranges the material has.
    cdlod: Option<Cdlod>,
}

impl Renderer {
    /// Brings the map's textures up to date. Returns the bytes sent.
    pub fn upload_map(&mut self, field: &Heightfield, change: &Change) -> usize {
        match (change, &mut self.map) {
            (Change::Nothing, Some(_)) => 0,
            (Change::Regions(edits), Some(map)) => map.refresh(field, edits),
            _ => {
                let map = self.map.insert(MapTextures::new(field));
                self.material.set("_cdlod_heights", map.heights.clone());
                self.material.set("_cdlod_slopes", map.slopes.clone());
                self.material.set("_cdlod_tiles", whole(map.layout.tiles()));
                self.material.set("_cdlod_tile_shift", whole(map.layout.tile_cells().map(u32::ilog2)));
                self.material.set("cdlod_cells", whole(field.size() - 1));
                map.bytes()
            }
        }
    }

    /// Sends a new plan, and the viewers that it was made for. Returns the bytes sent.
    pub fn upload_plan(&mut self, plan: &Plan, view: &View) -> usize {
        if self.cdlod.replace(view.cdlod) != Some(view.cdlod) {
            let ranges = (0..LEVELS).map(|level| view.cdlod.morph_range(level).engine());
            self.material.set("_cdlod_morph_ranges", PackedVector2Array::from_iter(ranges));
        }
        let position = |viewer: &Viewer| Vector3::new(viewer.cell().x, viewer.clearance(), viewer.cell().y);
        let viewers = view.camera.viewers().iter().map(position).cycle().take(Camera::MAX_VIEWERS);
        self.material.set("_cdlod_viewers", PackedVector3Array::from(Vec::from_iter(viewers)));

        let capacity = self.table.capacity();
        let table_bytes = self.table.set(plan.entries());
        if self.table.capacity() != capacity {
            self.material.set("_cdlod_patches", self.table.texture().cloned());
        }
        table_bytes + size_of::<[Vector3; Camera::MAX_VIEWERS]>()
    }

    /// Puts the uploaded plan in the world.
    pub fn show(&mut self, plan: &Plan, view: &View, placement: &Placement, look: Appearance, is_edited: bool) {
        let bounds = placement.bounds();
        self.material.set("cdlod_scale", placement.scale().engine());
        self.material.set("cdlod_height_range", Vector2::new(bounds.position.y, bounds.end().y));
        let original = placement.field.original_range();
        let ends = Vec2::new(original.min, original.max) * placement.height_scale;
        self.material.set("_cdlod_original_range", Vector2::new(ends.min_element(), ends.max_element()));
        self.material.set("_cdlod_debug_view", look.debug_view);

        let shape = Shape {
            patch_size: view.cdlod.config().patch_size,
            capacity: self.table.capacity(),
            has_double_sided_shadows: look.cast_shadow == ShadowCastingSetting::DOUBLE_SIDED,
        };
        self.instances.take_if(|instances| instances.shape != shape);
        let instances = self.instances.get_or_insert_with(|| Instances::new(shape, look.owner));
        let material = self.material.follow(look.recipe);
        instances.set_bounds(bounds, is_edited);
        instances.set_pose(Pose {
            scenario: look.scenario,
            transform: placement.transform,
            layers: look.layers,
            material,
        });
        instances.set_counts(
            if look.cast_shadow == ShadowCastingSetting::SHADOWS_ONLY { 0 } else { plan.seen_count() },
            if look.cast_shadow == ShadowCastingSetting::OFF { 0 } else { plan.entries().len() },
        );
    }

    /// Leaves the world, but keeps the textures for the next [`Self::show`].
    pub fn withdraw(&mut self) {
        if let Some(instances) = &mut self.instances {
            instances.withdraw();
        }
    }

    pub fn texture_bytes(&self) -> usize {
        self.table.bytes() + self.map.as_ref().map_or(0, MapTextures::bytes)
    }
}

fn whole(vector: UVec2) -> Vector2i {
    vector.as_ivec2().engine()
}
