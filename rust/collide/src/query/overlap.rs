//! The objects that touch a shape.

use std::iter::FusedIterator;

use smallvec::SmallVec;
use wide::f32x4;

use super::INLINE_DEPTH;
use crate::lanes::{LaneSet, Lanes, QUADS, Quad, Quads, SLACK};
use crate::tree::{LeafView, Node, Tree};
use crate::{Id, Shape, Vector};

/// The entries of a node that may touch the probe, and those of them that surely do.
#[inline(always)]
pub fn candidates<V: Vector>(node: &impl Quads<V>, probe: &Quad<V>) -> (LaneSet, LaneSet) {
    let (mut maybe, mut sure) = (LaneSet::default(), LaneSet::default());
    // Squares below the normal range have lost their relative precision.
    let underflow = f32x4::MIN_POSITIVE;
    for number in 0..QUADS {
        let quad = node.quad(number);
        let (gap, reach) = (quad.gap_squared(probe), quad.radius + probe.radius);
        let reach = reach * reach;
        maybe.insert_quad(number, gap.simd_le(reach * (1.0 + SLACK) + underflow) & quad.on_layers(probe.layers));
        sure.insert_quad(number, gap.simd_lt(reach * (1.0 - SLACK) - underflow));
    }
    (maybe, sure)
}

#[inline(always)]
pub fn probe<V: Vector>(shape: &Shape<V>, mask: u32) -> Quad<V> {
    Quad::splat(shape.corner, shape.far_corner(), shape.radius, mask)
}

/// The objects of a leaf that touch a shape, given also as a probe.
#[inline(always)]
pub fn touching<V: Vector>(leaf: LeafView<'_, V>, shape: &Shape<V>, probe: &Quad<V>) -> LaneSet {
    let (mut hits, sure) = candidates(&leaf, probe);
    for lane in hits.without(sure) {
        if !leaf.object(lane).shape.touches(shape) {
            hits.remove(lane);
        }
    }
    hits
}

/// The iterator of [`SpatialIndex::overlapping`](crate::SpatialIndex::overlapping).
#[must_use = "iterators are lazy"]
pub struct Overlapping<'a, V: Vector> {
    tree: &'a Tree<V>,
    shape: Shape<V>,
    mask: u32,
    /// The children that are still to visit, of each branch on the way down.
    path: SmallVec<[(&'a Lanes<Node>, LaneSet); INLINE_DEPTH]>,
    /// The ids of the current leaf, and those still to yield.
    ids: Option<&'a Lanes<Id>>,
    hits: LaneSet,
    visits: usize,
}

impl<'a, V: Vector> Overlapping<'a, V> {
    #[inline]
    pub(crate) fn new(tree: &'a Tree<V>, shape: Shape<V>, mask: u32) -> Self {
        Self { tree, shape, mask, path: SmallVec::new(), ids: None, hits: LaneSet::default(), visits: 0 }
    }

    /// How many nodes of the tree it has tested so far.
    pub fn visits(&self) -> usize {
        self.visits
    }

    /// Walks on to the next leaf with a hit.
    fn advance(&mut self) -> Option<()> {
        let probe = probe(&self.shape, self.mask);
        loop {
            let node = if self.visits == 0 { self.tree.root() } else { self.next_node()? };
            self.visits += 1;
            if node.is_leaf() {
                let leaf = self.tree.leaf(node.number());
                self.hits = touching(leaf, &self.shape, &probe);
                if !self.hits.is_empty() {
                    self.ids = Some(&leaf.leaf.ids);
                    return Some(());
                }
            } else {
                let branch = self.tree.branch(node.number());
                let (lanes, _) = candidates(branch, &probe);
                if !lanes.is_empty() {
                    self.path.push((&branch.children, lanes));
                }
            }
        }
    }

    #[inline(always)]
    fn next_node(&mut self) -> Option<Node> {
        let (children, lanes) = self.path.last_mut()?;
        let node = children[lanes.next()?];
        if lanes.is_empty() {
            self.path.pop();
        }
        Some(node)
    }
}

impl<V: Vector> Iterator for Overlapping<'_, V> {
    type Item = Id;

    #[inline]
    fn next(&mut self) -> Option<Id> {
        if self.hits.is_empty() {
            self.advance()?;
        }
        Some(self.ids?[self.hits.next()?])
    }
}

impl<V: Vector> FusedIterator for Overlapping<'_, V> {}
