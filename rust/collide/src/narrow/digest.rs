//! All that the exact tests read of a capsule or a turned box, in one cache line.
//!
//! Among many objects, a query mostly waits for memory, and a whole [`Convex`] takes three times as much.

use glam::{DVec3, Mat3, Vec3};

use super::core::Core;
use super::{Convex, Form, Proxy};
use crate::Vector;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub enum Digest<V> {
    /// The ends are turned already.
    Segment {
        origin: V,
        ends: [DVec3; 2],
    },
    Box {
        origin: V,
        half: Vec3,
        basis: Mat3,
    },
    /// The shape does not fit.
    Other,
}

const _: () = assert!(size_of::<Option<Digest<Vec3>>>() == crate::memory::CACHE_LINE);

impl<V: Vector> Digest<V> {
    pub fn of(convex: &Convex<V>) -> Self {
        let (origin, basis) = (convex.placement.origin, convex.placement.basis);
        match (&convex.form, convex.proxy().core) {
            (_, Core::Segment(ends)) => Self::Segment { origin, ends },
            (&Form::Box(half), _) if half.as_vec3().as_dvec3() == half => {
                Self::Box { origin, half: half.as_vec3(), basis }
            }
            _ => Self::Other,
        }
    }
}

/// A convex shape, which is not read where its digest will do.
#[derive(Clone, Copy)]
pub struct Digested<'a, V> {
    pub whole: &'a Convex<V>,
    pub digest: &'a Digest<V>,
}

impl<'a, V: Vector> Digested<'a, V> {
    /// The whole shape's proxy, bit for bit, with this radius.
    #[inline(always)]
    pub fn proxy(self, radius: f32) -> Proxy<'a> {
        let (origin, core) = match *self.digest {
            Digest::Segment { origin, ends } => (origin, Core::Segment(ends)),
            Digest::Box { origin, half, basis } => (origin, Core::of_box(basis.as_dmat3(), half.as_dvec3())),
            Digest::Other => return Proxy { radius: radius.into(), ..self.whole.proxy() },
        };
        Proxy { origin: origin.widen(), core, radius: radius.into(), axes: V::AXES }
    }
}
