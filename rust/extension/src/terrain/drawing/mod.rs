//! Drawing: just before each frame, the patches are chosen for the viewers and handed to the rendering server.

mod instances;
mod layer_table;
mod look;
mod material;
mod renderer;
mod shaders;
mod sheets;
mod textures;

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::IVec2;
use godot::classes::Engine;
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::prelude::*;
pub use look::LookSettings;
use material::Recipe;
use quadland_cdlod::SampleRect;
use quadland_terrain::draw::{Detail, Eye, FetchedBounds, Needs, Plan, Residency, TextureLimits, View};
use quadland_terrain::{Bounds, Ground, Map, Placement, Snapshot, Version};
use renderer::{Appearance, Renderer};
use shaders::Purpose;
pub use shaders::can_draw_terrain;

use super::listener::Listener;
use super::viewers::{Viewers, drawn_transform};
use crate::convert::ToGlam;
use crate::executor;
use crate::ffi::SendBytes;

/// How long a frame in the editor may spend on a generator's pages.
const GENERATOR_TIME: Duration = Duration::from_millis(4);

/// What a terrain asks of its drawing.
pub struct DrawSettings {
    pub node: Gd<Node3D>,
    pub map: Option<Map>,
    pub height_scale: f32,
    pub origin_cell: IVec2,
    pub detail: Detail,
    pub viewers: Viewers,
    pub eyes: Vec<Eye>,
    pub look: LookSettings,
    /// Other materials read the pages, so those follow the map even while the node is hidden.
    pub has_bound_materials: bool,
    pub layers: u32,
    pub cast_shadow: ShadowCastingSetting,
    /// 0 is none.
    pub debug_view: i64,
    pub texture_bytes: u64,
}

/// What a terrain draws, and what keeps it up to date.
#[derive(Default)]
pub struct Drawing {
    seen: Option<Version>,
    plan: Plan,
    /// `None` with no map, and always on a headless server.
    gpu: Option<Gpu>,
    /// `None` outside a world.
    scenario: Option<Rid>,
    /// `None` on a headless server, which draws no frames.
    frames: Option<Listener>,
    is_loading: bool,
    update_time: Duration,
    uploaded_bytes: usize,
}

struct Gpu {
    renderer: Renderer,
    residency: Residency<SendBytes>,
    layer_limit: u32,
    /// The frame of the last update.
    frame: Option<u64>,
}

/// What came of an update.
pub struct News {
    pub is_map_changed: bool,
    pub has_finished_loading: bool,
}

impl Drawing {
    /// The node has entered a world. On a headless server it has no `frames`.
    pub fn start(&mut self, scenario: Rid, frames: Option<Listener>) {
        (self.scenario, self.frames) = (Some(scenario), frames);
    }

    /// The node is leaving its world. The textures are kept, so that a change of parent does not upload them again.
    pub fn stop(&mut self) {
        (self.scenario, self.frames) = (None, None);
        self.withdraw();
        if let Some(gpu) = &mut self.gpu {
            gpu.residency.call_off();
        }
    }

    /// Whether the engine has it updated in each frame.
    pub fn is_live(&self) -> bool {
        self.frames.is_some()
    }

    pub fn is_loading(&self) -> bool {
        self.is_loading
    }

    /// What the patches were last chosen for.
    pub fn view(&self) -> Option<&View> {
        self.plan.view()
    }

    /// Gives up the user's material, so that the caller can choose where it is dropped.
    pub fn release_material(&mut self) -> Option<Recipe> {
        self.gpu.as_mut()?.renderer.material.release()
    }

    /// The value that the shader has for one of the terrain's own uniforms.
    pub fn uniform(&self, name: &str) -> Option<&Variant> {
        self.gpu.as_ref()?.renderer.material.get(name)
    }

    /// The value that the shader has for one of the user's uniforms, which may be its default.
    pub fn parameter(&self, name: &str) -> Option<Variant> {
        self.gpu.as_ref()?.renderer.material.parameter(name)
    }

    pub fn stats(&self) -> VarDictionary {
        vdict! {
            "patches" => self.plan.seen_count() as i64,
            "triangles" => self.plan.seen_triangles() as i64,
            "selected_patches" => self.plan.count() as i64,
            "update_usec" => self.update_time.as_nanos().div_ceil(1000) as i64,
            "texture_bytes" => self.gpu.as_ref().map_or(0, |gpu| gpu.renderer.texture_bytes()) as i64,
            "uploaded_bytes" => self.uploaded_bytes as i64,
        }
    }

    /// `start` is when the caller began to gather the settings.
    pub fn update(&mut self, settings: &DrawSettings, start: Instant) -> News {
        let was_loading = std::mem::take(&mut self.is_loading);
        let mut is_map_changed = false;
        let is_wanted = settings.has_bound_materials && self.is_live() || settings.node.is_visible_in_tree();
        match (&settings.map, self.scenario.filter(|_| is_wanted)) {
            (Some(map), Some(scenario)) => {
                let map = map.snapshot();
                let seen = self.seen.replace(map.version());
                is_map_changed = seen != Some(map.version());
                let edited = seen.map_or(Some(map.pyramid().rect()), |seen| map.bounds_of_change(seen));
                self.draw(settings, &map, scenario, edited);
            }
            (Some(_), None) => self.withdraw(),
            (None, _) => {
                self.gpu = None;
                self.withdraw();
            }
        }
        self.update_time = start.elapsed();
        News { is_map_changed, has_finished_loading: was_loading && !self.is_loading }
    }

    fn withdraw(&mut self) {
        self.plan = Plan::default();
        if let Some(gpu) = &mut self.gpu {
            gpu.renderer.withdraw();
        }
    }

    fn draw(&mut self, settings: &DrawSettings, map: &Arc<Snapshot>, scenario: Rid, edited: Option<SampleRect>) {
        let DrawSettings { detail, eyes, .. } = settings;
        let transform = drawn_transform(&settings.node);
        let placement =
            Placement { frame: map.frame(settings.height_scale, settings.origin_cell), transform: transform.glam() };
        let cdlod = detail.cdlod(map, &placement, eyes);
        let patch_size = cdlod.config().patch_size;
        let view_over = |bounds: &dyn Bounds| View {
            cdlod,
            camera: detail.camera(&cdlod, bounds, &placement, eyes),
            frusta: settings.viewers.frusta(&placement),
        };
        if self.frames.is_none() {
            let bounds = FetchedBounds { map, patch_size };
            self.plan.follow(&view_over(&bounds), edited, &bounds);
            return;
        }

        let limits = |layers| TextureLimits { bytes: settings.texture_bytes, layers };
        let Gpu { renderer, residency, layer_limit, frame } = self.gpu.get_or_insert_with(|| {
            let layer_limit = textures::layer_limit();
            Gpu {
                renderer: Renderer::default(),
                residency: Residency::new(map, limits(layer_limit)),
                layer_limit,
                frame: None,
            }
        });
        residency.follow_map(map, limits(*layer_limit));
        let view = view_over(&residency.bounds(map, patch_size));
        // A game may draw no frames, or several at once.
        let now = Engine::singleton().get_process_frames() + Engine::singleton().get_frames_drawn() as u64;
        let executor = executor::for_map(map);
        let needs = Needs::new(&view, &placement, eyes);
        residency.follow_view(map, needs, executor, frame.replace(now) != Some(now));
        executor.run_for(GENERATOR_TIME);
        self.is_loading = residency.is_loading();
        let view = residency.drawn_view(view);

        let purpose = Purpose { has_holes: residency.has_holes(), layering: settings.look.layering() };
        let recipe = Recipe::new(settings.look.material.as_ref(), settings.debug_view != 0, purpose);
        let can_batch = renderer.follow_material(recipe, patch_size);
        self.plan.batch_shadows(can_batch && settings.cast_shadow != ShadowCastingSetting::OFF);
        self.plan.set_horizon((!map.fits_an_array()).then(|| (needs.far, map.range())));
        let moved = residency.take_news().then(|| map.pyramid().rect()).or(edited);
        let is_new_plan = self.plan.follow(&view, moved, &residency.drawn_bounds(map, patch_size));
        self.uploaded_bytes +=
            renderer.upload_pages(residency, map) + renderer.upload_words(is_new_plan.then_some(&self.plan));
        self.uploaded_bytes += renderer.upload_look(&settings.look, residency, map, &placement, *layer_limit);
        if is_new_plan {
            self.uploaded_bytes += renderer.upload_view(&view);
        }
        let appearance = Appearance {
            owner: settings.node.instance_id(),
            scenario,
            transform,
            layers: settings.layers,
            cast_shadow: settings.cast_shadow,
            debug_view: settings.debug_view,
        };
        let bounds = renderer.place(map, &placement);
        if !settings.node.is_visible_in_tree() {
            return self.withdraw();
        }
        renderer.show(&self.plan, &view, &placement.frame, bounds, appearance, moved.is_some());
    }
}
