//! Any object, as the exact tests see it.

use glam::DVec3;

use super::core::Core;
use super::proxy::Proxy;
use super::{Clearance, Convex, Digest, Digested, RoundedBox, Shape, skin};
use crate::Vector;

#[derive(Clone, Copy)]
pub struct Body<'a, V> {
    /// The object itself, or else a shape that holds it.
    pub bounds: Shape<V>,
    pub convex: Option<Digested<'a, V>>,
}

impl<V: Vector> Shape<V> {
    #[inline(always)]
    pub(crate) fn body(&self) -> Body<'static, V> {
        Body { bounds: *self, convex: None }
    }
}

impl<V: Vector> Convex<V> {
    #[inline(always)]
    pub(crate) fn body(&self) -> Body<'_, V> {
        Body {
            bounds: self.bounds,
            convex: self.bounds.is_box().then_some(Digested { whole: self, digest: &Digest::Other }),
        }
    }
}

impl<'a, V: Vector> Body<'a, V> {
    #[inline]
    pub fn center(&self) -> V {
        self.convex.map_or_else(|| self.bounds.center(), |convex| convex.whole.center())
    }

    #[inline(always)]
    pub fn proxy(&self) -> Proxy<'a> {
        if let Some(convex) = self.convex {
            return convex.proxy(self.bounds.radius);
        }
        let (min, max) = self.bounds.core();
        let core = if min == max { Core::Point } else { Core::Box(DVec3::AXES.map(|axis| axis * (max - min) * 0.5)) };
        Proxy { origin: min.midpoint(max), core, radius: self.bounds.radius.into(), axes: V::AXES }
    }

    #[inline]
    pub fn touches(&self, other: &Body<'a, V>) -> bool {
        match (self.convex, other.convex) {
            (None, None) => self.bounds.touches(&other.bounds),
            _ => self.proxy().touches(&other.proxy()),
        }
    }

    /// Whether it is plainly farther from a point than `distance`. Much of the box round a turned wall is.
    #[inline]
    pub fn is_far_from(&self, point: DVec3, distance: f64) -> bool {
        self.convex.map(|convex| convex.proxy(self.bounds.radius)).is_some_and(|proxy| {
            let reach = distance + proxy.radius + skin(distance + proxy.radius + proxy.core.reach(), point);
            proxy.core.is_quickly_within(point - proxy.origin, reach) == Some(false)
        })
    }

    /// How far the surface is from a point, or zero from inside.
    #[inline]
    pub fn distance_to(&self, point: DVec3) -> f64 {
        match self.convex {
            None => self.bounds.distance_to(point),
            Some(convex) => convex.proxy(self.bounds.radius).distance_to(point),
        }
    }

    /// The nearest point of the surface, from either side. Where many are as near, `wish` gives the normal to prefer.
    #[inline]
    pub fn clearance(&self, point: DVec3, wish: impl FnOnce() -> DVec3) -> Clearance {
        let outside = match self.convex {
            None => RoundedBox::of(&self.bounds).clearance_of(point, 0.0),
            Some(convex) => convex.proxy(self.bounds.radius).clearance_of(&Proxy::ball(point, 0.0, V::AXES)),
        };
        outside.unwrap_or_else(|| self.proxy().way_out(point, wish()))
    }
}
