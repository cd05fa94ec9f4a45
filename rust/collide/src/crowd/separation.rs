//! Pushes that part balls from what they overlap.

use glam::DVec3;

use crate::query::Limit;
use crate::{Error, Id, Shape, SpatialIndex, Vector};

/// Multiples of this angle stay evenly spread round the circle.
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;

impl<V: Vector> SpatialIndex<V> {
    /// For each listed ball, the sum of its pushes out of the objects in `mask` that it overlaps.
    ///
    /// Two listed balls share their overlap equally; anything else pushes by the whole of it. Balls with equal centres
    /// part in opposite directions that depend only on their ids, and that are level (`y = 0`) in 3D.
    ///
    /// More than 2^28 overlaps in all are refused.
    pub fn separation(&self, ids: &[Id], mask: u32) -> Result<Vec<V>, Error> {
        let mut listed = vec![0u64; self.tree.ids.slot_count().div_ceil(64)];
        for &id in ids {
            if self.shape(id)?.is_box() {
                return Err(Error::NotABall(id));
            }
            listed[id.slot() / 64] |= 1 << (id.slot() % 64);
        }
        let share = |id: Id| if listed[id.slot() / 64] >> (id.slot() % 64) & 1 == 1 { 0.5 } else { 1.0 };
        let count = |item: usize| Ok(self.overlapping(self.shape(ids[item])?, mask).count_up_to(usize::MAX));
        let (mut limit, mut overlaps) = (Limit::new("overlaps", ids.len(), count), 0);
        let total_push = |(item, &id): (usize, &Id)| {
            let ball = self.shape(id)?;
            let mut total = DVec3::ZERO;
            for other in self.overlapping(ball, mask).filter(|&other| other != id) {
                total += push(&ball, &self.shape(other)?, || parting::<V>(id, other)) * share(other);
                overlaps += 1;
            }
            limit.check(item + 1, overlaps)?;
            Ok(V::narrow(total))
        };
        ids.iter().enumerate().map(total_push).collect()
    }
}

/// The shortest move that takes a ball out of an obstacle that it touches.
fn push<V: Vector>(ball: &Shape<V>, obstacle: &Shape<V>, parting: impl FnOnce() -> DVec3) -> DVec3 {
    let (center, (min, max)) = (ball.corner.widen(), obstacle.core());
    let reach = f64::from(ball.radius) + f64::from(obstacle.radius);
    let away = center - center.clamp(min, max);
    if away != DVec3::ZERO {
        return away * (reach / away.length() - 1.0);
    }
    if !obstacle.is_box() {
        return parting() * reach;
    }
    let faces = (0..V::AXES).flat_map(|axis| {
        [(center[axis] - min[axis], -DVec3::AXES[axis]), (max[axis] - center[axis], DVec3::AXES[axis])]
    });
    faces.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(DVec3::ZERO, |(depth, outward)| outward * (depth + reach))
}

/// A unit vector that is opposite for the two orders of a pair, and varies between pairs so that a pile spreads out.
fn parting<V: Vector>(id: Id, other: Id) -> DVec3 {
    let (sin, cos) = ((id.slot() + other.slot()) as f64 * GOLDEN_ANGLE).sin_cos();
    let direction = DVec3::X * cos + DVec3::AXES[V::AXES - 1] * sin;
    if id < other { direction } else { -direction }
}
