//! The terrain node: a facade that holds the properties, and hands the work to its modules.

mod collider;
mod nodes;
mod surface;

use collider::Collision;
use godot::classes::PhysicsMaterial;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use surface::SurfaceEntry;

use crate::error::{attempt, require};
use crate::heightmap::{CdlodHeightmap, SharedField};

/// A terrain that draws a [CdlodHeightmap] with continuous level of detail, collides, and answers height and ray queries.
///
/// The map is centred on the node, which may be moved, turned about y and scaled. Positions are global unless stated.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct CdlodTerrain {
    /// The heights. Several terrains may share one map.
    #[export]
    #[var(set)]
    heightmap: Option<Gd<CdlodHeightmap>>,
    /// What every height is multiplied by.
    #[export(range = (0.0, 10.0, 0.001, or_greater, or_less))]
    #[var(set)]
    #[init(val = 1.0)]
    height_scale: f64,
    /// Up to four cameras or targets. Detail follows the nearest. When empty, it follows the current camera.
    #[export]
    viewers: Array<Gd<Node3D>>,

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
    /// How far from each of the [member collision_targets] the ground is solid, measured level. 0 is the whole map.
    #[export(range = (0.0, 1024.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    collision_radius: f64,
    /// The nodes, any number, that need solid ground when [member collision_radius] is above 0. When empty, the viewers.
    #[export]
    collision_targets: Array<Gd<Node3D>>,
    /// The ground's friction and bounce.
    #[export_group(name = "")]
    #[export]
    physics_material: Option<Gd<PhysicsMaterial>>,

    /// The heights of `heightmap`, at hand without binding it.
    field: Option<SharedField>,
    surface: SurfaceEntry,
    collision: Collision,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for CdlodTerrain {
    // Notifications, not virtual methods, which a script on the node would replace.
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_WORLD => {
                self.base_mut().set_notify_transform(true);
                self.start_collision();
            }
            Node3DNotification::EXIT_WORLD => self.stop_collision(),
            Node3DNotification::TRANSFORM_CHANGED => self.sync_bodies(),
            _ => {}
        }
    }
}

#[godot_api]
impl CdlodTerrain {
    /// Sets [member heightmap].
    #[func]
    fn set_heightmap(&mut self, heightmap: Option<Gd<CdlodHeightmap>>) {
        self.field = heightmap.as_ref().map(|map| map.bind().field().clone());
        self.heightmap = heightmap;
        self.publish_surface();
    }

    /// Sets [member height_scale].
    #[func]
    fn set_height_scale(&mut self, height_scale: f64) {
        attempt("CdlodTerrain.set_height_scale", || {
            require!((height_scale as f32).is_finite(), "height_scale is {height_scale:?}; it must be finite");
            self.height_scale = height_scale;
            self.publish_surface();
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
            Ok(())
        });
    }
}
