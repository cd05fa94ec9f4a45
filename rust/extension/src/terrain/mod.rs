//! The terrain node, as scripts see it. It holds the properties and owns the parts; `parts` hands each its settings.

mod bound_materials;
mod changes;
mod collider;
mod drawing;
pub mod floor;
mod headless_meshes;
pub mod host;
mod layers;
mod lender;
mod listener;
mod mesh;
mod multimesh;
pub mod navigation;
mod nodes;
mod parts;
mod physics_rid;
pub mod registry;
mod surface;
mod typed_list;
mod viewers;
mod warnings;

use bound_materials::BoundMaterials;
use changes::ChangeWatch;
use collider::Collision;
use drawing::Drawing;
use godot::classes::notify::Node3DNotification;
use godot::classes::{PhysicsMaterial, ShaderMaterial};
use godot::prelude::*;
pub use headless_meshes::release_meshes;
use layers::{LayerList, RuleBook};
pub use layers::{layer_name, layer_rules};
pub use mesh::array_mesh;
use nodes::NodeList;
use quadland_cdlod::{Camera, CdlodConfig};
use quadland_terrain::{MOST_LAYERS, Map, Pyramid};
use registry::Entry;
pub use viewers::{EDITOR_VIEWPORTS, editor_cameras};

use crate::error::{attempt, check_within, require};
use crate::heightmap::{CdlodHeightmap, budget_bytes};

/// A terrain that draws a [CdlodHeightmap] with continuous level of detail, collides, and answers height and ray queries.
///
/// The map is centred on the node, which may be moved, turned about y and scaled. Positions are global unless stated.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct CdlodTerrain {
    /// The heights. Several terrains may share one map.
    #[export]
    #[var(get = heightmap_getter, set)]
    heightmap: Option<Gd<CdlodHeightmap>>,
    /// What every height is multiplied by.
    #[export(range = (0.0, 10.0, 0.001, or_greater, or_less))]
    #[var(set)]
    #[init(val = 1.0)]
    height_scale: f64,
    /// Slides the map under the node: local x and z are `origin_cell * cell_size` less. For a floating origin, change this
    /// and leave the node still. Everything is then as precise a million cells out as at the centre.
    #[export]
    #[var(set)]
    origin_cell: Vector2i,
    /// How the ground looks; with none, as its [member ground_layers] say. Its shader is the addon's
    /// `shaders/terrain.gdshader`, or any that includes `layers.gdshaderinc` or `cdlod.gdshaderinc`. Several terrains may
    /// share one material.
    #[export]
    #[var(set)]
    material: Option<Gd<ShaderMaterial>>,
    /// Up to 32 kinds of ground, each with its textures and its place. While it is empty there are four: grass, rock,
    /// snow and soil.
    #[export]
    #[var(get, set)]
    ground_layers: LayerList,
    /// The width and height to which the textures of the [member ground_layers] are brought, from 4 to 4,096. At 1,024 a
    /// layer takes up to 11 MiB on the GPU.
    #[export(range = (4.0, 4096.0, 1.0, suffix = "px"))]
    #[var(set)]
    #[init(val = 1024)]
    layer_resolution: i64,

    /// Quads along the side of a patch, up to 256. It is raised to a power of two. Larger patches are fewer, but follow the
    /// viewer and the edges of its view less closely.
    #[export_group(name = "Detail")]
    #[export(range = (2.0, 256.0, 1.0, suffix = "quads"))]
    #[var(set)]
    #[init(val = CdlodConfig::default().patch_size.into())]
    patch_size: i64,
    /// Cells of the finest level round each viewer. Each coarser level reaches twice as far. A range that would crack is
    /// raised, with a warning, to `2.83 * patch_size / (1 - morph_ratio)`.
    #[export(range = (8.0, 1024.0, 0.1, or_greater, exp, suffix = "cells"))]
    #[var(set)]
    #[init(val = 96.0)]
    detail_range: f64,
    /// The part of each level's band in which it morphs into the next, between 0 and 1. More is smoother, and needs a
    /// longer [member detail_range].
    #[export(range = (0.01, 0.95, 0.01))]
    #[var(set)]
    #[init(val = 0.3)]
    morph_ratio: f64,
    /// Above 0, it replaces [member detail_range]: 99% of what is in view is drawn within this many pixels of the true
    /// ground. It is judged by the map's roughest part, and asks for a range of at most 1,024 cells.
    #[export(range = (0.0, 16.0, 0.1, or_greater, suffix = "px"))]
    #[var(set)]
    pixel_error: f64,
    /// Whether a camera narrower than 75° gets finer patches where it looks, up to four times its unzoomed triangles. An
    /// orthographic camera's detail always follows its size.
    #[export]
    #[var(set)]
    follow_zoom: bool,
    /// Up to four cameras or targets. Detail follows the nearest. When empty, it follows the current camera. In the editor
    /// it follows the editor's camera too.
    #[export]
    #[var(get, set)]
    viewers: NodeList,
    /// Whether patches that no viewer can see are left out. They still cast shadows. A viewer that is no camera turns
    /// culling off. Turn it off yourself if a camera or a probe that is not a viewer sees the terrain.
    #[export]
    #[init(val = true)]
    frustum_culling: bool,

    /// Whether the ground casts shadows, as a value of [enum GeometryInstance3D.ShadowCastingSetting]. Double-sided
    /// shadows cost more, and stop a low sun from shining in under high ground at the map's rim.
    #[export_group(name = "Rendering")]
    #[export(enum = (Off, On, DoubleSided, ShadowsOnly))]
    #[var(set)]
    #[init(val = 1)]
    cast_shadow: i64,
    /// The render layers that the ground is in, as for [member VisualInstance3D.layers].
    #[export(flags_3d_render)]
    #[var(set)]
    #[init(val = 1)]
    render_layers: i64,
    /// The most MiB of pages that the GPU holds. With too little, far ground is lit more coarsely. The pages that give
    /// the ground its shape are held even beyond it.
    #[export(range = (1.0, 1024.0, 1.0, or_greater, suffix = "MiB"))]
    #[var(set)]
    #[init(val = 128)]
    texture_budget: i64,
    /// Draws the levels, the morph or the triangles in place of the [member material]: see [constant DEBUG_VIEW_NONE] and
    /// the constants after it.
    #[export(enum = (None, Levels, Morph, Wireframe))]
    #[var(set)]
    debug_view: i64,

    /// Whether physics bodies and physics queries meet the terrain. Its own [method raycast] works either way.
    #[export_group(name = "Collision", prefix = "collision_")]
    #[export]
    #[var(set)]
    #[init(val = true)]
    collision_enabled: bool,
    /// The physics layers that the terrain is in.
    #[export(flags_3d_physics)]
    #[var(set)]
    #[init(val = 1)]
    collision_layer: i64,
    /// The physics layers that the terrain scans.
    #[export(flags_3d_physics)]
    #[var(set)]
    #[init(val = 1)]
    collision_mask: i64,
    /// How far from each of the [member collision_targets] the ground is solid, measured level. 0 is the whole map. On a
    /// refined or generated map, or one too large for an array, 0 is about 64 m, and the most is 1,024 cells.
    #[export(range = (0.0, 1024.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    collision_radius: f64,
    /// The nodes, any number, that need solid ground when [member collision_radius] is above 0. When empty, the viewers.
    #[export]
    #[var(get, set)]
    collision_targets: NodeList,
    /// The ground's friction and bounce.
    #[export_group(name = "")]
    #[export]
    #[var(set)]
    physics_material: Option<Gd<PhysicsMaterial>>,
    /// Whether the engine's navigation bakes see the ground, as they see a mesh: put the terrain under the
    /// [NavigationRegion3D], or in its mesh's source group. A bake takes the ground in its
    /// [member NavigationMesh.filter_baking_aabb], or else all of it, and at most 4,194,304 cells. Unless it parses only
    /// mesh instances, its collision mask must hold one of [member collision_layer].
    #[export]
    #[var(set)]
    navigation_enabled: bool,

    /// The heights of `heightmap`, at hand without binding it.
    map: Option<Map>,
    entry: Entry,
    changes: ChangeWatch,
    rule_book: RuleBook,
    collision: Collision,
    bound_materials: BoundMaterials,
    drawing: Drawing,
    exits: u32,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for CdlodTerrain {
    // Notifications, not virtual methods, which a script on the node would replace.
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_WORLD => self.enter_world(),
            Node3DNotification::EXIT_WORLD => self.exit_world(),
            Node3DNotification::INTERNAL_PROCESS => self.update_drawing(),
            Node3DNotification::TRANSFORM_CHANGED => self.sync_bodies(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_warnings()
    }
}

#[godot_api]
impl CdlodTerrain {
    /// Emitted when drawing has all the pages that it waited for: see [method is_loading].
    #[signal]
    fn loading_finished();

    /// Emitted on the main thread after any edit of the map, from any thread, while the terrain is in the tree. The edits of
    /// one frame give one signal, at the start of the next. The global `area` holds the ground before and after them.
    #[signal]
    fn ground_changed(area: Aabb);

    /// The ground is drawn with its [member material].
    #[constant]
    const DEBUG_VIEW_NONE: i64 = 0;
    /// Each level of detail has a colour of its own.
    #[constant]
    const DEBUG_VIEW_LEVELS: i64 = 1;
    /// The ground runs from blue to orange as it morphs into the next level.
    #[constant]
    const DEBUG_VIEW_MORPH: i64 = 2;
    /// The edges of the triangles are drawn, in the colours of their levels.
    #[constant]
    const DEBUG_VIEW_WIREFRAME: i64 = 3;

    /// A [method stamp] adds its heights to the ground, however high it stands.
    #[constant]
    const STAMP_ADD: i64 = 0;
    /// A [method stamp] raises the ground where that is lower.
    #[constant]
    const STAMP_MAX: i64 = 1;
    /// A [method stamp] lowers the ground where that is higher.
    #[constant]
    const STAMP_MIN: i64 = 2;
    /// A [method stamp] takes the ground's place.
    #[constant]
    const STAMP_REPLACE: i64 = 3;

    /// Returns [member heightmap].
    #[func(gd_self)]
    fn get_heightmap(this: Gd<Self>) -> Option<Gd<CdlodHeightmap>> {
        registry::resource_of(&this)
    }

    /// Sets [member heightmap].
    #[func]
    fn set_heightmap(&mut self, heightmap: Option<Gd<CdlodHeightmap>>) {
        headless_meshes::make_room();
        self.map = heightmap.as_ref().map(|map| map.bind().map().clone());
        if heightmap != self.heightmap {
            self.changes.catch_up(self.map.as_ref());
        }
        let replaced = std::mem::replace(&mut self.heightmap, heightmap);
        self.settings_changed();
        self.let_go(replaced);
    }

    /// Sets [member height_scale].
    #[func]
    fn set_height_scale(&mut self, height_scale: f64) {
        attempt("CdlodTerrain.set_height_scale", || {
            require!(height_scale.abs() <= 1e6, "height_scale is {height_scale:?}; it must be from -1e6 to 1e6");
            self.height_scale = height_scale;
            self.settings_changed();
            Ok(())
        });
    }

    /// Sets [member origin_cell].
    #[func]
    fn set_origin_cell(&mut self, cell: Vector2i) {
        attempt("CdlodTerrain.set_origin_cell", || {
            let most = Pyramid::MAX_SIDE - 1;
            let is_near = cell.x.unsigned_abs().max(cell.y.unsigned_abs()) <= most;
            require!(is_near, "origin_cell is {cell}; each part must be within ±{most}");
            self.origin_cell = cell;
            self.settings_changed();
            self.sync_bodies();
            Ok(())
        });
    }

    /// Sets [member material].
    #[func]
    fn set_material(&mut self, material: Option<Gd<ShaderMaterial>>) {
        if material != self.material {
            let replaced = (self.drawing.release_material(), std::mem::replace(&mut self.material, material));
            self.let_go(replaced);
        }
        self.settings_changed();
    }

    /// Returns [member ground_layers].
    #[func]
    fn get_ground_layers(&self) -> LayerList {
        self.ground_layers.clone()
    }

    /// Sets [member ground_layers].
    #[func]
    fn set_ground_layers(&mut self, layers: LayerList) {
        let layers = attempt("CdlodTerrain.set_ground_layers", || {
            require!(
                layers.len() <= MOST_LAYERS,
                "ground_layers has {} layers; at most {MOST_LAYERS} fit",
                layers.len()
            );
            layers.checked("ground_layers")
        });
        if let Some(layers) = layers {
            let replaced = std::mem::replace(&mut self.ground_layers, layers);
            self.settings_changed();
            self.let_go(replaced);
        }
    }

    /// Sets [member layer_resolution].
    #[func]
    fn set_layer_resolution(&mut self, pixels: i64) {
        attempt("CdlodTerrain.set_layer_resolution", || {
            check_within("layer_resolution", pixels, 4..=4096)?;
            self.layer_resolution = pixels;
            Ok(())
        });
    }

    /// Sets [member patch_size].
    #[func]
    fn set_patch_size(&mut self, patch_size: i64) {
        attempt("CdlodTerrain.set_patch_size", || {
            check_within("patch_size", patch_size, 1..=CdlodConfig::MAX_PATCH_SIZE.into())?;
            self.patch_size = patch_size;
            self.settings_changed();
            Ok(())
        });
    }

    /// Sets [member detail_range].
    #[func]
    fn set_detail_range(&mut self, range: f64) {
        attempt("CdlodTerrain.set_detail_range", || {
            require!(range >= 0.0 && range.is_finite(), "detail_range is {range:?}; it must be finite, and 0 or more");
            self.detail_range = range;
            self.settings_changed();
            Ok(())
        });
    }

    /// Sets [member morph_ratio].
    #[func]
    fn set_morph_ratio(&mut self, ratio: f64) {
        attempt("CdlodTerrain.set_morph_ratio", || {
            require!((0.0..=1.0).contains(&ratio), "morph_ratio is {ratio:?}; it must be between 0 and 1");
            self.morph_ratio = ratio;
            self.settings_changed();
            Ok(())
        });
    }

    /// Sets [member pixel_error].
    #[func]
    fn set_pixel_error(&mut self, pixels: f64) {
        attempt("CdlodTerrain.set_pixel_error", || {
            require!(
                pixels >= 0.0 && pixels.is_finite(),
                "pixel_error is {pixels:?}; it must be finite, and 0 or more"
            );
            self.pixel_error = pixels;
            self.settings_changed();
            Ok(())
        });
    }

    /// Sets [member follow_zoom].
    #[func]
    fn set_follow_zoom(&mut self, follows: bool) {
        self.follow_zoom = follows;
        self.settings_changed();
    }

    /// Returns [member viewers].
    // The generated getters of the two lists would be typed as plain arrays.
    #[func]
    fn get_viewers(&self) -> NodeList {
        self.viewers.clone()
    }

    /// Returns [member collision_targets].
    #[func]
    fn get_collision_targets(&self) -> NodeList {
        self.collision_targets.clone()
    }

    /// Sets [member viewers].
    #[func]
    fn set_viewers(&mut self, viewers: NodeList) {
        attempt("CdlodTerrain.set_viewers", || {
            require!(viewers.len() <= Camera::MAX_VIEWERS, "viewers has {} nodes; at most 4 fit", viewers.len());
            self.viewers = viewers.checked("viewers")?;
            self.settings_changed();
            Ok(())
        });
    }

    /// Sets [member cast_shadow].
    #[func]
    fn set_cast_shadow(&mut self, setting: i64) {
        attempt("CdlodTerrain.set_cast_shadow", || {
            require!(
                (0..=3).contains(&setting),
                "cast_shadow is {setting}; it must be a ShadowCastingSetting, from 0 to 3"
            );
            self.cast_shadow = setting;
            Ok(())
        });
    }

    /// Sets [member render_layers]. Only the low 32 bits count.
    #[func]
    fn set_render_layers(&mut self, layers: i64) {
        self.render_layers = i64::from(layers as u32);
    }

    /// Sets [member texture_budget].
    #[func]
    fn set_texture_budget(&mut self, mebibytes: i64) {
        if attempt("CdlodTerrain.set_texture_budget", || budget_bytes("texture_budget", mebibytes)).is_some() {
            self.texture_budget = mebibytes;
        }
    }

    /// Sets [member debug_view].
    #[func]
    fn set_debug_view(&mut self, view: i64) {
        attempt("CdlodTerrain.set_debug_view", || {
            let views = Self::DEBUG_VIEW_NONE..=Self::DEBUG_VIEW_WIREFRAME;
            require!(views.contains(&view), "debug_view is {view}; it must be a DEBUG_VIEW constant, from 0 to 3");
            self.debug_view = view;
            Ok(())
        });
    }

    /// Sets [member collision_enabled].
    #[func]
    fn set_collision_enabled(&mut self, enabled: bool) {
        self.collision_enabled = enabled;
        self.sync_bodies();
    }

    /// Sets [member collision_layer]. Only the low 32 bits count.
    #[func]
    fn set_collision_layer(&mut self, layer: i64) {
        self.collision_layer = i64::from(layer as u32);
        self.sync_bodies();
    }

    /// Sets [member collision_mask]. Only the low 32 bits count.
    #[func]
    fn set_collision_mask(&mut self, mask: i64) {
        self.collision_mask = i64::from(mask as u32);
        self.sync_bodies();
    }

    /// Sets [member collision_radius].
    #[func]
    fn set_collision_radius(&mut self, radius: f64) {
        attempt("CdlodTerrain.set_collision_radius", || {
            require!(
                radius >= 0.0 && radius.is_finite(),
                "collision_radius is {radius}; it must be finite, and 0 or more"
            );
            self.collision_radius = radius;
            self.refresh_warnings();
            Ok(())
        });
    }

    /// Sets [member collision_targets].
    #[func]
    fn set_collision_targets(&mut self, targets: NodeList) {
        if let Some(targets) = attempt("CdlodTerrain.set_collision_targets", || targets.checked("targets")) {
            self.collision_targets = targets;
        }
    }

    /// Sets [member physics_material].
    #[func]
    fn set_physics_material(&mut self, physics_material: Option<Gd<PhysicsMaterial>>) {
        let replaced = std::mem::replace(&mut self.physics_material, physics_material);
        self.let_go(replaced);
    }

    /// Sets [member navigation_enabled].
    #[func]
    fn set_navigation_enabled(&mut self, enabled: bool) {
        self.navigation_enabled = enabled;
        if enabled {
            navigation::add_parser();
        }
    }
}

impl CdlodTerrain {
    fn heightmap_getter(&self) -> Option<Gd<CdlodHeightmap>> {
        self.heightmap.clone()
    }
}

// Workers read `heightmap`, and gdext can panic if a frame finds the node bound by one.
crate::ffi::accessor_names!(CdlodTerrain, heightmap_getter => get_heightmap);
