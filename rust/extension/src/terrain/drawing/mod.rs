//! Drawing: just before each frame, the patches are chosen for the viewers and handed to the rendering server.

mod instances;
mod material;
mod plan;
mod renderer;
mod shaders;
mod textures;

use std::time::{Duration, Instant};

use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{DisplayServer, Engine, Os, RenderingServer};
use godot::prelude::*;
use material::Recipe;
use plan::{Plan, View};
use renderer::{Appearance, Renderer};
pub use shaders::can_draw_terrain;

use super::CdlodTerrain;
use super::listener::Listener;
use super::placement::Placement;
use super::viewers::{Viewers, drawn_transform};
use crate::heightmap::{Change, FieldWatcher};

/// What a terrain draws, and what keeps it up to date.
#[derive(Default)]
pub struct Drawing {
    watcher: FieldWatcher,
    plan: Plan,
    /// `None` with no map, and always on a headless server.
    renderer: Option<Renderer>,
    /// `None` outside a world.
    scenario: Option<Rid>,
    /// `None` on a headless server, which draws no frames.
    frames: Option<Listener>,
    update_time: Duration,
    uploaded_bytes: usize,
}

impl Drawing {
    /// Gives up the user's material, so that the caller can choose where it is dropped.
    pub fn release_material(&mut self) -> Option<Recipe> {
        self.renderer.as_mut()?.material.release()
    }

    fn withdraw(&mut self) {
        self.plan = Plan::default();
        if let Some(renderer) = &mut self.renderer {
            renderer.withdraw();
        }
    }
}

#[godot_api(secondary)]
impl CdlodTerrain {
    /// Returns figures on the last frame, all of them integers. A headless server works out what it would draw now.
    ///
    /// - `patches` and `triangles`: what the colour pass draws, after culling.
    /// - `selected_patches`: the patches before culling, all of which cast shadows.
    /// - `update_usec`: the time that choosing and uploading took.
    /// - `texture_bytes`: what the terrain holds on the GPU.
    /// - `uploaded_bytes`: all that it has ever sent there. It stands still while nothing moves.
    #[func]
    fn get_stats(&mut self) -> VarDictionary {
        if self.drawing.frames.is_none() {
            self.update_drawing();
        }
        let Drawing { plan, renderer, update_time, uploaded_bytes, .. } = &self.drawing;
        vdict! {
            "patches" => plan.seen_count() as i64,
            "triangles" => plan.seen_triangles() as i64,
            "selected_patches" => plan.entries().len() as i64,
            "update_usec" => update_time.as_nanos().div_ceil(1000) as i64,
            "texture_bytes" => renderer.as_ref().map_or(0, Renderer::texture_bytes) as i64,
            "uploaded_bytes" => *uploaded_bytes as i64,
        }
    }
}

impl CdlodTerrain {
    /// The node has entered a world.
    pub(super) fn start_drawing(&mut self) {
        let world = self.base().get_world_3d();
        self.drawing.scenario = world.map(|world| world.get_scenario());
        if DisplayServer::singleton().get_name() == "headless" {
            return;
        }
        // This comes after every script has moved its camera, whatever the order of the nodes and their process modes.
        let server = RenderingServer::singleton();
        self.drawing.frames = Some(self.listen(server.upcast(), "frame_pre_draw", Self::update_drawing));
        // An idle editor or tool draws no frame until the server hears of a change, so there we look for changes first.
        let may_idle = Engine::singleton().is_editor_hint() || Os::singleton().is_in_low_processor_usage_mode();
        self.base_mut().set_process_internal(may_idle);
    }

    /// The node is leaving its world. The textures are kept, so that a change of parent does not upload them again.
    pub(super) fn stop_drawing(&mut self) {
        self.drawing.scenario = None;
        self.drawing.withdraw();
        self.drawing.frames = None;
    }

    pub(super) fn update_drawing(&mut self) {
        let start = Instant::now();
        let scenario = self.drawing.scenario.filter(|_| self.base().is_visible_in_tree());
        let mut is_map_changed = false;
        match (self.field.clone(), scenario) {
            (Some(field), Some(scenario)) => {
                let field = field.read();
                let change = self.drawing.watcher.take_change(&field);
                let transform = drawn_transform(&self.base());
                self.draw(&Placement { transform, ..self.placement(&field) }, &change, scenario);
                is_map_changed = !matches!(change, Change::Nothing);
            }
            (Some(_), None) => self.drawing.withdraw(),
            (None, _) => {
                self.drawing.renderer = None;
                self.drawing.withdraw();
            }
        }
        self.drawing.update_time = start.elapsed();
        if is_map_changed {
            self.refresh_warnings();
        }
    }

    fn draw(&mut self, placement: &Placement, change: &Change, scenario: Rid) {
        let field = placement.field;
        let (cdlod, viewers) = (self.cdlod(field), Viewers::of(self));
        let view = View { cdlod, camera: viewers.camera(&cdlod, placement), frusta: viewers.frusta(placement) };
        let is_edited = !matches!(change, Change::Nothing);
        let is_new_plan = self.drawing.plan.follow(&view, field, is_edited);
        if self.drawing.frames.is_none() {
            return;
        }

        let appearance = Appearance {
            owner: self.base().instance_id(),
            scenario,
            layers: self.render_layers as u32,
            cast_shadow: ShadowCastingSetting::from_ord(self.cast_shadow as i32),
            debug_view: self.debug_view,
            recipe: Recipe::new(self.material.as_ref(), self.debug_view != Self::DEBUG_VIEW_NONE, field.has_holes()),
        };
        let Drawing { plan, renderer, uploaded_bytes, .. } = &mut self.drawing;
        let renderer = renderer.get_or_insert_default();
        *uploaded_bytes += renderer.upload_map(field, change);
        if is_new_plan {
            *uploaded_bytes += renderer.upload_plan(plan, &view);
        }
        renderer.show(plan, &view, placement, appearance, is_edited);
    }
}
