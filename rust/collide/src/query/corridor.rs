//! The broad test of everything that moves along a line.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16};
use glam::DVec3;

use crate::Vector;
use crate::lanes::{Entries, SLACK};
use crate::narrow::Line;

/// So many floats down from any is at least [`SLACK`] less.
const SLACK_STEPS: i32 = (2.0 * SLACK / f32::EPSILON) as i32;

/// The space that a box sweeps.
pub struct Corridor<V> {
    origin: V,
    inverse_direction: V,
    padding: V,
    length: f32,
}

impl<V: Vector> Corridor<V> {
    /// The box is centred on the line, and reaches `half_size` to each side.
    #[inline]
    pub fn new(line: &Line, half_size: DVec3, length: f64) -> Self {
        let origin = V::narrow(line.origin);
        let padding = V::narrow(half_size + (origin.widen() - line.origin).abs());
        // The padding is never zero. So a line that is parallel to a face gets the NaN of zero times infinity only
        // from an entry that it misses, and then either verdict will do.
        let padding = V::from_fn(|axis| padding[axis] * (1.0 + SLACK) + f32::MIN_POSITIVE);
        Self {
            origin,
            inverse_direction: V::narrow(line.direction_length / line.direction),
            padding,
            length: (length as f32).abs(),
        }
    }

    /// At most the distance at which the box meets each entry, and the lanes that it may meet.
    #[inline(always)]
    pub fn lower_bounds<S: Simd>(&self, simd: S, entries: &Entries<V, S>) -> (f32x16<S>, mask32x16<S>) {
        // Distances are compared by their bits, as keys are. That only muddles negative ones, which all lie behind.
        let radius = entries.radius * (1.0 + SLACK);
        let (mut entry, mut exit) = (i32x16::splat(simd, 0), i32x16::splat(simd, self.length.to_bits() as i32));
        for axis in 0..V::AXES {
            let (origin, inverse, padding) =
                (self.origin[axis], self.inverse_direction[axis], radius + self.padding[axis]);
            let low: i32x16<S> = ((entries.min[axis] - origin - padding) * inverse).bitcast();
            let high: i32x16<S> = ((entries.max[axis] - origin + padding) * inverse).bitcast();
            entry = entry.max(low.min(high));
            exit = exit.min(low.max(high));
        }
        let entry = entry - SLACK_STEPS;
        (entry.bitcast(), entry.simd_le(exit))
    }
}
