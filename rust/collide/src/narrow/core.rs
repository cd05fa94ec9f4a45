//! The points of a convex shape, without its radius.

use std::hint::select_unpredictable;

use glam::{DMat3, DVec3};

use super::hull::Hull;

/// Points round an origin of their own, so that they are as precise anywhere.
#[derive(Clone, Copy)]
pub enum Core<'a> {
    Point,
    Segment([DVec3; 2]),
    /// Half of each of its edges.
    Box([DVec3; 3]),
    Hull(&'a Hull, DMat3),
}

impl Core<'_> {
    #[inline(always)]
    pub fn of_box(basis: DMat3, half: DVec3) -> Self {
        Self::Box([basis.x_axis * half.x, basis.y_axis * half.y, basis.z_axis * half.z])
    }

    /// The point that is farthest in a direction.
    #[inline(always)]
    pub fn support(&self, direction: DVec3) -> DVec3 {
        match *self {
            Self::Point => DVec3::ZERO,
            Self::Segment([a, b]) => select_unpredictable((b - a).dot(direction) > 0.0, b, a),
            Self::Box(halves) => halves.iter().map(|&half| half * 1f64.copysign(half.dot(direction))).sum(),
            Self::Hull(hull, basis) => basis * hull.support(basis.transpose() * direction),
        }
    }

    /// A point of it that is the nearest to a target, or nearly so, where that is quick to find.
    #[inline]
    pub fn point_near(&self, target: DVec3) -> Option<DVec3> {
        let along = |half: DVec3, target: DVec3| {
            half * (target.dot(half) / (half.length_squared() + f64::MIN_POSITIVE)).clamp(-1.0, 1.0)
        };
        match *self {
            Self::Segment([a, b]) => Some(a.midpoint(b) + along((b - a) * 0.5, target - a.midpoint(b))),
            Self::Box(halves) => Some(halves.iter().map(|&half| along(half, target)).sum()),
            Self::Point | Self::Hull(..) => None,
        }
    }

    /// Whether it is within `reach` of a target, where that is quick to tell.
    #[inline(always)]
    pub fn is_quickly_within(&self, target: DVec3, reach: f64) -> Option<bool> {
        let away = target - self.point_near(target)?;
        let (distance, clear) = (away.length(), (target - self.support(away)).dot(away));
        ((distance <= reach) | (clear > reach * distance)).then_some(distance <= reach)
    }

    /// An edge that holds its nearest point to a target, or is near that, where such is quick to find.
    #[inline]
    pub fn edge_near(&self, target: DVec3) -> Option<[DVec3; 2]> {
        match *self {
            Self::Segment(ends) => Some(ends),
            Self::Box([x, y, z]) => {
                let facing = |half: DVec3| half * 1f64.copysign(half.dot(target));
                // It is NaN for the third edge of a box in the plane, which is then never chosen.
                let excess = |half: DVec3| half.dot(target).abs() / half.length_squared();
                let (mut along, mut rest) = (x, [y, z]);
                for other in &mut rest {
                    (along, *other) =
                        select_unpredictable(excess(*other) < excess(along), (*other, along), (along, *other));
                }
                let middle = facing(rest[0]) + facing(rest[1]);
                Some([middle - along, middle + along])
            }
            Self::Point | Self::Hull(..) => None,
        }
    }

    /// At least the distance to the farthest point.
    #[inline(always)]
    pub fn reach(&self) -> f64 {
        match *self {
            Self::Point => 0.0,
            Self::Segment([a, b]) => a.abs().max(b.abs()).element_sum(),
            Self::Box(halves) => halves.iter().map(|half| half.abs().element_sum()).sum(),
            Self::Hull(hull, basis) => hull.reach * basis.to_cols_array().map(f64::abs).iter().sum::<f64>(),
        }
    }
}
