//! Storage for the nodes of one kind.

use super::Place;
use crate::lanes::LaneSet;
use crate::memory::{grow_gently, heap_bytes, reset};

/// What most queries need not know of a node. It is kept apart, out of their cache lines.
#[derive(Clone, Copy)]
pub struct Link {
    pub parent: Place,
    pub used: LaneSet,
    /// The children that are [piles](super::Pile).
    pub piles: LaneSet,
    /// The sum of the sides of the node's extent when its entries were chosen.
    pub fresh_side_sum: f32,
}

impl Link {
    const NEW: Self = Self { parent: Place::NOWHERE, used: LaneSet(0), piles: LaneSet(0), fresh_side_sum: 0.0 };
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
        heap_bytes(&self.nodes) + heap_bytes(&self.links) + heap_bytes(&self.free)
    }
}
