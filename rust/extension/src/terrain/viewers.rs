//! Whom a terrain is drawn for.

use godot::classes::{Camera3D, Control, EditorInterface};
use godot::prelude::*;
use quadland_cdlod::{Camera, Cdlod, Frustum};

use super::CdlodTerrain;
use super::nodes::nodes_in_tree;
use super::placement::Placement;
use crate::ffi::by_name;

/// The editor can split its 3D view in four.
const EDITOR_VIEWPORTS: i32 = 4;

/// The nodes that detail follows in one frame.
pub struct Viewers {
    nodes: Vec<Gd<Node3D>>,
    may_cull: bool,
}

impl Viewers {
    pub fn of(terrain: &CdlodTerrain) -> Self {
        let is_edited = terrain.base().is_part_of_edited_scene();
        let mut nodes = if is_edited { editor_cameras() } else { Vec::new() };
        nodes.extend(nodes_in_tree(&terrain.viewers));
        nodes.truncate(Camera::MAX_VIEWERS);
        if nodes.is_empty() {
            let current = terrain.base().get_viewport().and_then(|viewport| viewport.get_camera_3d());
            nodes.extend(current.map(Gd::upcast));
        }
        // The editor's previews draw through cameras that we cannot know of.
        Self { nodes, may_cull: terrain.frustum_culling && !is_edited }
    }

    /// With no viewer at all, detail gathers round the terrain's own origin.
    pub fn camera(&self, cdlod: &Cdlod, placement: &Placement) -> Camera {
        let viewers: Vec<_> = self.nodes.iter().map(|node| placement.viewer_at(cdlod, eye_of(node))).collect();
        Camera::from_viewers(&viewers).unwrap_or_else(|| placement.viewer_at(cdlod, placement.transform.origin).into())
    }

    /// What each viewer sees, or nothing if that is not known of them all.
    pub fn frusta(&self, placement: &Placement) -> Vec<Frustum> {
        let frustum_of = |node: &Gd<Node3D>| {
            let camera = node.clone().try_cast::<Camera3D>().ok()?;
            // A headset's two eyes see more than the one frustum that its camera reports.
            (!camera.get_viewport()?.is_using_xr()).then(|| placement.frustum(&camera.get_frustum()))
        };
        let frusta = self.may_cull.then(|| self.nodes.iter().map(frustum_of).collect());
        frusta.flatten().unwrap_or_default()
    }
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

fn eye_of(node: &Gd<Node3D>) -> Vector3 {
    match node.clone().try_cast::<Camera3D>() {
        Ok(camera) => camera.get_camera_transform().origin,
        Err(target) => drawn_transform(&target).origin,
    }
}

/// The cameras of the editor's open 3D views.
fn editor_cameras() -> Vec<Gd<Node3D>> {
    let camera_of = |index| {
        let viewport = EditorInterface::singleton().get_editor_viewport_3d_ex().idx(index).done()?;
        let is_open = viewport.get_parent()?.try_cast::<Control>().ok()?.is_visible_in_tree();
        viewport.get_camera_3d().filter(|_| is_open || index == 0).map(Gd::upcast)
    };
    (0..EDITOR_VIEWPORTS).filter_map(camera_of).collect()
}
