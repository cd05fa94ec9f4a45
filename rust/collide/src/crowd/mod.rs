//! Balls that push each other, and slide along solids.
//!
//! Nothing is kept from one call to the next, and whatever is summed or done in turn goes by slot. So the results depend
//! only on the objects.

mod barriers;
mod contacts;
mod member;
mod separation;
mod solids;
mod step;

use glam::DVec3;

use crate::bvh::Object;
use crate::memory::entry;
use crate::{Error, Id, SpatialIndex, Vector};

/// Multiples of this angle stay evenly spread round the circle.
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;

impl<V: Vector> SpatialIndex<V> {
    /// Sets the mass by which [`move_crowd`](Self::move_crowd) parts a ball from others. An infinite one is never pushed.
    /// Until it is set, it is the ball's area or volume.
    pub fn set_mass(&mut self, id: Id, mass: f32) -> Result<(), Error> {
        self.place(id)?;
        if mass.is_nan() || mass <= 0.0 {
            return Err(Error::invalid("mass", mass, "more than zero"));
        }
        *entry(&mut self.masses, id.slot(), || 0.0) = mass;
        Ok(())
    }

    #[inline]
    fn mass(&self, ball: &Object<V>) -> f64 {
        let radius = f64::from(ball.shape.radius);
        match self.masses.get(ball.id.slot()) {
            Some(&mass) if mass > 0.0 => mass.into(),
            _ => std::f64::consts::PI * radius * radius * if V::AXES == 2 { 1.0 } else { radius * 4.0 / 3.0 },
        }
    }

    #[inline(always)]
    fn ball(&self, id: Id) -> Result<Object<V>, Error> {
        let object = self.tree.object(self.place(id)?);
        if object.is_bound {
            return Err(Error::invalid(format_args!("id {id}"), "a convex shape", "a ball"));
        }
        if object.shape.is_box() { Err(Error::NotABall(id)) } else { Ok(object) }
    }
}

/// A set of living objects.
#[derive(Default)]
struct Listed(Vec<u64>);

impl Listed {
    fn of(ids: &[Id]) -> Self {
        let mut words = Vec::new();
        ids.iter().for_each(|id| *entry(&mut words, id.slot() / 64, || 0) |= 1 << (id.slot() % 64));
        Self(words)
    }

    #[inline]
    fn contains(&self, id: Id) -> bool {
        self.0.get(id.slot() / 64).is_some_and(|word| word >> (id.slot() % 64) & 1 == 1)
    }
}

/// A unit vector that is opposite for the two orders of a pair, and varies between pairs so that a pile spreads out.
fn parting<V: Vector>(id: Id, other: Id) -> DVec3 {
    // The system's own sine may differ in its last bit from one platform to the next.
    let (sin, cos) = libm::sincos((id.slot() + other.slot()) as f64 * GOLDEN_ANGLE);
    let direction = DVec3::X * cos + DVec3::AXES[V::AXES - 1] * sin;
    if id < other { direction } else { -direction }
}
