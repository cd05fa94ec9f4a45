//! The order in which a walk takes a node's entries.
//!
//! Floats that are not negative sort as their bits do, and on many processors the lesser of two integers takes a quarter of
//! the time. Each step of a walk waits for the least key of the last, so keys are integers.

use fearless_simd::i32x16;
use fearless_simd::prelude::*;

use super::best_first::Metric;
use crate::Vector;
use crate::lanes::{Entries, LaneSet, WIDTH};

const LANE_MASK: i32 = WIDTH as i32 - 1;
const GREATEST_BOUND: i32 = f32::MAX.to_bits() as i32;

/// The bits of a lower bound on the distance to an entry, with the entry's lane in the last of them.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Key(pub i32);

impl Key {
    /// That of a lane which is empty, out of range or taken.
    pub const NONE: Self = Self(i32::MAX);

    /// No entry has a greater key.
    pub const LAST: Self = Self(GREATEST_BOUND);

    /// At least the greatest key whose [`bound`](Self::bound) is within a distance.
    #[inline]
    pub fn last_within(distance: f64) -> Self {
        Self(((distance as f32).abs().to_bits() as i32 + 1).min(GREATEST_BOUND) | LANE_MASK)
    }

    /// At most the distance to the entry.
    #[inline]
    pub fn bound(self) -> f64 {
        f32::from_bits((self.0 & !LANE_MASK) as u32).into()
    }

    #[inline]
    pub fn lane(self) -> usize {
        (self.0 & LANE_MASK) as usize
    }
}

/// A node's keys, at rest.
pub type StoredKeys = [i32; WIDTH];

/// A node's keys, in registers.
#[derive(Clone, Copy)]
pub struct Keys<S: Simd>(i32x16<S>);

impl<S: Simd> Keys<S> {
    #[inline(always)]
    pub fn of<V: Vector>(simd: S, metric: &impl Metric<V>, entries: &Entries<V, S>, mask: u32) -> Self {
        let (bounds, in_range) = metric.lower_bounds(simd, entries);
        let bounds = bounds.bitcast::<i32x16<S>>().max(0).min(GREATEST_BOUND);
        let tagged = bounds & !LANE_MASK | i32x16::from_fn(simd, |lane| lane as i32);
        Self((in_range & entries.on_layers(mask)).select(tagged, i32x16::splat(simd, Key::NONE.0)))
    }

    #[inline(always)]
    pub fn load(simd: S, keys: &StoredKeys) -> Self {
        Self(i32x16::load_array_ref(simd, keys))
    }

    #[inline(always)]
    pub fn stored(self) -> StoredKeys {
        self.0.to_array()
    }

    #[inline(always)]
    pub fn least(self) -> Key {
        Key(self.0.reduce_min())
    }

    #[inline(always)]
    pub fn least_above(self, taken: Key) -> Key {
        Key(self.0.simd_gt(taken.0).select(self.0, i32x16::splat(self.0.simd, Key::NONE.0)).reduce_min())
    }

    #[inline(always)]
    pub fn up_to(self, last: Key) -> LaneSet {
        LaneSet::of(self.0.simd_le(last.0))
    }
}
