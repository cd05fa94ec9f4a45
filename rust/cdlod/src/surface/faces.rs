//! The triangles in a box, for navigation baking and the like.

use glam::Vec3;

use super::{SampleRect, Surface};

impl Surface<'_> {
    /// The world triangles whose bounding boxes touch the box from `min` to `max`, clockwise from outside the ground.
    /// A triangle with a missing corner is left out. Takes time that follows the map's area under the box.
    pub fn faces(&self, min: Vec3, max: Vec3) -> impl Iterator<Item = [Vec3; 3]> {
        let is_mirrored = self.to_world.matrix3.determinant() < 0.0;
        self.field
            .triangles(self.cells_under(min, max))
            .map(|corners| corners.map(|corner| self.world_position(corner).as_vec3()))
            .filter(move |&[a, b, c]| a.min(b).min(c).cmple(max).all() && a.max(b).max(c).cmpge(min).all())
            .map(move |[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] })
    }

    /// The first samples of the cells that may lie over or under the box from `min` to `max`.
    pub fn cells_under(&self, min: Vec3, max: Vec3) -> SampleRect {
        let (min, max) = (min.as_dvec3(), max.as_dvec3());
        self.samples_near((min + max) / 2.0, (max - min) / 2.0).intersection(self.field.cells())
    }
}
