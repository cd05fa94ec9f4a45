//! A ball or an axis-aligned box in double precision.

use glam::DVec3;

use super::{Clearance, Contact, Shape};
use crate::Vector;

#[derive(Clone, Copy)]
pub struct RoundedBox {
    /// The corners of the box that the radius grows.
    pub core: (DVec3, DVec3),
    pub radius: f64,
}

impl RoundedBox {
    #[inline]
    pub fn of<V: Vector>(shape: &Shape<V>) -> Self {
        Self { core: shape.core(), radius: shape.radius.into() }
    }

    /// The box round it.
    #[inline]
    pub fn squared_off(self, axes: usize) -> Self {
        let reach = DVec3::AXES[..axes].iter().sum::<DVec3>() * self.radius;
        Self { core: (self.core.0 - reach, self.core.1 + reach), radius: 0.0 }
    }

    /// How far a ball is, unless its centre is in the core.
    #[inline]
    pub fn clearance_of(&self, center: DVec3, radius: f64) -> Option<Clearance> {
        let nearest = center.clamp(self.core.0, self.core.1);
        let distance = center.distance(nearest);
        (distance > 0.0).then(|| {
            let normal = (center - nearest) / distance;
            let contact = Contact { position: nearest + normal * self.radius, normal };
            Clearance { gap: distance - self.radius - radius, contact }
        })
    }
}
