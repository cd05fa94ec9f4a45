//! Pushes that part balls from what they overlap.

use glam::DVec3;

use super::{Listed, parting};
use crate::query::Limit;
use crate::{Error, Id, SpatialIndex, Vector};

impl<V: Vector> SpatialIndex<V> {
    /// For each listed ball, the sum of its pushes out of the objects in `mask` that it overlaps.
    ///
    /// Two listed balls share their overlap equally; anything else pushes by the whole of it. Balls with equal centres
    /// part in opposite directions that depend only on their ids, and that are level (`y = 0`) in 3D.
    ///
    /// More than 2^28 overlaps in all are refused.
    pub fn separation(&self, ids: &[Id], mask: u32) -> Result<Vec<V>, Error> {
        ids.iter().try_for_each(|&id| self.ball(id).map(drop))?;
        let count = |item: usize| {
            let with_itself = self.overlapping(self.shape(ids[item])?, mask).count_up_to(usize::MAX);
            Ok(with_itself.saturating_sub(1))
        };
        let (mut limit, mut overlaps) = (Limit::new("overlaps", ids.len(), count), 0);
        let (listed, mut others) = (Listed::of(ids), Vec::new());
        let total_push = |(item, &id): (usize, &Id)| {
            let ball = self.shape(id)?;
            others.clear();
            others.extend(self.overlapping(ball, mask).filter(|&other| other != id));
            overlaps += others.len();
            limit.check(item + 1, overlaps)?;
            others.sort_unstable();
            let mut total = DVec3::ZERO;
            for &other in &others {
                let body = self.body(&self.tree.object(self.place(other)?));
                let near = body.clearance(ball.corner.widen(), || parting::<V>(id, other));
                let share = if listed.contains(other) { 0.5 } else { 1.0 };
                total += near.contact.normal * ((f64::from(ball.radius) - near.gap) * share);
            }
            Ok(V::narrow(total))
        };
        ids.iter().enumerate().map(total_push).collect()
    }
}
