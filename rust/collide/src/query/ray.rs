//! Rays, segments and swept balls.

use std::marker::PhantomData;

use super::course::Course;
use crate::error::{check_direction, check_not_negative, check_point, check_radius};
use crate::narrow::Line;
use crate::{Error, Vector};

/// A ray or a segment, which may sweep a ball along itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray<V> {
    pub(super) course: Course,
    pub(super) radius: f32,
    pub(super) hits_bounds: bool,
    space: PhantomData<V>,
}

impl<V: Vector> Ray<V> {
    /// An endless ray. The direction may have any length but zero.
    #[inline]
    pub fn new(origin: V, direction: V) -> Result<Self, Error> {
        check_point("origin", origin)?;
        check_direction("direction", direction)?;
        Ok(Self::along(Course::new(Line::new(origin.widen(), direction.widen()), f64::INFINITY)))
    }

    /// The ray from one point that ends at another. If they are equal, it can hit only what is at that point.
    #[inline]
    pub fn segment(from: V, to: V) -> Result<Self, Error> {
        check_point("from", from)?;
        check_point("to", to)?;
        Ok(Self::along(Course::step(from.widen(), to.widen() - from.widen())))
    }

    #[inline]
    fn along(course: Course) -> Self {
        Self { course, radius: 0.0, hits_bounds: false, space: PhantomData }
    }

    /// Ends the ray at a distance, which may be infinite.
    #[inline]
    pub fn with_max_distance(self, max_distance: f64) -> Result<Self, Error> {
        check_not_negative("max_distance", max_distance)?;
        Ok(Self { course: Course { max_distance, ..self.course }, ..self })
    }

    /// Sweeps a ball of this radius along the ray.
    ///
    /// A ball that starts against a surface, give or take rounding, hits it at distance zero if it heads into it. Along
    /// it or away from it, it is free.
    #[inline]
    pub fn with_radius(self, radius: f32) -> Result<Self, Error> {
        check_radius("radius", radius)?;
        Ok(Self { course: self.course.for_reach(radius.into()), radius, ..self })
    }

    /// Whether an object that the ray starts in is hit, at distance zero. By default it is passed over.
    #[inline]
    pub fn with_hit_from_inside(self, hit_from_inside: bool) -> Self {
        Self { course: Course { hit_from_inside, ..self.course }, ..self }
    }

    /// Hits the boxes round the objects in place of the objects, for a narrow phase of your own.
    #[inline]
    pub fn against_bounds(self) -> Self {
        Self { hits_bounds: true, ..self }
    }
}
