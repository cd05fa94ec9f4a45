//! Rays, segments and swept balls.

use glam::DVec3;

use crate::error::{check_max_distance, check_point, check_radius};
use crate::narrow::Line;
use crate::{Error, Vector};

/// A ray or a segment, which may sweep a ball along itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray<V> {
    pub(super) origin: V,
    /// Not a unit vector, as making it one would round away exact touches.
    direction: DVec3,
    direction_length: f64,
    pub(super) max_distance: f64,
    pub(super) radius: f32,
    pub(super) hit_from_inside: bool,
}

impl<V: Vector> Ray<V> {
    /// An endless ray. The direction may have any length but zero.
    #[inline]
    pub fn new(origin: V, direction: V) -> Result<Self, Error> {
        check_point("origin", origin)?;
        if !direction.all_finite() || direction == V::ORIGIN {
            return Err(Error::invalid_vector("direction", direction, "finite and not zero"));
        }
        Ok(Self::endless(origin, direction.widen()))
    }

    /// The ray from one point that ends at another. If they are equal, it can hit only what is at that point.
    #[inline]
    pub fn segment(from: V, to: V) -> Result<Self, Error> {
        check_point("from", from)?;
        check_point("to", to)?;
        let step = to.widen() - from.widen();
        Ok(Self { max_distance: step.length(), ..Self::endless(from, if from == to { DVec3::X } else { step }) })
    }

    #[inline]
    fn endless(origin: V, direction: DVec3) -> Self {
        let length = direction.length();
        // Along an axis the unit vector is exact, and so are the distances that it gives.
        let along_axis = length == direction.abs().max_element();
        let (direction, direction_length) = if along_axis { (direction / length, 1.0) } else { (direction, length) };
        Self { origin, direction, direction_length, max_distance: f64::INFINITY, radius: 0.0, hit_from_inside: false }
    }

    /// Ends the ray at a distance, which may be infinite.
    #[inline]
    pub fn with_max_distance(self, max_distance: f64) -> Result<Self, Error> {
        check_max_distance(max_distance)?;
        Ok(Self { max_distance, ..self })
    }

    /// Sweeps a ball of this radius along the ray.
    #[inline]
    pub fn with_radius(self, radius: f32) -> Result<Self, Error> {
        check_radius("radius", radius)?;
        Ok(Self { radius, ..self })
    }

    /// Whether an object that the ray starts in is hit, at distance zero. By default it is passed over.
    #[inline]
    pub fn with_hit_from_inside(self, hit_from_inside: bool) -> Self {
        Self { hit_from_inside, ..self }
    }

    #[inline]
    pub(super) fn line(&self) -> Line {
        Line { origin: self.origin.widen(), direction: self.direction, direction_length: self.direction_length }
    }
}
