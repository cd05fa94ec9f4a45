//! Collision: static bodies made straight on the physics server, each holding a block of square tiles.

mod bodies;
mod shapes;
mod tiles;

use bodies::BodySettings;
use glam::Vec3;
use godot::classes::Engine;
use godot::prelude::*;
use tiles::{Coverage, Tiles};

use super::CdlodTerrain;
use super::listener::Listener;
use super::nodes::nodes_in_tree;
use crate::convert::ToGlam;
use crate::error::{Checked, attempt, require};

/// A terrain's collider, and what keeps it up to date.
#[derive(Default)]
pub struct Collision {
    tiles: Option<Tiles>,
    /// The physics space, while the node is in a world.
    space: Option<Rid>,
    physics_frames: Option<Listener>,
}

#[godot_api(secondary)]
impl CdlodTerrain {
    /// Brings collision up to date now, with the map's edits and with where the [member collision_targets] are. It
    /// happens by itself before each physics frame: call it after a teleport, or to query physics right after an edit.
    ///
    /// In the editor a terrain has no collision until this is called.
    #[func]
    fn update_collision(&mut self) {
        let (Some(settings), Some(field)) = (self.body_settings(), self.field.clone()) else {
            self.collision.tiles = None;
            return;
        };
        let coverage = self.coverage();
        let owner = self.base().instance_id();
        let tiles = self.collision.tiles.get_or_insert_with(|| Tiles::new(owner, settings));
        tiles.bodies.configure(settings);
        tiles.update(&field.read(), self.height_scale as f32, coverage);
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

impl CdlodTerrain {
    /// The node has entered a world.
    pub(super) fn start_collision(&mut self) {
        let world = self.base().get_world_3d();
        self.collision.space = world.map(|world| world.get_space());
        if Engine::singleton().is_editor_hint() {
            return self.sync_bodies();
        }
        // The tree's signal comes before every script's `_physics_process`, and whatever the node's process mode.
        let tree = self.base().get_tree();
        self.collision.physics_frames = Some(self.listen(tree.upcast(), "physics_frame", Self::step_collision));
        self.update_collision();
    }

    /// The node is leaving its world. The tiles are kept, so that a change of parent does not build them again.
    pub(super) fn stop_collision(&mut self) {
        self.collision.space = None;
        self.collision.physics_frames = None;
        if let Some(tiles) = &mut self.collision.tiles {
            tiles.bodies.leave_space();
        }
    }

    /// Passes on what takes no rebuilding: the node's place, its layers, and that collision is off.
    pub(super) fn sync_bodies(&mut self) {
        if !self.collision_enabled {
            self.collision.tiles = None;
        }
        if let (Some(settings), Some(tiles)) = (self.body_settings(), &mut self.collision.tiles) {
            tiles.bodies.configure(settings);
        }
    }

    fn step_collision(&mut self) {
        self.update_collision();
        if let Some(tiles) = &mut self.collision.tiles {
            tiles.wake_sleepers();
        }
    }

    /// `None` when there should be no collision.
    fn body_settings(&self) -> Option<BodySettings> {
        let space = self.collision.space.filter(|_| self.collision_enabled)?;
        let transform = self.base().get_global_transform();
        let material = self.physics_material.as_ref();
        // The server takes "rough" and "absorbent" as a minus sign.
        let signed = |value: f32, minus: bool| if minus { -value } else { value };
        (transform.is_finite() && transform.basis.determinant().is_normal()).then(|| BodySettings {
            space,
            transform,
            layer: self.collision_layer as u32,
            mask: self.collision_mask as u32,
            friction: material.map_or(1.0, |material| signed(material.get_friction(), material.is_rough())),
            bounce: material.map_or(0.0, |material| signed(material.get_bounce(), material.is_absorbent())),
        })
    }

    fn coverage(&self) -> Coverage {
        if self.collision_radius == 0.0 {
            return Coverage::WholeMap;
        }
        let lists = [&self.collision_targets, &self.viewers].into_iter();
        let targets = lists.map(nodes_in_tree).find(|nodes| !nodes.is_empty()).unwrap_or_else(|| {
            let camera = self.base().get_viewport().and_then(|viewport| viewport.get_camera_3d());
            camera.map(Gd::upcast).into_iter().collect()
        });
        let to_local = self.base().get_global_transform().glam().inverse();
        let targets = targets.iter().map(|target| to_local.transform_point3(target.get_global_position().glam()));
        Coverage::Near {
            targets: targets.filter(|target| Vec3::is_finite(*target)).collect(),
            radius: self.collision_radius as f32,
        }
    }
}

fn layer_bit(layer_number: i64) -> Checked<i64> {
    require!((1..=32).contains(&layer_number), "layer_number is {layer_number}; it must be from 1 to 32");
    Ok(1 << (layer_number - 1))
}

fn with_bit(bits: i64, bit: i64, value: bool) -> i64 {
    if value { bits | bit } else { bits & !bit }
}
