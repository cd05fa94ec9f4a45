//! How high and how low a map's ground is, found with as few pages as can be.

use glam::UVec2;
use quadland_cdlod::internal::{BoundsTree, Ground};
use quadland_cdlod::{HeightRange, SampleRect};

use super::Snapshot;
use super::snapshot::Pages;
use crate::PAGE_SIDE;

/// The most pages whose ranges one answer looks at. Past that, the whole map's range stands for theirs.
const MOST_PAGES: usize = 1 << 16;

impl Snapshot {
    /// The lowest and the highest ground, or `None` if it is all holes. For computed ground it is a bound.
    pub fn height_range(&self) -> Option<HeightRange> {
        match &self.pages {
            Pages::Whole(pages) if !pages.has_holes() => return Some(self.range()),
            Pages::Fetched(pages) => {
                let nature = pages.nature;
                let is_known = nature.has_an_exact_range && pages.edits.sheet.is_empty();
                if is_known || nature.is_computed || self.pyramid.pages(0).area() > MOST_PAGES {
                    return pages.range;
                }
            }
            Pages::Whole(_) => {}
        }
        let pages = self.pyramid.pages(0).samples().filter_map(|index| Some((index, self.page_range(index)?)));
        let mut pages: Vec<_> = pages.collect();
        let (min, max) = (self.least(&mut pages, |range| range.min)?, -self.least(&mut pages, |range| -range.max)?);
        Some(HeightRange { min, max })
    }

    /// The range of the heights before they were edited. Snow lies by this, so that an edit changes the look only where it is.
    pub fn original_range(&self) -> HeightRange {
        self.original_range.unwrap_or_else(|| self.range())
    }

    /// A range that holds the ground of some samples. It fetches nothing.
    pub(crate) fn range_in(&self, rect: SampleRect) -> Option<HeightRange> {
        let pages = self.squares_under(rect, PAGE_SIDE);
        if pages.area() > MOST_PAGES || self.nature().is_computed && pages.area() > 4 {
            return Some(self.range());
        }
        pages.samples().filter_map(|index| self.page_range(index)).reduce(HeightRange::union)
    }

    /// A closer range for a few samples, for which stored pages are fetched.
    pub(crate) fn close_range_in(&self, rect: SampleRect) -> Option<HeightRange> {
        if self.nature().is_computed {
            return self.range_in(rect);
        }
        let side = (rect.size().max_element() / 3).next_power_of_two().clamp(BoundsTree::LEAF_SIDE, PAGE_SIDE);
        let origins = self.squares_under(rect, side).samples().map(|square| square * side);
        origins.filter_map(|at| self.page(at / PAGE_SIDE).bounds(at % PAGE_SIDE, side)).reduce(HeightRange::union)
    }

    /// The fewest aligned squares of cells that have all of `rect` among their corners.
    fn squares_under(&self, rect: SampleRect, side: u32) -> SampleRect {
        let start = rect.start.min(self.size() - 2);
        let last = rect.end.min(self.size()).saturating_sub(UVec2::splat(2)).max(start);
        SampleRect { start: start / side, end: last / side + 1 }
    }

    /// The least that `end` gives for any page's ground. Only pages whose bounds leave it in doubt are fetched.
    fn least(&self, pages: &mut [(UVec2, HeightRange)], end: fn(HeightRange) -> f32) -> Option<f32> {
        pages.sort_unstable_by(|one, other| end(one.1).total_cmp(&end(other.1)));
        let mut least = f32::INFINITY;
        for &(index, bound) in &*pages {
            if end(bound) >= least {
                break;
            }
            least = least.min(self.page(index).height_range().map_or(f32::INFINITY, end));
        }
        least.is_finite().then_some(least)
    }
}

pub(crate) fn joined(one: Option<HeightRange>, other: Option<HeightRange>) -> Option<HeightRange> {
    one.into_iter().chain(other).reduce(HeightRange::union)
}
