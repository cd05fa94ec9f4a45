//! Chooses the leaf for a new object.
//!
//! Branches have empty corners, so the one that grows least may have no leaf near the object. Going straight down would
//! stretch a far leaf, and slow every query on the way. The search therefore also tries branches that could do better.

use super::{Bvh, Extent, Node};
use crate::Vector;
use crate::lanes::{LaneSet, WIDTH};

/// How much a node's own size counts against it. Without this, a node that one huge object has stretched over the
/// world would take every newcomer.
const SIZE_WEIGHT: f32 = 1.0 / 32.0;

/// Keeps the search logarithmic where everything overlaps.
const MAX_DETOURS: usize = 8;

/// A cost as an integer of the same order, in which the NaN of an infinite extent loses.
type Rank = u32;

struct Search<V> {
    extent: Extent<V>,
    best: Node,
    best_rank: Rank,
    detours: usize,
}

impl<V: Vector> Bvh<V> {
    /// The leaf that would grow least by taking in the extent. The tree must have one.
    pub(super) fn choose_leaf(&self, extent: Extent<V>) -> Node {
        let mut search = Search { extent, best: self.root(), best_rank: Rank::MAX, detours: 0 };
        self.search_below(self.root(), &mut search);
        search.best
    }

    fn search_below(&self, node: Node, search: &mut Search<V>) {
        let branch = self.branch(node.number());
        // No leaf grows less than a branch above it, so a branch's growth bounds the ranks of its leaves.
        let (mut bounds, mut ranks) = ([0; WIDTH], [0; WIDTH]);
        for lane in 0..WIDTH {
            let child = branch.get(lane);
            let growth = child.union(search.extent).side_sum() - child.side_sum();
            bounds[lane] = growth.abs().to_bits();
            ranks[lane] = (growth + child.side_sum() * SIZE_WEIGHT).abs().to_bits();
        }

        let mut untried = self.used_lanes(node);
        while let Some(lane) = untried.min_by_key(|&lane| ranks[lane]) {
            let child = branch.children[lane];
            if child.is_leaf() {
                if ranks[lane] < search.best_rank {
                    (search.best, search.best_rank) = (child, ranks[lane]);
                }
                return;
            }
            self.search_below(child, search);
            untried.remove(lane);
            untried = untried.without(LaneSet::of_those(|lane| bounds[lane] >= search.best_rank));
            if untried.is_empty() || search.detours == MAX_DETOURS {
                return;
            }
            search.detours += 1;
        }
    }
}
