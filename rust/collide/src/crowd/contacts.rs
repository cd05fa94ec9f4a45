//! The members of a crowd that are near enough to push each other.

use std::hint::select_unpredictable;
use std::marker::PhantomData;

use glam::DVec3;

use super::member::Member;
use super::parting;
use super::solids::Solids;
use crate::vector::Axes;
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

/// A position or an offset. In the plane it has just two parts, which is a third less work in the rounds.
type Parts<V> = <V as Axes>::PerAxis<f64>;

/// What a contact needs of a member, in a fifth of its size.
#[derive(Clone, Copy)]
struct Bulk {
    radius: f64,
    mass: f64,
    pushes: bool,
}

pub struct Contacts<'a, V> {
    members: &'a [Member],
    contacts: Vec<Contact>,
    axes: DVec3,
    space: PhantomData<V>,
}

impl<'a, V: Vector> Contacts<'a, V> {
    pub fn find(members: &'a [Member], solids: &Solids<'_, V>) -> Result<Self, Error> {
        let bulks: Vec<_> =
            members.iter().map(|&Member { radius, mass, pushes, .. }| Bulk { radius, mass, pushes }).collect();
        let contact = |numbers: [u32; 2]| {
            let [a, b] = numbers.map(|number| bulks[number as usize]);
            Contact { members: numbers, reach: a.radius + b.radius, shares: [share(a, b), share(b, a)] }
        };
        let contacts = near_pairs(members, solids)?.into_iter().map(contact).collect();
        Ok(Self { members, contacts, axes: solids.axes, space: PhantomData })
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
            // One straight ahead counts twice as much as one beside, and one straight behind not at all.
            let (overlap, toward) = (reach - distance, offset * distance.recip());
            for (number, share, sign) in [(a, shares[0], 1.0), (b, shares[1], -1.0)] {
                // With no overlap it is negative, and with no distance NaN. A test for those would be hard to predict.
                let hindrance = overlap * share * (1.0 + sign * toward.dot(ways[number].1));
                ways[number].2 = select_unpredictable(hindrance > ways[number].2, hindrance, ways[number].2);
            }
        }
        let goal = |(member, (_, heading, overlap)): (&Member, (DVec3, DVec3, f64))| {
            member.goal - heading * (overlap * PATIENCE).min(most_given_up(member, self.axes).length())
        };
        self.members.iter().zip(ways).map(goal).collect()
    }

    /// Parts each pair in turn.
    pub fn push_apart(&self, centers: &mut [DVec3]) {
        let dot =
            |one: Parts<V>, other: Parts<V>| (1..V::AXES).fold(one[0] * other[0], |sum, i| sum + one[i] * other[i]);
        for &Contact { members, reach, shares } in &self.contacts {
            let [a, b] = members.map(|number| number as usize);
            let offset = V::per_axis(|axis| centers[a][axis] - centers[b][axis]);
            let mut free = V::per_axis(|axis| offset[axis] * self.axes[axis]);
            let fixed = V::per_axis(|axis| offset[axis] - free[axis]);
            let (needed, distance) = (reach * reach - dot(fixed, fixed), dot(free, free));
            let mut stretch = (needed / distance).sqrt() - 1.0;
            if distance == 0.0 {
                let direction = self.parting_direction(a, b);
                (free, stretch) = (V::per_axis(|axis| direction[axis]), needed.sqrt());
            }
            // About half of the pairs are apart already, in no pattern, so all are pushed: those by nothing.
            let stretch = select_unpredictable(stretch > 0.0, stretch, 0.0);
            for axis in 0..V::AXES {
                centers[a][axis] += free[axis] * stretch * shares[0];
                centers[b][axis] -= free[axis] * stretch * shares[1];
            }
        }
    }

    /// The way to part two members that are at one point.
    #[cold]
    fn parting_direction(&self, a: usize, b: usize) -> DVec3 {
        let direction = parting::<V>(self.members[a].id, self.members[b].id) * self.axes;
        direction.normalize_or(self.axes.normalize_or_zero())
    }
}

/// How much of their overlap a member gives way to another by.
#[inline]
fn share(member: Bulk, other: Bulk) -> f64 {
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

/// The numbers of two members in each, the lower first.
fn near_pairs<V: Vector>(members: &[Member], solids: &Solids<'_, V>) -> Result<Vec<[u32; 2]>, Error> {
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
    let key = |(a, b): (Id, Id)| [a.min(b).slot() as u32, a.max(b).slot() as u32];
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
    // Each member's first pair, then each one's second, and so on. So few contacts must wait for the one before.
    let mut pairs = sorted_by(sorted_by(pairs, members.len(), |[_, b]| b), members.len(), |[a, _]| a);
    pairs.dedup();
    let rounds = pairs.iter().scan((u32::MAX, 0), |(last, round), &[a, _]| {
        *round = select_unpredictable(std::mem::replace(last, a) == a, *round + 1, 0);
        Some(*round)
    });
    let ranked = sorted_by(rounds.zip(pairs.iter().copied()).collect(), members.len(), |(round, _)| round);
    Ok(ranked.into_iter().map(|(_, pair)| pair).collect())
}

/// A stable sort by a key below `limit`, in linear time.
fn sorted_by<T: Copy>(items: Vec<T>, limit: usize, key: impl Fn(T) -> u32) -> Vec<T> {
    let (mut starts, mut total) = (vec![0; limit], 0);
    items.iter().for_each(|&item| starts[key(item) as usize] += 1);
    starts.iter_mut().for_each(|count| total += std::mem::replace(count, total));
    let mut sorted = items.clone();
    for item in items {
        let next: &mut usize = &mut starts[key(item) as usize];
        sorted[*next] = item;
        *next += 1;
    }
    sorted
}
