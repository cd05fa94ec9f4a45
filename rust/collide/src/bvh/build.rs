//! Builds the whole tree at once, in linear time.

use super::sort::spatial_order;
use super::{Bvh, Node, Object, Place};
use crate::Vector;
use crate::lanes::{LaneSet, WIDTH};
use crate::memory::reset;

/// A small tree is not rebuilt every few changes.
const MIN_CHANGES: usize = 64;

impl<V: Vector> Bvh<V> {
    /// Replaces the contents with an object for each centre. Their ids must be in the id table.
    pub fn build(&mut self, centers: &[V], object: impl Fn(usize) -> Object<V>) {
        let order = spatial_order(centers);
        let leaf_count = order.len().div_ceil(WIDTH);
        self.leaves.reset(leaf_count);
        self.branches.reset(leaf_count / (WIDTH - 1) + leaf_count.max(1).ilog(WIDTH) as usize + 1);
        let sized_leaves = if self.may_hold_boxes() { leaf_count } else { 0 };
        reset(&mut self.sizes, sized_leaves);
        reset(&mut self.places, self.ids.slot_count());
        self.places.resize(self.ids.slot_count(), Place::NOWHERE);
        self.piles = Default::default();
        self.changes_since_build = 0;

        let mut level = Vec::with_capacity(leaf_count);
        for members in order.chunks(WIDTH) {
            let leaf = self.leaves.allocate();
            self.leaves.links[leaf].used = LaneSet::first(members.len());
            for (lane, member) in members.iter().enumerate() {
                let (place, object) = (Place::new(leaf, lane), object(member.item()));
                self.leaves.nodes[leaf].set(lane, &object);
                self.put_size(place, object.shape.size);
                self.places[object.id.slot()] = place;
            }
            level.push(Node::leaf(leaf));
        }
        while level.len() > WIDTH {
            level = level.chunks(WIDTH).map(|children| self.build_branch(children)).collect();
        }
        self.root = self.build_branch(&level).number();
        self.mark_fresh(self.root(), self.measure(self.root()).extent);
    }

    fn build_branch(&mut self, children: &[Node]) -> Node {
        let branch = self.branches.allocate();
        for (lane, &child) in children.iter().enumerate() {
            let extent = self.put_child(Place::new(branch, lane), child);
            self.mark_fresh(child, extent);
        }
        Node::branch(branch)
    }

    /// Builds the tree again from its own objects and some more.
    pub fn rebuild_with(&mut self, added: impl Iterator<Item = Object<V>>) {
        let mut objects = Vec::with_capacity(self.ids.len());
        for (number, link) in self.leaves.links.iter().enumerate() {
            let leaf = self.leaf(number);
            objects.extend(link.used.map(|lane| leaf.object(lane)));
        }
        objects.extend(added);
        let centers: Vec<V> = objects.iter().map(|object| object.shape.center()).collect();
        self.build(&centers, |item| objects[item]);
    }

    pub fn rebuild(&mut self) {
        self.rebuild_with(std::iter::empty());
    }

    /// Counts one insertion or removal. They leave nodes emptier and more overlapped than a build does, so the tree
    /// is rebuilt once they number half of its objects. Spread over them, that is a constant cost.
    pub(super) fn count_change(&mut self) {
        self.changes_since_build += 1;
        if self.changes_since_build > MIN_CHANGES + self.ids.len() / 2 {
            self.rebuild();
        }
    }
}
