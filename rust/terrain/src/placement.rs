//! Between the world and a map's columns, heights and rows.

use glam::{Affine3A, DAffine3, DVec2, DVec3, DVec4, UVec2, Vec3, Vec3Swizzles};
use quadland_cdlod::internal::Frame;
use quadland_cdlod::{Frustum, HeightRange, SampleRect, Surface};

use crate::Snapshot;

/// Where a terrain puts its map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// From the map to the terrain's local space.
    pub frame: Frame,
    /// From there to the world.
    pub transform: Affine3A,
}

impl Placement {
    /// The map's triangles, in the world. `None` if the node is scaled to nothing.
    #[inline]
    pub fn surface<'a>(&self, map: &'a Snapshot) -> Option<Surface<'a, Snapshot>> {
        Surface::framed(map, &self.frame, self.transform)
    }

    /// The local box round a whole map that spans `heights`.
    pub fn local_box(&self, heights: HeightRange) -> [Vec3; 2] {
        self.frame.local_box(UVec2::ZERO, self.frame.cells, heights)
    }

    /// The global box round the cells that have a corner in `rect`, for ground that spans `heights`.
    pub fn box_around(&self, rect: SampleRect, heights: HeightRange) -> [Vec3; 2] {
        let near = rect.grown(1);
        let [min, max] = self.frame.local_box(near.start, (near.end - 1).min(self.frame.cells), heights);
        let centre = self.transform.transform_point3((min + max) / 2.0);
        let reach = self.transform.matrix3.abs() * ((max - min) / 2.0);
        [centre - reach, centre + reach]
    }

    /// The node's scale along its own axes.
    pub fn node_scale(&self) -> Vec3 {
        let axes = self.transform.matrix3;
        Vec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length())
    }

    /// How much more the node is scaled upwards than across.
    pub fn stretch(&self) -> f32 {
        let scale = self.node_scale();
        scale.y / (scale.x * scale.z).sqrt()
    }

    /// The side of a square that has the area of a cell, in the world.
    pub fn cell_width(&self) -> f32 {
        (self.node_scale().xz() * self.frame.cell_size).map(f32::sqrt).element_product()
    }

    /// A global position in local space.
    pub(crate) fn local(&self, position: Vec3) -> Vec3 {
        self.transform.as_daffine3().inverse().transform_point3(position.as_dvec3()).as_vec3()
    }

    /// The column and row under a global position, on the map or off it.
    pub fn point_under(&self, position: Vec3) -> DVec2 {
        self.frame.grid_to_world(self.transform).inverse().transform_point3(position.as_dvec3()).xz()
    }

    /// The global position of a column and a row. Where `height` is NaN, so is its y alone.
    pub fn position_of(&self, point: DVec2, height: f32) -> Vec3 {
        let lift = if height.is_nan() { 0.0 } else { f64::from(height) * f64::from(self.frame.height_scale) };
        let position = self.frame.grid_to_world(self.transform).transform_point3(point.extend(lift).xzy()).as_vec3();
        if height.is_nan() { position.with_y(height) } else { position }
    }

    /// The volume behind global `planes`, whose normals point outwards. Its columns and rows count from the anchor.
    pub fn frustum(&self, planes: impl IntoIterator<Item = DVec4>) -> Frustum {
        let to_local = DAffine3::from_translation(self.frame.local_anchor().as_dvec3())
            * DAffine3::from_scale(self.frame.scale().as_dvec3());
        let reach = f64::from(self.transform.translation.length());
        // Room for the rounding in the plane itself, and in the GPU's matrices.
        let widened = |plane: DVec4| plane + DVec3::ZERO.extend(1e-6 * (plane.w.abs() + reach));
        Frustum::new(planes.into_iter().map(widened), self.transform.as_daffine3() * to_local)
    }
}
