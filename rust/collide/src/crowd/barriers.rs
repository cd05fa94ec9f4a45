//! The things near a crowd that do not give way, each as a plane, so that the members behind feel them too.

use glam::DVec3;
use smallvec::SmallVec;

use super::member::{Member, SIGHT};
use super::parting;
use super::solids::Solids;
use crate::narrow::Clearance;
use crate::{Id, Vector};

/// A member's centre must be at least `offset` along the normal.
struct Barrier {
    member: usize,
    normal: DVec3,
    offset: f64,
    /// The move that takes it one unit along the normal.
    push: DVec3,
}

pub struct Barriers(Vec<Barrier>);

impl Barriers {
    pub fn find<V: Vector>(members: &[Member], solids: &Solids<'_, V>, bystander_mask: u32) -> Self {
        let bystanders = Solids { mask: bystander_mask, ..*solids };
        let mut barriers = Self(Vec::new());
        for (number, member) in members.iter().enumerate().filter(|(_, member)| member.mass < f64::INFINITY) {
            if bystanders.mask != 0 {
                barriers.add(number, member, &bystanders);
            }
            // The solids come last, so that they win.
            if member.start.room - member.start.center.distance(member.goal) < member.radius * (1.0 + SIGHT / 2.0) {
                barriers.add(number, member, solids);
            }
        }
        barriers
    }

    fn add<V: Vector>(&mut self, number: usize, member: &Member, obstacles: &Solids<'_, V>) {
        let sight = member.radius * (1.0 + SIGHT);
        let mut near = SmallVec::<[(Id, Clearance); 8]>::new();
        obstacles.near(member.goal, sight, |id, body| {
            near.push((id, body.clearance(member.goal, || parting::<V>(member.id, id))));
        });
        near.retain(|(_, clearance)| clearance.gap <= sight);
        near.sort_unstable_by(|a, b| a.1.gap.total_cmp(&b.1.gap).then(a.0.cmp(&b.0)));
        let first = self.0.len();
        for (_, Clearance { contact, .. }) in near {
            // The corner of the next tile lies in the plane of this one, and would only push sideways.
            let hides = |barrier: &Barrier| {
                barrier.normal.dot(contact.position) + member.radius <= barrier.offset + member.start.skin
            };
            if let Some(push) = obstacles.unit_push(contact.normal).filter(|_| !self.0[first..].iter().any(hides)) {
                let offset = contact.normal.dot(contact.position) + member.radius;
                self.0.push(Barrier { member: number, normal: contact.normal, offset, push });
            }
        }
    }

    pub fn push_back(&self, centers: &mut [DVec3]) {
        for Barrier { member, normal, offset, push } in &self.0 {
            centers[*member] += push * (offset - normal.dot(centers[*member])).max(0.0);
        }
    }
}
