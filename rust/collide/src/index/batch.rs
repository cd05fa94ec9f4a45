//! Changes to many objects at once. Each checks all of its input before it changes anything.

use super::SpatialIndex;
use crate::bvh::Object;
use crate::error::{check_points, check_radius};
use crate::id::IdTable;
use crate::{Error, Id, Shape, Vector};

/// A pass over the whole tree costs about as much as changing one object in this many, one at a time.
const PASS_RATIO: usize = 32;

impl<V: Vector> SpatialIndex<V> {
    /// Replaces everything with balls, in linear time. `radii` has one for all, or one each.
    ///
    /// Ids start afresh: they are the indices of `centers`. Every [`Cursor`](crate::Cursor) under way ends.
    pub fn set_balls(&mut self, centers: &[V], radii: &[f32], layers: u32) -> Result<(), Error> {
        let ball = balls(centers, radii)?;
        IdTable::check_count(centers.len())?;
        self.epoch += 1;
        self.tree.ids = IdTable::with_len(centers.len());
        self.tree.build(centers, |item| Object { id: Id::from(item as i64), shape: ball(item), layers });
        Ok(())
    }

    /// Adds balls, and returns their ids. `radii` has one for all, or one each.
    pub fn add_balls(&mut self, centers: &[V], radii: &[f32], layers: u32) -> Result<Vec<Id>, Error> {
        let ball = balls(centers, radii)?;
        IdTable::check_count(self.len() + centers.len())?;
        if self.is_few(centers.len()) {
            return (0..centers.len()).map(|item| self.add(ball(item), layers)).collect();
        }
        let ids: Vec<Id> = centers.iter().map(|_| self.tree.ids.allocate()).collect();
        self.tree.rebuild_with(ids.iter().enumerate().map(|(item, &id)| Object { id, shape: ball(item), layers }));
        Ok(ids)
    }

    /// Moves each object to the centre at the same position. An id that is listed twice ends at its last centre.
    pub fn move_many(&mut self, ids: &[Id], centers: &[V]) -> Result<(), Error> {
        if ids.len() != centers.len() {
            let lengths = format_args!("{} for {} ids", centers.len(), ids.len());
            return Err(Error::invalid("the number of centers", lengths, "one for each id"));
        }
        self.move_each(ids.iter().copied(), centers)
    }

    /// Moves the objects whose ids are the indices of `centers`, as [`set_balls`](Self::set_balls) gives them out.
    pub fn move_all(&mut self, centers: &[V]) -> Result<(), Error> {
        self.move_each((0..centers.len() as i64).map(Id::from), centers)
    }

    fn move_each(&mut self, ids: impl Iterator<Item = Id> + Clone, centers: &[V]) -> Result<(), Error> {
        check_points("centers", centers)?;
        let mut moves = ids.zip(centers.iter().copied());
        if self.tree.may_hold_boxes() {
            moves.clone().try_for_each(|(id, center)| self.shape(id)?.moved_to(center).map(drop))?;
        } else if let Some((id, _)) = moves.clone().find(|&(id, _)| !self.contains(id)) {
            return Err(Error::UnknownId(id));
        }
        if self.is_few(centers.len()) {
            return moves.try_for_each(|(id, center)| self.move_to(id, center));
        }
        self.tree.move_in_place(moves);
        Ok(())
    }

    fn is_few(&self, count: usize) -> bool {
        count <= self.len() / PASS_RATIO
    }
}

/// Checks a batch of balls, and returns what makes each of them.
fn balls<V: Vector>(centers: &[V], radii: &[f32]) -> Result<impl Fn(usize) -> Shape<V>, Error> {
    if radii.len() != 1 && radii.len() != centers.len() {
        let lengths = format_args!("{} for {} centers", radii.len(), centers.len());
        return Err(Error::invalid("the number of radii", lengths, "one for all, or one each"));
    }
    check_points("centers", centers)?;
    radii.iter().enumerate().try_for_each(|(i, &radius)| check_radius(format_args!("radii[{i}]"), radius))?;
    Ok(|item: usize| Shape { corner: centers[item], size: V::ORIGIN, radius: radii[item.min(radii.len() - 1)] })
}
