//! Objects that have a transform. The tree holds only their bounds.

use glam::Mat3;

use super::SpatialIndex;
use crate::bvh::{BOUND_BIT, Leaf, Object};
use crate::error::check_object_count;
use crate::lanes::LaneSet;
use crate::narrow::{Body, Form};
use crate::{Convex, Error, Id, Shape, Vector};

impl<V: Vector> SpatialIndex<V> {
    /// Adds a convex object. One of a single point is a ball.
    pub fn add_convex(&mut self, convex: Convex<V>, layers: u32) -> Result<Id, Error> {
        check_object_count(self.len() + 1)?;
        let id = self.tree.ids.allocate();
        let object = self.keep_convex(id, convex, layers);
        self.tree.insert(&object);
        Ok(id)
    }

    /// Gives an object a convex shape, whatever it had.
    pub fn set_convex(&mut self, id: Id, convex: Convex<V>) -> Result<(), Error> {
        let place = self.place(id)?;
        let object = self.keep_convex(id, convex, self.tree.object(place).layers);
        self.tree.replace(place, &object);
        Ok(())
    }

    /// An object's convex shape, unless its [`shape`](Self::shape) says all that there is to say of it.
    #[inline]
    pub fn convex(&self, id: Id) -> Result<Option<&Convex<V>>, Error> {
        if self.contains(id) { Ok(self.convexes.get(id.slot())) } else { Err(Error::UnknownId(id)) }
    }

    /// An object's transform. That of a plain ball or box is unturned, at its centre.
    pub fn transform(&self, id: Id) -> Result<V::Transform, Error> {
        Ok(match self.convex(id)? {
            Some(convex) => convex.transform(),
            None => V::join(Mat3::IDENTITY, self.center(id)?),
        })
    }

    /// Gives an object another transform. A plain ball or box that is turned or scaled becomes a convex object.
    pub fn set_transform(&mut self, id: Id, transform: V::Transform) -> Result<(), Error> {
        let (basis, origin) = V::split(transform);
        let convex = match self.convex(id)? {
            Some(convex) => convex.with_transform(transform)?,
            None if basis == Mat3::IDENTITY && origin.all_finite() => return self.move_to(id, origin),
            None => Convex::of_shape(self.shape(id)?).with_transform(transform)?,
        };
        self.set_convex(id, convex)
    }

    /// Sets the radius that rounds an object. A box, turned or not, becomes a ball round the same centre.
    pub fn set_radius(&mut self, id: Id, radius: f32) -> Result<(), Error> {
        match self.convex(id)?.filter(|convex| !matches!(convex.form, Form::Box(_))) {
            Some(convex) => self.set_convex(id, convex.with_radius(radius)?),
            None => self.set_shape(id, Shape::ball(self.center(id)?, radius)?),
        }
    }

    /// A copy in which queries find only some of the objects. It is fit for nothing else.
    pub(crate) fn with_only(&self, objects: &[Object<V>]) -> Self {
        let mut copy = Self::new();
        copy.tree.ids = self.tree.ids.clone();
        copy.tree.build_from(objects);
        for object in objects {
            if let Some(convex) = self.convexes.get(object.id.slot()) {
                copy.keep_convex(object.id, convex.clone(), object.layers);
            }
        }
        copy
    }

    #[inline(always)]
    pub(crate) fn body(&self, object: &Object<V>) -> Body<'_, V> {
        Body {
            bounds: object.shape,
            convex: if object.is_bound { self.convexes.digested(object.id.slot()) } else { None },
        }
    }

    /// Starts to bring the shapes of some lanes of a leaf into the cache, so that their exact tests wait only once.
    #[inline(always)]
    pub(crate) fn prefetch_bodies(&self, leaf: &Leaf<V>, lanes: LaneSet) {
        lanes.for_each(|lane| self.convexes.prefetch((leaf.slots[lane] & !BOUND_BIT) as usize));
    }

    /// Stores a shape, and returns what the tree must hold for it.
    pub(super) fn keep_convex(&mut self, id: Id, convex: Convex<V>, layers: u32) -> Object<V> {
        let object = Object { id, shape: convex.bounds, is_bound: convex.bounds.is_box(), layers };
        if convex.is_plain_ball() {
            self.convexes.remove(id.slot());
        } else {
            self.convexes.set(id.slot(), convex);
        }
        object
    }
}
