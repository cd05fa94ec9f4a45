//! The sculpting brush.

use glam::{DVec3, Vec3, Vec3Swizzles};

use super::{Ground, SampleRect, Surface};

impl<G: Ground> Surface<'_, G> {
    /// The edit, for [`Heightfield::set_region`](super::Heightfield::set_region), that lifts the ground by `amount` at
    /// `centre` and fades smoothly to nothing `radius` away, measured level. Both are in world units. Holes stay holes.
    ///
    /// `None` if the brush reaches no sample, or the height scale is zero, so that no edit could move the ground.
    pub fn sculpted(&self, centre: Vec3, radius: f32, amount: f32) -> Option<(SampleRect, Vec<f32>)> {
        let (centre, radius) = (centre.as_dvec3(), f64::from(radius));
        let rect = self.samples_near(centre, DVec3::splat(radius));
        if rect.is_empty() || radius <= 0.0 || self.height_scale == 0.0 {
            return None;
        }
        let up = self.to_world.matrix3.y_axis;
        let lift = f64::from(amount) / (self.height_scale * up.length().copysign(up.y));
        let middle = self.to_grid.transform_point3(centre).xz();
        let mut heights = vec![0.0; rect.area()];
        for (page, first, share) in self.ground.shares_of(rect) {
            for (sample, place) in share.samples().zip(share.relative_to(rect.start).rows(rect.size().x).flatten()) {
                let offset = self.to_world.transform_vector3((sample.as_dvec2() - middle).extend(0.0).xzy());
                let weight = (1.0 - offset.length_squared() / (radius * radius)).max(0.0).powi(2);
                heights[place] = (f64::from(page.sample(sample - first)) + lift * weight) as f32;
            }
        }
        Some((rect, heights))
    }
}
