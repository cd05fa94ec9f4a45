//! The heights that patches span, for culling them and for finding how far a viewer is from the ground.

use foldhash::HashMap;
use glam::UVec2;
use quadland_cdlod::internal::{Bounds, BoundsTree, Ground};
use quadland_cdlod::{HeightRange, SampleRect};

use super::tile::Resident;
use crate::{PAGE_SIDE, PageKey, Snapshot};

/// For a caller that may wait for pages.
pub struct FetchedBounds<'a> {
    /// The map.
    pub map: &'a Snapshot,
    /// Quads along the side of a patch.
    pub patch_size: u32,
}

impl Bounds for FetchedBounds<'_> {
    fn size(&self) -> UVec2 {
        self.map.size()
    }

    fn square_range(&self, origin: UVec2, side: u32) -> HeightRange {
        self.map.whole_square_range(origin, side).unwrap_or_else(|| {
            let level = level_of(side, self.patch_size).min(self.map.pyramid().top_level());
            let side = (side >> level).max(BoundsTree::LEAF_SIDE);
            let within = (origin >> level) % PAGE_SIDE / side * side;
            self.map.page_at(PageKey::over(origin, level)).bounds(within, side).unwrap_or(HeightRange::EMPTY)
        })
    }
}

/// The same from the pages that the GPU has, and from coarser ones where it has none.
pub(super) struct ResidentBounds<'a> {
    pub map: &'a Snapshot,
    pub pages: &'a HashMap<PageKey, Resident>,
    pub base_level: u32,
    pub patch_size: u32,
    /// The answer for every square, if there is one.
    pub everywhere: Option<HeightRange>,
}

impl Bounds for ResidentBounds<'_> {
    fn size(&self) -> UVec2 {
        self.map.size()
    }

    fn square_range(&self, origin: UVec2, side: u32) -> HeightRange {
        if let Some(range) = self.everywhere.or_else(|| self.map.whole_square_range(origin, side)) {
            return range;
        }
        let tree_of = |key: PageKey| self.pages.get(&key)?.summary.tree.as_ref();
        let level = self.base_level;
        if side >> level > PAGE_SIDE {
            let pages = SampleRect::new(PageKey::over(origin, level).index, UVec2::splat((side >> level) / PAGE_SIDE));
            let indices = pages.intersection(self.map.pyramid().pages(level)).samples();
            let ranges = indices.filter_map(|index| Some(tree_of(PageKey { level, index })?.range()));
            return ranges.fold(HeightRange::EMPTY, HeightRange::union);
        }
        let on_level = |level: u32| {
            let [leaf, leaves] =
                [(origin >> level) % PAGE_SIDE, UVec2::splat(side >> level)].map(|cells| cells / BoundsTree::LEAF_SIDE);
            Some(tree_of(PageKey::over(origin, level))?.range_over(leaf, leaves.x.max(1).ilog2()))
        };
        (level_of(side, self.patch_size).min(level)..=level).find_map(on_level).unwrap_or_else(|| self.map.range())
    }
}

/// The level whose samples are the vertices of a patch of `side` cells. Finer ones would only cost more to fetch.
fn level_of(side: u32, patch_size: u32) -> u32 {
    (side / patch_size).max(1).ilog2()
}
