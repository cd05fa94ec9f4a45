//! Storage for the nodes of one kind.

use super::Place;
use crate::lanes::LaneSet;

/// What only changes to the tree need to know of a node. It is kept apart, out of the queries' cache lines.
#[derive(Clone, Copy)]
pub struct Link {
    pub parent: Place,
    pub used: LaneSet,
    /// The girth of the node's extent when its entries were chosen.
    pub fresh_girth: f32,
}

impl Link {
    const NEW: Self = Self { parent: Place::NOWHERE, used: LaneSet(0), fresh_girth: 0.0 };
}

#[derive(Clone, Default)]
pub struct Pool<T> {
    pub nodes: Vec<T>,
    pub links: Vec<Link>,
    free: Vec<u32>,
}

impl<T: Default> Pool<T> {
    /// The number of an empty node.
    #[inline]
    pub fn allocate(&mut self) -> usize {
        if let Some(number) = self.free.pop() {
            return number as usize;
        }
        grow_gently(&mut self.nodes);
        grow_gently(&mut self.links);
        self.nodes.push(T::default());
        self.links.push(Link::NEW);
        self.nodes.len() - 1
    }

    /// Takes back a node whose lanes have all been emptied.
    pub fn release(&mut self, number: usize) {
        self.links[number] = Link::NEW;
        self.free.push(number as u32);
    }

    /// Drops every node, and makes room for `count`.
    pub fn reset(&mut self, count: usize) {
        reset(&mut self.nodes, count);
        reset(&mut self.links, count);
        self.free = Vec::new();
    }

    pub fn heap_bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<T>()
            + self.links.capacity() * size_of::<Link>()
            + self.free.capacity() * size_of::<u32>()
    }
}

/// Empties a vector and makes room for `count` items. It keeps its memory unless that is far too much.
pub fn reset<T>(items: &mut Vec<T>, count: usize) {
    items.clear();
    if !(count..=count * 2).contains(&items.capacity()) {
        *items = Vec::with_capacity(count);
    }
}

/// Makes room for one more item. Doubling, as `Vec` does, would waste up to half of the index's memory.
#[inline]
pub fn grow_gently<T>(items: &mut Vec<T>) {
    if items.len() == items.capacity() {
        items.reserve_exact(items.len() / 8 + 1);
    }
}
