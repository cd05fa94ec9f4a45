//! How far a viewer is from the ground, as the min/max tree sees it.

use glam::{DVec3, UVec2, Vec3, Vec3Swizzles};

use super::bounds::LEAF_SIDE;
use super::{Bounds, Heightfield};

impl Heightfield {
    /// The distance from `point` to the nearest min/max box of `side` cells, or 0 inside one.
    ///
    /// `point` is a column, a height and a row. Distances along those axes are multiplied by `scale`. `side` is rounded
    /// up to a power of two, and to at least 8. The result is continuous in `point`.
    pub fn distance_to_bounds(&self, point: Vec3, scale: Vec3, side: u32) -> f32 {
        distance_to_bounds(self, point.as_dvec3(), scale, side)
    }
}

/// [`Heightfield::distance_to_bounds`] for any map.
pub fn distance_to_bounds(bounds: &dyn Bounds, point: DVec3, scale: Vec3, side: u32) -> f32 {
    let cells = bounds.size() - 1;
    let widest = cells.max_element().max(LEAF_SIDE).next_power_of_two();
    let finest = side.clamp(LEAF_SIDE, widest).next_power_of_two();
    let mut search = Search { bounds, cells, point, scale, finest, least_squared: f32::INFINITY };
    search.visit(UVec2::ZERO, widest, search.distance_squared(UVec2::ZERO, widest));
    search.least_squared.sqrt()
}

struct Search<'a> {
    bounds: &'a dyn Bounds,
    cells: UVec2,
    point: DVec3,
    scale: Vec3,
    finest: u32,
    least_squared: f32,
}

impl Search<'_> {
    #[inline]
    fn distance_squared(&self, origin: UVec2, side: u32) -> f32 {
        let range = self.bounds.square_range(origin, side);
        let low = origin.as_dvec2().extend(range.min.into()).xzy();
        let high = (origin + side).min(self.cells).as_dvec2().extend(range.max.into()).xzy();
        ((self.point - self.point.max(low).min(high)).as_vec3() * self.scale).length_squared()
    }

    fn visit(&mut self, origin: UVec2, side: u32, distance_squared: f32) {
        if side == self.finest {
            self.least_squared = distance_squared;
            return;
        }
        let side = side / 2;
        let mut children = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|quarter| {
            let child = origin + quarter * side;
            (if child.cmplt(self.cells).all() { self.distance_squared(child, side) } else { f32::INFINITY }, child)
        });
        children.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for (distance_squared, child) in children {
            if distance_squared < self.least_squared {
                self.visit(child, side, distance_squared);
            }
        }
    }
}
