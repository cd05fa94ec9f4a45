//! The objects in a region.
//!
//! A query's time goes to branches that the processor cannot predict, and to waiting for memory. So the walk goes in
//! short rounds: it gathers some leaves, tests them in one go, and packs what passes with no branch for each entry.

use std::iter::FusedIterator;

use fearless_simd::prelude::*;

use super::region::{Region, found_in};
use super::stack::{LaneStack, Stack};
use crate::bvh::{BOUND_BIT, MAX_HEIGHT};
use crate::lanes::{LaneSet, WIDTH};
use crate::simd::with_simd;
use crate::{Id, Shape, SpatialIndex, Vector};

/// How many hits end a round. More would be quicker for a large answer, and waste more in a loop that ends early.
const HITS: usize = 2 * WIDTH;

/// The iterator of [`SpatialIndex::overlapping`] and [`SpatialIndex::within`].
#[must_use = "iterators are lazy"]
pub struct Overlapping<'a, V: Vector, R = Shape<V>> {
    index: &'a SpatialIndex<V>,
    region: R,
    mask: u32,
    /// The branches to open, and the leaves to test, by where they are in their parents.
    branches: LaneStack<{ MAX_HEIGHT + 1 }>,
    leaves: LaneStack<WIDTH>,
    /// Slots, as leaves hold them.
    hits: Stack<u32, { HITS + WIDTH }>,
    visits: usize,
}

impl<'a, V: Vector, R: Region<V>> Overlapping<'a, V, R> {
    #[inline]
    pub(crate) fn new(index: &'a SpatialIndex<V>, region: R, mask: u32) -> Self {
        Self {
            index,
            region,
            mask,
            branches: LaneStack::new(),
            leaves: LaneStack::new(),
            hits: Stack::new(),
            visits: 0,
        }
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
        (self.visits == 0) | !self.branches.is_empty() | !self.leaves.is_empty()
    }

    #[inline(always)]
    fn child(&self, (parent, lane): (usize, usize)) -> usize {
        self.index.tree.branch(parent).children[lane].number()
    }

    #[inline(always)]
    fn gather_leaves<S: Simd>(&mut self, simd: S) {
        let (tree, mut gathered) = (&self.index.tree, 0);
        let mut next = (self.visits == 0).then(|| tree.root().number());
        while gathered < WIDTH
            && let Some(number) = next.take().or_else(|| self.branches.pop().map(|place| self.child(place)))
        {
            self.visits += 1;
            let branch = tree.branch(number);
            let entries = branch.entries(simd);
            let on_layers = LaneSet::of(entries.on_layers(self.mask));
            if branch.children[0].is_leaf() {
                let lanes = self.region.judge(&entries).maybe & on_layers;
                self.leaves.push(number, lanes);
                gathered += lanes.len();
            } else {
                // Each level waits for the last, so the first child does not go by way of the stack.
                let mut lanes = self.region.may_reach(&entries) & on_layers;
                next = lanes.next().map(|lane| branch.children[lane].number());
                self.branches.push(number, lanes);
            }
        }
    }

    /// Walks on until it has some hits, or no node is left.
    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S) {
        let tree = &self.index.tree;
        while self.hits.len() == 0 && self.has_nodes() {
            if self.leaves.is_empty() {
                self.gather_leaves(simd);
            }
            while self.hits.len() < HITS
                && let Some(leaf) = self.leaves.pop().map(|place| tree.leaf(self.child(place)))
            {
                self.visits += 1;
                let found = found_in(simd, self.index, leaf, &self.region, self.mask, LaneSet::default());
                self.hits.push_lanes(simd, &leaf.leaf.slots, found);
            }
        }
    }
}

impl<V: Vector, R: Region<V>> Iterator for Overlapping<'_, V, R> {
    type Item = Id;

    #[inline]
    fn next(&mut self) -> Option<Id> {
        if self.hits.len() == 0 && self.has_nodes() {
            with_simd!(widest, simd => self.advance(simd));
        }
        self.hits.pop().map(|slot| self.index.tree.ids.id_in((slot & !BOUND_BIT) as usize))
    }

    #[inline]
    fn fold<T, F: FnMut(T, Id) -> T>(mut self, mut total: T, mut add: F) -> T {
        let ids = &self.index.tree.ids;
        loop {
            for &slot in self.hits.as_slice().iter().rev() {
                total = add(total, ids.id_in((slot & !BOUND_BIT) as usize));
            }
            self.hits.clear();
            if !self.has_nodes() {
                return total;
            }
            with_simd!(widest, simd => self.advance(simd));
        }
    }
}

impl<V: Vector, R: Region<V>> FusedIterator for Overlapping<'_, V, R> {}
