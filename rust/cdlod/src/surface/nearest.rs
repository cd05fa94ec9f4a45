//! How far a viewer is from the ground, as the min/max tree sees it.

use glam::{UVec2, Vec3, Vec3Swizzles};

use super::Heightfield;
use super::bounds::LEAF_SIDE;

impl Heightfield {
    /// The distance from `point` to the nearest min/max box of `side` cells, or 0 inside one.
    ///
    /// `point` is a column, a height and a row. Distances along those axes are multiplied by `scale`. `side` is rounded
    /// up to a power of two, and to at least 8. The result is continuous in `point`.
    pub fn distance_to_bounds(&self, point: Vec3, scale: Vec3, side: u32) -> f32 {
        let finest = (side.div_ceil(LEAF_SIDE).next_power_of_two().ilog2() as usize).min(self.tree.top());
        let mut search = Search { field: self, point, scale, finest, least_squared: f32::INFINITY };
        let top = self.tree.top();
        search.visit(top, UVec2::ZERO, search.distance_squared(top, UVec2::ZERO));
        search.least_squared.sqrt()
    }
}

struct Search<'a> {
    field: &'a Heightfield,
    point: Vec3,
    scale: Vec3,
    finest: usize,
    least_squared: f32,
}

impl Search<'_> {
    #[inline]
    fn distance_squared(&self, level: usize, square: UVec2) -> f32 {
        let side = LEAF_SIDE << level;
        let range = self.field.tree.levels[level].range(square);
        let low = (square * side).as_vec2().extend(range.min).xzy();
        let high = ((square + 1) * side).min(self.field.size() - 1).as_vec2().extend(range.max).xzy();
        ((self.point - self.point.max(low).min(high)) * self.scale).length_squared()
    }

    fn visit(&mut self, level: usize, square: UVec2, distance_squared: f32) {
        if level == self.finest {
            self.least_squared = distance_squared;
            return;
        }
        let mut children = [(f32::INFINITY, square); 4];
        for (slot, child) in children.iter_mut().zip(self.field.tree.levels[level - 1].children_of(square)) {
            *slot = (self.distance_squared(level - 1, child), child);
        }
        children.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for (distance_squared, child) in children {
            if distance_squared < self.least_squared {
                self.visit(level - 1, child, distance_squared);
            }
        }
    }
}
