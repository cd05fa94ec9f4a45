//! The members of a crowd that are near enough to push each other.

use glam::DVec3;

use super::member::Member;
use super::parting;
use super::solids::Solids;
use crate::{Error, Id, SpatialIndex, Vector, Vicinity};

/// Members that are this share of their radii apart may meet as they are pushed.
const MARGIN: f64 = 0.15;

/// With more pairs than this for each member, the crowd is a heap, and each member heeds only its nearest few.
const MAX_PAIRS_EACH: usize = 32;
const HEEDED_IN_A_HEAP: usize = 8;

/// How much of its motion a member gives up for each unit of its share of an overlap, and at most, in radii.
/// Less patience lets a quick crowd be crushed, and more leaves it shuffling.
const PATIENCE: f64 = 8.0;
const MAX_HOLD_UP: f64 = 2.0;

struct Contact {
    members: [u32; 2],
    reach: f64,
    /// How much of an overlap each member gives way by.
    shares: [f64; 2],
}

pub struct Contacts<'a> {
    members: &'a [Member],
    /// In the order of their members.
    contacts: Vec<Contact>,
    axes: DVec3,
    parting: fn(Id, Id) -> DVec3,
}

impl<'a> Contacts<'a> {
    pub fn find<V: Vector>(members: &'a [Member], solids: &Solids<'_, V>) -> Result<Self, Error> {
        let contact = |pair: u64| {
            let numbers = [(pair >> 32) as u32, pair as u32];
            let [a, b] = numbers.map(|number| &members[number as usize]);
            Contact { members: numbers, reach: a.radius + b.radius, shares: [share(a, b), share(b, a)] }
        };
        let contacts = near_pairs(members, solids)?.into_iter().map(contact).collect();
        Ok(Self { members, contacts, axes: solids.axes, parting: parting::<V> })
    }

    /// Each member's goal, less the motion that it gives up.
    ///
    /// If all pressed on, the pressure would grow with the depth of the crowd, until no number of rounds could hold it. An
    /// overlap that the last step left is the sign of that, and in the open there is none.
    pub fn held_up_goals(&self) -> Vec<DVec3> {
        let heading = |member: &Member| ((member.goal - member.start.center) * self.axes).normalize_or_zero();
        let mut ways: Vec<_> = self.members.iter().map(|member| (member.start.center, heading(member), 0.0)).collect();
        for Contact { members, reach, shares } in &self.contacts {
            let [a, b] = members.map(|number| number as usize);
            let offset = ways[b].0 - ways[a].0;
            let distance = offset.length();
            if distance < *reach && distance > 0.0 {
                // One straight ahead counts twice as much as one beside, and one straight behind not at all.
                let (overlap, toward) = (reach - distance, offset / distance);
                ways[a].2 = f64::max(ways[a].2, overlap * shares[0] * (1.0 + toward.dot(ways[a].1)));
                ways[b].2 = f64::max(ways[b].2, overlap * shares[1] * (1.0 - toward.dot(ways[b].1)));
            }
        }
        let goal = |(member, (_, heading, overlap)): (&Member, (DVec3, DVec3, f64))| {
            member.goal - heading * (overlap * PATIENCE).min(most_given_up(member, self.axes).length())
        };
        self.members.iter().zip(ways).map(goal).collect()
    }

    /// Parts each pair in turn.
    pub fn push_apart(&self, centers: &mut [DVec3]) {
        for &Contact { members, reach, shares } in &self.contacts {
            let [a, b] = members.map(|number| number as usize);
            let offset = centers[a] - centers[b];
            let free = offset * self.axes;
            let (needed, distance) = (reach * reach - (offset - free).length_squared(), free.length_squared());
            if distance < needed {
                let push = if distance > 0.0 {
                    free * ((needed / distance).sqrt() - 1.0)
                } else {
                    self.part(a, b) * needed.sqrt()
                };
                centers[a] += push * shares[0];
                centers[b] -= push * shares[1];
            }
        }
    }

    #[cold]
    fn part(&self, a: usize, b: usize) -> DVec3 {
        let direction = (self.parting)(self.members[a].id, self.members[b].id) * self.axes;
        direction.normalize_or(self.axes.normalize_or_zero())
    }
}

/// How much of their overlap a member gives way to another by.
#[inline]
fn share(member: &Member, other: &Member) -> f64 {
    if !other.pushes || member.mass == f64::INFINITY {
        0.0
    } else if !member.pushes || other.mass == f64::INFINITY {
        1.0
    } else if member.mass == other.mass {
        0.5
    } else {
        other.mass / (member.mass + other.mass)
    }
}

#[inline]
fn most_given_up(member: &Member, axes: DVec3) -> DVec3 {
    ((member.goal - member.start.center) * axes).clamp_length_max(member.radius * MAX_HOLD_UP)
}

/// The numbers of two members in each, the lower in the upper half, in order.
fn near_pairs<V: Vector>(members: &[Member], solids: &Solids<'_, V>) -> Result<Vec<u64>, Error> {
    // A ball round all the places where the member may be, before it is pushed.
    let range = |member: &Member| {
        let back = most_given_up(member, solids.axes) * 0.5;
        let radius = (member.radius * (1.0 + MARGIN) + back.length()) as f32;
        (solids.narrow(member.goal - back), radius.min(f32::MAX))
    };
    if !members.iter().any(|member| member.pushes) {
        return Ok(Vec::new());
    }
    let (centers, radii): (Vec<V>, Vec<f32>) = members.iter().map(range).unzip();
    let mut index = SpatialIndex::new();
    index.set_balls(&centers, &radii, 1)?;
    let key = |(a, b): (Id, Id)| (a.min(b).slot() as u64) << 32 | a.max(b).slot() as u64;
    let most = members.len() * MAX_PAIRS_EACH;
    let mut pairs: Vec<_> = index.pairs(1, 1).take(most + 1).map(key).collect();
    if pairs.len() > most {
        pairs.clear();
        index.set_balls(&centers, &[0.0], 1)?;
        for (id, &center) in index.ids().zip(&centers) {
            let others = index.nearest(Vicinity::new(center, f64::INFINITY)?, 1).filter(|near| near.id != id);
            pairs.extend(others.take(HEEDED_IN_A_HEAP).map(|near| key((id, near.id))));
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    Ok(pairs)
}
