//! Brings extents up to date with the objects under them.

use super::{Bvh, Extent, Node, Object};
use crate::{Id, Shape, Vector};

/// The mean squared growth of nodes at which queries have slowed enough to pay for a build.
const MAX_DECAY: f32 = 1.5;

const SAMPLED_LEAVES: usize = 8;

/// The growth of the nodes of one kind since they were fresh.
#[derive(Default)]
struct Decay {
    sum: f32,
    count: f32,
}

impl Decay {
    fn is_severe(&self) -> bool {
        self.sum > MAX_DECAY * self.count
    }
}

impl<V: Vector> Bvh<V> {
    /// Measures a node, writes that into its parent, and tells whether it changed anything.
    #[inline]
    pub(super) fn refit(&mut self, node: Node) -> bool {
        let (parent, measure) = (self.link(node).parent, self.measure(node));
        let branch = &mut self.branches.nodes[parent.node()];
        let has_changed = branch.get(parent.lane()) != measure.extent;
        branch.set(parent.lane(), measure.extent);
        self.update_pile(node, measure) || has_changed
    }

    /// Updates the extents from a node up, for as long as they change.
    pub(super) fn refit_above(&mut self, mut node: Node) {
        while node != self.root() && self.refit(node) {
            node = Node::branch(self.link(node).parent.node());
        }
    }

    /// Moves objects' centres without changing their leaves, and leaves the extents above them as they are.
    pub fn shift(&mut self, moves: impl Iterator<Item = (Id, V)>) {
        let (places, sizes, leaves) = (self.places.as_slice(), self.sizes.as_slice(), self.leaves.nodes.as_mut_slice());
        for (id, center) in moves {
            let place = places[id.slot()];
            let size = sizes.get(place.node()).map_or(V::ORIGIN, |sizes| sizes.get(place.lane()));
            leaves[place.node()].corners.set(place.lane(), center - size * 0.5);
        }
    }

    /// If the tree holds a ball for each centre, by slot, and those would scatter it, builds it there and says so.
    pub fn rebuild_if_scattered_at(&mut self, centers: &[V]) -> bool {
        let moved = |leaf: Node| {
            let objects = self.used_lanes(leaf).map(|lane| self.leaf(leaf.number()).object(lane));
            let moved =
                objects.map(|ball| Object { shape: Shape { corner: centers[ball.id.slot()], ..ball.shape }, ..ball });
            moved.fold(Extent::empty(), |extent, ball| extent.union(Extent::of_object(&ball)))
        };
        let rebuilds = centers.len() == self.ids.len() && !self.may_hold_boxes() && self.is_scattered(moved);
        if rebuilds {
            self.rebuild_at(centers);
        }
        rebuilds
    }

    /// Refits the whole tree, or rebuilds it if it has decayed.
    pub fn refit_all(&mut self) {
        if self.is_scattered(|leaf| self.measure(leaf).extent) {
            return self.rebuild();
        }
        let mut decay = [Decay::default(), Decay::default()];
        self.refit_below(self.root(), &mut decay);
        if decay.iter().any(Decay::is_severe) {
            self.rebuild();
        }
    }

    /// Whether a sample of leaves shows at once that a refit would be wasted.
    fn is_scattered(&self, extent: impl Fn(Node) -> Extent<V>) -> bool {
        let count = self.leaves.nodes.len();
        let mut sample = (0..count).step_by(count / SAMPLED_LEAVES + 1).map(Node::leaf);
        count > SAMPLED_LEAVES && sample.all(|leaf| self.growth(leaf, extent(leaf)).powi(2) > MAX_DECAY * 2.0)
    }

    fn refit_below(&mut self, node: Node, decay: &mut [Decay; 2]) {
        for lane in self.used_lanes(node) {
            let child = self.branch(node.number()).children[lane];
            if !child.is_leaf() {
                self.refit_below(child, decay);
            }
            self.refit(child);
        }
        let branch = self.branch(node.number());
        // When a crowd gathers, nodes overlap more without growing. So children must shrink as their parent does.
        let shrinkage = self.growth(node, branch.measure().extent).min(1.0);
        for lane in self.used_lanes(node) {
            let child = branch.children[lane];
            let decay = &mut decay[usize::from(child.is_leaf())];
            decay.sum += (self.growth(child, branch.get(lane)) / shrinkage).powi(2);
            decay.count += 1.0;
        }
    }

    /// A node's size over its size when fresh. It is positive even where those are zero or infinite.
    #[inline]
    fn growth(&self, node: Node, extent: Extent<V>) -> f32 {
        let tame = |size: f32| size.clamp(1e-15, 1e15);
        tame(extent.side_sum()) / tame(self.link(node).fresh_side_sum)
    }
}
