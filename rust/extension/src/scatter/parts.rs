//! Hands the node's properties to its parts, and answers for them.

use std::sync::Arc;
use std::time::Instant;

use glam::Vec2;
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{Os, RenderingServer};
use godot::prelude::*;
use quadland_terrain::Placement;
use quadland_terrain::scatter::{Field, Rules, Site};

use super::CdlodScatter;
use super::bodies::BodySettings;
use super::drawing::Pose;
use super::look::Recipe;
use super::model::Sources;
use super::warnings::cap_distances;
use crate::convert::ToGlam;
use crate::display::is_headless;
use crate::ffi::by_name;
use crate::terrain::host::{Lender, Listener, TypedList, drawn_transform};
use crate::terrain::registry::PlacedMap;
use crate::terrain::{CdlodTerrain, layer_name, layer_rules};

#[godot_api(secondary)]
impl CdlodScatter {
    /// Returns figures on the last frame, all of them integers. A headless server draws nothing.
    ///
    /// - `instances` and `batches`: what the renderer has round the viewers, before it culls. A batch is one draw call for
    ///   each surface of its mesh. An instance counts once for each mesh that it is made of.
    /// - `update_usec`: the time that the main thread took.
    /// - `uploaded_bytes`: all that was ever sent to the GPU. It stands still while nothing moves.
    #[func]
    fn get_stats(&self) -> VarDictionary {
        self.drawing.stats()
    }

    /// Returns whether drawing waits for instances or for their ground, for the viewers as they are now. Queries and
    /// collision never wait.
    #[func]
    fn is_loading(&mut self) -> bool {
        let Some(mut terrain) = self.terrain().filter(|_| self.frames.is_some()) else { return false };
        // The terrain may run a generator.
        let waits_for_ground = self.unbound(|| terrain.bind_mut().is_loading());
        self.update_drawing();
        waits_for_ground || self.drawing.is_loading()
    }

    /// Brings collision up to date now, with the edits and with where the terrain's targets are. It happens by itself before
    /// each physics frame. In the editor a scatter has no collision until this is called.
    #[func]
    fn update_collision(&mut self) {
        let parts = self.body_settings().and_then(|settings| Some((settings, self.terrain()?, self.field()?)));
        let Some((settings, terrain, field)) = parts else {
            self.bodies = Default::default();
            return;
        };
        let (targets, radius) = (terrain.bind().target_positions(), self.collision_radius as f32);
        self.lend(|node| &mut node.bodies, |bodies| bodies.update(&field, settings, &targets, radius));
    }
}

impl Lender for CdlodScatter {
    fn exits(&self) -> u32 {
        self.exits
    }
}

impl CdlodScatter {
    pub(super) fn enter_world(&mut self) {
        let (is_editor, draws) = (godot::init::is_editor_hint(), !is_headless());
        let id = self.base().instance_id();
        // The terrain has entered first, so it hears of each frame first.
        let (tree, server) = (self.base().get_tree().upcast(), RenderingServer::singleton().upcast());
        self.physics_frames =
            (!is_editor).then(|| Listener::calling(id, tree, "physics_frame", Self::update_collision));
        self.frames = draws.then(|| Listener::calling(id, server, "frame_pre_draw", Self::update_drawing));
        let may_idle = is_editor || Os::singleton().is_in_low_processor_usage_mode();
        self.base_mut().set_process_internal(may_idle);
    }

    pub(super) fn exit_world(&mut self) {
        self.exits = self.exits.wrapping_add(1);
        (self.frames, self.physics_frames, self.bodies, self.model) = Default::default();
        self.drawing.withdraw();
    }

    /// An idle editor or tool draws no frame until the server hears of a change, so there we look for changes first.
    pub(super) fn update_while_idle(&mut self) {
        if self.frames.is_some() {
            self.update_drawing();
        }
        let warnings = self.get_warnings();
        if std::mem::replace(&mut self.shown_warnings, warnings.clone()) != warnings {
            self.to_gd().call_deferred(by_name("Node.update_configuration_warnings"), &[]);
        }
    }

    pub(super) fn terrain(&self) -> Option<Gd<CdlodTerrain>> {
        self.base().get_parent()?.try_cast().ok()
    }

    /// `None` with no ground to grow on.
    pub(super) fn field(&self) -> Option<Field> {
        let terrain = self.terrain()?;
        let ground = PlacedMap::of(&terrain)?;
        let map = ground.map.snapshot();
        let site = Site::new(&ground.placement(&map))?;
        let rules = self.rules();
        let layers = if rules.on_layers == u32::MAX { Arc::default() } else { layer_rules(&terrain) };
        Some(Field { map, site, rules, layers, edits: Arc::clone(&self.edits) })
    }

    /// What each level is made of.
    pub(super) fn sources(&self) -> Sources {
        Sources::of(&self.base(), &self.meshes, self.material.as_ref())
    }

    /// `None` if nothing is solid.
    fn body_settings(&self) -> Option<BodySettings> {
        Some(BodySettings {
            shape: self.collision_shape.clone()?,
            space: self.base().is_inside_tree().then(|| self.base().get_world_3d())??.get_space(),
            offset: self.collision_offset.glam(),
            layer: self.collision_layer as u32,
            owner: self.base().instance_id(),
        })
    }

    /// The terrain's own layers as the inspector's flags, or `None` if it has the built-in ones.
    pub(super) fn layer_flags(&self) -> Option<GString> {
        let layers = self.terrain()?.get("ground_layers").try_to::<TypedList<Resource>>().ok()?;
        let flag = |(index, layer): (usize, Option<Gd<Resource>>)| {
            let name = layer.as_ref().and_then(layer_name).unwrap_or_default().to_string();
            format!("{index} {}", name.replace([',', ':'], " "))
        };
        (layers.len() > 0).then(|| GString::from(&Vec::from_iter(layers.slots().enumerate().map(flag)).join(",")))
    }

    fn rules(&self) -> Rules {
        let in_order = |range: Vector2| Vec2::new(range.x.min(range.y), range.x.max(range.y));
        Rules {
            seed: self.seed as u64,
            density: self.density as f32,
            clumping: self.clumping as f32,
            clump_size: self.clump_size as f32,
            coverage: self.coverage as f32,
            slope_range: in_order(self.slope_range),
            height_range: in_order(self.height_range),
            on_layers: self.on_layers as u32,
            scale_range: in_order(self.scale_range),
            align_to_ground: self.align_to_ground as f32,
            sink: self.sink as f32,
            color_variation: self.color_variation as f32,
        }
    }

    fn update_drawing(&mut self) {
        let start = Instant::now();
        if self.draw().is_none() {
            self.drawing.withdraw();
        }
        self.drawing.update_time = start.elapsed();
    }

    /// `None` if there is nothing to draw.
    fn draw(&mut self) -> Option<()> {
        let (terrain, field) = (self.terrain()?, self.field().filter(|_| self.base().is_visible_in_tree())?);
        let sources = self.sources();
        self.model.hide(&sources.nodes);
        let mut distances = sources.distances(self.distances.as_slice());
        let warning = cap_distances(&field, &mut distances);
        if let Some(warning) = warning.as_ref().filter(|_| !self.is_capped && !godot::init::is_editor_hint()) {
            godot_warn!("CdlodScatter {}: {warning}", self.base().get_name());
        }
        self.is_capped = warning.is_some();
        let recipe = Recipe {
            pieces: sources.pieces,
            distances: Some(distances).filter(|distances| !distances.is_empty())?,
            cast_shadow: ShadowCastingSetting::from_ord(self.cast_shadow as i32),
            shadow_distance: self.shadow_distance as f32,
            varies_color: self.color_variation > 0.0,
        };
        let drawn =
            Placement { transform: drawn_transform(&terrain.clone().upcast()).glam(), frame: field.site.frame() };
        let pose = Pose {
            scenario: self.base().get_world_3d()?.get_scenario(),
            site: Site::new(&drawn)?,
            layers: self.render_layers as u32,
            owner: self.base().instance_id(),
        };
        let audience = terrain.bind().audience(&field.site);
        self.lend(|node| &mut node.drawing, |drawing| drawing.update(&field, recipe, audience, pose));
        Some(())
    }
}
