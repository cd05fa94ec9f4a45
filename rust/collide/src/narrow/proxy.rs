//! Any convex shape as the hull of some points, grown by a radius.

use glam::{DMat3, DVec3};

use super::core::Core;
use super::gjk::{self, Closest};
use super::{Clearance, Contact};

/// Shapes that are this near, as a share of their size, touch. It is far wider than the rounding of the tests, and far
/// narrower than that of their input.
const TOLERANCE: f64 = 1.0 / (1u64 << 42) as f64;

#[derive(Clone, Copy)]
pub struct Proxy<'a> {
    pub origin: DVec3,
    pub core: Core<'a>,
    pub radius: f64,
    /// How many dimensions its space has.
    pub axes: usize,
}

impl Proxy<'_> {
    #[inline]
    pub fn ball(center: DVec3, radius: f64, axes: usize) -> Self {
        Self { origin: center, core: Core::Point, radius, axes }
    }

    /// The gap below which two shapes touch.
    #[inline(always)]
    pub fn tolerance(&self, other: &Self) -> f64 {
        let size = self.core.reach() + other.core.reach() + self.radius + other.radius;
        (size + (self.origin - other.origin).abs().element_sum()) * TOLERANCE
    }

    #[inline]
    pub fn touches(&self, other: &Self) -> bool {
        // In one order, so that it does not matter which of two objects asks.
        let rank = |proxy: &Self| (!matches!(proxy.core, Core::Point), proxy.origin.to_array());
        let (a, b) = if rank(self) <= rank(other) { (self, other) } else { (other, self) };
        let (offset, tolerance) = (a.origin - b.origin, a.tolerance(b));
        let reach = a.radius + b.radius + tolerance;
        if let Core::Point = a.core
            && let Some(is_within) = b.core.is_quickly_within(offset, reach)
        {
            return is_within;
        }
        let is_settled = |least: f64, most: f64| most <= reach || least > reach;
        gjk::closest(&a.core, offset, &b.core, tolerance, is_settled).distance <= reach
    }

    /// The closest points of the two cores.
    fn closest_to(&self, other: &Self) -> Closest {
        gjk::closest(&other.core, other.origin - self.origin, &self.core, self.tolerance(other), |_, _| false)
    }

    /// How far the surface is from a point, or zero from inside.
    pub fn distance_to(&self, point: DVec3) -> f64 {
        let point = Self::ball(point, 0.0, self.axes);
        let gap = self.closest_to(&point).distance - self.radius;
        if gap > self.tolerance(&point) { gap } else { 0.0 }
    }

    /// How far another shape is, unless their cores meet.
    pub fn clearance_of(&self, other: &Self) -> Option<Clearance> {
        let closest = self.closest_to(other);
        (closest.distance > 0.0).then(|| Clearance {
            gap: closest.distance - self.radius - other.radius,
            contact: self.contact(closest.point, closest.away / closest.distance),
        })
    }

    /// The surface over a point of the core.
    #[inline]
    pub fn contact(&self, point: DVec3, normal: DVec3) -> Contact {
        Contact { position: self.origin + point + normal * self.radius, normal }
    }

    /// The shortest way out for a point of the core. If the core has no face, it is as near to `wish` as can be.
    pub fn way_out(&self, point: DVec3, wish: DVec3) -> Clearance {
        let point = point - self.origin;
        let faces = |normals: &[DVec3], edges: [DVec3; 3]| {
            let turn = DMat3::from_cols_array_2d(&self.face_normals(edges).map(Into::into));
            let normals = normals.iter().filter_map(|&normal| (turn * normal).try_normalize());
            let depth = |normal: DVec3| ((self.core.support(normal) - point).dot(normal), normal);
            normals.flat_map(|normal| [-normal, normal]).map(depth).min_by(|a, b| a.0.total_cmp(&b.0))
        };
        let nearest = match self.core {
            Core::Point | Core::Segment(_) => None,
            Core::Box(halves) => faces(&DVec3::AXES[..self.axes], halves),
            Core::Hull(hull, basis) => faces(hull.normals(self.axes), [basis.x_axis, basis.y_axis, basis.z_axis]),
        };
        let (depth, normal) = nearest.unwrap_or_else(|| (0.0, self.across(wish)));
        Clearance { gap: -depth - self.radius, contact: self.contact(point + normal * depth, normal) }
    }

    /// For each of three edges, the normal of the other two. In the plane, the third edge stands on it.
    #[inline]
    pub fn face_normals(&self, [x, y, z]: [DVec3; 3]) -> [DVec3; 3] {
        let z = if self.axes == 2 { DVec3::Z } else { z };
        [y.cross(z), z.cross(x), x.cross(y)]
    }

    /// A unit vector at right angles to a core that lies on one line.
    fn across(&self, wish: DVec3) -> DVec3 {
        let span = |axis: DVec3| self.core.support(axis) - self.core.support(-axis);
        let Some(along) = DVec3::AXES.into_iter().find_map(|axis| span(axis).try_normalize()) else { return wish };
        let across = [wish, DVec3::X, DVec3::Y].map(|wish| wish.reject_from_normalized(along));
        across.into_iter().find(|across| across.length_squared() > 0.1).map_or(wish, DVec3::normalize)
    }
}
