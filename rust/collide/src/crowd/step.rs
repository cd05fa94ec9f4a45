//! One step of a crowd.
//!
//! Each member slides to its goal. Then the members are pushed apart, a pair at a time, for a few rounds, and last each
//! slides from its goal to where it was pushed. Only slides move a member, so no push takes one through a solid.

use std::borrow::Cow;

use glam::DVec3;

use super::Listed;
use super::barriers::Barriers;
use super::contacts::Contacts;
use super::member::{Member, SIGHT};
use super::solids::Solids;
use crate::error::{check_one_each, check_points};
use crate::{Error, Id, SpatialIndex, Vector};

const ROUNDS: usize = 4;

/// How many objects can be looked over in the time of one search.
const OBJECTS_PER_SEARCH: usize = 64;

impl<V: Vector> SpatialIndex<V> {
    /// Moves balls by their motions, slides them along solids, parts them from each other, and returns their centres.
    ///
    /// - Unlisted objects in `solid_mask` are solids. No ball crosses one, however hard it is pressed.
    /// - Listed balls in `crowd_mask` push the other listed ones, by [mass](Self::set_mass).
    /// - Other objects in `crowd_mask` push the balls and stay where they are.
    ///
    /// `axes` has a 1 for each axis along which balls may be pushed, and a 0 for the others. A ball that is held up by
    /// those ahead of it gives up its own motion, so a crowd of any size comes to rest without being crushed.
    pub fn move_crowd(
        &mut self,
        ids: &[Id],
        motions: &[V],
        solid_mask: u32,
        crowd_mask: u32,
        axes: V,
    ) -> Result<Vec<V>, Error> {
        check_one_each("motions", motions.len(), ids.len())?;
        check_points("motions", motions)?;
        Self::check_crowd_axes(axes)?;
        self.check_ids(ids.iter().copied())?;
        let mut order: Vec<usize> = (0..ids.len()).collect();
        order.sort_unstable_by_key(|&item| ids[item].slot());
        if let Some(twins) = order.windows(2).find(|pair| ids[pair[0]] == ids[pair[1]]) {
            return Err(Error::invalid(format_args!("id {}", ids[twins[0]]), "listed twice", "listed once"));
        }

        let listed = Listed::of(ids);
        let (index, layers) = self.surroundings(&listed, ids.len(), solid_mask | crowd_mask);
        let solids = Solids { index: &index, mask: solid_mask & layers, except: &listed, axes: axes.widen() };
        let mut members = Vec::with_capacity(ids.len());
        for &item in &order {
            let (ball, motion) = (self.ball(ids[item])?, motions[item].widen());
            let (center, radius) = (ball.shape.corner.widen(), f64::from(ball.shape.radius));
            let start = solids.settle(center, radius, radius * SIGHT + motion.length().min(4.0 * radius));
            let (goal, pushes) = (solids.slide(&start, center + motion), ball.layers & crowd_mask != 0);
            members.push(Member { id: ball.id, radius, mass: self.mass(&ball), pushes, start, goal });
        }

        let parted = parted_centers(&members, &solids, crowd_mask & !solid_mask & layers)?;
        let mut centers = vec![V::ORIGIN; ids.len()];
        for ((member, pushed), item) in members.iter().zip(parted).zip(order) {
            let end = match pushed {
                _ if pushed == member.goal => pushed,
                _ if member.start.is_clear_to(pushed) => solids.slide(&member.start, pushed),
                _ => solids.slide(&solids.look(&member.start, member.goal, 0.0), pushed),
            };
            centers[item] = solids.narrow(end);
        }
        self.move_many(ids, &centers)?;
        Ok(centers)
    }

    /// An index with the unlisted objects of a mask, and layers that take in all of theirs.
    ///
    /// Each member searches it, and would find all of its neighbours again. So a large crowd is left out of it.
    fn surroundings(&self, listed: &Listed, members: usize, mask: u32) -> (Cow<'_, Self>, u32) {
        if self.len() > members.saturating_mul(OBJECTS_PER_SEARCH) {
            return (Cow::Borrowed(self), mask);
        }
        let mut others = Vec::new();
        let unlisted = self.tree.objects().filter(|object| object.layers & mask != 0 && !listed.contains(object.id));
        unlisted.for_each(|object| others.push(object));
        let layers = others.iter().fold(0, |layers, object| layers | object.layers);
        (if others.len() > members { Cow::Borrowed(self) } else { Cow::Owned(self.with_only(&others)) }, layers)
    }

    #[doc(hidden)]
    pub fn check_crowd_axes(axes: V) -> Result<(), Error> {
        let is_valid = (0..V::AXES).all(|axis| axes[axis] == 0.0 || axes[axis] == 1.0);
        if is_valid { Ok(()) } else { Err(Error::invalid_vector("crowd_axes", axes, "0 or 1 on each axis")) }
    }
}

/// Where the members would like to be, to overlap as little as they can.
fn parted_centers<V: Vector>(
    members: &[Member],
    solids: &Solids<'_, V>,
    bystander_mask: u32,
) -> Result<Vec<DVec3>, Error> {
    let contacts = Contacts::find(members, solids)?;
    let barriers = Barriers::find(members, solids, bystander_mask);
    let mut centers = contacts.held_up_goals();
    for _ in 0..ROUNDS {
        contacts.push_apart(&mut centers);
        barriers.push_back(&mut centers);
    }
    Ok(centers)
}
