//! Between the world and a map's columns, heights and rows.

use glam::{DAffine3, Vec3};
use godot::prelude::*;
use quadland_cdlod::{Cdlod, Frustum, Viewer};

use crate::convert::{ToEngine, ToGlam};
use crate::heightmap::WatchedField;

/// A map, and where its terrain puts it.
pub struct Placement<'a> {
    pub field: &'a WatchedField,
    pub height_scale: f32,
    /// From the terrain's local space to the world.
    pub transform: Transform3D,
}

impl Placement<'_> {
    /// Where the first sample lies in local space, at height 0.
    pub fn origin(&self) -> Vec3 {
        let cells = (self.field.size() - 1).as_vec2();
        Vec3::new(cells.x, 0.0, cells.y) * self.scale().with_y(0.0) / -2.0
    }

    /// The local size of a column, a unit of height and a row.
    pub fn scale(&self) -> Vec3 {
        Vec3::new(self.field.cell_size().x, self.height_scale, self.field.cell_size().y)
    }

    /// The box round the ground, in local space.
    pub fn bounds(&self) -> Aabb {
        let heights = self.field.filled_range();
        let first = self.origin().with_y(heights.min * self.height_scale);
        let last = (-self.origin()).with_y(heights.max * self.height_scale);
        Aabb::from_position_end(first.min(last).engine(), first.max(last).engine())
    }

    /// How much more the node is scaled upwards than across.
    pub fn stretch(&self) -> f32 {
        let [x, y, z] = self.transform.basis.to_cols().map(Vector3::length);
        y / (x * z).sqrt()
    }

    pub fn viewer_at(&self, cdlod: &Cdlod, global_position: Vector3) -> Viewer {
        let local = self.local_to_world().inverse().transform_point3(global_position.glam().as_dvec3()).as_vec3();
        let stretch = self.stretch();
        cdlod.viewer_at(local.with_y(local.y * stretch), self.field, self.origin(), self.height_scale * stretch)
    }

    /// The volume behind global `planes`, whose normals point outwards.
    pub fn frustum(&self, planes: &Array<Plane>) -> Frustum {
        let map_to_local =
            DAffine3::from_translation(self.origin().as_dvec3()) * DAffine3::from_scale(self.scale().as_dvec3());
        let widened = |plane: Plane| {
            // Room for the rounding in the plane itself, and in the GPU's matrices.
            let slack = 1e-6 * (plane.d.abs() + self.transform.origin.length());
            plane.normal.glam().extend(plane.d + slack).as_dvec4()
        };
        Frustum::new(planes.iter_shared().map(widened), self.local_to_world() * map_to_local)
    }

    fn local_to_world(&self) -> DAffine3 {
        self.transform.glam().as_daffine3()
    }
}
