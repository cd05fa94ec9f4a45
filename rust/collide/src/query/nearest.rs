//! The objects round a point, nearest first.

use std::iter::FusedIterator;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16};

use super::best_first::{BestFirst, Metric};
use crate::bvh::Pile;
use crate::error::{check_not_negative, check_point};
use crate::lanes::{Entries, SLACK};
use crate::narrow::Body;
use crate::{Error, Id, SpatialIndex, Vector};

/// The square root of a number below the normal range is off by less than this.
const UNDERFLOW: f32 = 1e-18;

/// A point, and how far from it to look.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vicinity<V> {
    point: V,
    max_distance: f64,
}

impl<V: Vector> Vicinity<V> {
    /// Everything whose surface is within `max_distance` of the point. The distance may be infinite.
    #[inline]
    pub fn new(point: V, max_distance: f64) -> Result<Self, Error> {
        check_point("point", point)?;
        check_not_negative("max_distance", max_distance)?;
        Ok(Self { point, max_distance })
    }
}

impl<V: Vector> Metric<V> for Vicinity<V> {
    #[inline(always)]
    fn lower_bounds<S: Simd>(&self, _: S, entries: &Entries<V, S>) -> (f32x16<S>, mask32x16<S>) {
        let gap = entries.gap_squared(self.point, self.point).min(f32::MAX).sqrt();
        let bounds = gap * (1.0 - SLACK) - (entries.radius + UNDERFLOW);
        (bounds, bounds.simd_le(self.max_distance as f32))
    }

    #[inline]
    fn distance(&self, _: Id, body: &Body<'_, V>) -> Option<f64> {
        Some(body.distance_to(self.point.widen())).filter(|&distance| distance <= self.max_distance)
    }

    #[inline]
    fn pile_bound(&self, pile: &Pile<V>) -> Option<f64> {
        Some(pile.bound(pile.cover.distance_to(self.point.widen()))).filter(|&bound| bound <= self.max_distance)
    }
}

/// An object near a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbor {
    /// The object.
    pub id: Id,
    /// How far its surface is from the point, or zero if the point is inside it.
    pub distance: f64,
}

/// The iterator of [`SpatialIndex::nearest`].
#[must_use = "iterators are lazy"]
pub struct Nearest<'a, V: Vector>(BestFirst<'a, V, Vicinity<V>>);

impl<'a, V: Vector> Nearest<'a, V> {
    #[inline]
    pub(crate) fn new(index: &'a SpatialIndex<V>, vicinity: Vicinity<V>, mask: u32) -> Self {
        Self(BestFirst::new(index, vicinity, mask))
    }

    /// How many nodes of the tree it has tested so far.
    pub fn visits(&self) -> usize {
        self.0.visits
    }
}

impl<V: Vector> Iterator for Nearest<'_, V> {
    type Item = Neighbor;

    #[inline]
    fn next(&mut self) -> Option<Neighbor> {
        self.0.next().map(|found| Neighbor { id: found.id, distance: found.distance })
    }
}

impl<V: Vector> FusedIterator for Nearest<'_, V> {}
