//! The broad phase: a bounding volume tree with 16 entries a node and all leaves at one depth.
//!
//! [`build`] packs it along a Hilbert curve. [`insert`] and [`remove`] change it an object at a time, as in an R-tree.
//! [`refit`] follows objects that have moved in place, and tells when the tree is worth building again.

mod build;
#[cfg(test)]
mod check;
mod choose;
mod hilbert;
mod insert;
mod node;
mod pile;
mod pool;
mod refit;
mod remove;
mod sort;

use node::Measure;
pub use node::{BOUND_BIT, Branch, Extent, Leaf, LeafView, Node, Object, Place};
pub use pile::Pile;
use pool::{Link, Pool};

use crate::id::IdTable;
use crate::lanes::{LaneSet, VectorLanes};
use crate::memory::{entry, heap_bytes};
use crate::{Id, Vector};

/// The most levels of branches. A node is born full or half full, and a tree is rebuilt before its changes outnumber
/// its objects, so each level has had at most an eighth as many nodes as the one below, from under 2^28 objects.
pub const MAX_HEIGHT: usize = 10;

#[derive(Clone)]
pub struct Bvh<V: Vector> {
    pub ids: IdTable,
    /// Where each slot's object is.
    places: Vec<Place>,
    branches: Pool<Branch<V>>,
    leaves: Pool<Leaf<V>>,
    /// The sizes of each leaf's boxes. Leaves past its end hold only balls.
    sizes: Vec<VectorLanes<V>>,
    /// The branches and the leaves that are piles, by number. Other items mean nothing.
    piles: [Vec<Pile<V>>; 2],
    /// Always a branch, so that every leaf has a parent to hold its extent.
    root: usize,
    /// How many objects have been inserted or removed since the last build.
    changes_since_build: usize,
}

impl<V: Vector> Bvh<V> {
    pub fn new() -> Self {
        let mut branches = Pool::default();
        let root = branches.allocate();
        Self {
            ids: IdTable::default(),
            places: Vec::new(),
            branches,
            leaves: Pool::default(),
            sizes: Vec::new(),
            piles: Default::default(),
            root,
            changes_since_build: 0,
        }
    }

    #[inline]
    pub fn root(&self) -> Node {
        Node::branch(self.root)
    }

    #[inline(always)]
    pub fn branch(&self, number: usize) -> &Branch<V> {
        &self.branches.nodes[number]
    }

    #[inline(always)]
    pub fn leaf(&self, number: usize) -> LeafView<'_, V> {
        LeafView { leaf: &self.leaves.nodes[number], sizes: self.sizes.get(number), ids: &self.ids }
    }

    #[inline]
    pub fn place(&self, id: Id) -> Option<Place> {
        self.ids.contains(id).then(|| self.places[id.slot()])
    }

    #[inline]
    pub fn object(&self, place: Place) -> Object<V> {
        self.leaf(place.node()).object(place.lane())
    }

    #[inline]
    pub fn used_lanes(&self, node: Node) -> LaneSet {
        self.link(node).used
    }

    pub fn may_hold_boxes(&self) -> bool {
        !self.sizes.is_empty()
    }

    /// Every object, in no particular order.
    #[inline]
    pub fn objects(&self) -> impl Iterator<Item = Object<V>> {
        self.leaves.links.iter().enumerate().flat_map(|(number, link)| {
            let leaf = self.leaf(number);
            link.used.map(move |lane| leaf.object(lane))
        })
    }

    /// The extent of every node below the root.
    pub fn extents(&self) -> impl Iterator<Item = Extent<V>> {
        let branches = self.branches.nodes.iter().zip(&self.branches.links);
        branches.flat_map(|(branch, link)| link.used.map(|lane| branch.get(lane)))
    }

    pub fn heap_bytes(&self) -> usize {
        let tables =
            heap_bytes(&self.places) + heap_bytes(&self.sizes) + self.piles.iter().map(heap_bytes).sum::<usize>();
        self.ids.heap_bytes() + self.branches.heap_bytes() + self.leaves.heap_bytes() + tables
    }

    #[inline]
    fn link(&self, node: Node) -> &Link {
        &(if node.is_leaf() { &self.leaves.links } else { &self.branches.links })[node.number()]
    }

    #[inline]
    fn link_mut(&mut self, node: Node) -> &mut Link {
        &mut (if node.is_leaf() { &mut self.leaves.links } else { &mut self.branches.links })[node.number()]
    }

    /// Measures a node from its entries.
    #[inline]
    fn measure(&self, node: Node) -> Measure<V> {
        if node.is_leaf() { self.leaf(node.number()).measure() } else { self.branch(node.number()).measure() }
    }

    /// Writes an object into a lane, and leaves the extents above it as they are.
    #[inline]
    pub fn put_object(&mut self, place: Place, object: &Object<V>) {
        self.leaves.nodes[place.node()].set(place.lane(), object);
        self.leaves.links[place.node()].used.insert(place.lane());
        self.put_size(place, object.shape.size);
        *entry(&mut self.places, object.id.slot(), || Place::NOWHERE) = place;
    }

    #[inline]
    fn put_size(&mut self, place: Place, size: V) {
        if size != V::ORIGIN || place.node() < self.sizes.len() {
            entry(&mut self.sizes, place.node(), || VectorLanes::splat(0.0)).set(place.lane(), size);
        }
    }

    /// Hangs a node in a lane of a branch, and returns its extent. It leaves the extents above as they are.
    #[inline]
    fn put_child(&mut self, place: Place, child: Node) -> Extent<V> {
        self.branches.nodes[place.node()].children[place.lane()] = child;
        self.branches.links[place.node()].used.insert(place.lane());
        self.link_mut(child).parent = place;
        self.refit(child);
        self.branch(place.node()).get(place.lane())
    }

    /// Keeps the size of a node whose entries have just been chosen, to judge later decay by.
    #[inline]
    fn mark_fresh(&mut self, node: Node, extent: Extent<V>) {
        self.link_mut(node).fresh_side_sum = extent.side_sum();
    }
}
