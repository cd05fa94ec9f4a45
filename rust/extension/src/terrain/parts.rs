//! Hands the node's properties to its parts, and answers for them.

use std::time::Instant;

use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{Os, RenderingServer};
use godot::prelude::*;
use quadland_cdlod::CdlodConfig;
use quadland_terrain::draw::Detail;
use quadland_terrain::{Map, Placement};

use super::collider::CollisionSettings;
use super::drawing::{DrawSettings, LookSettings};
use super::lender::Lender;
use super::listener::Listener;
use super::nodes::global_transform;
use super::registry::Published;
use super::viewers::Viewers;
use super::warnings::Checks;
use super::{CdlodTerrain, headless_meshes};
use crate::convert::ToGlam;
use crate::display::is_headless;
use crate::error::{Checked, attempt, check_within};
use crate::ffi::by_name;

#[godot_api(secondary)]
impl CdlodTerrain {
    /// Returns figures on the last frame, all of them integers. A headless server works out what it would draw now.
    ///
    /// - `patches` and `triangles`: what the colour pass draws, after culling.
    /// - `selected_patches`: the patches before culling, all of which cast shadows.
    /// - `update_usec`: the time that choosing and uploading took.
    /// - `texture_bytes`: what the terrain holds on the GPU.
    /// - `uploaded_bytes`: all that it has ever sent there. It stands still while nothing moves.
    /// - `cached_bytes`: the map's pages in memory that count towards its [member CdlodHeightmap.memory_budget].
    #[func]
    fn get_stats(&mut self) -> VarDictionary {
        if !self.drawing.is_live() {
            self.update_drawing();
        }
        let mut stats = self.drawing.stats();
        stats.set("cached_bytes", self.map.as_ref().map_or(0, |map| map.snapshot().cached_bytes()) as i64);
        stats
    }

    /// Returns whether drawing waits for pages, for the viewers as they are now. Meanwhile the ground is drawn coarser;
    /// queries and collision are exact all the same. If it is `true`, [signal loading_finished] follows.
    #[func]
    pub fn is_loading(&mut self) -> bool {
        if self.drawing.is_live() && godot::init::is_main_thread() {
            self.update_drawing();
        }
        self.drawing.is_loading()
    }

    /// Returns the warnings that the editor shows beside the node: no map, a blank or flat-looking one, settings that had to
    /// be adjusted, too many viewers, or a material that cannot draw terrain.
    #[func]
    pub(super) fn get_warnings(&self) -> PackedStringArray {
        let map = self.map.as_ref().map(Map::snapshot);
        let transform = global_transform(&self.base()).glam();
        let checks = Checks {
            ground: map.as_deref().map(|map| {
                (map, Placement { frame: map.frame(self.height_scale as f32, self.origin_cell.glam()), transform })
            }),
            is_stand_in: self.heightmap.as_ref().is_some_and(|map| map.bind().is_stand_in()),
            config: self.detail().config,
            viewer_count: self.viewers.len(),
            material: self.material.as_ref(),
            layer_count: self.ground_layers.len(),
            collision_radius: self.collision_enabled.then_some(self.collision_radius as f32),
        };
        checks.warnings().iter().map(GString::from).collect()
    }

    /// Brings collision up to date now, with the map's edits and with where the [member collision_targets] are. It
    /// happens by itself before each physics frame: call it after a teleport, or to query physics right after an edit.
    ///
    /// In the editor, until this is called, the ground is solid only under the mouse and the selection.
    #[func]
    fn update_collision(&mut self) {
        let settings = self.collision_settings();
        self.lend(|node| &mut node.collision, |collision| collision.update(&settings));
    }

    /// Returns whether the terrain is in the physics layer `layer_number`, from 1 to 32.
    #[func]
    fn get_collision_layer_value(&self, layer_number: i64) -> bool {
        attempt("CdlodTerrain.get_collision_layer_value", || layer_bit(layer_number))
            .is_some_and(|bit| self.collision_layer & bit != 0)
    }

    /// Puts the terrain in, or takes it out of, the physics layer `layer_number`, from 1 to 32.
    #[func]
    fn set_collision_layer_value(&mut self, layer_number: i64, value: bool) {
        if let Some(bit) = attempt("CdlodTerrain.set_collision_layer_value", || layer_bit(layer_number)) {
            self.set_collision_layer(with_bit(self.collision_layer, bit, value));
        }
    }

    /// Returns whether the terrain scans the physics layer `layer_number`, from 1 to 32.
    #[func]
    fn get_collision_mask_value(&self, layer_number: i64) -> bool {
        attempt("CdlodTerrain.get_collision_mask_value", || layer_bit(layer_number))
            .is_some_and(|bit| self.collision_mask & bit != 0)
    }

    /// Sets whether the terrain scans the physics layer `layer_number`, from 1 to 32.
    #[func]
    fn set_collision_mask_value(&mut self, layer_number: i64, value: bool) {
        if let Some(bit) = attempt("CdlodTerrain.set_collision_mask_value", || layer_bit(layer_number)) {
            self.set_collision_mask(with_bit(self.collision_mask, bit, value));
        }
    }
}

impl Lender for CdlodTerrain {
    fn exits(&self) -> u32 {
        self.exits
    }
}

impl CdlodTerrain {
    pub(super) fn enter_world(&mut self) {
        self.base_mut().set_notify_transform(true);
        let Some(world) = self.base().get_world_3d() else { return };
        let is_editor = godot::init::is_editor_hint();
        self.changes.start(&self.to_gd(), self.map.as_ref());
        headless_meshes::make_room();

        // The tree's signal comes before every script's `_physics_process`, and whatever the node's process mode.
        let step = |terrain: &mut Self| {
            terrain.note_rules();
            terrain.update_collision();
            terrain.collision.wake_sleepers();
        };
        let physics_frames = (!is_editor).then(|| self.listen(self.base().get_tree().upcast(), "physics_frame", step));
        self.collision.start(world.get_space(), physics_frames);

        // This comes after every script has moved its camera, whatever the order of the nodes and their process modes.
        let draws = !is_headless();
        let frames =
            draws.then(|| self.listen(RenderingServer::singleton().upcast(), "frame_pre_draw", Self::update_drawing));
        self.drawing.start(world.get_scenario(), frames);
        // An idle editor or tool draws no frame until the server hears of a change, so there we look for changes first.
        let may_idle = is_editor || Os::singleton().is_in_low_processor_usage_mode();
        self.base_mut().set_process_internal(draws && may_idle);

        // Last, as a generator may take the node out of the world again.
        if is_editor { self.sync_bodies() } else { self.update_collision() }
    }

    pub(super) fn exit_world(&mut self) {
        self.exits = self.exits.wrapping_add(1);
        self.changes.stop();
        self.collision.stop();
        self.drawing.stop();
    }

    pub(super) fn update_drawing(&mut self) {
        let start = Instant::now();
        let settings = self.draw_settings();
        let news = self.lend(|node| &mut node.drawing, |drawing| drawing.update(&settings, start));
        self.bound_materials.follow(&self.drawing);
        if news.is_map_changed {
            self.refresh_warnings();
        }
        if news.has_finished_loading {
            // A listener may free the node, which must not be bound then.
            self.base_mut().call_deferred(by_name("Object.emit_signal"), vslice!["loading_finished"]);
        }
    }

    pub(super) fn sync_bodies(&mut self) {
        self.collision.sync_bodies(&self.collision_settings());
    }

    /// Tells queries of the current map and settings.
    pub(super) fn settings_changed(&mut self) {
        let published = self.heightmap.as_ref().zip(self.map.clone()).map(|(resource, map)| Published {
            resource: resource.instance_id(),
            map,
            height_scale: self.height_scale as f32,
            origin_cell: self.origin_cell.glam(),
            detail: self.detail(),
            rules: self.rule_book.shared(),
        });
        self.note_rules();
        let id = self.base().instance_id();
        self.entry.publish(id, published);
        self.refresh_warnings();
    }

    /// Tells queries of the first viewer's lens. Only the main thread may call it.
    pub(super) fn note_lens(&self) {
        self.entry.set_lens(self.viewers().eyes().first().and_then(|eye| eye.lens));
    }

    /// Has the editor ask again. That is deferred, as only the main thread may do it, and it runs the node's script.
    pub(super) fn refresh_warnings(&self) {
        if godot::init::is_editor_hint() {
            self.to_gd().call_deferred(by_name("Node.update_configuration_warnings"), &[]);
        }
    }

    /// Drops what may be the last reference to a user's resource, whose script may then call this node.
    pub(super) fn let_go<T>(&mut self, value: T) {
        self.unbound(|| drop(value));
    }

    fn detail(&self) -> Detail {
        let mut config = CdlodConfig::default();
        config.patch_size = self.patch_size as u32;
        config.detail_range = self.detail_range as f32;
        config.morph_ratio = self.morph_ratio as f32;
        Detail { config, follow_zoom: self.follow_zoom, pixel_error: self.pixel_error as f32 }
    }

    pub(super) fn viewers(&self) -> Viewers {
        Viewers::of(&self.base(), &self.viewers, self.frustum_culling)
    }

    fn draw_settings(&self) -> DrawSettings {
        let viewers = self.viewers();
        let eyes = viewers.eyes();
        self.entry.set_lens(eyes.first().and_then(|eye| eye.lens));
        DrawSettings {
            node: self.base().clone(),
            map: self.map.clone(),
            height_scale: self.height_scale as f32,
            origin_cell: self.origin_cell.glam(),
            detail: self.detail(),
            viewers,
            eyes,
            has_bound_materials: !self.bound_materials.is_empty(),
            look: LookSettings {
                material: self.material.clone(),
                layers: self.layer_settings(),
                resolution: self.layer_resolution as u32,
            },
            layers: self.render_layers as u32,
            cast_shadow: ShadowCastingSetting::from_ord(self.cast_shadow as i32),
            debug_view: self.debug_view,
            texture_bytes: (self.texture_budget as u64) << 20,
        }
    }

    pub(super) fn collision_settings(&self) -> CollisionSettings {
        CollisionSettings {
            node: self.base().clone(),
            map: self.map.clone().filter(|_| self.collision_enabled),
            height_scale: self.height_scale as f32,
            origin_cell: self.origin_cell,
            layer: self.collision_layer as u32,
            mask: self.collision_mask as u32,
            material: self.physics_material.clone(),
            radius: self.collision_radius as f32,
            targets: [self.collision_targets.clone(), self.viewers.clone()],
        }
    }

    /// Has a signal call one of this terrain's methods.
    fn listen(&self, source: Gd<Object>, signal: &'static str, method: fn(&mut Self)) -> Listener {
        Listener::calling(self.base().instance_id(), source, signal, method)
    }
}

fn layer_bit(layer_number: i64) -> Checked<i64> {
    check_within("layer_number", layer_number, 1..=32)?;
    Ok(1 << (layer_number - 1))
}

fn with_bit(bits: i64, bit: i64, value: bool) -> i64 {
    if value { bits | bit } else { bits & !bit }
}
