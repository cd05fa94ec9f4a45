//! Culling patches to what a camera sees.

use glam::{DAffine3, DVec4, Vec2, Vec3A, Vec4};

use super::Patch;
use crate::{HeightRange, Heightfield};

/// A volume bounded by up to eight planes, in a map's own space: columns, unscaled heights and rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frustum {
    /// The x, y, z and offset of four planes at a time. Spare planes are zero, and cull nothing.
    planes: [[Vec4; 4]; 2],
}

impl Frustum {
    /// The volume behind the first eight of `planes`, in a world where the map is placed by `map_to_world`.
    ///
    /// A plane `(x, y, z, d)` culls the points `p` with `dot((x, y, z), p) > d`. One that holds NaN culls nothing.
    pub fn new(planes: impl IntoIterator<Item = DVec4>, map_to_world: DAffine3) -> Self {
        let mut frustum = Self { planes: [[Vec4::ZERO; 4]; 2] };
        for (index, plane) in planes.into_iter().take(8).enumerate() {
            let normal = map_to_world.matrix3.transpose() * plane.truncate();
            let offset = plane.w - plane.truncate().dot(map_to_world.translation);
            for (lanes, value) in frustum.planes[index / 4].iter_mut().zip(normal.extend(offset).to_array()) {
                lanes[index % 4] = value as f32;
            }
        }
        frustum
    }

    /// Whether any part of the box round `patch` may be inside. Takes constant time.
    #[inline]
    pub fn may_see(&self, patch: &Patch, elevation: &Heightfield) -> bool {
        // A clipped patch has the bounds of the whole aligned square, which the min/max tree holds.
        let side = patch.size.max_element().next_power_of_two();
        elevation.bounds(patch.origin, side).is_some_and(|heights| self.may_see_at(patch, heights, Vec2::ZERO))
    }

    /// The same for a patch that spans `heights`, where the frustum's columns and rows count from `anchor`.
    #[doc(hidden)]
    #[inline]
    pub fn may_see_at(&self, patch: &Patch, heights: HeightRange, anchor: Vec2) -> bool {
        let (low, high) = (patch.origin.as_vec2() - anchor, (patch.origin + patch.size).as_vec2() - anchor);
        self.touches(Vec3A::new(low.x, heights.min, low.y), Vec3A::new(high.x, heights.max, high.y))
    }

    #[inline]
    fn touches(&self, low: Vec3A, high: Vec3A) -> bool {
        let (centre, half) = (low.midpoint(high), (high - low) * 0.5);
        self.planes.iter().all(|&[x, y, z, offset]| {
            let reach = x.abs() * half.x + y.abs() * half.y + z.abs() * half.z;
            !(x * centre.x + y * centre.y + z * centre.z - reach).cmpgt(offset).any()
        })
    }
}
