//! What patches are chosen for, and how the shader is told of one.

use quadland_cdlod::internal::Bounds;
use quadland_cdlod::{Camera, Cdlod, Frustum, HeightRange, Patch};

/// All that decides the patches, apart from the heights.
#[derive(Clone, PartialEq)]
pub struct View {
    /// The tree of squares.
    pub cdlod: Cdlod,
    /// The viewers.
    pub camera: Camera,
    /// A patch is seen if any of these sees it, or if there are none.
    pub frusta: Vec<Frustum>,
}

impl View {
    #[inline]
    pub(super) fn sees(&self, patch: &Patch, heights: HeightRange) -> bool {
        self.frusta.iter().any(|frustum| frustum.may_see_at(patch, heights, self.camera.anchor()))
    }

    pub(super) fn heights_of(&self, patch: &Patch, bounds: &dyn Bounds) -> HeightRange {
        bounds.square_range(patch.origin, self.cdlod.config().patch_size << patch.level)
    }
}

/// A patch as `_cdlod_patch` in the shader reads it: its first column with its level in the top byte, and its first row.
pub(super) type Entry = [u32; 2];

pub(super) fn entry_of(patch: &Patch) -> Entry {
    [patch.origin.x | patch.level << 24, patch.origin.y]
}
