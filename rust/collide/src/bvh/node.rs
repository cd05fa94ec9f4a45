//! The two kinds of node: leaves hold objects, and branches hold the extents of other nodes.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};

use crate::id::IdTable;
use crate::lanes::{Entries, LaneSet, Lanes, VectorLanes, WIDTH};
use crate::memory::prefetch;
use crate::simd::with_simd;
use crate::{Id, Shape, Vector};

/// Marks a slot in a leaf: see [`Object::is_bound`].
pub const BOUND_BIT: u32 = 1 << 31;

/// A leaf or a branch, by its number in its pool.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Node(u32);

impl Node {
    const LEAF_BIT: u32 = 1 << 31;

    #[inline]
    pub fn leaf(number: usize) -> Self {
        Self(number as u32 | Self::LEAF_BIT)
    }

    #[inline]
    pub fn branch(number: usize) -> Self {
        Self(number as u32)
    }

    #[inline]
    pub fn is_leaf(self) -> bool {
        self.0 & Self::LEAF_BIT != 0
    }

    #[inline]
    pub fn number(self) -> usize {
        (self.0 & !Self::LEAF_BIT) as usize
    }
}

/// One lane of a node: where an object is in a leaf, or where a node is in a branch.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Pod, Zeroable)]
#[repr(transparent)]
pub struct Place(u32);

impl Place {
    pub const NOWHERE: Self = Self(u32::MAX);

    #[inline]
    pub fn new(node: usize, lane: usize) -> Self {
        Self((node * WIDTH + lane) as u32)
    }

    #[inline]
    pub fn node(self) -> usize {
        self.0 as usize / WIDTH
    }

    #[inline]
    pub fn lane(self) -> usize {
        self.0 as usize % WIDTH
    }
}

#[derive(Clone, Copy)]
pub struct Object<V> {
    pub id: Id,
    pub shape: Shape<V>,
    /// Whether the shape only holds the object, which the narrow phase keeps.
    pub is_bound: bool,
    pub layers: u32,
}

/// A box round some objects, and every layer that they are on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent<V> {
    pub min: V,
    pub max: V,
    pub layers: u32,
}

impl<V: Vector> Extent<V> {
    #[inline]
    pub fn empty() -> Self {
        Self { min: V::from_fn(|_| f32::INFINITY), max: V::from_fn(|_| f32::NEG_INFINITY), layers: 0 }
    }

    #[inline]
    pub fn of_object(object: &Object<V>) -> Self {
        let reach = V::from_fn(|_| object.shape.radius);
        Self { min: object.shape.corner - reach, max: object.shape.far_corner() + reach, layers: object.layers }
            .rounded_outward()
    }

    /// Makes up for the rounding of a centre plus or minus a radius.
    #[inline]
    fn rounded_outward(self) -> Self {
        let step = |corner: V| V::from_fn(|axis| corner[axis].abs() * f32::EPSILON);
        Self { min: self.min - step(self.min), max: self.max + step(self.max), ..self }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.lower(other.min), max: self.max.upper(other.max), layers: self.layers | other.layers }
    }

    /// The sum of the sides. Unlike the volume, it still tells flat boxes apart.
    #[inline]
    pub fn side_sum(&self) -> f32 {
        (0..V::AXES).map(|axis| self.max[axis] - self.min[axis]).sum()
    }
}

/// What a node's entries add up to.
#[derive(Clone, Copy)]
pub struct Measure<V> {
    pub extent: Extent<V>,
    /// The entries' own [`Extent::side_sum`]s, added up.
    pub entry_side_sum: f32,
}

impl<V: Vector> Measure<V> {
    #[inline(always)]
    fn of<S: Simd>(entries: Entries<V, S>) -> Self {
        let (mut extent, mut sides) = (Extent::<V>::empty(), f32x16::splat(entries.radius.simd, 0.0));
        for axis in 0..V::AXES {
            let (min, max) = (entries.min[axis] - entries.radius, entries.max[axis] + entries.radius);
            (extent.min[axis], extent.max[axis]) = (min.reduce_min(), max.reduce_max());
            sides += max - min;
        }
        extent.layers = entries.layers.to_array().into_iter().fold(0, |all, layers| all | layers);
        Self { extent, entry_side_sum: sides.max(0.0).reduce_sum() }
    }
}

#[derive(Clone, Copy)]
pub struct Branch<V: Vector> {
    min: VectorLanes<V>,
    max: VectorLanes<V>,
    layers: Lanes<u32>,
    pub children: Lanes<Node>,
}

impl<V: Vector> Default for Branch<V> {
    fn default() -> Self {
        Self {
            min: VectorLanes::splat(f32::INFINITY),
            max: VectorLanes::splat(f32::NEG_INFINITY),
            layers: Lanes::splat(0),
            children: Lanes::splat(Node::branch(0)),
        }
    }
}

impl<V: Vector> Branch<V> {
    #[inline]
    pub fn get(&self, lane: usize) -> Extent<V> {
        Extent { min: self.min.get(lane), max: self.max.get(lane), layers: self.layers[lane] }
    }

    #[inline]
    pub fn set(&mut self, lane: usize, extent: Extent<V>) {
        self.min.set(lane, extent.min);
        self.max.set(lane, extent.max);
        self.layers[lane] = extent.layers;
    }

    pub fn measure(&self) -> Measure<V> {
        with_simd!(low_latency, simd => Measure::of(self.entries(simd)))
    }

    #[inline(always)]
    pub fn entries<S: Simd>(&self, simd: S) -> Entries<V, S> {
        let (min, max) = (self.min.load(simd), self.max.load(simd));
        Entries { min, max, radius: f32x16::splat(simd, 0.0), layers: self.layers.load(simd) }
    }
}

/// Up to 16 objects, apart from the sizes of boxes, which an index of balls does not store.
#[derive(Clone, Copy)]
pub struct Leaf<V: Vector> {
    pub corners: VectorLanes<V>,
    pub radii: Lanes<f32>,
    pub layers: Lanes<u32>,
    /// Each with [`BOUND_BIT`] if the lane only holds its object.
    pub slots: Lanes<u32>,
}

impl<V: Vector> Leaf<V> {
    /// Turns an empty lane's box inside out, so that it adds nothing to the leaf's extent.
    const EMPTY_RADIUS: f32 = f32::NEG_INFINITY;

    #[inline(always)]
    pub fn set(&mut self, lane: usize, object: &Object<V>) {
        self.corners.set(lane, object.shape.corner);
        self.radii[lane] = object.shape.radius;
        self.layers[lane] = object.layers;
        self.slots[lane] = object.id.slot() as u32 | if object.is_bound { BOUND_BIT } else { 0 };
    }

    pub fn clear(&mut self, lane: usize) {
        self.radii[lane] = Self::EMPTY_RADIUS;
        self.layers[lane] = 0;
    }
}

impl<V: Vector> Default for Leaf<V> {
    fn default() -> Self {
        Self {
            corners: VectorLanes::splat(0.0),
            radii: Lanes::splat(Self::EMPTY_RADIUS),
            layers: Lanes::splat(0),
            slots: Lanes::splat(0),
        }
    }
}

/// A leaf together with the sizes of its boxes, and the ids of its slots.
#[derive(Clone, Copy)]
pub struct LeafView<'a, V: Vector> {
    pub leaf: &'a Leaf<V>,
    pub sizes: Option<&'a VectorLanes<V>>,
    pub ids: &'a IdTable,
}

impl<V: Vector> LeafView<'_, V> {
    #[inline(always)]
    pub fn object(&self, lane: usize) -> Object<V> {
        let size = self.sizes.map_or(V::ORIGIN, |sizes| sizes.get(lane));
        let shape = Shape { corner: self.leaf.corners.get(lane), size, radius: self.leaf.radii[lane] };
        let slot = self.leaf.slots[lane];
        let id = self.ids.id_in((slot & !BOUND_BIT) as usize);
        Object { id, shape, is_bound: slot & BOUND_BIT != 0, layers: self.leaf.layers[lane] }
    }

    /// Starts to bring it into the cache.
    #[inline(always)]
    pub fn prefetch(&self) {
        self.leaf.corners.prefetch();
        prefetch(&self.leaf.radii);
        prefetch(&self.leaf.layers);
        prefetch(&self.leaf.slots);
        self.sizes.into_iter().for_each(VectorLanes::prefetch);
    }

    /// The lanes that only hold their objects. Such a lane is never a ball.
    #[inline(always)]
    pub fn bound_lanes<S: Simd>(&self, simd: S) -> LaneSet {
        match self.sizes {
            Some(_) => LaneSet::of(self.leaf.slots.load::<S, u32x16<S>>(simd).simd_ge(BOUND_BIT)),
            None => LaneSet::default(),
        }
    }

    #[inline]
    pub fn measure(&self) -> Measure<V> {
        let measure = with_simd!(low_latency, simd => Measure::of(self.entries(simd)));
        Measure { extent: measure.extent.rounded_outward(), ..measure }
    }

    #[inline(always)]
    pub fn entries<S: Simd>(&self, simd: S) -> Entries<V, S> {
        let min = self.leaf.corners.load(simd);
        let mut max = min;
        if let Some(sizes) = self.sizes {
            for axis in 0..V::AXES {
                max[axis] += sizes.load(simd)[axis];
            }
        }
        Entries { min, max, radius: self.leaf.radii.load(simd), layers: self.leaf.layers.load(simd) }
    }
}
