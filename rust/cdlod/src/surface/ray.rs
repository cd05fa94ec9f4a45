//! Exact rays. A ray walks the min/max tree, rising over empty space and sinking where it comes near the ground, and
//! meets the triangles of the cells that it crosses there.

use glam::{BVec2, DVec2, DVec3, UVec2, Vec3, Vec3Swizzles};

use super::bounds::LEAF_SIDE;
use super::triangle::Triangle;
use super::{HeightRange, Heightfield, Surface};

const LEAF_SHIFT: u32 = LEAF_SIDE.ilog2();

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
    is_forward: BVec2,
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
            is_forward: direction.xz().cmpgt(DVec2::ZERO),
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
        let tree = &self.field.tree;
        let last_cell = self.field.size() - 2;
        let [low, high] = [DVec2::ZERO, (last_cell + 1).as_dvec2()].map(|side| (side - self.start) * self.inverse_step);
        let over_map = (low.min(high).max_element().max(self.near), low.max(high).min_element().min(self.far));
        let (mut distance, end) = self.within(self.field.filled_range(), over_map)?;

        let mut cell = self.field.cell_under(self.point_at(distance));
        let travel = (self.step.abs().max_element() * (end - distance)) as u32;
        if travel < 2 {
            return self.cross_cells(cell, UVec2::ZERO, last_cell, end);
        }
        let mut level = ((travel >> (LEAF_SHIFT + 1) | 1).ilog2() as usize).min(tree.top());
        loop {
            let shift = LEAF_SHIFT + level as u32;
            let square = cell >> shift;
            let (first, last) = (square << shift, (((square + 1) << shift) - 1).min(last_cell));
            let exits = self.exits(first, last);
            let exit = exits.min_element();
            if let Some((enter, leave)) = self.within(tree.levels[level].range(square), (distance, exit.min(end))) {
                distance = enter;
                cell = self.advance(cell, first, last, distance);
                if level > 0 {
                    level -= 1;
                    continue;
                }
                if let Some(hit) = self.cross_cells(cell, first, last, leave) {
                    return Some(hit);
                }
            }
            if exit >= end {
                return None;
            }
            distance = exit.max(distance);
            cell = self.leave(self.advance(cell, first, last, distance), first, last, exits);
            if cell.cmpgt(last_cell).any() {
                return None;
            }
            level += usize::from(cell >> (shift + 1) != square >> 1 && level < tree.top());
        }
    }

    /// Tests the cells from `cell` on, until the ray passes `end` or leaves the block from `first` to `last`.
    #[inline]
    fn cross_cells(&self, mut cell: UVec2, first: UVec2, last: UVec2, end: f64) -> Option<(f64, Triangle)> {
        loop {
            if let Some(hit) = self.hit_cell(cell) {
                return Some(hit);
            }
            let exits = self.exits(cell, cell);
            cell = self.leave(cell, cell, cell, exits);
            if exits.min_element() > end || (cell.cmplt(first) | cell.cmpgt(last)).any() {
                return None;
            }
        }
    }

    #[inline]
    fn hit_cell(&self, cell: UVec2) -> Option<(f64, Triangle)> {
        match Triangle::pair(cell).map(|triangle| self.hit_triangle(triangle)) {
            [Some(one), Some(other)] => Some(if one.0 <= other.0 { one } else { other }),
            [one, other] => one.or(other),
        }
    }

    #[inline]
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

    /// The distances at which the ray passes the block's far sides along x and z.
    #[inline]
    fn exits(&self, first: UVec2, last: UVec2) -> DVec2 {
        (UVec2::select(self.is_forward, last + 1, first).as_dvec2() - self.start) * self.inverse_step
    }

    /// The cell at `distance`, held inside the block and never behind `cell`, so that rounding cannot make a loop.
    #[inline]
    fn advance(&self, cell: UVec2, first: UVec2, last: UVec2, distance: f64) -> UVec2 {
        let (low, high) = (UVec2::select(self.is_forward, cell, first), UVec2::select(self.is_forward, last, cell));
        self.point_at(distance).as_uvec2().max(low).min(high)
    }

    /// The cell across the side of the block that the ray passes first. Before column or row 0 it wraps round.
    #[inline]
    fn leave(&self, cell: UVec2, first: UVec2, last: UVec2, exits: DVec2) -> UVec2 {
        let beyond = UVec2::select(self.is_forward, last + 1, first.wrapping_sub(UVec2::ONE));
        let along_x = exits.x <= exits.y;
        UVec2::select(BVec2::new(along_x, !along_x), beyond, cell)
    }
}
