//! Loops over an index that changes between their steps.

use std::collections::HashSet;

use super::best_first::Metric;
use super::region::Region;
use crate::narrow::Body;
use crate::{Convex, Id, Neighbor, Ray, RayHit, Shape, SpatialIndex, Vector, Vicinity};

/// How many results are fetched at first.
const FIRST_FETCH: usize = 8;

/// What a [`Cursor`] can run: a [`Shape`] yields [`Id`]s, a [`Vicinity`] [`Neighbor`]s, and a [`Ray`] [`RayHit`]s.
///
/// It can also run a [`Convex`], which yields [`Id`]s, but is not `Copy`.
pub trait Query<V: Vector>: Resumable<V> + Copy {}

impl<V: Vector> Query<V> for Shape<V> {}
impl<V: Vector> Query<V> for Vicinity<V> {}
impl<V: Vector> Query<V> for Ray<V> {}

/// The working part of [`Query`], which may change.
#[doc(hidden)]
pub trait Resumable<V: Vector>: Clone + Send + Sync {
    type Item;

    /// The results in order, each with its distance, or with zero if they have no order.
    fn run(&self, index: &SpatialIndex<V>, mask: u32) -> impl Iterator<Item = (Id, f64)>;

    /// One object's result, with its distance.
    fn test(&self, id: Id, body: &Body<'_, V>) -> Option<(Self::Item, f64)>;
}

macro_rules! resumable_region {
    ($Region:ty) => {
        impl<V: Vector> Resumable<V> for $Region {
            type Item = Id;

            fn run(&self, index: &SpatialIndex<V>, mask: u32) -> impl Iterator<Item = (Id, f64)> {
                index.within(self.body(), mask).map(|id| (id, 0.0))
            }

            fn test(&self, id: Id, body: &Body<'_, V>) -> Option<(Id, f64)> {
                self.finds(body).then_some((id, 0.0))
            }
        }
    };
}

resumable_region!(Shape<V>);
resumable_region!(Convex<V>);

impl<V: Vector> Resumable<V> for Vicinity<V> {
    type Item = Neighbor;

    fn run(&self, index: &SpatialIndex<V>, mask: u32) -> impl Iterator<Item = (Id, f64)> {
        index.nearest(*self, mask).map(|neighbor| (neighbor.id, neighbor.distance))
    }

    fn test(&self, id: Id, body: &Body<'_, V>) -> Option<(Neighbor, f64)> {
        self.distance(id, body).map(|distance| (Neighbor { id, distance }, distance))
    }
}

impl<V: Vector> Resumable<V> for Ray<V> {
    type Item = RayHit<V>;

    fn run(&self, index: &SpatialIndex<V>, mask: u32) -> impl Iterator<Item = (Id, f64)> {
        index.ray_hits(*self, mask).map(|hit| (hit.id, hit.distance))
    }

    fn test(&self, id: Id, body: &Body<'_, V>) -> Option<(RayHit<V>, f64)> {
        self.hit(id, body).map(|hit| (hit, hit.distance))
    }
}

/// A query that does not borrow the index, so the loop's body may add, move and remove objects.
///
/// A removed object is not yielded, nothing is yielded twice, distances never decrease, and the loop always ends. An
/// object that is added or moved during the loop may be left out.
///
/// ```
/// # use glam::Vec2;
/// # use quadland_collide::{ALL_LAYERS, Cursor, Ray, SpatialIndex};
/// # let mut index = SpatialIndex::new();
/// # index.set_balls(&[Vec2::X, Vec2::X * 2.0], &[0.25], 1)?;
/// let mut hits = Cursor::new(&index, Ray::new(Vec2::ZERO, Vec2::X)?, ALL_LAYERS);
/// while let Some(hit) = hits.next(&index) {
///     index.remove(hit.id);
/// }
/// assert!(index.is_empty());
/// # Ok::<(), quadland_collide::Error>(())
/// ```
// It holds no place in the tree, which any change could spoil. It fetches some results ahead, and checks each again
// as it yields it. When they run out it runs the query again for as many more, so the work is linear in all.
#[derive(Clone, Debug)]
pub struct Cursor<Q> {
    query: Q,
    mask: u32,
    epoch: u64,
    /// Only slots that existed at the start are yielded, and each once: so a loop that keeps adding still ends.
    slot_count: usize,
    fetched: Vec<(Id, f64)>,
    taken: usize,
    exhausted: bool,
}

impl<Q> Cursor<Q> {
    /// Starts a query. Give the same index to every call of [`next`](Self::next).
    pub fn new<V: Vector>(index: &SpatialIndex<V>, query: Q, mask: u32) -> Self
    where
        Q: Resumable<V>,
    {
        let slot_count = index.tree.ids.slot_count();
        Self { query, mask, epoch: index.epoch, slot_count, fetched: Vec::new(), taken: 0, exhausted: false }
    }

    /// As [`new`](Self::new), but results that have no order come by id. It finds them all at once.
    pub fn sorted<V: Vector>(index: &SpatialIndex<V>, query: Q, mask: u32) -> Self
    where
        Q: Resumable<V>,
    {
        let mut fetched: Vec<_> = query.run(index, mask).collect();
        fetched.sort_unstable_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
        Self { fetched, exhausted: true, ..Self::new(index, query, mask) }
    }

    /// The next result.
    pub fn next<V: Vector>(&mut self, index: &SpatialIndex<V>) -> Option<Q::Item>
    where
        Q: Resumable<V>,
    {
        while index.epoch == self.epoch {
            if self.taken == self.fetched.len() && !self.exhausted {
                self.fetch(index);
            }
            let &(id, distance) = self.fetched.get(self.taken)?;
            self.taken += 1;
            if let Some(object) = index.tree.place(id).map(|place| index.tree.object(place))
                && object.layers & self.mask != 0
                && let Some((item, distance_now)) = self.query.test(id, &index.body(&object))
                && distance_now == distance
            {
                return Some(item);
            }
        }
        None
    }

    fn fetch<V: Vector>(&mut self, index: &SpatialIndex<V>)
    where
        Q: Resumable<V>,
    {
        let seen: HashSet<usize> = self.fetched.iter().map(|(id, _)| id.slot()).collect();
        let reached = self.fetched.last().map_or(0.0, |&(_, distance)| distance);
        let is_new = |&(id, distance): &(Id, f64)| {
            distance >= reached && id.slot() < self.slot_count && !seen.contains(&id.slot())
        };
        let wanted = self.fetched.len().max(FIRST_FETCH);
        self.fetched.reserve(wanted);
        self.fetched.extend(self.query.run(index, self.mask).by_ref().filter(is_new).take(wanted));
        self.exhausted = self.fetched.len() < self.taken + wanted;
    }
}
