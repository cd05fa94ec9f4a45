//! Finer ground through the samples of a coarser map: smooth patches, and detail in proportion to the relief.
//!
//! Saved games depend on every bit of these heights. So they use only arithmetic that IEEE 754 fixes, and no constant
//! or order of operations here may change.

mod detail;
mod knot;
mod originals;
mod patches;
#[cfg(test)]
mod tests;

use glam::UVec2;
use quadland_cdlod::HeightRange;

use self::detail::Detail;
use self::knot::{MOST_RELIEF, OVERSHOOT};
use self::originals::Originals;
use self::patches::{MOST_DETAIL, Patches};
use crate::Lattice;

/// How to make a map's cells smaller.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Refinement {
    /// Refined cells along an original one: a power of two, from 1 to 64.
    pub factor: u32,
    /// How much detail to add: finite, and 0 or more. 1 is natural.
    pub roughness: f32,
    /// Chooses the detail.
    pub seed: u64,
}

impl Refinement {
    /// The original samples on each side that can affect a refined one.
    pub(crate) const REACH: u32 = 3;

    /// The heights of a lattice of refined samples, row by row. `base` gives those of the original, with NaN for holes.
    ///
    /// `base` is called once, unless the samples are off the originals and over four original cells apart. Then it is
    /// called up to 36 times, for lattices no larger than this one.
    pub(crate) fn read(&self, lattice: Lattice, base_size: UVec2, base: impl Fn(Lattice) -> Vec<f32>) -> Vec<f32> {
        let Lattice { first, step, count } = lattice;
        if first % self.factor == UVec2::ZERO && (step >= self.factor || count == UVec2::ONE) {
            return base(Lattice { first: first / self.factor, step: (step / self.factor).max(1), count });
        }
        let originals = Originals::fetch(lattice, self.factor, base_size, base);
        let mut heights = Patches::new(&originals, Detail::new(self.seed, self.factor), self.roughness).heights();

        let has_holes = originals.has_holes();
        for (heights, &row) in heights.chunks_mut(count.x as usize).zip(&originals.rows.stops) {
            for (height, &column) in heights.iter_mut().zip(&originals.columns.stops) {
                if row.share == 0.0 && column.share == 0.0 {
                    *height = originals.at(column.cell, row.cell);
                } else if has_holes && !originals.is_solid(column, row) {
                    *height = f32::NAN;
                }
            }
        }
        heights
    }

    /// A range that holds every refined height, given that of the originals within [`Self::REACH`].
    pub(crate) fn bounds(&self, original: HeightRange) -> HeightRange {
        let HeightRange { min, max } = original;
        if self.factor == 1 || min >= max {
            return original;
        }
        let rounding = 8.0 * f32::EPSILON * min.abs().max(max.abs()).max(f32::MIN_POSITIVE);
        let margin = (max - min) * (OVERSHOOT + MOST_RELIEF * MOST_DETAIL * self.roughness) + rounding;
        HeightRange { min: (min - margin).max(f32::MIN), max: (max + margin).min(f32::MAX) }
    }
}
