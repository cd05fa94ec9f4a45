//! What is not wholly outside any of some planes.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::DVec3;

use super::region::{Region, Verdict};
use crate::error::check_direction;
use crate::lanes::{Entries, LaneSet, SLACK, WIDTH};
use crate::narrow::Body;
use crate::{Error, Vector};

#[derive(Clone, Copy, Debug)]
pub struct Plane {
    /// It points out. It is not a unit vector, as making it one would round away exact touches.
    normal: DVec3,
    offset: f64,
    normal_length: f64,
}

impl Plane {
    pub fn new(normal: DVec3, offset: f64) -> Self {
        Self { normal, offset, normal_length: normal.length() }
    }

    #[inline(always)]
    pub fn judge<V: Vector, S: Simd>(&self, entries: &Entries<V, S>) -> Verdict {
        let (normal, offset) = (V::narrow(self.normal / self.normal_length), (self.offset / self.normal_length) as f32);
        let mut height = -entries.radius - offset;
        let mut size: f32x16<S> = entries.radius + offset.abs();
        for axis in 0..V::AXES {
            let nearest = if normal[axis] > 0.0 { entries.min[axis] } else { entries.max[axis] };
            height += nearest * normal[axis];
            size += nearest.abs();
        }
        // An infinite extent gives NaN, which is neither surely in nor surely out.
        let doubt = size * SLACK + f32::MIN_POSITIVE;
        Verdict { maybe: LaneSet::of(!height.simd_gt(doubt)), sure: LaneSet::of(height.simd_lt(-doubt)) }
    }
}

/// The inside of some planes, such as a camera's frustum.
///
/// It finds each object that is not wholly outside one of them. Near a corner, that takes in a few that touch no inner point.
#[derive(Clone, Debug)]
pub struct Planes(Vec<Plane>);

impl Planes {
    /// Each plane is a normal, which points out and may have any length but zero, and its dot product with the plane's points.
    pub fn new<V: Vector>(planes: &[(V, f32)]) -> Result<Self, Error> {
        let plane = |(i, &(normal, offset)): (usize, &(V, f32))| {
            check_direction(format_args!("planes[{i}].normal"), normal)?;
            if !offset.is_finite() {
                return Err(Error::invalid(format_args!("planes[{i}].d"), offset, "finite"));
            }
            Ok(Plane::new(normal.widen(), offset.into()))
        };
        planes.iter().enumerate().map(plane).collect::<Result<_, _>>().map(Self)
    }
}

impl<V: Vector> Region<V> for Planes {
    #[inline(always)]
    fn judge<S: Simd>(&self, entries: &Entries<V, S>) -> Verdict {
        let mut all = Verdict { maybe: LaneSet::first(WIDTH), sure: LaneSet::first(WIDTH) };
        for plane in &self.0 {
            let Verdict { maybe, sure } = plane.judge(entries);
            all = Verdict { maybe: all.maybe & maybe, sure: all.sure & sure };
        }
        all
    }

    fn finds(&self, body: &Body<'_, V>) -> bool {
        let proxy = body.proxy();
        self.0.iter().all(|plane| {
            let nearest = proxy.origin + proxy.core.support(-plane.normal);
            nearest.dot(plane.normal) - proxy.radius * plane.normal_length <= plane.offset
        })
    }
}
