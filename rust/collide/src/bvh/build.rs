//! Builds the whole tree at once, in linear time.

use super::sort::{Keyed, spatial_order};
use super::{BOUND_BIT, Bvh, Node, Object, Place};
use crate::lanes::{LaneSet, VectorLanes, WIDTH};
use crate::memory::{entry, reset};
use crate::{Id, Shape, Vector};

/// A small tree is not rebuilt every few changes.
const MIN_CHANGES: usize = 64;

/// How many centres are fetched into the cache at a time.
const BLOCK: usize = 16 * WIDTH;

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
        for block in order.chunks(BLOCK) {
            // A loop that only reads can wait for many cache lines at once, and one that also writes for few.
            std::hint::black_box(block.iter().fold(0, |bits, member| bits ^ centers[member.item()][0].to_bits()));
            level.extend(block.chunks(WIDTH).map(|members| self.build_leaf(members, &object)));
        }
        for (number, (leaf, link)) in self.leaves.nodes.iter().zip(&self.leaves.links).enumerate() {
            for (lane, slot) in leaf.slots.0.iter().enumerate().take(link.used.len()) {
                self.places[(slot & !BOUND_BIT) as usize] = Place::new(number, lane);
            }
        }
        while level.len() > WIDTH {
            level = level.chunks(WIDTH).map(|children| self.build_branch(children)).collect();
        }
        self.root = self.build_branch(&level).number();
        self.mark_fresh(self.root(), self.measure(self.root()).extent);
    }

    #[inline]
    fn build_leaf(&mut self, members: &[Keyed], object: impl Fn(usize) -> Object<V>) -> Node {
        let number = self.leaves.allocate();
        self.leaves.links[number].used = LaneSet::first(members.len());
        let (leaf, mut sizes) = (&mut self.leaves.nodes[number], None);
        for (lane, member) in members.iter().enumerate().take(WIDTH) {
            let object = object(member.item());
            leaf.set(lane, &object);
            if object.shape.is_box() {
                sizes.get_or_insert_with(|| VectorLanes::splat(0.0)).set(lane, object.shape.size);
            }
        }
        if let Some(sizes) = sizes {
            *entry(&mut self.sizes, number, || VectorLanes::splat(0.0)) = sizes;
        }
        Node::leaf(number)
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
        self.objects().chain(added).for_each(|object| objects.push(object));
        self.build_from(&objects);
    }

    /// Replaces the contents with objects, whose ids must be in the id table.
    pub fn build_from(&mut self, objects: &[Object<V>]) {
        let centers: Vec<V> = objects.iter().map(|object| object.shape.center()).collect();
        self.build(&centers, |item| objects[item]);
    }

    /// Builds a tree of balls again, with a new centre for each slot.
    pub(super) fn rebuild_at(&mut self, centers: &[V]) {
        let mut rest = vec![(0.0, 0); centers.len()];
        self.objects().for_each(|ball| rest[ball.id.slot()] = (ball.shape.radius, ball.layers));
        self.build(centers, |slot| {
            let (radius, layers) = rest[slot];
            let shape = Shape { corner: centers[slot], size: V::ORIGIN, radius };
            Object { id: Id::from(slot as i64), shape, is_bound: false, layers }
        });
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
