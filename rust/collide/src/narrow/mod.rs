//! The narrow phase: shapes, and the exact tests between them, in double precision.
//!
//! A [`Body`] is any object. Balls and axis-aligned boxes meet each other in closed form. Everything else is one kind of
//! [`proxy`], points and a radius, whose distances come from [`gjk`] and whose sweeps from [`passage`].

mod body;
mod convex;
mod core;
mod digest;
mod gjk;
mod hull;
mod line;
mod passage;
mod proxy;
mod rounded_box;
mod shape;

use glam::DVec3;

pub use body::Body;
pub use convex::{Convex, Form, Placement};
pub use digest::{Digest, Digested};
pub use hull::MAX_POINTS;
pub use line::Line;
pub use passage::{Passage, PlainPassage, ProxyPassage};
pub use proxy::Proxy;
pub use rounded_box::RoundedBox;
pub use shape::Shape;

/// A point of an object's surface.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub position: DVec3,
    /// A unit vector, out of the object.
    pub normal: DVec3,
}

/// How far something is from an object, and where.
#[derive(Clone, Copy, Debug)]
pub struct Clearance {
    /// It is negative where they overlap.
    pub gap: f64,
    pub contact: Contact,
}

/// How far from a surface a shape may be left, when it is stopped against it in single precision. The first term is the
/// rounding of the way that it came, and the second that of where it is.
#[inline]
pub fn skin(reach: f64, position: DVec3) -> f64 {
    reach / 4096.0 + position.abs().max_element() * 4.0 * f64::from(f32::EPSILON)
}
