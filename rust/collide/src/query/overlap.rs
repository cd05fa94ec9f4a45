//! The objects that touch a shape.
//!
//! A query's time goes to branches that the processor cannot predict, and to waiting for memory. So the walk goes in
//! short rounds: it gathers some leaves, tests them in one go, and packs what passes with no branch for each entry.

use std::iter::FusedIterator;

use fearless_simd::prelude::*;

use super::stack::Stack;
use crate::bvh::{Bvh, LeafView, MAX_HEIGHT, Node};
use crate::lanes::{Entries, LaneSet, SLACK, WIDTH};
use crate::simd::with_simd;
use crate::{Id, Shape, Vector};

/// The entries that may touch the probe, and those of them that surely do.
#[inline(always)]
pub fn candidates<V: Vector, S: Simd>(entries: &Entries<V, S>, probe: &Entries<V, S>) -> (LaneSet, LaneSet) {
    // Squares below the normal range have lost their relative precision.
    const UNDERFLOW: f32 = f32::MIN_POSITIVE;
    let (gap, reach) = (entries.gap_squared(probe), entries.radius + probe.radius);
    let reach = reach * reach;
    let maybe = gap.simd_le(reach * (1.0 + SLACK) + UNDERFLOW) & entries.on_layers(probe.layers);
    (LaneSet::of(maybe), LaneSet::of(gap.simd_lt(reach * (1.0 - SLACK) - UNDERFLOW)))
}

#[inline(always)]
pub fn probe<V: Vector, S: Simd>(simd: S, shape: &Shape<V>, mask: u32) -> Entries<V, S> {
    Entries::splat(simd, shape.corner, shape.far_corner(), shape.radius, mask)
}

/// The objects of a leaf that touch a shape, given also as a probe.
#[inline(always)]
pub fn touching<V: Vector, S: Simd>(leaf: LeafView<'_, V>, shape: &Shape<V>, probe: &Entries<V, S>) -> LaneSet {
    let (mut hits, sure) = candidates(&leaf.entries(probe.radius.simd), probe);
    for lane in hits.without(sure) {
        if !leaf.object(lane).shape.touches(shape) {
            hits.remove(lane);
        }
    }
    hits
}

/// The iterator of [`SpatialIndex::overlapping`](crate::SpatialIndex::overlapping).
#[must_use = "iterators are lazy"]
pub struct Overlapping<'a, V: Vector> {
    tree: &'a Bvh<V>,
    shape: Shape<V>,
    mask: u32,
    branches: Stack<Node, { MAX_HEIGHT * WIDTH }>,
    leaves: Stack<Node, { 2 * WIDTH }>,
    /// Slots.
    hits: Stack<u32, { 2 * WIDTH }>,
    visits: usize,
}

impl<'a, V: Vector> Overlapping<'a, V> {
    #[inline]
    pub(crate) fn new(tree: &'a Bvh<V>, shape: Shape<V>, mask: u32) -> Self {
        let mut branches = Stack::new();
        branches.push(tree.root());
        Self { tree, shape, mask, branches, leaves: Stack::new(), hits: Stack::new(), visits: 0 }
    }

    /// How many nodes of the tree it has tested so far.
    pub fn visits(&self) -> usize {
        self.visits
    }

    /// As `take(limit).count()`, but a leaf at a time.
    pub(crate) fn count_up_to(mut self, limit: usize) -> usize {
        let mut count = self.hits.clear();
        while count < limit && self.has_nodes() {
            with_simd!(widest, simd => self.advance(simd));
            count += self.hits.clear();
        }
        count.min(limit)
    }

    #[inline(always)]
    fn has_nodes(&self) -> bool {
        self.branches.len() + self.leaves.len() > 0
    }

    /// Walks on until it has some hits, or no node is left.
    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S) {
        let probe = probe(simd, &self.shape, self.mask);
        while self.hits.len() == 0 && self.has_nodes() {
            while self.leaves.len() < WIDTH
                && let Some(node) = self.branches.pop()
            {
                self.visits += 1;
                let branch = self.tree.branch(node.number());
                let (lanes, _) = candidates(&branch.entries(simd), &probe);
                if branch.children[0].is_leaf() {
                    self.leaves.push_lanes(simd, &branch.children, lanes);
                } else {
                    self.branches.push_lanes(simd, &branch.children, lanes);
                }
            }
            while self.hits.len() < WIDTH
                && let Some(node) = self.leaves.pop()
            {
                self.visits += 1;
                let leaf = self.tree.leaf(node.number());
                self.hits.push_lanes(simd, &leaf.leaf.slots, touching(leaf, &self.shape, &probe));
            }
        }
    }
}

impl<V: Vector> Iterator for Overlapping<'_, V> {
    type Item = Id;

    #[inline]
    fn next(&mut self) -> Option<Id> {
        if self.hits.len() == 0 && self.has_nodes() {
            with_simd!(widest, simd => self.advance(simd));
        }
        self.hits.pop().map(|slot| self.tree.ids.id_in(slot as usize))
    }
}

impl<V: Vector> FusedIterator for Overlapping<'_, V> {}
