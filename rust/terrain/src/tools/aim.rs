//! Where a pointer's ray puts the brush.

use glam::{DVec2, Vec3};

use crate::{Placement, Snapshot};

/// Follows a pointer over the ground, and on over holes and past the rim, where its ray meets nothing.
#[derive(Default)]
pub struct Aim {
    /// The point and the normal of the ground that was last met.
    plane: Option<(Vec3, Vec3)>,
}

impl Aim {
    /// Where a brush of `radius` lies for a ray with a unit `direction`. `None` if it would be off the map.
    pub fn along(
        &mut self,
        map: &Snapshot,
        placement: &Placement,
        [origin, direction]: [Vec3; 2],
        reach: f32,
        radius: f32,
    ) -> Option<Vec3> {
        let surface = placement.surface(map)?;
        // Through a hole, the ray may meet the ground's underside.
        if let Some(hit) = surface.raycast(origin, direction, reach).filter(|hit| hit.normal.dot(direction) < 0.0) {
            self.plane = Some((hit.position, hit.normal));
            return Some(hit.position);
        }
        let (point, normal) = self.plane?;
        let distance = (point - origin).dot(normal) / direction.dot(normal);
        let position = origin + direction * distance;
        let sample = placement.point_under(position);
        let cells_off = sample.distance(sample.clamp(DVec2::ZERO, placement.frame.cells.as_dvec2()));
        let is_near = (0.0..reach).contains(&distance) && cells_off as f32 * placement.cell_width() < radius;
        (is_near && surface.height_at(position).is_none()).then_some(position)
    }
}
