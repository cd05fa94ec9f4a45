//! Balls and boxes, and the exact tests between them.

use glam::DVec3;

use crate::error::{check_point, check_radius};
use crate::{Error, Vector};

/// A ball (a circle or a sphere) or an axis-aligned box, with finite coordinates.
// Both are a box grown by a radius: a ball's box is a point, and a box's radius is zero. So one test serves every
// pair of kinds. The size is kept, not the far corner, so that rounding cannot change a box as it moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape<V> {
    pub(crate) corner: V,
    pub(crate) size: V,
    pub(crate) radius: f32,
}

impl<V: Vector> Shape<V> {
    /// A ball. With a radius of zero, it is a point.
    #[inline]
    pub fn ball(center: V, radius: f32) -> Result<Self, Error> {
        check_point("center", center)?;
        check_radius("radius", radius)?;
        Ok(Self { corner: center, size: V::ORIGIN, radius })
    }

    /// The box from `corner` to `corner + size`. The size may be negative.
    #[inline]
    pub fn aligned_box(corner: V, size: V) -> Result<Self, Error> {
        check_point("the box's position", corner)?;
        check_point("the box's size", size)?;
        let shape = Self { corner: corner.lower(corner + size), size: size.upper(size * -1.0), radius: 0.0 };
        check_point("the box's end", shape.far_corner())?;
        Ok(shape)
    }

    /// The same shape round another centre.
    #[inline]
    pub fn moved_to(self, center: V) -> Result<Self, Error> {
        check_point("center", center)?;
        let shape = Self { corner: center - self.size * 0.5, ..self };
        check_point("the box's end", shape.far_corner())?;
        Ok(shape)
    }

    /// The middle of the shape.
    #[inline]
    pub fn center(&self) -> V {
        self.corner + self.size * 0.5
    }

    /// The radius of a ball, or zero for a box.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Whether it is a box. A box with no size is a point, which counts as a ball.
    #[inline]
    pub fn is_box(&self) -> bool {
        self.size != V::ORIGIN
    }

    /// The lowest corner and the size of the box itself, or of the box round a ball.
    pub fn bounding_box(&self) -> (V, V) {
        let reach = V::from_fn(|_| self.radius);
        (self.corner - reach, self.size + reach * 2.0)
    }

    /// A box that holds another, given in double precision.
    pub(crate) fn enclosing(min: DVec3, max: DVec3, radius: f32) -> Self {
        let (mut corner, mut size) = (V::narrow(min), V::ORIGIN);
        for axis in 0..V::AXES {
            if f64::from(corner[axis]) > min[axis] {
                corner[axis] = corner[axis].next_down();
            }
            let end = max[axis] as f32;
            let end = if f64::from(end) < max[axis] { end.next_up() } else { end };
            size[axis] = end - corner[axis];
            if corner[axis] + size[axis] < end {
                size[axis] = size[axis].next_up();
            }
        }
        Self { corner, size, radius }
    }

    #[inline]
    pub(crate) fn far_corner(&self) -> V {
        self.corner + self.size
    }

    /// The corners of the box that the radius grows.
    #[inline]
    pub(crate) fn core(&self) -> (DVec3, DVec3) {
        (self.corner.widen(), self.far_corner().widen())
    }

    #[inline]
    pub(crate) fn touches(&self, other: &Self) -> bool {
        let reach = f64::from(self.radius) + f64::from(other.radius);
        gap(self.core(), other.core()).length_squared() <= reach * reach
    }

    /// How far the surface is from a point, or zero from inside.
    #[inline]
    pub(crate) fn distance_to(&self, point: DVec3) -> f64 {
        (gap(self.core(), (point, point)).length() - f64::from(self.radius)).max(0.0)
    }
}

/// The space between two boxes along each axis.
#[inline]
fn gap((min, max): (DVec3, DVec3), (other_min, other_max): (DVec3, DVec3)) -> DVec3 {
    (min - other_max).max(other_min - max).max(DVec3::ZERO)
}
