//! The objects whose centres are in a cone.

use std::f64::consts::{FRAC_PI_2, PI};

use fearless_simd::Simd;
use glam::DVec3;

use super::planes::Plane;
use super::region::{Reach, Region, Verdict};
use crate::error::{check_direction, check_not_negative, check_point};
use crate::lanes::{Entries, LaneSet};
use crate::narrow::Body;
use crate::{Error, Vector};

/// Widens the angle, so that a centre on the cone's side is in it even if the angle came through single precision.
const ANGLE_TOLERANCE: f64 = 2e-7;

/// A field of view, or the arc of a blow. It finds the objects whose centres are in it.
#[derive(Clone, Copy, Debug)]
pub struct Cone<V: Vector> {
    apex: DVec3,
    axis: DVec3,
    sin: f64,
    cos: f64,
    reach: f64,
    ball: Reach<V>,
    /// Planes round a cone that is narrow enough to have them.
    sides: Option<[Plane; 4]>,
}

impl<V: Vector> Cone<V> {
    /// Everything within `reach` of the apex, which may be infinite, and within `half_angle` radians of the direction.
    pub fn new(apex: V, direction: V, half_angle: f64, reach: f64) -> Result<Self, Error> {
        check_point("apex", apex)?;
        check_direction("direction", direction)?;
        check_not_negative("half_angle", half_angle)?;
        check_not_negative("reach", reach)?;
        let (apex, axis) = (apex.widen(), direction.widen().normalize());
        let angle = half_angle + ANGLE_TOLERANCE;
        // The system's own sine may differ in its last bit from one platform to the next.
        let (sin, cos) = if angle < PI { libm::sincos(angle) } else { (0.0, -1.0) };
        let across = if V::AXES == 2 { axis.cross(DVec3::Z) } else { axis.any_orthonormal_vector() };
        let sides = [across, -across, axis.cross(across), across.cross(axis)].map(|outward| {
            let normal = outward * cos - axis * sin;
            Plane::new(normal, normal.dot(apex))
        });
        Ok(Self {
            apex,
            axis,
            sin,
            cos,
            reach,
            ball: Reach::new(apex, reach),
            sides: (angle < FRAC_PI_2).then_some(sides),
        })
    }
}

impl<V: Vector> Region<V> for Cone<V> {
    #[inline(always)]
    fn judge<S: Simd>(&self, entries: &Entries<V, S>) -> Verdict {
        let mut maybe = self.ball.judge(entries).maybe;
        for side in self.sides.iter().flat_map(|sides| &sides[..2 * (V::AXES - 1)]) {
            maybe = maybe & side.judge(entries).maybe;
        }
        Verdict { maybe, sure: LaneSet::default() }
    }

    #[inline]
    fn finds(&self, body: &Body<'_, V>) -> bool {
        let offset = body.center().widen() - self.apex;
        offset.length() <= self.reach && offset.cross(self.axis).length() * self.cos <= offset.dot(self.axis) * self.sin
    }
}
