//! The settings, and the limits within which they cannot crack.

use std::f32::consts::SQRT_2;

use super::Region;

/// A morph of no width would pop, and one over the whole band would need an infinite range.
const LEAST_MORPH_RATIO: f32 = 0.01;
const GREATEST_MORPH_RATIO: f32 = 0.95;

/// Room for rounding in the least range.
const RANGE_MARGIN: f32 = 1.001;

/// The most patches that `detail_range` may span, unless the region is no larger than a square of twice as many. This
/// keeps a selection to some hundred thousand patches a level, whatever the settings.
const MOST_PATCHES_IN_RANGE: u32 = 256;

/// Far beyond any region, and small enough that its square at the top level is finite.
const GREATEST_RANGE: f32 = 1e7;

/// How much detail to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CdlodConfig {
    /// Quads along the side of a patch. Raised to a power of two, from 2 to [`Self::MAX_PATCH_SIZE`].
    pub patch_size: u32,
    /// Cells of full detail round the camera. Each coarser level reaches twice as far.
    ///
    /// Raised to `2√2 * patch_size / (1 - morph_ratio)`, below which patches would crack. On a region of more than
    /// 512 x 512 patches it is lowered to 256 patches.
    pub detail_range: f32,
    /// The part of each level's band in which it morphs into the next. Kept from 0.01 to 0.95.
    pub morph_ratio: f32,
}

impl Default for CdlodConfig {
    fn default() -> Self {
        Self { patch_size: 16, detail_range: 96.0, morph_ratio: 0.3 }
    }
}

impl CdlodConfig {
    /// The most quads along the side of a patch.
    pub const MAX_PATCH_SIZE: u32 = 256;

    /// The nearest settings under which no heights and no camera can open a crack.
    ///
    /// A square of level `L + 1` is cut when its nearest point is within `R[L]`, so its farthest point is within
    /// `R[L] + D[L + 1]`, where `D` is its diagonal. Its uncut neighbours must not have begun to morph there:
    /// `R[L] + D[L + 1] <= S[L + 1]`. Every term doubles with each level, so one inequality covers them all.
    pub(super) fn made_safe(self, region: Region) -> Self {
        let patch_size = self.patch_size.clamp(2, Self::MAX_PATCH_SIZE).next_power_of_two();
        let morph_ratio = if self.morph_ratio.is_nan() { Self::default().morph_ratio } else { self.morph_ratio };
        let morph_ratio = morph_ratio.clamp(LEAST_MORPH_RATIO, GREATEST_MORPH_RATIO);

        let least = RANGE_MARGIN * 2.0 * SQRT_2 * patch_size as f32 / (1.0 - morph_ratio);
        let patches = ((region.cells() + patch_size - 1) / patch_size).as_u64vec2().element_product();
        let is_vast = patches > u64::from(2 * MOST_PATCHES_IN_RANGE).pow(2);
        let greatest = if is_vast { (MOST_PATCHES_IN_RANGE * patch_size) as f32 } else { GREATEST_RANGE };
        Self { patch_size, detail_range: self.detail_range.max(least).min(greatest), morph_ratio }
    }
}
