//! Lets the editor's own tools meet the ground: a click, a dropped scene, and Snap to Floor.
//!
//! They know only gizmos' triangles and physics bodies. A world of either would not fit, so each is made where it is asked for.

use std::collections::HashMap;

use glam::Vec3;
use godot::classes::{EditorNode3DGizmo, IEditorNode3DGizmoPlugin, VisualInstance3D};
use godot::prelude::*;

use super::pointer::Pointer;
use super::scene;
use crate::convert::ToGlam;
use crate::terrain::floor::Floor;
use crate::terrain::{CdlodTerrain, array_mesh, registry};

/// The editor looks at a gizmo only if the ray meets the box that it had when it was last drawn. So that box holds any map.
const FAR_CORNER: Vec3 = Vec3::splat(1e8);

/// Gives each terrain a gizmo, which draws nothing.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorNode3DGizmoPlugin)]
pub struct CdlodTerrainGizmos {}

#[godot_api]
impl IEditorNode3DGizmoPlugin for CdlodTerrainGizmos {
    fn get_gizmo_name(&self) -> GString {
        CdlodTerrain::class_id().to_gstring()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        node.is_some_and(|node| node.try_cast::<CdlodTerrain>().is_ok())
    }

    fn can_be_hidden(&self) -> bool {
        false
    }

    fn redraw(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>) {
        if let Some(gizmo) = gizmo {
            set_target(gizmo, None);
        }
    }
}

/// Puts a triangle where the pointer meets each terrain, just before the editor looks for what was clicked.
pub fn prepare_click(pointer: &Pointer) {
    for terrain in scene::terrains() {
        let triangle = hit(&terrain, pointer).map(|point| {
            let [origin, direction] = pointer.ray();
            let (across, up) = direction.any_orthonormal_pair();
            let (to_local, size) = (terrain.get_global_transform().glam().inverse(), origin.distance(point) / 8.0);
            [up, across - up, -across - up].map(|corner| to_local.transform_point3(point + corner * size))
        });
        let gizmos = terrain.get_gizmos();
        let gizmos = gizmos.iter_shared().filter_map(|gizmo| gizmo.try_cast::<EditorNode3DGizmo>().ok());
        gizmos
            .filter(|gizmo| gizmo.get_plugin().is_some_and(|plugin| plugin.try_cast::<CdlodTerrainGizmos>().is_ok()))
            .for_each(|gizmo| set_target(gizmo, triangle));
    }
}

/// Solid ground under the pointer and under the selected nodes, for each terrain.
#[derive(Default)]
pub struct Floors {
    floors: HashMap<InstanceId, Floor>,
    /// For each selected node, the local middle of what it draws. Finding that takes a walk of all its descendants.
    middles: HashMap<InstanceId, Vec3>,
}

impl Floors {
    /// Only a physics frame may call it.
    pub fn update(&mut self, pointer: Option<&Pointer>) {
        let mut old = std::mem::take(&mut self.floors);
        let mut feet = None;
        for terrain in scene::terrains().into_iter().filter(|terrain| terrain.is_visible_in_tree()) {
            let Some(world) = terrain.get_world_3d() else { continue };
            let mut floor = old.remove(&terrain.instance_id()).unwrap_or_else(|| Floor::new(world.get_space()));
            let feet = feet.get_or_insert_with(|| self.feet());
            floor.lay(&terrain, feet.iter().copied().chain(pointer.and_then(|pointer| hit(&terrain, pointer))));
            self.floors.insert(terrain.instance_id(), floor);
        }
    }

    /// Where Snap to Floor may cast rays from: each selected node's origin, and its middle.
    fn feet(&mut self) -> Vec<Vec3> {
        let old = std::mem::take(&mut self.middles);
        let mut feet = Vec::new();
        for node in scene::selection().into_iter().filter_map(|node| node.try_cast::<Node3D>().ok()) {
            // A terrain would be snapped to itself.
            if node.is_inside_tree() && node.clone().try_cast::<CdlodTerrain>().is_err() {
                let middle = old.get(&node.instance_id()).copied().unwrap_or_else(|| middle_of(&node));
                self.middles.insert(node.instance_id(), middle);
                feet.extend([Vec3::ZERO, middle].map(|foot| node.get_global_transform().glam().transform_point3(foot)));
            }
        }
        feet
    }
}

fn middle_of(node: &Gd<Node3D>) -> Vec3 {
    let descendants = node.find_children_ex("*").owned(false).done();
    let drawn = descendants.iter_shared().chain([node.clone().upcast()]).filter_map(|node| node.try_cast().ok());
    let boxes = drawn.map(|drawn: Gd<VisualInstance3D>| drawn.get_global_transform() * drawn.get_aabb());
    let to_local = node.get_global_transform().glam().inverse();
    boxes
        .filter(|bounds| bounds.is_finite())
        .reduce(Aabb::merge)
        .map_or(Vec3::ZERO, |bounds| to_local.transform_point3(bounds.center().glam()))
}

fn hit(terrain: &Gd<CdlodTerrain>, pointer: &Pointer) -> Option<Vec3> {
    let [origin, direction] = pointer.ray();
    Some(registry::ask(terrain, |surface| surface.raycast(origin, direction, pointer.reach()))??.position)
}

fn set_target(mut gizmo: Gd<EditorNode3DGizmo>, triangle: Option<[Vec3; 3]>) {
    let corners = Vec::from_iter([[FAR_CORNER; 3], [-FAR_CORNER; 3]].into_iter().chain(triangle).flatten());
    let (normals, uvs) = (vec![Vec3::Y; corners.len()], vec![glam::Vec2::ZERO; corners.len()]);
    let mesh = array_mesh(&corners, &normals, &uvs, &Vec::from_iter(0..corners.len() as u32));
    gizmo.clear();
    gizmo.add_collision_triangles(mesh.generate_triangle_mesh().as_ref());
}
