//! The SIMD layout: a node keeps each field of its 16 entries in one cache line, and is tested four entries at a time.

use std::ops::{Index, IndexMut};

use wide::{f32x4, u32x4};

use crate::Vector;

/// How many entries a node holds.
pub const WIDTH: usize = 16;

pub const QUADS: usize = WIDTH / 4;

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
    pub fn quad<Simd: From<[T; 4]>>(&self, quad: usize) -> Simd {
        self.0.as_chunks().0[quad].into()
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
    pub fn quad(&self, quad: usize) -> V::PerAxis<f32x4> {
        V::per_axis(|axis| self.0[axis].quad(quad))
    }
}

/// Four entries in registers, each a box grown by a radius.
#[derive(Clone, Copy)]
pub struct Quad<V: Vector> {
    pub min: V::PerAxis<f32x4>,
    pub max: V::PerAxis<f32x4>,
    pub radius: f32x4,
    pub layers: u32x4,
}

impl<V: Vector> Quad<V> {
    /// Four copies of one entry.
    #[inline(always)]
    pub fn splat(min: V, max: V, radius: f32, layers: u32) -> Self {
        Self {
            min: V::per_axis(|axis| f32x4::splat(min[axis])),
            max: V::per_axis(|axis| f32x4::splat(max[axis])),
            radius: f32x4::splat(radius),
            layers: u32x4::splat(layers),
        }
    }

    /// The squared distance between the boxes, radii aside.
    #[inline(always)]
    pub fn gap_squared(&self, other: &Self) -> f32x4 {
        let along = |axis: usize| {
            let gap = (self.min[axis] - other.max[axis]).fast_max(other.min[axis] - self.max[axis]);
            let gap = gap.fast_max(f32x4::ZERO);
            gap * gap
        };
        (1..V::AXES).fold(along(0), |sum, axis| sum + along(axis))
    }

    /// All bits set in the lanes that are on a layer of the mask. An empty lane is on none.
    #[inline(always)]
    pub fn on_layers(&self, mask: u32x4) -> f32x4 {
        f32x4::from_bits(!(self.layers & mask).simd_eq(u32x4::ZERO))
    }
}

/// A node, as the queries see it.
pub trait Quads<V: Vector> {
    fn quad(&self, quad: usize) -> Quad<V>;
}

/// A set of lanes. As an iterator, it gives them up in ascending order.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct LaneSet(pub u16);

impl LaneSet {
    #[inline]
    pub fn first(count: usize) -> Self {
        Self(((1u32 << count) - 1) as u16)
    }

    /// Adds the lanes of one quad that passed a comparison.
    #[inline(always)]
    pub fn insert_quad(&mut self, quad: usize, passed: f32x4) {
        self.0 |= (passed.to_bitmask() << (4 * quad)) as u16;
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

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn first_absent(self) -> Option<usize> {
        Self(!self.0).next()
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
