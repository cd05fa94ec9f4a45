//! Exact rays: a walk over the pages whose heights a ray comes near, to the first triangle that it meets.

use glam::{BVec2, DVec2, DVec3, IVec2, UVec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::page_ray::{GridHit, GridRay};
use super::triangle::rim_plane;
use super::{Ground, Surface};
use crate::with_workers;

/// Fewer rays than this are done before other threads would have woken.
const PARALLEL_RAYS: usize = 1000;

/// A batch is sorted by squares of so many cells, unless that would cost more than it saves: on a map that the processor's
/// caches hold, or if none of the few rays that are glanced at crosses many cells.
const BLOCK_SIDE: u32 = 256;
const CACHED_SAMPLES: u64 = 1 << 21;
const GLANCED_RAYS: usize = 16;
const LONG_RAY: u32 = 8;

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

impl<G: Ground> Surface<'_, G> {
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
        if count < PARALLEL_RAYS || !self.ground.suits_workers() {
            return (0..count).map(cast).collect();
        }
        let cell_under = |end: Vec3| self.ground.cell_at(self.to_grid.transform_point3(end.as_dvec3()).xz());
        let is_long = |[from, to]: [Vec3; 2]| cell_under(from).chebyshev_distance(cell_under(to)) >= LONG_RAY;
        let is_large = self.ground.size().as_u64vec2().element_product() > CACHED_SAMPLES;
        if !(is_large && (0..count).step_by(count / GLANCED_RAYS).map(&ends).any(is_long)) {
            return with_workers(|| (0..count).into_par_iter().map(cast).collect());
        }
        // Scattered rays spend most of their time waiting for memory. Taken by place, each finds what the last one read.
        with_workers(|| {
            let block_of = |segment| cell_under(ends(segment)[0]) / BLOCK_SIDE;
            let mut order: Vec<_> = (0..count).into_par_iter().map(|segment| (block_of(segment), segment)).collect();
            order.par_sort_unstable_by_key(|&(block, _)| u64::from(block.y) << 32 | u64::from(block.x));
            let found: Vec<_> = order.par_iter().map(|&(_, segment)| cast(segment)).collect();
            let mut hits = vec![None; count];
            order.iter().zip(found).for_each(|(&(_, segment), hit)| hits[segment] = hit);
            hits
        })
    }

    pub(super) fn first_hit(&self, origin: DVec3, direction: DVec3, near: f64, far: f64) -> Option<SurfaceHit> {
        if !(origin.is_finite() && near <= far) {
            return None;
        }
        let GridHit { distance, slope } = self.walk_pages(self.grid_ray(origin, direction, near, far))?;
        let position = (origin + direction * distance).as_vec3();
        Some(SurfaceHit { distance, position, normal: self.normal_of(slope) })
    }

    #[inline]
    fn grid_ray(&self, origin: DVec3, direction: DVec3, near: f64, far: f64) -> GridRay {
        let origin = self.to_grid.transform_point3(origin);
        // A still axis gets a step too small to matter. It then needs no case of its own, and never makes a NaN.
        let direction = self.to_grid.transform_vector3(direction);
        let is_still = direction.abs().cmplt(DVec3::splat(1e-200));
        let direction = DVec3::select(is_still, DVec3::splat(1e-200), direction);
        let inverse = direction.recip();
        let snapped = self.snap_to_map(origin.xz());
        let border = snapped.min(self.last_sample * (1.0 - f64::EPSILON) - 1e-10);
        let snaps = BVec2::new(is_still.x, is_still.z) & snapped.cmple(self.last_sample);
        GridRay {
            height_scale: self.height_scale,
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
    fn walk_pages(&self, mut ray: GridRay) -> Option<GridHit> {
        let [low, high] = [DVec2::ZERO, self.last_sample].map(|side| ray.distances_to(side));
        let enter = low.min(high).max_element().max(ray.near);
        if let Some(cells) = self.ground.ray_reach() {
            ray.far = ray.far.min(enter + cells / ray.step.length());
        }
        let (mut from, to) = ray.within(self.ground.range(), (enter, low.max(high).min_element().min(ray.far)))?;

        let is_forward = ray.step.cmpgt(DVec2::ZERO);
        let ahead = UVec2::from(is_forward);
        let last_page = (self.ground.size() - 2) >> G::PAGE_SHIFT;
        let mut index = self.ground.cell_at(ray.point_at(from)) >> G::PAGE_SHIFT;
        loop {
            let exits = ray.distances_to(((index + ahead) << G::PAGE_SHIFT).as_dvec2());
            let exit = exits.min_element().min(to);
            if self.ground.closest_known_range(index).and_then(|range| ray.within(range, (from, exit))).is_some() {
                let (page, first) = (self.ground.page(index), (index << G::PAGE_SHIFT).as_dvec2());
                let on_page = GridRay { start: ray.start - first, ..ray };
                let span = ray.within(page.filled_range(), (from, exit));
                let hit =
                    span.and_then(|span| on_page.cast(&page, span, &|point| rim_plane(self.ground, point + first)));
                if hit.is_some() {
                    return hit;
                }
            }
            let axis = if exits.x < exits.y { IVec2::X } else { IVec2::Y };
            index = index.wrapping_add_signed(IVec2::select(is_forward, axis, -axis));
            if exit >= to || index.cmpgt(last_page).any() {
                return None;
            }
            from = from.max(exit);
        }
    }
}
