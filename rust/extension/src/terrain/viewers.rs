//! Whom a terrain is drawn for.

use glam::Vec3;
use godot::classes::{Camera3D, Control, EditorInterface};
use godot::prelude::*;
use quadland_cdlod::{Camera, Frustum};
use quadland_terrain::Placement;
use quadland_terrain::draw::{Eye, Lens, Projection};

use super::nodes::{NodeList, nodes_in_tree};
use crate::convert::ToGlam;
use crate::ffi::by_name;

/// The editor can split its 3D view in four.
pub const EDITOR_VIEWPORTS: i32 = 4;

/// The nodes that detail follows in one frame.
pub struct Viewers {
    nodes: Vec<Gd<Node3D>>,
    may_cull: bool,
}

impl Viewers {
    pub fn of(terrain: &Node3D, listed: &NodeList, frustum_culling: bool) -> Self {
        let is_edited = terrain.is_part_of_edited_scene();
        let mut nodes = if is_edited { editor_cameras() } else { Vec::new() };
        nodes.extend(nodes_in_tree(listed));
        nodes.truncate(Camera::MAX_VIEWERS);
        if nodes.is_empty() {
            nodes.extend(current_camera(terrain));
        }
        // The editor's previews draw through cameras that we cannot know of.
        Self { nodes, may_cull: frustum_culling && !is_edited }
    }

    pub fn eyes(&self) -> Vec<Eye> {
        self.nodes.iter().map(eye_of).collect()
    }

    /// What each viewer sees, or nothing if that is not known of them all.
    pub fn frusta(&self, placement: &Placement) -> Vec<Frustum> {
        let frustum_of = |node: &Gd<Node3D>| {
            let camera = node.clone().try_cast::<Camera3D>().ok()?;
            let planes = camera.get_frustum();
            let planes = planes.iter_shared().map(|plane| plane.normal.glam().extend(plane.d).as_dvec4());
            // A headset's two eyes see more than the one frustum that its camera reports.
            (!camera.get_viewport()?.is_using_xr()).then(|| placement.frustum(planes))
        };
        let frusta = self.may_cull.then(|| self.nodes.iter().map(frustum_of).collect());
        frusta.flatten().unwrap_or_default()
    }
}

/// Where solid ground is needed: at the nodes of the first list that has any in the tree, or else at the terrain's camera.
pub fn target_positions(terrain: &Node3D, lists: [&NodeList; 2]) -> Vec<Vec3> {
    let listed = lists.into_iter().map(nodes_in_tree).find(|nodes| !nodes.is_empty());
    let targets = listed.unwrap_or_else(|| Vec::from_iter(current_camera(terrain)));
    targets.iter().map(|target| target.get_global_position().glam()).collect()
}

/// The camera of the viewport that a node is in.
fn current_camera(node: &Node3D) -> Option<Gd<Node3D>> {
    node.get_viewport()?.get_camera_3d().map(Gd::upcast)
}

/// Where the engine draws a node in this frame: between two physics ticks, if it interpolates them.
pub fn drawn_transform(node: &Gd<Node3D>) -> Transform3D {
    // The method came with 3D interpolation, in engine 4.4.
    let interpolated = by_name("Node3D.get_global_transform_interpolated");
    if node.is_physics_interpolated_and_enabled() && node.has_method(interpolated) {
        node.clone().call(interpolated, &[]).to()
    } else {
        node.get_global_transform()
    }
}

fn eye_of(node: &Gd<Node3D>) -> Eye {
    let Ok(camera) = node.clone().try_cast::<Camera3D>() else {
        return Eye { position: drawn_transform(node).origin.glam(), lens: None };
    };
    let (place, matrix) = (camera.get_camera_transform(), camera.get_camera_projection());
    let (projection, half_width) = if matrix.is_orthogonal() {
        (Projection::Orthogonal(camera.get_size()), camera.get_size() / 2.0)
    } else {
        let spread = (camera.get_fov().to_radians() / 2.0).tan();
        (Projection::Perspective(spread), spread)
    };
    // The matrix knows which side of the picture the angle or the size is meant for.
    let height = camera.get_viewport().map_or(0.0, |viewport| viewport.get_visible_rect().size.y);
    let pixels = height * matrix.cols[1].y.abs() * half_width;
    let forward = -place.basis.col_c().glam().normalize_or(Vec3::Z);
    Eye { position: place.origin.glam(), lens: Some(Lens { forward, projection, pixels, far: camera.get_far() }) }
}

/// The cameras of the editor's open 3D views.
pub fn editor_cameras() -> Vec<Gd<Node3D>> {
    let camera_of = |index| {
        let viewport = EditorInterface::singleton().get_editor_viewport_3d_ex().idx(index).done()?;
        let is_open = viewport.get_parent()?.try_cast::<Control>().ok()?.is_visible_in_tree();
        viewport.get_camera_3d().filter(|_| is_open || index == 0).map(Gd::upcast)
    };
    (0..EDITOR_VIEWPORTS).filter_map(camera_of).collect()
}
