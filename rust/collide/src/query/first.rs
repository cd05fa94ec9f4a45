//! The nearest object alone.
//!
//! With one answer to find, no queue is needed: the walk goes depth first, nearest entry first, and passes over whatever is
//! farther than the best so far.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::best_first::{BestFirst, Found, Metric, bound, keys_of, lane_of, least_key_above};
use crate::bvh::{MAX_HEIGHT, Place};
use crate::lanes::{LaneSet, WIDTH};
use crate::simd::with_simd;
use crate::{SpatialIndex, Vector};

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
    let (tree, mut best, mut limit) = (&index.tree, None, f64::from(f32::MAX));
    // Each branch above the node, its keys, and the next of those to take.
    let (mut path, mut depth) = ([(0, [0.0; WIDTH], 0.0); MAX_HEIGHT + 1], 0);
    let mut node = tree.root();
    loop {
        let mut parent = None;
        if node.is_leaf() {
            let leaf = tree.leaf(node.number());
            let keys = keys_of(simd, metric, &leaf.entries(simd), mask);
            index.prefetch_bodies(leaf.leaf, leaf.bound_lanes(simd) & LaneSet::of(keys.simd_lt(limit as f32)));
            let mut key = keys.reduce_min();
            while bound(key) <= limit {
                let place = Place::new(node.number(), lane_of(key));
                let object = tree.object(place);
                let found =
                    metric.distance(object.id, &index.body(&object)).map(|at| Found::object(at, object.id, place));
                if let Some(found) = found.filter(|found| best.is_none_or(|best| *found < best)) {
                    (best, limit) = (Some(found), found.distance.min(limit));
                }
                key = least_key_above(keys, key);
            }
        } else {
            let branch = tree.branch(node.number());
            let keys = keys_of(simd, metric, &branch.entries(simd), mask);
            if branch.children[0].is_leaf() {
                let near = LaneSet::of(keys.simd_lt(limit as f32));
                near.for_each(|lane| tree.leaf(branch.children[lane].number()).prefetch());
            }
            parent = Some((node.number(), keys, keys.reduce_min())).filter(|&(.., key)| bound(key) <= limit);
        }
        let (branch, keys, key) = match parent {
            Some(parent) => parent,
            None => {
                let Some(above) = path[..depth].iter().rposition(|&(.., key)| bound(key) <= limit) else {
                    return Ok(best);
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
