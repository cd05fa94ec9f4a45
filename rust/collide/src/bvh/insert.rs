//! Adds one object, in logarithmic time.

use super::{Bvh, Extent, Node, Object, Place};
use crate::Vector;
use crate::lanes::{LaneSet, WIDTH};

impl<V: Vector> Bvh<V> {
    /// Adds an object whose id is in the id table.
    pub fn insert(&mut self, object: &Object<V>) {
        let extent = Extent::of_object(object);
        if self.used_lanes(self.root()).is_empty() {
            let leaf = Node::leaf(self.leaves.allocate());
            self.put_child(Place::new(self.root, 0), leaf);
        }
        let place = self.make_room(self.choose_leaf(extent), extent);
        self.put_object(place, object);
        self.refit_above(Node::leaf(place.node()));
        self.count_change();
    }

    /// A free lane for the extent, in the node or, if that is full, in the nearer half of it.
    fn make_room(&mut self, mut node: Node, extent: Extent<V>) -> Place {
        if self.used_lanes(node).first_absent().is_none() {
            let sibling = self.split(node);
            let growth = |half: Extent<V>| half.union(extent).side_sum() - half.side_sum();
            if growth(self.measure(sibling).extent) < growth(self.measure(node).extent) {
                node = sibling;
            }
        }
        Place::new(node.number(), self.used_lanes(node).first_absent().expect("a split leaves room"))
    }

    /// Moves half of a full node's entries to a new node at the same depth, and returns that.
    fn split(&mut self, node: Node) -> Node {
        let extents = std::array::from_fn(|lane| match node.is_leaf() {
            true => Extent::of_object(&self.leaf(node.number()).object(lane)),
            false => self.branch(node.number()).get(lane),
        });
        let sibling = match node.is_leaf() {
            true => Node::leaf(self.leaves.allocate()),
            false => Node::branch(self.branches.allocate()),
        };
        for (new_lane, lane) in upper_half(&extents).enumerate() {
            let place = Place::new(sibling.number(), new_lane);
            if node.is_leaf() {
                self.put_object(place, &self.leaf(node.number()).object(lane));
            } else {
                self.put_child(place, self.branch(node.number()).children[lane]);
            }
            self.clear_lane(node, lane);
        }

        let [kept, moved] = [node, sibling].map(|half| self.measure(half).extent);
        self.mark_fresh(node, kept);
        self.mark_fresh(sibling, moved);
        if node == self.root() {
            self.root = self.branches.allocate();
            self.put_child(Place::new(self.root, 0), node);
            self.mark_fresh(self.root(), kept.union(moved));
        }
        self.refit_above(node);
        let place = self.make_room(Node::branch(self.link(node).parent.node()), moved);
        self.put_child(place, sibling);
        self.refit_above(Node::branch(place.node()));
        sibling
    }
}

/// Halves the entries along the axis that leaves the smallest halves.
fn upper_half<V: Vector>(extents: &[Extent<V>; WIDTH]) -> LaneSet {
    let size = |lanes: &[usize]| lanes.iter().fold(Extent::empty(), |all, &lane| all.union(extents[lane])).side_sum();
    let halve = |axis: usize| {
        let middles = extents.map(|extent| extent.min[axis] + extent.max[axis]);
        let mut lanes: [usize; WIDTH] = std::array::from_fn(|lane| lane);
        lanes.sort_unstable_by(|&a, &b| middles[a].total_cmp(&middles[b]));
        let (lower, upper) = lanes.split_at(WIDTH / 2);
        (size(lower) + size(upper), LaneSet(upper.iter().map(|lane| 1 << lane).sum()))
    };
    (1..V::AXES).map(halve).fold(halve(0), |best, other| if other.0 < best.0 { other } else { best }).1
}
