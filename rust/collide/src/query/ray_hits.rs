//! The objects along a ray, in the order that it hits them.

use std::cell::Cell;
use std::iter::FusedIterator;

use fearless_simd::{Simd, f32x16, mask32x16};
use glam::DVec3;

use super::best_first::{BestFirst, Metric};
use super::corridor::Corridor;
use super::first::FEW;
use crate::bvh::Pile;
use crate::lanes::Entries;
use crate::narrow::{Body, PlainPassage, Proxy, ProxyPassage, RoundedBox};
use crate::{Id, Ray, RayHit, SpatialIndex, Vector};

impl<V: Vector> SpatialIndex<V> {
    /// Adds the first `count` of [`ray_hits`](Self::ray_hits) to a list. For a few, it is quicker than taking them.
    #[doc(hidden)]
    pub fn first_hits(&self, ray: Ray<V>, mask: u32, count: usize, hits: &mut Vec<RayHit<V>>) {
        if count == 1 {
            hits.extend(ray.first_hit(self, mask));
        } else if (2..=FEW).contains(&count)
            && let Some(few) = self.first_few(&Caster::new(ray), mask, count)
        {
            hits.extend(few.iter().filter_map(|found| ray.hit(found.id, &found.body(self))));
        } else {
            hits.extend(self.ray_hits(ray, mask).take(count));
        }
    }
}

impl<V: Vector> Ray<V> {
    #[inline]
    pub(crate) fn first_hit(self, index: &SpatialIndex<V>, mask: u32) -> Option<RayHit<V>> {
        let keeper = HitKeeper { caster: Caster::new(self), hit: Cell::new(None) };
        let found = index.first(&keeper, mask)?;
        keeper.hit.get().filter(|hit| hit.id == found.id).or_else(|| self.hit(found.id, &found.body(index)))
    }

    #[inline]
    pub(super) fn hit(&self, id: Id, body: &Body<'_, V>) -> Option<RayHit<V>> {
        match body.convex.is_none() || self.hits_bounds {
            true => self.course.hit(id, &self.plain_passage(body)?),
            false => self.convex_hit(id, body),
        }
    }

    #[inline]
    fn distance(&self, body: &Body<'_, V>) -> Option<f64> {
        match body.convex.is_none() || self.hits_bounds {
            true => self.course.distance(&self.plain_passage(body)?),
            false => self.convex_distance(body),
        }
    }

    #[inline]
    fn plain_passage(&self, body: &Body<'_, V>) -> Option<PlainPassage<'_>> {
        let target = RoundedBox::of(&body.bounds);
        let target = if self.hits_bounds { target.squared_off(V::AXES) } else { target };
        PlainPassage::new(&self.course.line, self.radius.into(), target)
    }

    // Each has a copy of the passage's code, without what it does not ask for.
    #[inline(never)]
    fn convex_hit(&self, id: Id, body: &Body<'_, V>) -> Option<RayHit<V>> {
        self.course.hit(id, &self.proxy_passage(body)?)
    }

    #[inline(never)]
    fn convex_distance(&self, body: &Body<'_, V>) -> Option<f64> {
        self.course.distance(&self.proxy_passage(body)?)
    }

    #[inline(always)]
    fn proxy_passage<'a>(&self, body: &Body<'a, V>) -> Option<ProxyPassage<'a>> {
        let line = &self.course.line;
        ProxyPassage::new(line, Proxy::ball(line.origin, self.radius.into(), V::AXES), body.proxy())
    }
}

struct Caster<V> {
    ray: Ray<V>,
    corridor: Corridor<V>,
}

impl<V: Vector> Caster<V> {
    #[inline]
    fn new(ray: Ray<V>) -> Self {
        let half_size = DVec3::splat(f64::from(ray.radius) + ray.course.skin);
        Self { ray, corridor: Corridor::new(&ray.course.line, half_size, ray.course.max_distance) }
    }
}

impl<V: Vector> Metric<V> for Caster<V> {
    #[inline(always)]
    fn lower_bounds<S: Simd>(&self, simd: S, entries: &Entries<V, S>) -> (f32x16<S>, mask32x16<S>) {
        self.corridor.lower_bounds(simd, entries)
    }

    #[inline]
    fn distance(&self, _: Id, body: &Body<'_, V>) -> Option<f64> {
        self.ray.distance(body)
    }

    fn pile_bound(&self, pile: &Pile<V>) -> Option<f64> {
        let (course, radius) = (&self.ray.course, f64::from(self.ray.radius));
        if self.ray.hits_bounds {
            return Some(0.0);
        }
        let span = |reach: f64| course.line.span(pile.cover.core(), reach);
        if pile.cover.distance_to(course.line.origin) <= radius + 2.0 * course.skin {
            let common = f64::from(pile.common_radius) + radius - 2.0 * course.skin;
            let is_past_all = || common >= 0.0 && span(common).is_some_and(|span| span.entry < 0.0);
            return (course.hit_from_inside || !is_past_all()).then_some(0.0);
        }
        let span = span(f64::from(pile.cover.radius) + radius).filter(|span| span.exit >= 0.0)?;
        Some(pile.bound(span.entry.max(0.0)))
    }
}

/// Keeps the last hit on a convex shape. That is mostly the first, and dearer to find again than to complete.
struct HitKeeper<V> {
    caster: Caster<V>,
    hit: Cell<Option<RayHit<V>>>,
}

impl<V: Vector> Metric<V> for HitKeeper<V> {
    #[inline(always)]
    fn lower_bounds<S: Simd>(&self, simd: S, entries: &Entries<V, S>) -> (f32x16<S>, mask32x16<S>) {
        self.caster.lower_bounds(simd, entries)
    }

    #[inline]
    fn distance(&self, id: Id, body: &Body<'_, V>) -> Option<f64> {
        let ray = &self.caster.ray;
        // A swept ball's exit takes a search of its own.
        if body.convex.is_none() || ray.radius > 0.0 {
            return ray.distance(body);
        }
        ray.hit(id, body).inspect(|&hit| self.hit.set(Some(hit))).map(|hit| hit.distance)
    }

    fn pile_bound(&self, pile: &Pile<V>) -> Option<f64> {
        self.caster.pile_bound(pile)
    }
}

/// The iterator of [`SpatialIndex::ray_hits`].
#[must_use = "iterators are lazy"]
pub struct RayHits<'a, V: Vector>(BestFirst<'a, V, Caster<V>>);

impl<'a, V: Vector> RayHits<'a, V> {
    #[inline]
    pub(crate) fn new(index: &'a SpatialIndex<V>, ray: Ray<V>, mask: u32) -> Self {
        Self(BestFirst::new(index, Caster::new(ray), mask))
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
        self.0.metric.ray.hit(found.id, &self.0.body(found))
    }
}

impl<V: Vector> FusedIterator for RayHits<'_, V> {}
