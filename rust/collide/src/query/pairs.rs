//! Every pair of touching objects, by walking the tree against itself.
//!
//! As an overlap query does, it goes in rounds that have few branches: it gathers objects that are near a leaf, and then
//! tests each against its leaf.

use std::iter::FusedIterator;

use fearless_simd::Simd;
use smallvec::SmallVec;

use super::region::{found_in, judge_touching, touching_balls};
use super::stack::Stack;
use crate::bvh::{Extent, Node, Place};
use crate::lanes::{Entries, LaneSet, Lanes, WIDTH};
use crate::simd::with_simd;
use crate::{Id, SpatialIndex, Vector};

/// Levels that a walk keeps without allocating. A built tree of this height holds billions of objects.
const INLINE_DEPTH: usize = 8;

/// How many objects a round gathers, at least.
const ROUND: usize = 6 * WIDTH;

/// Two branches at one depth, and which of their entries touch and have not been taken.
struct BranchPair {
    branches: [usize; 2],
    /// The entries of the first branch that have partners.
    lanes: LaneSet,
    /// For each entry of the first branch, its partners in the second.
    partners: [LaneSet; WIDTH],
}

impl BranchPair {
    #[inline(always)]
    fn take(&mut self) -> Option<[usize; 2]> {
        let lane = { self.lanes }.next()?;
        let partner = self.partners[lane].next()?;
        self.lanes.0 &= !(u16::from(self.partners[lane].is_empty()) << lane);
        Some([lane, partner])
    }
}

/// An object, and those of one leaf that touch it and have not been taken.
#[derive(Clone, Copy)]
struct Row {
    place: Place,
    leaf: u32,
    partners: LaneSet,
}

/// The iterator of [`SpatialIndex::pairs`].
#[must_use = "iterators are lazy"]
pub struct Pairs<'a, V: Vector> {
    index: &'a SpatialIndex<V>,
    mask_a: u32,
    mask_b: u32,
    path: SmallVec<[BranchPair; INLINE_DEPTH]>,
    rows: [Row; ROUND + WIDTH],
    row_count: usize,
}

impl<'a, V: Vector> Pairs<'a, V> {
    pub(crate) fn new(index: &'a SpatialIndex<V>, mask_a: u32, mask_b: u32) -> Self {
        let rows = [Row { place: Place::NOWHERE, leaf: 0, partners: LaneSet::default() }; ROUND + WIDTH];
        let mut pairs = Self { index, mask_a, mask_b, path: SmallVec::new(), rows, row_count: 0 };
        with_simd!(widest, simd => pairs.open(simd, [index.tree.root(); 2], Extent::empty()));
        pairs
    }

    /// As `take(limit).count()`, but a round at a time.
    pub(crate) fn count_up_to(mut self, limit: usize) -> usize {
        let mut count = 0;
        while count < limit && self.has_rows() {
            let rows = &self.rows[..std::mem::take(&mut self.row_count)];
            count += rows.iter().map(|row| row.partners.len()).sum::<usize>();
        }
        count.min(limit)
    }

    #[inline(always)]
    fn has_rows(&mut self) -> bool {
        while self.row_count == 0 && !self.path.is_empty() {
            self.run_round();
        }
        self.row_count > 0
    }

    fn run_round(&mut self) {
        with_simd!(widest, simd => self.run_round_with(simd));
    }

    #[inline(always)]
    fn run_round_with<S: Simd>(&mut self, simd: S) {
        let tree = &self.index.tree;
        let (mut places, mut leaves) = (Stack::<Place, { ROUND + WIDTH }>::new(), [0; ROUND + WIDTH]);
        while places.len() < ROUND
            && let Some(pair) = self.path.last_mut()
        {
            let Some([lane, partner]) = pair.take() else {
                self.path.pop();
                continue;
            };
            let [first, second] = pair.branches.map(|number| tree.branch(number));
            let (node, other, extent) = (first.children[lane], second.children[partner], second.get(partner));
            if node.is_leaf() {
                let near = self.may_touch(&tree.leaf(node.number()).entries(simd), extent);
                leaves[places.len()..][..WIDTH].fill(other.number() as u32);
                places.push_lanes(simd, &Lanes(std::array::from_fn(|lane| Place::new(node.number(), lane))), near);
            } else {
                self.open(simd, [node, other], extent);
            }
        }

        let (mut row_count, holds_only_balls) = (0, !tree.may_hold_boxes());
        for (&place, &leaf) in places.as_slice().iter().zip(&leaves) {
            let (own, lane) = (tree.leaf(place.node()).leaf, place.lane());
            let (other, mask) = (tree.leaf(leaf as usize), self.partner_mask(own.layers[lane]));
            // Within one leaf, each pair is taken from its lower lane only.
            let skipped = LaneSet::first((lane + 1) * usize::from(place.node() == leaf as usize));
            let partners = if holds_only_balls
                && let Some(found) = touching_balls(simd, other.leaf, own.corners.get(lane), own.radii[lane], mask)
            {
                found.without(skipped)
            } else {
                found_in(simd, self.index, other, &self.index.body(&tree.object(place)), mask, skipped)
            };
            self.rows[row_count] = Row { place, leaf, partners };
            row_count += usize::from(!partners.is_empty());
        }
        self.row_count = row_count;
    }

    /// The layers on which something on these layers finds its partners.
    #[inline(always)]
    fn partner_mask(&self, layers: u32) -> u32 {
        let if_on = |mask: u32, other: u32| if layers & mask != 0 { other } else { 0 };
        if_on(self.mask_a, self.mask_b) | if_on(self.mask_b, self.mask_a)
    }

    #[inline(always)]
    fn may_touch<S: Simd>(&self, entries: &Entries<V, S>, extent: Extent<V>) -> LaneSet {
        let on_layers = LaneSet::of(entries.on_layers(self.partner_mask(extent.layers)));
        judge_touching(entries, extent.min, extent.max, 0.0).maybe & on_layers
    }

    /// Tests two branches' entries against each other. The second's extent is not needed when they are one branch.
    #[inline(always)]
    fn open<S: Simd>(&mut self, simd: S, [first, second]: [Node; 2], second_extent: Extent<V>) {
        let (tree, branches, alone) = (&self.index.tree, [first.number(), second.number()], first == second);
        let (branch, others) = (tree.branch(branches[0]), tree.branch(branches[1]).entries(simd));
        let mut pair = BranchPair { branches, lanes: LaneSet::default(), partners: [LaneSet::default(); WIDTH] };
        for lane in if alone { tree.used_lanes(first) } else { self.may_touch(&branch.entries(simd), second_extent) } {
            let partners =
                self.may_touch(&others, branch.get(lane)).without(LaneSet::first(if alone { lane } else { 0 }));
            pair.partners[lane] = partners;
            pair.lanes.0 |= u16::from(!partners.is_empty()) << lane;
        }
        self.path.push(pair);
    }
}

impl<V: Vector> Iterator for Pairs<'_, V> {
    type Item = (Id, Id);

    #[inline]
    fn next(&mut self) -> Option<(Id, Id)> {
        if !self.has_rows() {
            return None;
        }
        let row = &mut self.rows[self.row_count - 1];
        let partner = Place::new(row.leaf as usize, row.partners.next()?);
        self.row_count -= usize::from(row.partners.is_empty());
        let (a, b) = (self.index.tree.object(row.place), self.index.tree.object(partner));
        let forward = (a.layers & self.mask_a != 0) & (b.layers & self.mask_b != 0);
        let backward = (b.layers & self.mask_a != 0) & (a.layers & self.mask_b != 0);
        Some(std::hint::select_unpredictable(forward & (!backward | (a.id < b.id)), (a.id, b.id), (b.id, a.id)))
    }
}

impl<V: Vector> FusedIterator for Pairs<'_, V> {}
