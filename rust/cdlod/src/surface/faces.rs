//! The triangles in a box, for navigation baking and the like.

use glam::{UVec2, Vec3, Vec3Swizzles};

use super::triangle::Triangle;
use super::{Ground, SampleRect, Surface};

impl<G: Ground> Surface<'_, G> {
    /// The world triangles whose bounding boxes touch the box from `min` to `max`, clockwise from outside the ground.
    /// A triangle with a missing corner is left out. Takes time that follows the map's area under the box.
    pub fn faces(&self, min: Vec3, max: Vec3) -> impl Iterator<Item = [Vec3; 3]> {
        let is_mirrored = self.to_world.matrix3.determinant() < 0.0;
        let on_pages = self.ground.shares_of(self.cells_under(min, max)).flat_map(move |(page, first, cells)| {
            cells.relative_to(first).samples().flat_map(Triangle::pair).filter_map(move |triangle| {
                let position = |corner| self.world_position(first + corner, page.filled_sample(corner));
                page.is_solid(triangle).then(|| triangle.corners().map(position))
            })
        });
        on_pages
            .filter(move |&[a, b, c]| a.min(b).min(c).cmple(max).all() && a.max(b).max(c).cmpge(min).all())
            .map(move |[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] })
    }

    /// The first samples of the cells that may lie over or under the box from `min` to `max`.
    pub fn cells_under(&self, min: Vec3, max: Vec3) -> SampleRect {
        let (min, max) = (min.as_dvec3(), max.as_dvec3());
        let cells = SampleRect::new(UVec2::ZERO, self.ground.size() - 1);
        self.samples_near((min + max) / 2.0, (max - min) / 2.0).intersection(cells)
    }

    fn world_position(&self, sample: UVec2, height: f32) -> Vec3 {
        self.to_world.transform_point3(sample.as_dvec2().extend(f64::from(height) * self.height_scale).xzy()).as_vec3()
    }
}
