//! The SIMD layout: a node keeps each field of its 16 entries in one cache line, and they are tested at once.

use std::ops::{BitAnd, Index, IndexMut};

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16, u32x16};

use crate::Vector;
use crate::memory::prefetch;

/// How many entries a node holds.
pub const WIDTH: usize = 16;

/// A relative margin that is wider than the rounding error of any of the single-precision tests.
pub const SLACK: f32 = 8.0 * f32::EPSILON;

/// One field of a node's entries.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Lanes<T>(pub [T; WIDTH]);

impl<T: Copy> Lanes<T> {
    #[inline]
    pub fn splat(value: T) -> Self {
        Self([value; WIDTH])
    }

    #[inline(always)]
    pub fn load<S: Simd, Register: SimdBase<S, Array = [T; WIDTH]>>(&self, simd: S) -> Register {
        Register::load_array_ref(simd, &self.0)
    }
}

impl<T> Index<usize> for Lanes<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, lane: usize) -> &T {
        &self.0[lane]
    }
}

impl<T> IndexMut<usize> for Lanes<T> {
    #[inline(always)]
    fn index_mut(&mut self, lane: usize) -> &mut T {
        &mut self.0[lane]
    }
}

/// A vector for each of a node's entries.
#[derive(Clone, Copy)]
pub struct VectorLanes<V: Vector>(V::PerAxis<Lanes<f32>>);

impl<V: Vector> VectorLanes<V> {
    #[inline]
    pub fn splat(value: f32) -> Self {
        Self(V::per_axis(|_| Lanes::splat(value)))
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> V {
        V::from_fn(|axis| self.0[axis][lane])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, value: V) {
        for axis in 0..V::AXES {
            self.0[axis][lane] = value[axis];
        }
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        (0..V::AXES).for_each(|axis| prefetch(&self.0[axis]));
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> V::PerAxis<f32x16<S>> {
        V::per_axis(|axis| self.0[axis].load(simd))
    }
}

/// A node's entries in registers, each a box grown by a radius.
#[derive(Clone, Copy)]
pub struct Entries<V: Vector, S: Simd> {
    pub min: V::PerAxis<f32x16<S>>,
    pub max: V::PerAxis<f32x16<S>>,
    pub radius: f32x16<S>,
    pub layers: u32x16<S>,
}

impl<V: Vector, S: Simd> Entries<V, S> {
    /// The squared distance to a box, radii aside.
    #[inline(always)]
    pub fn gap_squared(&self, min: V, max: V) -> f32x16<S> {
        let mut sum = self.gap_squared_along(0, min, max);
        for axis in 1..V::AXES {
            sum += self.gap_squared_along(axis, min, max);
        }
        sum
    }

    #[inline(always)]
    fn gap_squared_along(&self, axis: usize, min: V, max: V) -> f32x16<S> {
        let gap = (self.min[axis] - max[axis]).max(min[axis] - self.max[axis]).max(0.0);
        gap * gap
    }

    /// The lanes that are on a layer of the mask. An empty lane is on none.
    #[inline(always)]
    pub fn on_layers(&self, mask: u32) -> mask32x16<S> {
        !(self.layers & mask).simd_eq(0)
    }
}

/// A set of lanes. As an iterator, it gives them up in ascending order.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct LaneSet(pub u16);

impl LaneSet {
    #[inline]
    pub fn first(count: usize) -> Self {
        Self(((1u32 << count) - 1) as u16)
    }

    #[inline(always)]
    pub fn of<S: Simd>(passed: mask32x16<S>) -> Self {
        Self(passed.to_bitmask() as u16)
    }

    #[inline]
    pub fn of_those(test: impl Fn(usize) -> bool) -> Self {
        Self((0..WIDTH).fold(0, |bits, lane| bits | u16::from(test(lane)) << lane))
    }

    #[inline]
    pub fn insert(&mut self, lane: usize) {
        self.0 |= 1 << lane;
    }

    #[inline]
    pub fn remove(&mut self, lane: usize) {
        self.0 &= !(1 << lane);
    }

    #[inline]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline(always)]
    pub fn contains(self, lane: usize) -> bool {
        self.0 >> lane & 1 == 1
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn first_absent(self) -> Option<usize> {
        Self(!self.0).next()
    }
}

impl BitAnd for LaneSet {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Iterator for LaneSet {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let lane = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(lane % WIDTH)
    }
}
