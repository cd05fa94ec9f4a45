//! The index as its users see it.

mod batch;
mod convexes;
mod records;
mod snapshot;

use std::fmt;

use records::Records;

use crate::bvh::{Bvh, Object, Place};
use crate::error::check_object_count;
use crate::memory::heap_bytes;
use crate::query::{Nearest, Overlapping, Pairs, RayHits};
use crate::{Error, Id, Ray, RayHit, Region, Shape, Vector, Vicinity};

/// Balls, boxes and [`Convex`] shapes that can be added, moved, removed and queried in any order.
///
/// There is no world size to set and no rebuild to call. Each object is on some of 32 layers, and a query sees those
/// that share a layer with its mask. Results are exact, touching counts, and each object comes once.
///
/// Every number that it computes depends only on the objects and their ids: not on the changes that led to them, nor on the
/// processor. The order of unordered results does depend on those changes, and [`cells`](Self::cells) do.
///
/// A change to one object takes logarithmic time, amortised. Queries are lazy: their work follows what is consumed,
/// and they allocate only when they go on for long.
#[derive(Clone)]
pub struct SpatialIndex<V: Vector> {
    pub(crate) tree: Bvh<V>,
    /// By slot, each object that is more than its shape in the tree.
    convexes: Records<V>,
    /// By slot, each mass that has been set, or else zero. It reaches only as far as there have been any.
    pub(crate) masses: Vec<f32>,
    /// Counts the times that ids have started afresh.
    pub(crate) epoch: u64,
}

impl<V: Vector> SpatialIndex<V> {
    /// An empty index.
    pub fn new() -> Self {
        Self { tree: Bvh::new(), convexes: Records::default(), masses: Vec::new(), epoch: 0 }
    }

    /// How many objects it holds.
    pub fn len(&self) -> usize {
        self.tree.ids.len()
    }

    /// Whether it holds no object.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether an object has this id.
    pub fn contains(&self, id: Id) -> bool {
        self.tree.ids.contains(id)
    }

    /// Every object's id, in the order of [`Id::slot`].
    pub fn ids(&self) -> impl Iterator<Item = Id> {
        self.tree.ids.iter()
    }

    /// An object's shape. For a [`convex`](Self::convex) one that is no ball, it is the box round that.
    #[inline]
    pub fn shape(&self, id: Id) -> Result<Shape<V>, Error> {
        let Object { shape, is_bound, .. } = self.tree.object(self.place(id)?);
        let (corner, size) = shape.bounding_box();
        Ok(if is_bound { Shape { corner, size, radius: 0.0 } } else { shape })
    }

    /// An object's centre.
    #[inline]
    pub fn center(&self, id: Id) -> Result<V, Error> {
        Ok(self.body(&self.tree.object(self.place(id)?)).center())
    }

    /// The radius that rounds an object, which is zero for a box.
    pub fn radius(&self, id: Id) -> Result<f32, Error> {
        Ok(self.tree.object(self.place(id)?).shape.radius)
    }

    /// The layers that an object is on.
    pub fn layers(&self, id: Id) -> Result<u32, Error> {
        Ok(self.tree.object(self.place(id)?).layers)
    }

    /// Adds an object.
    pub fn add(&mut self, shape: Shape<V>, layers: u32) -> Result<Id, Error> {
        check_object_count(self.len() + 1)?;
        let id = self.tree.ids.allocate();
        self.tree.insert(&Object { id, shape, is_bound: false, layers });
        Ok(id)
    }

    /// Moves an object's centre.
    pub fn move_to(&mut self, id: Id, center: V) -> Result<(), Error> {
        match self.convex(id)? {
            Some(convex) => self.set_convex(id, convex.moved_to(center)?),
            None => self.set_shape(id, self.shape(id)?.moved_to(center)?),
        }
    }

    /// Gives an object another shape, whatever it had.
    pub fn set_shape(&mut self, id: Id, shape: Shape<V>) -> Result<(), Error> {
        let place = self.place(id)?;
        self.convexes.remove(id.slot());
        self.tree.replace(place, &Object { shape, is_bound: false, ..self.tree.object(place) });
        Ok(())
    }

    /// Puts an object on other layers.
    pub fn set_layers(&mut self, id: Id, layers: u32) -> Result<(), Error> {
        let place = self.place(id)?;
        self.tree.replace(place, &Object { layers, ..self.tree.object(place) });
        Ok(())
    }

    /// Removes an object, and tells whether it was there.
    pub fn remove(&mut self, id: Id) -> bool {
        let Some(place) = self.tree.place(id) else { return false };
        self.convexes.remove(id.slot());
        if let Some(mass) = self.masses.get_mut(id.slot()) {
            *mass = 0.0;
        }
        self.tree.remove(place);
        true
    }

    /// Removes every object, in linear time. Their ids stay dead.
    pub fn clear(&mut self) {
        // In reverse, so that the lowest slots are reused first.
        for id in self.tree.ids.iter().rev().collect::<Vec<_>>() {
            self.tree.ids.release(id);
        }
        (self.convexes, self.masses) = Default::default();
        self.tree.build_from(&[]);
    }

    /// The objects that touch a ball or a box, in no particular order.
    #[inline]
    pub fn overlapping(&self, shape: Shape<V>, mask: u32) -> Overlapping<'_, V> {
        self.within(shape, mask)
    }

    /// The objects that any kind of region finds, in no particular order.
    #[inline]
    pub fn within<R: Region<V>>(&self, region: R, mask: u32) -> Overlapping<'_, V, R> {
        Overlapping::new(self, region, mask)
    }

    /// The objects round a point, by the distance to their surfaces and then by id.
    #[inline]
    pub fn nearest(&self, vicinity: Vicinity<V>, mask: u32) -> Nearest<'_, V> {
        Nearest::new(self, vicinity, mask)
    }

    /// The objects along a ray, by the distance to the hit and then by id.
    #[inline]
    pub fn ray_hits(&self, ray: Ray<V>, mask: u32) -> RayHits<'_, V> {
        RayHits::new(self, ray, mask)
    }

    /// The first of [`ray_hits`](Self::ray_hits).
    pub fn raycast(&self, ray: Ray<V>, mask: u32) -> Option<RayHit<V>> {
        ray.first_hit(self, mask)
    }

    /// Each pair of touching objects once, with one from `mask_a` first and one from `mask_b` second. Where either
    /// could be first, the lower id is.
    pub fn pairs(&self, mask_a: u32, mask_b: u32) -> Pairs<'_, V> {
        Pairs::new(self, mask_a, mask_b)
    }

    /// The lowest and highest corners of each node of the tree, for drawing.
    pub fn cells(&self) -> impl Iterator<Item = (V, V)> {
        self.tree.extents().map(|extent| (extent.min, extent.max))
    }

    /// How much memory the index holds.
    pub fn heap_bytes(&self) -> usize {
        self.tree.heap_bytes() + heap_bytes(&self.masses) + self.convexes.heap_bytes()
    }

    #[inline]
    pub(crate) fn place(&self, id: Id) -> Result<Place, Error> {
        match self.tree.place(id) {
            Some(place) => Ok(place),
            None => Err(Error::UnknownId(id)),
        }
    }
}

impl<V: Vector> Default for SpatialIndex<V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<V: Vector> fmt::Debug for SpatialIndex<V> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("SpatialIndex").field("len", &self.len()).finish_non_exhaustive()
    }
}
