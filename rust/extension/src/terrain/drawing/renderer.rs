//! Everything that a terrain keeps on the GPU, brought up to date with as few writes as can be.

use godot::classes::rendering_server::ShadowCastingSetting;
use godot::prelude::*;
use quadland_cdlod::internal::Frame;
use quadland_cdlod::{Camera, Cdlod, Viewer};
use quadland_terrain::draw::{Plan, Residency, View};
use quadland_terrain::{Ground, Placement, Pyramid, Snapshot};

use super::instances::{Instances, Pose, Shape};
use super::look::{Look, LookSettings};
use super::material::{PrivateMaterial, Recipe};
use super::textures::{PageTextures, WordTexture};
use crate::convert::{ToEngine, aabb};
use crate::ffi::SendBytes;

/// The length of `_cdlod_morph_ranges`: the levels of the widest map with the smallest patches.
const LEVELS: u32 = (Pyramid::MAX_SIDE / 2).ilog2() + 1;

/// Each shadow batch has a mesh of its own, and larger ones would take too much memory.
const LARGEST_BATCHED_PATCH: u32 = 64;

/// What the node asks for in one frame, besides its patches.
pub struct Appearance {
    pub owner: InstanceId,
    pub scenario: Rid,
    pub transform: Transform3D,
    pub layers: u32,
    pub cast_shadow: ShadowCastingSetting,
    pub debug_view: i64,
}

#[derive(Default)]
pub struct Renderer {
    // Fields drop in this order: each before what it refers to.
    instances: Option<Instances>,
    pub material: PrivateMaterial,
    look: Option<Look>,
    words: WordTexture,
    pages: Option<PageTextures>,
    /// The settings whose ranges the material has.
    cdlod: Option<Cdlod>,
}

impl Renderer {
    /// Catches up with the material. Returns whether it can draw shadows in batches, from patches of this size.
    pub fn follow_material(&mut self, recipe: Recipe, patch_size: u32) -> bool {
        self.material.follow(recipe);
        self.material.can_batch_shadows() && patch_size <= LARGEST_BATCHED_PATCH
    }

    /// Sends the pages that have come, and their table. Returns the bytes sent for the pages.
    pub fn upload_pages(&mut self, residency: &mut Residency<SendBytes>, map: &Snapshot) -> usize {
        if let Some(table) = residency.take_table(map) {
            let starts = [table.root, table.root_shift, table.words.len() as u32].map(|word| word as i32);
            self.material.set("_cdlod_table", Vector3i::from_array(starts));
            self.material.set("_cdlod_marks_table", table.marks as i32);
            self.words.set_table(table.words);
        }
        let (uploads, layout) = (residency.take_uploads(), residency.layout());
        if let Some(pages) = self.pages.as_mut().filter(|_| !uploads.is_fresh) {
            return pages.update(uploads.layers);
        }
        let pages = self.pages.insert(PageTextures::new(*layout, uploads.layers));
        self.material.set("_cdlod_heights", pages.heights.clone());
        self.material.set("_cdlod_slopes", pages.slopes.clone());
        self.material.set("_cdlod_page_cells", layout.tile.tile_cells().as_vec2().engine());
        pages.bytes()
    }

    /// Sends what the layered look needs, if the material has it. Returns the bytes sent.
    pub fn upload_look(
        &mut self,
        settings: &LookSettings,
        residency: &mut Residency<SendBytes>,
        map: &Snapshot,
        placement: &Placement,
        layer_limit: u32,
    ) -> usize {
        // Once sent it is kept up, so that a glance at a debug view does not have all packed again.
        if self.look.is_none() && !self.material.has_layers() {
            residency.skip_marks();
            return 0;
        }
        let look = self.look.get_or_insert_default();
        look.upload_marks(residency.take_marks(map, layer_limit), &mut self.material)
            + look.follow_layers(settings, map, placement, &mut self.material)
    }

    /// Sends a new plan's viewers. Returns the bytes sent.
    pub fn upload_view(&mut self, view: &View) -> usize {
        if self.cdlod.replace(view.cdlod) != Some(view.cdlod) {
            let ranges = (0..LEVELS).map(|level| view.cdlod.morph_range(level).engine());
            self.material.set("_cdlod_morph_ranges", PackedVector2Array::from_iter(ranges));
        }
        let viewers: [&Viewer; Camera::MAX_VIEWERS] =
            std::array::from_fn(|place| &view.camera.viewers()[place % view.camera.viewers().len()]);
        let positions = viewers.map(|viewer| Vector3::new(viewer.cell().x, viewer.clearance(), viewer.cell().y));
        let lenses = viewers.map(|viewer| viewer.lens().engine());
        self.material.set("_cdlod_viewers", PackedVector3Array::from(positions));
        self.material.set("_cdlod_lenses", PackedVector2Array::from(lenses));
        size_of_val(&positions) + size_of_val(&lenses)
    }

    /// Sends the page table and the patches, if either has changed. Returns the bytes sent.
    pub fn upload_words(&mut self, new_plan: Option<&Plan>) -> usize {
        if let Some(plan) = new_plan {
            self.material.set("_cdlod_first_batch", plan.first_batch_word() as i32);
        }
        let bytes = self.words.upload(new_plan.map(Plan::words));
        if bytes > 0 {
            self.material.set("_cdlod_words", self.words.texture().cloned());
        }
        bytes
    }

    /// Tells the shader where the map lies. Returns the local box round the ground.
    pub fn place(&mut self, map: &Snapshot, placement: &Placement) -> Aabb {
        let (frame, bounds) = (placement.frame, aabb(placement.local_box(map.range())));
        self.material.set("cdlod_cells", frame.cells.as_ivec2().engine());
        self.material.set("cdlod_origin_cell", frame.origin_cell.engine());
        self.material.set("_cdlod_anchor", frame.anchor().engine());
        let to_local = placement.transform.matrix3.inverse().to_cols_array_2d().map(Vector3::from_array);
        self.material.set("_cdlod_to_local", Basis::from_cols(to_local[0], to_local[1], to_local[2]));
        self.material.set("_cdlod_position", Vector3::from_array(placement.transform.translation.into()));
        self.material.set("cdlod_scale", frame.scale().engine());
        self.material.set("cdlod_height_range", Vector2::new(bounds.position.y, bounds.end().y));
        bounds
    }

    /// Puts the uploaded plan in the world.
    pub fn show(
        &mut self,
        plan: &Plan,
        view: &View,
        frame: &Frame,
        bounds: Aabb,
        appearance: Appearance,
        has_moved_ground: bool,
    ) {
        let Appearance { owner, scenario, transform, layers, cast_shadow, debug_view } = appearance;
        self.material.set("_cdlod_debug_view", debug_view);
        let shape = Shape {
            patch_size: view.cdlod.config().patch_size,
            has_double_sided_shadows: cast_shadow == ShadowCastingSetting::DOUBLE_SIDED,
            owner,
        };
        self.instances.take_if(|instances| instances.shape != shape);
        let instances = self.instances.get_or_insert_with(|| Instances::new(shape));
        let material = self.material.rid();
        instances.set_bounds(bounds, has_moved_ground);
        instances.set_pose(Pose { scenario, transform, layers, material });
        let batches = plan.shadow_batches();
        instances.set_shadow_batches(batches, frame);
        instances.set_counts(
            if cast_shadow == ShadowCastingSetting::SHADOWS_ONLY { 0 } else { plan.seen_count() },
            if cast_shadow == ShadowCastingSetting::OFF || !batches.is_empty() { 0 } else { plan.count() },
        );
    }

    /// Leaves the world, but keeps the textures for the next [`Self::show`].
    pub fn withdraw(&mut self) {
        if let Some(instances) = &mut self.instances {
            instances.withdraw();
        }
    }

    pub fn texture_bytes(&self) -> usize {
        self.words.bytes()
            + self.pages.as_ref().map_or(0, PageTextures::bytes)
            + self.look.as_ref().map_or(0, Look::texture_bytes)
    }
}
