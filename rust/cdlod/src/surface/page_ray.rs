//! Where a ray first meets the triangles of one page, in the cells that [`March`] finds for it.

use glam::{DVec2, UVec2};

use super::march::{March, Stretch};
use super::triangle::{Plane, Triangle};
use super::{Ground, HeightRange, Heightfield, SampleRect};

/// Finds the ground beside a point that lies on a triangle with a missing corner.
type Rim<'a> = &'a dyn Fn(DVec2) -> Option<Plane>;

/// A ray in grid space. Its parameter is still the distance in the world.
#[derive(Clone, Copy)]
pub(super) struct GridRay {
    pub height_scale: f64,
    pub start: DVec2,
    pub step: DVec2,
    pub inverse_step: DVec2,
    pub start_height: f64,
    pub climb: f64,
    pub inverse_climb: f64,
    /// Added round every range of heights, so that rounding skips no ground.
    pub padding: f64,
    pub near: f64,
    pub far: f64,
}

#[derive(Clone, Copy)]
pub(super) struct GridHit {
    pub distance: f64,
    /// The triangle's rise a column and a row.
    pub slope: DVec2,
}

impl GridRay {
    /// The first hit between two distances, over which the ray is on the page.
    pub fn cast(&self, page: &Heightfield, span: (f64, f64), rim: Rim) -> Option<GridHit> {
        let last_sample = (page.size() - 1).as_dvec2();
        let distances: [f64; 2] = span.into();
        let ends = distances.map(|distance| self.point_at(distance).max(DVec2::ZERO).min(last_sample));

        if (ends[1] - ends[0]).abs().max_element() >= 1.0 {
            let heights = distances.map(|distance| (self.start_height + self.climb * distance) / self.height_scale);
            let stretch = Stretch { ends, heights, padding: self.padding / self.height_scale.abs() };
            return March::new(page, stretch).find(|cell| self.hit_cell(page, cell, rim));
        }
        let [a, b] = ends.map(|end| page.cell_at(end));
        let cells = SampleRect { start: a.min(b), end: a.max(b) + 1 }.samples();
        cells.filter_map(|cell| self.hit_cell(page, cell, rim)).min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    #[inline]
    pub fn point_at(&self, distance: f64) -> DVec2 {
        self.start + self.step * distance
    }

    /// The distances at which the ray crosses a column, and a row.
    #[inline]
    pub fn distances_to(&self, lines: DVec2) -> DVec2 {
        (lines - self.start) * self.inverse_step
    }

    /// The part of a stretch of the ray whose height is in `range`.
    #[inline]
    pub fn within(&self, range: HeightRange, (from, to): (f64, f64)) -> Option<(f64, f64)> {
        let heights = DVec2::new(range.min.into(), range.max.into()) * self.height_scale - self.start_height;
        let padded = DVec2::new(heights.min_element() - self.padding, heights.max_element() + self.padding);
        let distances = padded * self.inverse_climb;
        let enter = DVec2::new(distances.min_element(), from).max_element();
        let leave = DVec2::new(distances.max_element(), to).min_element();
        (enter <= leave).then_some((enter, leave))
    }

    #[inline]
    fn hit_cell(&self, page: &Heightfield, cell: UVec2, rim: Rim) -> Option<GridHit> {
        let [near, far] = Triangle::pair(cell);
        match [self.hit_triangle(page, near, rim), self.hit_triangle(page, far, rim)] {
            [Some(one), Some(other)] => Some(if one.distance <= other.distance { one } else { other }),
            [one, other] => one.or(other),
        }
    }

    #[inline(always)]
    fn hit_triangle(&self, page: &Heightfield, triangle: Triangle, rim: Rim) -> Option<GridHit> {
        let plane = page.plane(triangle);
        let gap = plane.height_at(self.start) * self.height_scale - self.start_height;
        let distance = gap / (self.climb - plane.slope.dot(self.step) * self.height_scale);
        let point = self.point_at(distance);
        if !(triangle.contains(point) & (distance >= self.near) & (distance <= self.far)) {
            return None;
        }
        let solid = if page.is_solid(triangle) { plane } else { rim(point)? };
        Some(GridHit { distance, slope: solid.slope })
    }
}
