//! The walk under both ordered queries: it always takes the nearest thing that it knows of.
//!
//! An opened node enters the queue once, under its nearest entry that has not been taken, so most entries are never
//! sorted. An object is yielded when its exact distance is below every bound in the queue. A pile waits among the
//! objects, under the least distance and id that it could hold.

use fearless_simd::{Simd, f32x16, mask32x16};
use smallvec::SmallVec;

use super::heap::Heap;
use super::keys::{Key, Keys, StoredKeys};
use crate::bvh::{Node, Pile, Place};
use crate::lanes::{Entries, WIDTH};
use crate::narrow::Body;
use crate::simd::with_simd;
use crate::{Id, SpatialIndex, Vector};

/// Opened nodes that are kept without allocating.
const INLINE_NODES: usize = 48;

/// How far things are, for one query.
pub trait Metric<V: Vector> {
    /// At most the distance to anything in each entry, and the lanes that may be in range.
    fn lower_bounds<S: Simd>(&self, simd: S, entries: &Entries<V, S>) -> (f32x16<S>, mask32x16<S>);

    /// The exact distance, if the object is in range.
    fn distance(&self, id: Id, body: &Body<'_, V>) -> Option<f64>;

    /// At most the distance to any object of a pile, if one may be in range.
    fn pile_bound(&self, _pile: &Pile<V>) -> Option<f64> {
        Some(0.0)
    }
}

impl<V: Vector, M: Metric<V>> Metric<V> for &M {
    #[inline(always)]
    fn lower_bounds<S: Simd>(&self, simd: S, entries: &Entries<V, S>) -> (f32x16<S>, mask32x16<S>) {
        M::lower_bounds(self, simd, entries)
    }

    #[inline]
    fn distance(&self, id: Id, body: &Body<'_, V>) -> Option<f64> {
        M::distance(self, id, body)
    }

    fn pile_bound(&self, pile: &Pile<V>) -> Option<f64> {
        M::pile_bound(self, pile)
    }
}

struct Opened {
    keys: StoredKeys,
    node: Node,
}

/// The key of an opened node's next entry in the upper half, and the node's position in the lower.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Queued(u64);

impl Queued {
    #[inline]
    fn new(key: Key, position: usize) -> Self {
        Self((key.0 as u64) << 32 | position as u64)
    }

    #[inline]
    fn key(self) -> Key {
        Key((self.0 >> 32) as i32)
    }

    #[inline]
    fn position(self) -> usize {
        self.0 as u32 as usize
    }
}

/// An object, or else a pile.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Found {
    pub distance: f64,
    pub id: Id,
    /// In a leaf for an object, and in a branch for a pile.
    place: Place,
    is_pile: bool,
}

impl Found {
    #[inline]
    pub fn object(distance: f64, id: Id, place: Place) -> Self {
        Self { distance, id, place, is_pile: false }
    }

    #[inline]
    pub fn body<V: Vector>(self, index: &SpatialIndex<V>) -> Body<'_, V> {
        index.body(&index.tree.object(self.place))
    }
}

pub struct BestFirst<'a, V: Vector, M> {
    index: &'a SpatialIndex<V>,
    pub metric: M,
    mask: u32,
    opened: SmallVec<[Opened; INLINE_NODES]>,
    /// Positions in `opened` whose entries have all been taken.
    spent: SmallVec<[u32; INLINE_NODES]>,
    queue: Heap<Queued, INLINE_NODES>,
    found: Heap<Found, WIDTH>,
    pub visits: usize,
}

impl<'a, V: Vector, M: Metric<V>> BestFirst<'a, V, M> {
    #[inline]
    pub fn new(index: &'a SpatialIndex<V>, metric: M, mask: u32) -> Self {
        let (opened, spent) = (SmallVec::new(), SmallVec::new());
        Self { index, metric, mask, opened, spent, queue: Heap::new(), found: Heap::new(), visits: 0 }
    }

    #[inline]
    pub fn body(&self, found: Found) -> Body<'a, V> {
        found.body(self.index)
    }

    pub fn next(&mut self) -> Option<Found> {
        with_simd!(low_latency, simd => self.next_with(simd))
    }

    #[inline(always)]
    fn next_with<S: Simd>(&mut self, simd: S) -> Option<Found> {
        // The node to open, and the key up to which its entries will be needed at once.
        let mut next = (self.visits == 0).then(|| (self.index.tree.root(), None));
        loop {
            if let Some((node, needed)) = next.take() {
                self.open(simd, node, needed);
            }
            let queued = self.queue.peek();
            if let Some(found) = self.found.peek()
                && queued.is_none_or(|queued| queued.key().bound() > found.distance)
            {
                self.found.remove_least();
                if !found.is_pile {
                    return Some(found);
                }
                next = Some((self.child(found.place), Some(Key::last_within(found.distance))));
                continue;
            }
            let queued = queued?;
            let (node, lane) = self.take(simd, queued);
            if !self.measure(node, lane, queued.key()) {
                next = Some((self.child(Place::new(node.number(), lane)), None));
            }
        }
    }

    #[inline(always)]
    fn child(&self, place: Place) -> Node {
        self.index.tree.branch(place.node()).children[place.lane()]
    }

    /// If an entry is an object or a pile, puts it among those that are found, and says so.
    #[inline(always)]
    fn measure(&mut self, node: Node, lane: usize, key: Key) -> bool {
        let place = Place::new(node.number(), lane);
        let (id, distance) = if node.is_leaf() {
            let object = self.index.tree.object(place);
            (object.id, self.metric.distance(object.id, &self.index.body(&object)))
        } else if let Some(pile) = self.index.tree.pile(place) {
            (pile.least_id, self.metric.pile_bound(pile).map(|distance| distance.max(key.bound())))
        } else {
            return false;
        };
        if let Some(distance) = distance {
            self.found.push(Found { distance, id, place, is_pile: !node.is_leaf() });
        }
        true
    }

    /// Spares the queue the entries of a pile that it would give straight back.
    #[inline(never)]
    fn measure_up_to(&mut self, node: Node, mut keys: StoredKeys, needed: Key) -> StoredKeys {
        for (lane, key) in keys.iter_mut().enumerate() {
            if Key(*key) <= needed && self.measure(node, lane, Key(*key)) {
                *key = Key::NONE.0;
            }
        }
        keys
    }

    /// Takes the entry at the head of the queue, and queues the next one of its node.
    #[inline(always)]
    fn take<S: Simd>(&mut self, simd: S, head: Queued) -> (Node, usize) {
        let opened = &self.opened[head.position()];
        let next_key = Keys::load(simd, &opened.keys).least_above(head.key());
        if next_key != Key::NONE {
            self.queue.replace_least(Queued::new(next_key, head.position()));
        } else {
            self.queue.remove_least();
            self.spent.push(head.position() as u32);
        }
        (opened.node, head.key().lane())
    }

    #[inline(always)]
    fn open<S: Simd>(&mut self, simd: S, node: Node, needed: Option<Key>) {
        self.visits += 1;
        let mut keys = match node.is_leaf() {
            true => Keys::of(simd, &self.metric, &self.index.tree.leaf(node.number()).entries(simd), self.mask),
            false => Keys::of(simd, &self.metric, &self.index.tree.branch(node.number()).entries(simd), self.mask),
        };
        if let Some(needed) = needed {
            keys = Keys::load(simd, &self.measure_up_to(node, keys.stored(), needed));
        }
        let key = keys.least();
        if key != Key::NONE {
            let opened = Opened { keys: keys.stored(), node };
            let position = self.spent.pop().map_or(self.opened.len(), |position| position as usize);
            match self.opened.get_mut(position) {
                Some(spent) => *spent = opened,
                None => self.opened.push(opened),
            }
            self.queue.push(Queued::new(key, position));
        }
    }
}
