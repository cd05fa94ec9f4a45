//! Builds the whole tree at once, in linear time.

use prefetch_index::prefetch_index;

use super::sort::{Ranked, spatial_order};
use super::{Bvh, Node, Object, Place};
use crate::lanes::{LaneSet, VectorLanes, WIDTH};
use crate::memory::{entry, reset};
use crate::{Id, Shape, Vector};

/// A small tree is not rebuilt every few changes.
const MIN_CHANGES: usize = 64;

/// How many leaves ahead of its work a build asks for memory, which it visits in no order.
const LEAD: usize = 2;

impl<V: Vector> Bvh<V> {
    /// Replaces the contents with an object for each centre. Their ids must be in the id table.
    ///
    /// `details` has one for all, or one each. `object` makes one from its number, its centre and its details.
    pub fn build<T: Copy>(&mut self, centers: &[V], details: &[T], object: impl Fn(usize, V, T) -> Object<V>) {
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
        let details_of = |item: usize| &details[item.min(details.len() - 1)];
        for (number, members) in order.chunks(WIDTH).enumerate() {
            for member in order.as_chunks::<WIDTH>().0.get(number + LEAD).into_iter().flatten() {
                prefetch_index(centers, member.item());
                prefetch_index(&self.places, member.item());
                if details.len() > 1 {
                    prefetch_index(details, member.item());
                }
            }
            level.push(self.build_leaf(members, |item| object(item, centers[item], *details_of(item))));
        }
        while level.len() > WIDTH {
            level = level.chunks(WIDTH).map(|children| self.build_branch(children)).collect();
        }
        self.root = self.build_branch(&level).number();
        self.mark_fresh(self.root(), self.measure(self.root()).extent);
    }

    #[inline]
    fn build_leaf(&mut self, members: &[Ranked], object: impl Fn(usize) -> Object<V>) -> Node {
        let number = self.leaves.allocate();
        self.leaves.links[number].used = LaneSet::first(members.len());
        let (leaf, places, mut sizes) = (&mut self.leaves.nodes[number], self.places.as_mut_slice(), None);
        for (lane, member) in members.iter().enumerate().take(WIDTH) {
            let object = object(member.item());
            leaf.set(lane, &object);
            places[object.id.slot()] = Place::new(number, lane);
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
        self.build(&centers, objects, |_, _, object| object);
    }

    /// Builds a tree of balls again, with a new centre for each slot.
    pub(super) fn rebuild_at(&mut self, centers: &[V]) {
        let rest_of = |ball: Object<V>| (ball.shape.radius, ball.layers);
        // A table by slot is written and read in no order, which is slow. Balls that are all alike need just one item.
        let mut rest: Vec<_> = self.objects().take(1).map(rest_of).collect();
        if self.objects().fold(false, |differs, ball| differs | (rest_of(ball) != rest[0])) {
            rest = vec![(0.0, 0); centers.len()];
            self.objects().for_each(|ball| rest[ball.id.slot()] = rest_of(ball));
        }
        self.build(centers, &rest, |slot, corner, (radius, layers)| {
            let shape = Shape { corner, size: V::ORIGIN, radius };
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
