//! A bounding volume tree with 16 entries a node and all leaves at one depth.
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
mod pool;
mod refit;
mod remove;
mod sort;

pub use node::{Branch, Extent, Leaf, LeafView, Node, Object, Place};
pub use pool::grow_gently;
use pool::{Link, Pool};

use crate::Vector;
use crate::id::IdTable;
use crate::lanes::{LaneSet, VectorLanes};

/// The most levels of branches. A node is born full or half full, and a tree is rebuilt before its changes outnumber
/// its objects, so each level has had at most an eighth as many nodes as the one below, from under 2^28 objects.
pub const MAX_HEIGHT: usize = 10;

#[derive(Clone)]
pub struct Tree<V: Vector> {
    pub ids: IdTable,
    branches: Pool<Branch<V>>,
    leaves: Pool<Leaf<V>>,
    /// The sizes of each leaf's boxes. Leaves past its end hold only balls.
    sizes: Vec<VectorLanes<V>>,
    /// Always a branch, so that every leaf has a parent to hold its extent.
    root: usize,
    /// How many objects have been inserted or removed since the last build.
    wear: usize,
}

impl<V: Vector> Tree<V> {
    pub fn new() -> Self {
        let mut branches = Pool::default();
        let root = branches.allocate();
        Self { ids: IdTable::default(), branches, leaves: Pool::default(), sizes: Vec::new(), root, wear: 0 }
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
        LeafView { leaf: &self.leaves.nodes[number], sizes: self.sizes.get(number) }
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

    /// The extent of every node below the root.
    pub fn extents(&self) -> impl Iterator<Item = Extent<V>> {
        let branches = self.branches.nodes.iter().zip(&self.branches.links);
        branches.flat_map(|(branch, link)| link.used.map(|lane| branch.get(lane)))
    }

    pub fn heap_bytes(&self) -> usize {
        let sizes = self.sizes.capacity() * size_of::<VectorLanes<V>>();
        self.ids.heap_bytes() + self.branches.heap_bytes() + self.leaves.heap_bytes() + sizes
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
    fn measure(&self, node: Node) -> Extent<V> {
        if node.is_leaf() { self.leaf(node.number()).extent() } else { self.branch(node.number()).extent() }
    }

    /// Writes an object into a lane, and leaves the extents above it as they are.
    #[inline]
    fn put_object(&mut self, place: Place, object: &Object<V>) {
        self.leaves.nodes[place.node()].set(place.lane(), object);
        self.leaves.links[place.node()].used.insert(place.lane());
        self.put_size(place, object.shape.size);
        self.ids.set_place(object.id, place);
    }

    #[inline]
    fn put_size(&mut self, place: Place, size: V) {
        while size != V::ORIGIN && self.sizes.len() <= place.node() {
            grow_gently(&mut self.sizes);
            self.sizes.push(VectorLanes::splat(0.0));
        }
        if let Some(sizes) = self.sizes.get_mut(place.node()) {
            sizes.set(place.lane(), size);
        }
    }

    /// Hangs a node in a lane of a branch, and leaves the extents above it as they are.
    #[inline]
    fn put_child(&mut self, place: Place, child: Node, extent: Extent<V>) {
        let branch = &mut self.branches.nodes[place.node()];
        branch.set(place.lane(), extent);
        branch.children[place.lane()] = child;
        self.branches.links[place.node()].used.insert(place.lane());
        self.link_mut(child).parent = place;
    }

    /// Measures a node whose entries have just been chosen, and keeps its girth to judge later decay by.
    #[inline]
    fn measure_fresh(&mut self, node: Node) -> Extent<V> {
        let extent = self.measure(node);
        self.link_mut(node).fresh_girth = extent.girth();
        extent
    }
}
