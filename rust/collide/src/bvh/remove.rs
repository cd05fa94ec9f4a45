//! Removes or replaces one object, in logarithmic time.

use super::{Bvh, Extent, Node, Object, Place};
use crate::Vector;

impl<V: Vector> Bvh<V> {
    /// Removes an object and retires its id.
    pub fn remove(&mut self, place: Place) {
        self.ids.release(self.object(place).id);
        self.detach(place);
        self.count_change();
    }

    /// Gives an object another shape or other layers.
    pub fn replace(&mut self, place: Place, object: &Object<V>) {
        let parent = self.leaves.links[place.node()].parent;
        let leaf_extent = self.branch(parent.node()).get(parent.lane());
        let grown = leaf_extent.union(Extent::of_object(object));
        if grown.min == leaf_extent.min && grown.max == leaf_extent.max {
            self.put_object(place, object);
            self.refit_above(Node::leaf(place.node()));
        } else {
            self.detach(place);
            self.insert(object);
        }
    }

    /// Empties an object's lane, and drops the nodes that this leaves empty.
    fn detach(&mut self, place: Place) {
        let mut node = Node::leaf(place.node());
        self.clear_lane(node, place.lane());
        while self.used_lanes(node).is_empty() && node != self.root() {
            let parent = self.link(node).parent;
            if node.is_leaf() {
                self.leaves.release(node.number());
            } else {
                self.branches.release(node.number());
            }
            node = Node::branch(parent.node());
            self.clear_lane(node, parent.lane());
        }
        self.refit_above(node);
    }

    pub(super) fn clear_lane(&mut self, node: Node, lane: usize) {
        self.link_mut(node).used.remove(lane);
        self.link_mut(node).piles.remove(lane);
        if node.is_leaf() {
            self.leaves.nodes[node.number()].clear(lane);
            self.put_size(Place::new(node.number(), lane), V::ORIGIN);
        } else {
            self.branches.nodes[node.number()].set(lane, Extent::empty());
        }
    }
}
