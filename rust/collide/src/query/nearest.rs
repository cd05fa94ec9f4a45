//! The objects round a point, nearest first.

use std::iter::FusedIterator;

use wide::f32x4;

use super::best_first::{BestFirst, Metric};
use crate::error::{check_max_distance, check_point};
use crate::lanes::{Quad, SLACK};
use crate::tree::Tree;
use crate::{Error, Id, Shape, Vector};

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
        check_max_distance(max_distance)?;
        Ok(Self { point, max_distance })
    }
}

impl<V: Vector> Metric<V> for Vicinity<V> {
    #[inline(always)]
    fn lower_bounds(&self, quad: &Quad<V>) -> (f32x4, f32x4) {
        let gap = quad.gap_squared(&Quad::splat(self.point, self.point, 0.0, 0)).fast_min(f32x4::MAX).sqrt();
        let bounds = gap * (1.0 - SLACK) - (quad.radius + UNDERFLOW);
        (bounds, bounds.simd_le(f32x4::splat(self.max_distance as f32)))
    }

    #[inline]
    fn distance(&self, shape: &Shape<V>) -> Option<f64> {
        Some(shape.distance_to(self.point.widen())).filter(|&distance| distance <= self.max_distance)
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

/// The iterator of [`SpatialIndex::nearest`](crate::SpatialIndex::nearest).
#[must_use = "iterators are lazy"]
pub struct Nearest<'a, V: Vector>(BestFirst<'a, V, Vicinity<V>>);

impl<'a, V: Vector> Nearest<'a, V> {
    #[inline]
    pub(crate) fn new(tree: &'a Tree<V>, vicinity: Vicinity<V>, mask: u32) -> Self {
        Self(BestFirst::new(tree, vicinity, mask))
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
