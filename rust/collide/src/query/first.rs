//! The nearest object alone, or the nearest few.
//!
//! With so little to find, no queue is needed: the walk goes depth first, nearest entry first, and passes over whatever is
//! farther than the answer so far.

use fearless_simd::Simd;
use smallvec::SmallVec;

use super::best_first::{BestFirst, Found, Metric};
use super::keys::{Key, Keys};
use crate::bvh::{MAX_HEIGHT, Node, Place};
use crate::lanes::WIDTH;
use crate::simd::with_simd;
use crate::{SpatialIndex, Vector};

/// How many nodes the walk goes on for while a leaf's convex shapes come from memory, before it tests them.
const FETCHING_NODES: u32 = 3;

/// For more objects than this, the queue is the quicker.
pub const FEW: usize = 16;

/// The walk has met a pile, whose boxes cannot tell it where to go.
struct Piled;

impl<V: Vector> SpatialIndex<V> {
    /// The nearest object by a metric. Of several, it is the one with the least id.
    #[inline]
    pub(crate) fn first(&self, metric: &impl Metric<V>, mask: u32) -> Option<Found> {
        let mut first = None;
        match with_simd!(low_latency, simd => descend(simd, self, metric, mask, &mut first)) {
            Ok(()) => first,
            Err(Piled) => self.first_among_piles(metric, mask),
        }
    }

    #[inline(never)]
    fn first_among_piles(&self, metric: &impl Metric<V>, mask: u32) -> Option<Found> {
        BestFirst::new(self, metric, mask).next()
    }

    /// The nearest `count` objects, in order, unless a pile is in the way. `count` is from 1 to [`FEW`].
    #[inline]
    pub(super) fn first_few(&self, metric: &impl Metric<V>, mask: u32, count: usize) -> Option<SmallVec<[Found; FEW]>> {
        let mut few = Few { found: SmallVec::new(), count };
        with_simd!(low_latency, simd => descend(simd, self, metric, mask, &mut few)).ok().map(|()| few.found)
    }
}

/// The nearest objects so far.
trait Shortlist {
    /// Takes an object if it is near enough. If the list is then full, returns the distance of its last.
    fn offer(&mut self, found: Found) -> Option<f64>;
}

impl Shortlist for Option<Found> {
    #[inline(always)]
    fn offer(&mut self, found: Found) -> Option<f64> {
        self.is_none_or(|best| found < best).then(|| self.insert(found).distance)
    }
}

struct Few {
    found: SmallVec<[Found; FEW]>,
    count: usize,
}

impl Shortlist for Few {
    #[inline(always)]
    fn offer(&mut self, found: Found) -> Option<f64> {
        if self.found.len() < self.count {
            self.found.push(found);
        } else if found > self.found[self.count - 1] {
            return None;
        }
        // Objects come nearly in order, so few have to make way.
        let list = self.found.as_mut_slice();
        let mut hole = list.len() - 1;
        while hole > 0 && found < list[hole - 1] {
            list[hole] = list[hole - 1];
            hole -= 1;
        }
        list[hole] = found;
        list.get(self.count - 1).map(|last| last.distance)
    }
}

#[inline(always)]
fn descend<V: Vector, S: Simd>(
    simd: S,
    index: &SpatialIndex<V>,
    metric: &impl Metric<V>,
    mask: u32,
    list: &mut impl Shortlist,
) -> Result<(), Piled> {
    let (tree, mut search) = (&index.tree, Search { index, metric, list, last_key: Key::LAST });
    let (mut fetching, mut nodes_left) = (None, 0_u32);
    // Each branch above the node with the next of its keys to take, and all of its keys.
    let (mut path, mut path_keys, mut depth) = ([(0, Key(0)); MAX_HEIGHT + 1], [[0; WIDTH]; MAX_HEIGHT + 1], 0);
    let mut node = tree.root();
    loop {
        let mut parent = None;
        if node.is_leaf() {
            let leaf = tree.leaf(node.number());
            let keys = Keys::of(simd, metric, &leaf.entries(simd), mask);
            let convex = leaf.bound_lanes(simd) & keys.up_to(search.last_key);
            if convex.is_empty() {
                search.test((node, keys));
            } else {
                index.prefetch_bodies(leaf.leaf, convex);
                if let Some(fetched) = fetching.replace((node, keys)) {
                    search.test(fetched);
                }
                nodes_left = FETCHING_NODES + 1;
            }
        } else {
            let branch = tree.branch(node.number());
            let keys = Keys::of(simd, metric, &branch.entries(simd), mask);
            if branch.children[0].is_leaf() {
                keys.up_to(search.last_key).for_each(|lane| tree.leaf(branch.children[lane].number()).prefetch());
            }
            parent = Some((node.number(), keys, keys.least())).filter(|&(.., key)| key <= search.last_key);
        }
        nodes_left = nodes_left.saturating_sub(1);
        if let Some(fetched) = fetching.take_if(|_| nodes_left == 0) {
            search.test(fetched);
        }
        let (branch, keys, key) = match parent {
            Some(parent) => parent,
            None => {
                let Some(above) = path[..depth].iter().rposition(|&(_, key)| key <= search.last_key) else {
                    if let Some(fetched) = fetching {
                        search.test(fetched);
                    }
                    return Ok(());
                };
                depth = above;
                (path[depth].0, Keys::load(simd, &path_keys[depth]), path[depth].1)
            }
        };
        (path[depth], path_keys[depth]) = ((branch, keys.least_above(key)), keys.stored());
        depth += 1;
        if tree.pile(Place::new(branch, key.lane())).is_some() {
            return Err(Piled);
        }
        node = tree.branch(branch).children[key.lane()];
    }
}

struct Search<'a, V: Vector, M, L> {
    index: &'a SpatialIndex<V>,
    metric: &'a M,
    list: &'a mut L,
    /// No greater key can get on the list.
    last_key: Key,
}

impl<V: Vector, M: Metric<V>, L: Shortlist> Search<'_, V, M, L> {
    /// Tests the objects of a leaf, by their keys, as far as they could be nearer.
    #[inline(always)]
    fn test<S: Simd>(&mut self, (leaf, keys): (Node, Keys<S>)) {
        let mut key = keys.least();
        while key <= self.last_key {
            let place = Place::new(leaf.number(), key.lane());
            let object = self.index.tree.object(place);
            let distance = self.metric.distance(object.id, &self.index.body(&object));
            if let Some(last) = distance.and_then(|distance| self.list.offer(Found::object(distance, object.id, place)))
            {
                self.last_key = Key::last_within(last);
            }
            key = keys.least_above(key);
        }
    }
}
