//! Every pair of touching objects, by walking the tree against itself.

use std::iter::FusedIterator;

use fearless_simd::Simd;
use smallvec::SmallVec;

use super::INLINE_DEPTH;
use super::overlap::{candidates, probe, touching};
use crate::bvh::{Bvh, Extent, Node};
use crate::lanes::{Entries, LaneSet, WIDTH};
use crate::simd::with_simd;
use crate::{Id, Vector};

/// Two nodes at one depth, and which of their entries touch and have not been taken.
struct NodePair {
    nodes: [Node; 2],
    /// The entries of the first node that have partners.
    lanes: LaneSet,
    /// For each entry of the first node, its partners in the second.
    partners: [LaneSet; WIDTH],
}

impl NodePair {
    #[inline(always)]
    fn record(&mut self, lane: usize, partners: LaneSet) {
        self.partners[lane] = partners;
        self.lanes.0 |= u16::from(!partners.is_empty()) << lane;
    }

    #[inline(always)]
    fn take(&mut self) -> Option<[usize; 2]> {
        let lane = { self.lanes }.next()?;
        let partner = self.partners[lane].next()?;
        self.lanes.0 &= !(u16::from(self.partners[lane].is_empty()) << lane);
        Some([lane, partner])
    }
}

/// The iterator of [`SpatialIndex::pairs`](crate::SpatialIndex::pairs).
#[must_use = "iterators are lazy"]
pub struct Pairs<'a, V: Vector> {
    tree: &'a Bvh<V>,
    mask_a: u32,
    mask_b: u32,
    path: SmallVec<[NodePair; INLINE_DEPTH]>,
}

impl<'a, V: Vector> Pairs<'a, V> {
    pub(crate) fn new(tree: &'a Bvh<V>, mask_a: u32, mask_b: u32) -> Self {
        let mut pairs = Self { tree, mask_a, mask_b, path: SmallVec::new() };
        with_simd!(widest, simd => pairs.open(simd, [tree.root(); 2], Extent::empty()));
        pairs
    }

    /// As `take(limit).count()`, but two leaves at a time.
    pub(crate) fn count_up_to(mut self, limit: usize) -> usize {
        let mut count = 0;
        while count < limit && self.next().is_some() {
            let rest = self.path.pop().map_or(0, |leaves| leaves.partners.iter().map(|partners| partners.len()).sum());
            count += 1 + rest;
        }
        count.min(limit)
    }

    /// The layers on which something on these layers finds its partners.
    #[inline(always)]
    fn partner_mask(&self, layers: u32) -> u32 {
        let if_on = |mask: u32, other: u32| if layers & mask != 0 { other } else { 0 };
        if_on(self.mask_a, self.mask_b) | if_on(self.mask_b, self.mask_a)
    }

    #[inline(always)]
    fn may_touch<S: Simd>(&self, simd: S, entries: &Entries<V, S>, extent: Extent<V>) -> LaneSet {
        candidates(entries, &Entries::splat(simd, extent.min, extent.max, 0.0, self.partner_mask(extent.layers))).0
    }

    /// Tests two nodes' entries against each other. The second's extent is not needed when they are one node.
    #[inline(always)]
    fn open<S: Simd>(&mut self, simd: S, nodes @ [first, second]: [Node; 2], second_extent: Extent<V>) {
        let mut pair = NodePair { nodes, lanes: LaneSet::default(), partners: [LaneSet::default(); WIDTH] };
        let alone = first == second;
        // Within one node, each pair is taken from its lower lane only.
        let skipped = |count: usize| LaneSet::first(if alone { count } else { 0 });
        if first.is_leaf() {
            let (leaf, other) = (self.tree.leaf(first.number()), self.tree.leaf(second.number()));
            for lane in if alone {
                self.tree.used_lanes(first)
            } else {
                self.may_touch(simd, &leaf.entries(simd), second_extent)
            } {
                let object = leaf.object(lane);
                let probe = probe(simd, &object.shape, self.partner_mask(object.layers));
                pair.record(lane, touching(other, &object.shape, &probe).without(skipped(lane + 1)));
            }
        } else {
            let (branch, other) = (self.tree.branch(first.number()), self.tree.branch(second.number()));
            for lane in if alone {
                self.tree.used_lanes(first)
            } else {
                self.may_touch(simd, &branch.entries(simd), second_extent)
            } {
                pair.record(lane, self.may_touch(simd, &other.entries(simd), branch.get(lane)).without(skipped(lane)));
            }
        }
        self.path.push(pair);
    }

    #[inline]
    fn ordered_ids(&self, nodes: [Node; 2], lanes: [usize; 2]) -> (Id, Id) {
        let [a, b] = [0, 1].map(|side| self.tree.leaf(nodes[side].number()).object(lanes[side]));
        let forward = (a.layers & self.mask_a != 0) & (b.layers & self.mask_b != 0);
        let backward = (b.layers & self.mask_a != 0) & (a.layers & self.mask_b != 0);
        std::hint::select_unpredictable(forward & (!backward | (a.id < b.id)), (a.id, b.id), (b.id, a.id))
    }

    #[inline(always)]
    fn next_with<S: Simd>(&mut self, simd: S) -> Option<(Id, Id)> {
        loop {
            let pair = self.path.last_mut()?;
            let nodes = pair.nodes;
            match pair.take() {
                Some(lanes) if nodes[0].is_leaf() => return Some(self.ordered_ids(nodes, lanes)),
                Some([lane, partner]) => {
                    let [first, second] = nodes.map(|node| self.tree.branch(node.number()));
                    self.open(simd, [first.children[lane], second.children[partner]], second.get(partner));
                }
                None => drop(self.path.pop()),
            }
        }
    }
}

impl<V: Vector> Iterator for Pairs<'_, V> {
    type Item = (Id, Id);

    fn next(&mut self) -> Option<(Id, Id)> {
        with_simd!(widest, simd => self.next_with(simd))
    }
}

impl<V: Vector> FusedIterator for Pairs<'_, V> {}
