//! The scatter node, as scripts see it. It holds the properties and owns the parts; `parts` hands each its settings.

mod bodies;
mod checks;
mod drawing;
mod instances;
mod look;
mod materials;
mod model;
mod obstacles;
mod parts;
mod warnings;

use std::sync::Arc;

use bodies::Bodies;
use checks::{set_number, set_range};
use drawing::Drawing;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Material, Mesh, Shape3D};
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use model::{MOST_DISTANCE, MOST_LEVELS, Model};
use quadland_terrain::scatter::{Edits, Instance, Rules};

use crate::error::{attempt, check_within, require};
use crate::terrain::host::{Listener, TypedList};

/// Grows one kind of thing, such as trees, rocks or grass, on the [CdlodTerrain] that is its parent.
///
/// Give it [member meshes], or a model such as a `.glb` scene as a child. Its instances follow from the [member seed], the
/// rules and the ground, so they take no storage, and are the same on every platform. Its own transform plays no part.
/// Positions are global.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct CdlodScatter {
    /// A mesh for each level of detail, the finest first; at most 8. While it is empty, the scatter's children are the
    /// model: every [MeshInstance3D] among them, at the level that ends its name, as in `Pine_LOD1`, or else at level 0.
    #[export]
    #[var(get, set)]
    meshes: TypedList<Mesh>,
    /// How far from a viewer each level reaches, up to 32,768 m. Instances fade over the last quarter. A distance that is
    /// missing, or no farther than the one before, is three times that one. With none, the last is 100 times the mesh's size.
    #[export]
    #[var(set)]
    distances: PackedFloat32Array,
    /// Replaces the meshes' own materials. A [BaseMaterial3D] fades by itself, and a shader does by calling
    /// `cdlod_scatter_fade` from the addon's `shaders/scatter.gdshaderinc`. With any other, far instances thin out.
    #[export]
    material: Option<Gd<Material>>,

    /// Instances a square metre, up to 256, evenly spaced but on no grid. Lowering it only removes instances. If more than
    /// 1,000,000 would be within the last of [member distances], they are drawn less far, with a warning.
    #[export_group(name = "Placing")]
    #[export(range = (0.0001, 16.0, 0.0001, or_greater, or_less, exp, suffix = "/m²"))]
    #[var(set)]
    #[init(val = 0.01)]
    density: f64,
    /// Chooses the places. Give each scatter of a terrain another, or their instances stand inside each other.
    #[export]
    seed: i64,
    /// From 0 to 1: how much the instances gather in clumps. At 1, clearings are bare and clumps are twice as dense.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    clumping: f64,
    /// About how wide a clump or a clearing is.
    #[export(range = (1.0, 1000.0, 0.1, or_greater, exp, suffix = "m"))]
    #[var(set)]
    #[init(val = Rules::default().clump_size.into())]
    clump_size: f64,
    /// The share of [member density] where nothing is painted, from 0 to 1. At 0, instances grow only where you
    /// [method paint] them.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 1.0)]
    coverage: f64,
    /// The least and the greatest slope on which they grow, in degrees.
    #[export]
    #[var(set)]
    #[init(val = Vector2::new(0.0, 90.0))]
    slope_range: Vector2,
    /// The least and the greatest height at which they grow, in the terrain's local space.
    #[export]
    #[var(set)]
    #[init(val = Vector2::new(-1e9, 1e9))]
    height_range: Vector2,
    /// The terrain's layers on which they grow, as bits: 1 is the first. The layer at a place is the one that
    /// [method CdlodTerrain.get_layer_at] gives, so paint counts.
    #[export(flags = (Grass, Rock, Snow, Soil))]
    #[init(val = u32::MAX.into())]
    on_layers: i64,

    /// The least and the greatest size of an instance, from 0.001 to 1,000.
    #[export_group(name = "Variation")]
    #[export]
    #[var(set)]
    #[init(val = Vector2::new(0.8, 1.2))]
    scale_range: Vector2,
    /// From 0, which is upright, to 1, which is square with the ground.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    align_to_ground: f64,
    /// How far below the ground each origin is, so that no root shows on a slope.
    #[export(range = (0.0, 2.0, 0.01, or_greater, or_less, suffix = "m"))]
    #[var(set)]
    sink: f64,
    /// From 0 to 1: how much lighter, darker, warmer or cooler each instance may be. A shader gets it in `COLOR`.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    color_variation: f64,

    /// Whether the instances cast shadows, as a value of [enum GeometryInstance3D.ShadowCastingSetting].
    #[export_group(name = "Rendering")]
    #[export(enum = (Off, On, DoubleSided, ShadowsOnly))]
    #[var(set)]
    #[init(val = 1)]
    cast_shadow: i64,
    /// How far from a viewer the instances cast shadows.
    #[export(range = (0.0, 1000.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 200.0)]
    shadow_distance: f64,
    /// The render layers that the instances are in, as for [member VisualInstance3D.layers].
    #[export(flags_3d_render)]
    #[init(val = 1)]
    render_layers: i64,

    /// Makes each instance solid near the terrain's [member CdlodTerrain.collision_targets], and an obstacle in the
    /// terrain's navigation bakes. It is turned and scaled with the instance.
    #[export_group(name = "Collision", prefix = "collision_")]
    #[export]
    collision_shape: Option<Gd<Shape3D>>,
    /// Where the shape's centre is in an instance: half a trunk's height up, for a cylinder.
    #[export]
    #[var(set)]
    collision_offset: Vector3,
    /// The physics layers that the instances are in.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_layer: i64,
    /// How far from each target the instances are solid, measured level. It is shortened to hold at most 10,000.
    #[export(range = (0.0, 256.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 64.0)]
    collision_radius: f64,

    /// The saved form of the edits, for the engine's use.
    #[var(rename = _edits, get = _get_edits, set = _set_edits, usage_flags = [STORAGE, INTERNAL])]
    saved_edits: PhantomVar<PackedByteArray>,

    edits: Arc<Edits>,
    /// Saved edits that could not be read. Until there are others they are saved again as they came.
    unread_edits: PackedByteArray,
    /// The last answer of `get_instances`, and its seed. A script mostly goes on to ask about those.
    last_found: (u64, Arc<[Instance]>),
    model: Model,
    drawing: Drawing,
    bodies: Bodies,
    /// Connected while the node is in a world.
    frames: Option<Listener>,
    physics_frames: Option<Listener>,
    exits: u32,
    is_capped: bool,
    shown_warnings: PackedStringArray,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for CdlodScatter {
    // Notifications, not virtual methods, which a script on the node would replace.
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_WORLD => self.enter_world(),
            Node3DNotification::EXIT_WORLD => self.exit_world(),
            Node3DNotification::INTERNAL_PROCESS => self.update_while_idle(),
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if let Some(flags) = (property.property_name == "on_layers").then(|| self.layer_flags()).flatten() {
            property.hint_info.hint_string = flags;
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_warnings()
    }
}

#[godot_api]
impl CdlodScatter {
    /// Returns [member meshes].
    // The generated getter would be typed as a plain array.
    #[func]
    fn get_meshes(&self) -> TypedList<Mesh> {
        self.meshes.clone()
    }

    /// Sets [member meshes].
    #[func]
    fn set_meshes(&mut self, meshes: TypedList<Mesh>) {
        attempt("CdlodScatter.set_meshes", || {
            require!(meshes.len() <= MOST_LEVELS, "meshes has {} levels; at most {MOST_LEVELS} fit", meshes.len());
            self.meshes = meshes.checked("meshes")?;
            Ok(())
        });
    }

    /// Sets [member distances].
    #[func]
    fn set_distances(&mut self, distances: PackedFloat32Array) {
        attempt("CdlodScatter.set_distances", || {
            for (level, &distance) in distances.as_slice().iter().enumerate() {
                check_within(format_args!("distances[{level}]"), distance, 0.0..=MOST_DISTANCE)?;
            }
            self.distances = distances;
            Ok(())
        });
    }

    /// Sets [member density].
    #[func]
    fn set_density(&mut self, density: f64) {
        set_number(&mut self.density, "density", density, 0.0..=256.0);
    }

    /// Sets [member clumping].
    #[func]
    fn set_clumping(&mut self, clumping: f64) {
        set_number(&mut self.clumping, "clumping", clumping, 0.0..=1.0);
    }

    /// Sets [member clump_size].
    #[func]
    fn set_clump_size(&mut self, clump_size: f64) {
        set_number(&mut self.clump_size, "clump_size", clump_size, 0.1..=1e6);
    }

    /// Sets [member coverage].
    #[func]
    fn set_coverage(&mut self, coverage: f64) {
        set_number(&mut self.coverage, "coverage", coverage, 0.0..=1.0);
    }

    /// Sets [member slope_range].
    #[func]
    fn set_slope_range(&mut self, range: Vector2) {
        set_range(&mut self.slope_range, "slope_range", range, 0.0..=90.0);
    }

    /// Sets [member height_range].
    #[func]
    fn set_height_range(&mut self, range: Vector2) {
        set_range(&mut self.height_range, "height_range", range, f32::NEG_INFINITY..=f32::INFINITY);
    }

    /// Sets [member scale_range].
    #[func]
    fn set_scale_range(&mut self, range: Vector2) {
        set_range(&mut self.scale_range, "scale_range", range, 0.001..=1000.0);
    }

    /// Sets [member align_to_ground].
    #[func]
    fn set_align_to_ground(&mut self, align_to_ground: f64) {
        set_number(&mut self.align_to_ground, "align_to_ground", align_to_ground, 0.0..=1.0);
    }

    /// Sets [member sink].
    #[func]
    fn set_sink(&mut self, sink: f64) {
        set_number(&mut self.sink, "sink", sink, -1e4..=1e4);
    }

    /// Sets [member color_variation].
    #[func]
    fn set_color_variation(&mut self, color_variation: f64) {
        set_number(&mut self.color_variation, "color_variation", color_variation, 0.0..=1.0);
    }

    /// Sets [member cast_shadow].
    #[func]
    fn set_cast_shadow(&mut self, setting: i64) {
        set_number(&mut self.cast_shadow, "cast_shadow", setting, 0..=3);
    }

    /// Sets [member shadow_distance].
    #[func]
    fn set_shadow_distance(&mut self, shadow_distance: f64) {
        set_number(&mut self.shadow_distance, "shadow_distance", shadow_distance, 0.0..=f64::INFINITY);
    }

    /// Sets [member collision_offset].
    #[func]
    fn set_collision_offset(&mut self, offset: Vector3) {
        attempt("CdlodScatter.set_collision_offset", || {
            require!(offset.length() <= 1e4, "collision_offset is {offset}; it must be at most 10,000 long");
            self.collision_offset = offset;
            Ok(())
        });
    }

    /// Sets [member collision_radius].
    #[func]
    fn set_collision_radius(&mut self, collision_radius: f64) {
        set_number(&mut self.collision_radius, "collision_radius", collision_radius, 0.0..=f64::INFINITY);
    }

    #[func]
    fn _get_edits(&self) -> PackedByteArray {
        if self.edits.is_empty() { self.unread_edits.clone() } else { self.get_edits() }
    }

    #[func]
    fn _set_edits(&mut self, bytes: PackedByteArray) {
        if self.read_edits(&bytes).is_none() {
            self.unread_edits = bytes;
        }
    }
}
