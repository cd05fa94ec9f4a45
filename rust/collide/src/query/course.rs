//! What counts as a hit, for anything that moves along a line.

use glam::DVec3;

use crate::narrow::{Contact, Line, Passage, skin};
use crate::{Id, Vector};

/// A direction that leads into a surface by less than this share is along it, as far as single precision can say.
const ALONG: f64 = 1e-6;

/// The same for a sweep too short to get through the skin, whose direction may be a difference of two far points.
const BRIEFLY_ALONG: f64 = 1e-3;

/// Where a ray, or the shape that it sweeps, meets an object.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit<V> {
    /// The object.
    pub id: Id,
    /// How far the ray goes before it touches the object.
    pub distance: f64,
    /// How far along the ray it leaves the object again, even if that is past the ray's end.
    pub exit_distance: f64,
    /// The point of contact, on the object's surface. For a hit from inside, it is the ray's origin.
    pub position: V,
    /// The unit normal of the surface there, or zero for a hit from inside.
    pub normal: V,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Course {
    pub line: Line,
    pub max_distance: f64,
    pub hit_from_inside: bool,
    /// A shape that starts this near to a surface, on either side, rests on it. A bare ray has none.
    pub skin: f64,
}

enum Impact {
    Ahead(f64),
    Resting(Contact),
    Inside,
}

impl Course {
    #[inline]
    pub fn new(line: Line, max_distance: f64) -> Self {
        Self { line, max_distance, hit_from_inside: false, skin: 0.0 }
    }

    /// A course that ends after one step, which may be zero.
    #[inline]
    pub fn step(from: DVec3, step: DVec3) -> Self {
        Self::new(Line::new(from, if step == DVec3::ZERO { DVec3::X } else { step }), step.length())
    }

    /// The same for a shape that reaches so far from its middle.
    #[inline]
    pub fn for_reach(self, reach: f64) -> Self {
        Self { skin: skin(reach, self.line.origin).min(reach / 2.0), ..self }
    }

    #[inline]
    pub fn distance(&self, passage: &impl Passage) -> Option<f64> {
        self.impact(passage).map(|impact| if let Impact::Ahead(distance) = impact { distance } else { 0.0 })
    }

    #[inline]
    pub fn hit<V: Vector>(&self, id: Id, passage: &impl Passage) -> Option<RayHit<V>> {
        let (distance, Contact { position, normal }) = match self.impact(passage)? {
            Impact::Ahead(distance) => (distance, passage.contact()),
            Impact::Resting(contact) => (0.0, contact),
            Impact::Inside => (0.0, Contact { position: self.line.origin, normal: DVec3::ZERO }),
        };
        let exit_distance = passage.exit().max(distance);
        Some(RayHit { id, distance, exit_distance, position: V::narrow(position), normal: V::narrow(normal) })
    }

    #[inline]
    fn impact(&self, passage: &impl Passage) -> Option<Impact> {
        if self.skin > 0.0
            && self.max_distance > 0.0
            && let Some(start) = passage.start().filter(|start| start.gap.abs() <= self.skin)
        {
            let descent = -start.contact.normal.dot(self.line.unit());
            let stays_in_skin = descent * self.max_distance - start.gap <= self.skin / 2.0;
            let is_free = descent <= ALONG || (descent <= BRIEFLY_ALONG && stays_in_skin);
            return (!is_free).then_some(Impact::Resting(start.contact));
        }
        let (entry, tolerance) = (passage.entry(), passage.tolerance());
        if entry < -tolerance {
            return (self.hit_from_inside && passage.exit() >= -tolerance).then_some(Impact::Inside);
        }
        let distance = if entry <= tolerance { 0.0 } else { entry.min(self.max_distance) };
        (entry <= self.max_distance + tolerance).then_some(Impact::Ahead(distance))
    }
}
