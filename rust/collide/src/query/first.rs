//! The nearest object alone.
//!
//! With one answer to find, no queue is needed: the walk goes depth first, nearest entry first, and passes over whatever is
//! farther than the best so far.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::best_first::{BestFirst, Found, Metric, keys_of, lane_of, last_key_within, least_key_above};
use crate::bvh::{MAX_HEIGHT, Node, Place};
use crate::lanes::{LaneSet, WIDTH};
use crate::simd::with_simd;
use crate::{SpatialIndex, Vector};

/// How many nodes the walk goes on for while a leaf's convex shapes come from memory, before it tests them.
const FETCHING_NODES: u32 = 3;

/// The walk has met a pile, whose boxes cannot tell it where to go.
struct Piled;

impl<V: Vector> SpatialIndex<V> {
    /// The nearest object by a metric. Of several, it is the one with the least id.
    #[inline]
    pub(crate) fn first(&self, metric: &impl Metric<V>, mask: u32) -> Option<Found> {
        with_simd!(low_latency, simd => descend(simd, self, metric, mask))
            .unwrap_or_else(|Piled| self.first_among_piles(metric, mask))
    }

    #[inline(never)]
    fn first_among_piles(&self, metric: &impl Metric<V>, mask: u32) -> Option<Found> {
        BestFirst::new(self, metric, mask).next()
    }
}

#[inline(always)]
fn descend<V: Vector, S: Simd>(
    simd: S,
    index: &SpatialIndex<V>,
    metric: &impl Metric<V>,
    mask: u32,
) -> Result<Option<Found>, Piled> {
    let (tree, mut best) = (&index.tree, Best { index, metric, found: None, last_key: f32::MAX });
    let (mut fetching, mut nodes_left) = (None, 0_u32);
    // Each branch above the node, its keys, and the next of those to take.
    let (mut path, mut depth) = ([(0, [0.0; WIDTH], 0.0); MAX_HEIGHT + 1], 0);
    let mut node = tree.root();
    loop {
        let mut parent = None;
        if node.is_leaf() {
            let leaf = tree.leaf(node.number());
            let keys = keys_of(simd, metric, &leaf.entries(simd), mask);
            let convex = leaf.bound_lanes(simd) & LaneSet::of(keys.simd_le(best.last_key));
            if convex.is_empty() {
                best.test((node, keys));
            } else {
                index.prefetch_bodies(leaf.leaf, convex);
                if let Some(fetched) = fetching.replace((node, keys)) {
                    best.test(fetched);
                }
                nodes_left = FETCHING_NODES + 1;
            }
        } else {
            let branch = tree.branch(node.number());
            let keys = keys_of(simd, metric, &branch.entries(simd), mask);
            if branch.children[0].is_leaf() {
                let near = LaneSet::of(keys.simd_le(best.last_key));
                near.for_each(|lane| tree.leaf(branch.children[lane].number()).prefetch());
            }
            parent = Some((node.number(), keys, keys.reduce_min())).filter(|&(.., key)| key <= best.last_key);
        }
        nodes_left = nodes_left.saturating_sub(1);
        if let Some(fetched) = fetching.take_if(|_| nodes_left == 0) {
            best.test(fetched);
        }
        let (branch, keys, key) = match parent {
            Some(parent) => parent,
            None => {
                let Some(above) = path[..depth].iter().rposition(|&(.., key)| key <= best.last_key) else {
                    if let Some(fetched) = fetching {
                        best.test(fetched);
                    }
                    return Ok(best.found);
                };
                depth = above;
                (path[depth].0, f32x16::load_array_ref(simd, &path[depth].1), path[depth].2)
            }
        };
        path[depth] = (branch, keys.to_array(), least_key_above(keys, key));
        depth += 1;
        if tree.pile(Place::new(branch, lane_of(key))).is_some() {
            return Err(Piled);
        }
        node = tree.branch(branch).children[lane_of(key)];
    }
}

/// The nearest object so far.
struct Best<'a, V: Vector, M> {
    index: &'a SpatialIndex<V>,
    metric: &'a M,
    found: Option<Found>,
    /// No greater key can be as near.
    last_key: f32,
}

impl<V: Vector, M: Metric<V>> Best<'_, V, M> {
    /// Tests the objects of a leaf, by their keys, as far as they could be nearer.
    #[inline(always)]
    fn test<S: Simd>(&mut self, (leaf, keys): (Node, f32x16<S>)) {
        let mut key = keys.reduce_min();
        while key <= self.last_key {
            let place = Place::new(leaf.number(), lane_of(key));
            let object = self.index.tree.object(place);
            let distance = self.metric.distance(object.id, &self.index.body(&object));
            let found = distance.map(|distance| Found::object(distance, object.id, place));
            if let Some(found) = found.filter(|found| self.found.is_none_or(|best| *found < best)) {
                (self.found, self.last_key) = (Some(found), last_key_within(found.distance));
            }
            key = least_key_above(keys, key);
        }
    }
}
