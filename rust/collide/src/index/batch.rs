//! Changes to many objects at once. Each checks all of its input before it changes anything.

use super::SpatialIndex;
use crate::bvh::Object;
use crate::error::{check_object_count, check_one_each, check_points, check_radius};
use crate::id::IdTable;
use crate::{Error, Id, Shape, Vector};

/// A pass over the whole tree costs about as much as changing one object in this many, one at a time.
const PASS_RATIO: usize = 32;

impl<V: Vector> SpatialIndex<V> {
    /// Replaces everything with balls, in linear time. `radii` has one for all, or one each.
    ///
    /// Ids start afresh: they are the indices of `centers`. Every [`Cursor`](crate::Cursor) under way ends.
    pub fn set_balls(&mut self, centers: &[V], radii: &[f32], layers: u32) -> Result<(), Error> {
        check_balls(centers, radii)?;
        check_object_count(centers.len())?;
        self.epoch += 1;
        (self.convexes, self.masses) = Default::default();
        self.tree.ids = IdTable::with_len(centers.len());
        self.tree.build(centers, radii, |item, corner, radius| Object {
            id: Id::from(item as i64),
            shape: Shape { corner, size: V::ORIGIN, radius },
            is_bound: false,
            layers,
        });
        Ok(())
    }

    /// Adds balls, and returns their ids. `radii` has one for all, or one each.
    pub fn add_balls(&mut self, centers: &[V], radii: &[f32], layers: u32) -> Result<Vec<Id>, Error> {
        check_balls(centers, radii)?;
        let ball =
            |item: usize| Shape { corner: centers[item], size: V::ORIGIN, radius: radii[item.min(radii.len() - 1)] };
        check_object_count(self.len() + centers.len())?;
        if self.is_few(centers.len()) {
            return (0..centers.len()).map(|item| self.add(ball(item), layers)).collect();
        }
        let ids: Vec<Id> = centers.iter().map(|_| self.tree.ids.allocate()).collect();
        self.tree.rebuild_with(ids.iter().enumerate().map(|(item, &id)| Object {
            id,
            shape: ball(item),
            is_bound: false,
            layers,
        }));
        Ok(ids)
    }

    /// Moves each object to the centre at the same position. An id that is listed twice ends at its last centre.
    pub fn move_many(&mut self, ids: &[Id], centers: &[V]) -> Result<(), Error> {
        check_one_each("centers", centers.len(), ids.len())?;
        check_points("centers", centers)?;
        self.check_ids(ids.iter().copied())?;
        self.move_each(ids.iter().copied().zip(centers.iter().copied()))
    }

    /// Moves the objects whose ids are the indices of `centers`, as [`set_balls`](Self::set_balls) gives them out.
    pub fn move_all(&mut self, centers: &[V]) -> Result<(), Error> {
        let ids = (0..centers.len()).map(|slot| Id::from(slot as i64));
        check_points("centers", centers)?;
        if !self.tree.ids.has_first(centers.len()) {
            self.check_ids(ids.clone())?;
        }
        if !self.convexes.may_hold_any() && self.tree.rebuild_if_scattered_at(centers) {
            return Ok(());
        }
        self.move_each(ids.zip(centers.iter().copied()))
    }

    pub(crate) fn check_ids(&self, mut ids: impl Iterator<Item = Id>) -> Result<(), Error> {
        ids.find(|&id| !self.contains(id)).map_or(Ok(()), |id| Err(Error::UnknownId(id)))
    }

    fn move_each(&mut self, mut moves: impl ExactSizeIterator<Item = (Id, V)> + Clone) -> Result<(), Error> {
        let mut convexes = Vec::new();
        if self.tree.may_hold_boxes() || self.convexes.may_hold_any() {
            for (id, center) in moves.clone() {
                match self.convexes.get(id.slot()) {
                    Some(convex) => convexes.push((id, convex.moved_to(center)?)),
                    None => _ = self.shape(id)?.moved_to(center)?,
                }
            }
        }
        if self.is_few(moves.len()) {
            return moves.try_for_each(|(id, center)| self.move_to(id, center));
        }
        self.tree.shift(moves);
        for (id, convex) in convexes {
            let place = self.place(id)?;
            let object = self.keep_convex(id, convex, self.tree.object(place).layers);
            self.tree.put_object(place, &object);
        }
        self.tree.refit_all();
        Ok(())
    }

    fn is_few(&self, count: usize) -> bool {
        count <= self.len() / PASS_RATIO
    }
}

fn check_balls<V: Vector>(centers: &[V], radii: &[f32]) -> Result<(), Error> {
    if radii.len() != 1 && radii.len() != centers.len() {
        let lengths = format_args!("{} for {} centers", radii.len(), centers.len());
        return Err(Error::invalid("the number of radii", lengths, "one for all, or one each"));
    }
    check_points("centers", centers)?;
    radii.iter().enumerate().try_for_each(|(i, &radius)| check_radius(format_args!("radii[{i}]"), radius))
}
