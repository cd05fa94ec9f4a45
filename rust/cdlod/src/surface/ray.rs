//! Exact rays: where one first meets the triangles of the cells that [`March`] finds for it.

use glam::{BVec2, DVec2, DVec3, UVec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::march::{March, Stretch};
use super::triangle::Triangle;
use super::{HeightRange, Heightfield, SampleRect, Surface};
use crate::with_workers;

/// Fewer rays than this are done before other threads would have woken.
const PARALLEL_RAYS: usize = 1000;

/// Where a ray meets the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SurfaceHit {
    /// How far it is from the ray's origin.
    pub distance: f64,
    /// The point on the triangle.
    pub position: Vec3,
    /// The triangle's unit normal, which points out of the ground whichever side the ray comes from.
    pub normal: Vec3,
}

impl Surface<'_> {
    /// The first ground, from above or below, within `max_distance` along the ray. `direction` need not be unit.
    /// A ray that is not finite, or has no direction, hits nothing.
    #[inline]
    pub fn raycast(&self, origin: Vec3, direction: Vec3, max_distance: f32) -> Option<SurfaceHit> {
        self.first_hit(origin.as_dvec3(), direction.as_dvec3().try_normalize()?, 0.0, max_distance.into())
    }

    /// The first ground on the segment between two points.
    #[inline]
    pub fn segment_cast(&self, from: Vec3, to: Vec3) -> Option<SurfaceHit> {
        let (direction, length) = (to.as_dvec3() - from.as_dvec3()).normalize_and_length();
        if length > 0.0 { self.first_hit(from.as_dvec3(), direction, 0.0, length) } else { None }
    }

    /// [`Self::segment_cast`] between the `ends` of each of `count` segments. A thousand or more are shared out among
    /// the processor's cores.
    pub fn segment_casts(&self, count: usize, ends: impl Fn(usize) -> [Vec3; 2] + Sync) -> Vec<Option<SurfaceHit>> {
        let cast = |segment| {
            let [from, to] = ends(segment);
            self.segment_cast(from, to)
        };
        if count < PARALLEL_RAYS {
            (0..count).map(cast).collect()
        } else {
            with_workers(|| (0..count).into_par_iter().map(cast).collect())
        }
    }

    pub(super) fn first_hit(&self, origin: DVec3, direction: DVec3, near: f64, far: f64) -> Option<SurfaceHit> {
        if !(origin.is_finite() && near <= far) {
            return None;
        }
        let (distance, triangle) = GridRay::new(self, origin, direction, near, far).cast()?;
        let position = (origin + direction * distance).as_vec3();
        Some(SurfaceHit { distance, position, normal: self.normal_of(triangle) })
    }
}

/// A ray in grid space. Its parameter is still the distance in the world.
struct GridRay<'a> {
    field: &'a Heightfield,
    height_scale: f64,
    start: DVec2,
    step: DVec2,
    inverse_step: DVec2,
    start_height: f64,
    climb: f64,
    inverse_climb: f64,
    /// Added round every range of heights, so that rounding skips no ground.
    padding: f64,
    near: f64,
    far: f64,
}

impl<'a> GridRay<'a> {
    #[inline]
    fn new(surface: &Surface<'a>, origin: DVec3, direction: DVec3, near: f64, far: f64) -> Self {
        let origin = surface.to_grid.transform_point3(origin);
        // A still axis gets a step too small to matter. It then needs no case of its own, and never makes a NaN.
        let direction = surface.to_grid.transform_vector3(direction);
        let is_still = direction.abs().cmplt(DVec3::splat(1e-200));
        let direction = DVec3::select(is_still, DVec3::splat(1e-200), direction);
        let inverse = direction.recip();
        let border = surface.snap_to_map(origin.xz()).min(surface.last_sample() - 1e-10);
        let snaps = BVec2::new(is_still.x, is_still.z) & surface.snap_to_map(origin.xz()).cmple(surface.last_sample());
        Self {
            field: surface.field,
            height_scale: surface.height_scale,
            start: DVec2::select(snaps, border, origin.xz()),
            step: direction.xz(),
            inverse_step: inverse.xz(),
            start_height: origin.y,
            climb: direction.y,
            inverse_climb: inverse.y,
            padding: 1e-9 + origin.abs().max_element() * 1e-12,
            near,
            far,
        }
    }

    #[inline]
    fn cast(&self) -> Option<(f64, Triangle)> {
        let last_sample = (self.field.size() - 1).as_dvec2();
        let [low, high] = [DVec2::ZERO, last_sample].map(|side| (side - self.start) * self.inverse_step);
        let over_map = (low.min(high).max_element().max(self.near), low.max(high).min_element().min(self.far));
        let distances: [f64; 2] = self.within(self.field.filled_range(), over_map)?.into();
        let ends = distances.map(|distance| self.point_at(distance).max(DVec2::ZERO).min(last_sample));

        if (ends[1] - ends[0]).abs().max_element() >= 1.0 {
            let heights = distances.map(|distance| (self.start_height + self.climb * distance) / self.height_scale);
            let stretch = Stretch { ends, heights, padding: self.padding / self.height_scale.abs() };
            return March::new(self.field, stretch).find(|cell| self.hit_cell(cell));
        }
        let [a, b] = ends.map(|end| self.field.cell_under(end));
        let cells = SampleRect { start: a.min(b), end: a.max(b) + 1 }.samples();
        cells.filter_map(|cell| self.hit_cell(cell)).min_by(|one, other| one.0.total_cmp(&other.0))
    }

    #[inline]
    fn hit_cell(&self, cell: UVec2) -> Option<(f64, Triangle)> {
        let [near, far] = Triangle::pair(cell);
        match [self.hit_triangle(near), self.hit_triangle(far)] {
            [Some(one), Some(other)] => Some(if one.0 <= other.0 { one } else { other }),
            [one, other] => one.or(other),
        }
    }

    #[inline(always)]
    fn hit_triangle(&self, triangle: Triangle) -> Option<(f64, Triangle)> {
        let plane = self.field.plane(triangle);
        let gap = plane.height_at(self.start) * self.height_scale - self.start_height;
        let distance = gap / (self.climb - plane.slope.dot(self.step) * self.height_scale);
        let point = self.point_at(distance);
        if !(triangle.contains(point) & (distance >= self.near) & (distance <= self.far)) {
            return None;
        }
        let solid = if self.field.is_solid(triangle) { triangle } else { self.field.rim_triangle(point)? };
        Some((distance, solid))
    }

    #[inline]
    fn point_at(&self, distance: f64) -> DVec2 {
        self.start + self.step * distance
    }

    /// The part of a stretch of the ray whose height is in `range`.
    #[inline]
    fn within(&self, range: HeightRange, (from, to): (f64, f64)) -> Option<(f64, f64)> {
        let heights = DVec2::new(range.min.into(), range.max.into()) * self.height_scale - self.start_height;
        let padded = DVec2::new(heights.min_element() - self.padding, heights.max_element() + self.padding);
        let distances = padded * self.inverse_climb;
        let enter = DVec2::new(distances.min_element(), from).max_element();
        let leave = DVec2::new(distances.max_element(), to).min_element();
        (enter <= leave).then_some((enter, leave))
    }
}
