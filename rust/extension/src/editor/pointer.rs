//! The mouse, in one of the editor's 3D views.

use glam::Vec3;
use godot::classes::{Camera3D, SubViewportContainer};
use godot::prelude::*;

use crate::convert::ToGlam;
use crate::terrain::editor_cameras;

#[derive(Clone)]
pub struct Pointer {
    pub camera: Gd<Camera3D>,
    pub pixel: Vector2,
}

impl Pointer {
    /// The mouse at a place in the editor's window, if a view is there.
    pub fn in_window(place: Vector2) -> Option<Self> {
        editor_cameras().into_iter().find_map(|camera| {
            let camera = camera.try_cast::<Camera3D>().ok()?;
            let view = frame_of(&camera)?.get_global_rect();
            view.contains_point(place).then(|| Self { camera, pixel: place - view.position })
        })
    }

    /// The origin and the unit direction of the ray through the pixel.
    pub fn ray(&self) -> [Vec3; 2] {
        // A view at half resolution has fewer pixels than the mouse.
        let pixel = self.pixel / frame_of(&self.camera).map_or(1, |frame| frame.get_stretch_shrink()) as f32;
        [self.camera.project_ray_origin(pixel).glam(), self.camera.project_ray_normal(pixel).glam()]
    }

    /// How far the view shows anything.
    pub fn reach(&self) -> f32 {
        // The far plane's corners are farther than its middle.
        2.0 * self.camera.get_far()
    }
}

fn frame_of(camera: &Camera3D) -> Option<Gd<SubViewportContainer>> {
    camera.get_viewport()?.get_parent()?.try_cast().ok()
}
