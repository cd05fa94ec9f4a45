//! The objects along a ray, in the order that it hits them.

use std::iter::FusedIterator;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16};

use super::best_first::{BestFirst, Metric};
use crate::bvh::{Bvh, Pile};
use crate::lanes::{Entries, SLACK};
use crate::narrow::Span;
use crate::{Id, Ray, Shape, Vector};

/// Where a ray, or the ball that it sweeps, meets an object.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit<V> {
    /// The object.
    pub id: Id,
    /// How far the ray goes before it touches the object.
    pub distance: f64,
    /// How far along the ray it leaves the object again, even if that is past the ray's end.
    pub exit_distance: f64,
    /// The point of contact, on the object's surface. For a hit from inside, it is the ray's origin.
    pub position: V,
    /// The unit normal of the surface there, or zero for a hit from inside.
    pub normal: V,
}

impl<V: Vector> Ray<V> {
    /// The stretch of the ray's line inside a shape, if that counts as a hit.
    #[inline]
    fn span(&self, shape: &Shape<V>) -> Option<Span> {
        let span = self.line().span(shape.core(), f64::from(shape.radius) + f64::from(self.radius))?;
        let hit = if span.entry < 0.0 { self.hit_from_inside && span.exit >= 0.0 } else { true };
        (hit && span.entry <= self.max_distance).then_some(span)
    }

    #[inline]
    pub(super) fn hit(&self, id: Id, shape: &Shape<V>) -> Option<RayHit<V>> {
        let Span { entry, exit: exit_distance } = self.span(shape)?;
        if entry < 0.0 {
            return Some(RayHit { id, distance: 0.0, exit_distance, position: self.origin, normal: V::ORIGIN });
        }
        let radius = f64::from(shape.radius);
        let (normal, nearest) = self.line().contact(shape.core(), radius + f64::from(self.radius), entry);
        let position = V::narrow(nearest + normal * radius);
        Some(RayHit { id, distance: entry.abs(), exit_distance, position, normal: V::narrow(normal) })
    }
}

/// A ray, with what the slab test needs of it.
struct Caster<V> {
    ray: Ray<V>,
    inverse_direction: V,
}

impl<V: Vector> Metric<V> for Caster<V> {
    #[inline(always)]
    fn lower_bounds<S: Simd>(&self, simd: S, entries: &Entries<V, S>) -> (f32x16<S>, mask32x16<S>) {
        // The padding is never zero. So a ray that is parallel to a face gets the NaN of zero times infinity only
        // from an entry that it misses, and then either verdict will do.
        let padding = (entries.radius + self.ray.radius) * (1.0 + SLACK) + f32::MIN_POSITIVE;
        let (mut entry, mut exit) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, self.ray.max_distance as f32));
        for axis in 0..V::AXES {
            let (origin, inverse) = (self.ray.origin[axis], self.inverse_direction[axis]);
            let low = (entries.min[axis] - origin - padding) * inverse;
            let high = (entries.max[axis] - origin + padding) * inverse;
            entry = entry.max(low.min(high));
            exit = exit.min(low.max(high));
        }
        let entry = entry * (1.0 - SLACK);
        (entry, entry.simd_le(exit))
    }

    #[inline]
    fn distance(&self, shape: &Shape<V>) -> Option<f64> {
        self.ray.span(shape).map(|span| span.entry.max(0.0))
    }

    fn pile_bound(&self, pile: &Pile<V>) -> Option<f64> {
        let (line, radius) = (self.ray.line(), f64::from(self.ray.radius));
        let span =
            line.span(pile.cover.core(), f64::from(pile.cover.radius) + radius).filter(|span| span.exit >= 0.0)?;
        if span.entry < 0.0 && !self.ray.hit_from_inside {
            let common = f64::from(pile.common_radius) + radius;
            let starts_in_all = line.span(pile.cover.core(), common.max(0.0)).is_some_and(|span| span.entry < 0.0);
            return (common < 0.0 || !starts_in_all).then_some(0.0);
        }
        Some(pile.bound(span.entry.max(0.0)))
    }
}

/// The iterator of [`SpatialIndex::ray_hits`](crate::SpatialIndex::ray_hits).
#[must_use = "iterators are lazy"]
pub struct RayHits<'a, V: Vector>(BestFirst<'a, V, Caster<V>>);

impl<'a, V: Vector> RayHits<'a, V> {
    #[inline]
    pub(crate) fn new(tree: &'a Bvh<V>, ray: Ray<V>, mask: u32) -> Self {
        let line = ray.line();
        let inverse_direction = V::narrow(line.direction_length / line.direction);
        Self(BestFirst::new(tree, Caster { ray, inverse_direction }, mask))
    }

    /// How many nodes of the tree it has tested so far.
    pub fn visits(&self) -> usize {
        self.0.visits
    }
}

impl<V: Vector> Iterator for RayHits<'_, V> {
    type Item = RayHit<V>;

    #[inline]
    fn next(&mut self) -> Option<RayHit<V>> {
        let found = self.0.next()?;
        self.0.metric.ray.hit(found.id, &self.0.object(found).shape)
    }
}

impl<V: Vector> FusedIterator for RayHits<'_, V> {}
