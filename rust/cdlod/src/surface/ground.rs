//! What the algorithms ask of heights, so that one of each serves a [`Heightfield`] and a map in pages alike.

use std::ops::Deref;

use glam::{DVec2, UVec2};

use super::{HeightRange, Heightfield, SampleRect};

/// Full-detail ground in square pages. Neighbouring pages share their border samples.
pub trait Ground: Sync {
    /// A page has two to this power cells a side, or fewer at the map's far edges.
    const PAGE_SHIFT: u32;

    /// A hold on a page.
    type Page<'a>: Deref<Target = Heightfield>
    where
        Self: 'a;

    /// Columns and rows of samples.
    fn size(&self) -> UVec2;

    /// A range that holds all the ground.
    fn range(&self) -> HeightRange;

    /// A page, fetched now if it must be.
    fn page(&self, index: UVec2) -> Self::Page<'_>;

    /// A page, if it is in memory.
    fn loaded_page(&self, index: UVec2) -> Option<Self::Page<'_>> {
        Some(self.page(index))
    }

    /// Ground that holds a cell, and its first sample. It may be less than a page.
    #[inline]
    fn ground_at(&self, cell: UVec2) -> (Self::Page<'_>, UVec2) {
        let index = cell >> Self::PAGE_SHIFT;
        (self.page(index), index << Self::PAGE_SHIFT)
    }

    /// A range that holds a page's ground, known without fetching it. `None` if the page is known to have none.
    fn page_range(&self, index: UVec2) -> Option<HeightRange>;

    /// The same, or a closer one if the page is in memory. No answer may depend on which.
    #[inline]
    fn closest_known_range(&self, index: UVec2) -> Option<HeightRange> {
        self.page_range(index)
    }

    /// The most cells that a ray may cross.
    fn ray_reach(&self) -> Option<f64> {
        None
    }

    /// Whether other threads may be asked to fetch pages.
    fn suits_workers(&self) -> bool {
        true
    }

    /// The cell nearest to a column and a row.
    #[inline]
    fn cell_at(&self, point: DVec2) -> UVec2 {
        point.as_uvec2().min(self.size() - 2)
    }

    /// The pages that share out the samples of `rect`, each with its first sample and its share.
    fn shares_of(&self, rect: SampleRect) -> impl Iterator<Item = (Self::Page<'_>, UVec2, SampleRect)> {
        let last_page = (self.size() - 2) >> Self::PAGE_SHIFT;
        let start = (rect.start >> Self::PAGE_SHIFT).min(last_page);
        let end = if rect.is_empty() { start } else { ((rect.end - 1) >> Self::PAGE_SHIFT).min(last_page) + 1 };
        SampleRect { start, end }.samples().map(move |index| {
            // A border belongs to the page after it, if there is one.
            let end = UVec2::select(index.cmpeq(last_page), self.size(), (index + 1) << Self::PAGE_SHIFT);
            let first = index << Self::PAGE_SHIFT;
            (self.page(index), first, rect.intersection(SampleRect { start: first, end }))
        })
    }
}

/// Heights for a mesh. Each must depend on its sample alone, or patches will crack.
pub trait Samples {
    /// Columns and rows of samples.
    fn size(&self) -> UVec2;

    /// A sample's height, or its stand-in.
    fn filled_sample(&self, sample: UVec2) -> f32;

    /// Whether a sample is missing.
    fn is_hole(&self, sample: UVec2) -> bool;

    /// How far apart the samples are from which a normal should come.
    fn spacing(&self) -> u32 {
        1
    }
}

/// The heights that squares of a map span.
pub trait Bounds {
    /// Columns and rows of samples.
    fn size(&self) -> UVec2;

    /// The range of the square of `side` cells at `origin`, a cell of the map. `side` is a power of two that divides it.
    fn square_range(&self, origin: UVec2, side: u32) -> HeightRange;
}

impl Ground for Heightfield {
    const PAGE_SHIFT: u32 = (Self::MAX_SIDE - 1).ilog2();

    type Page<'a> = &'a Self;

    #[inline]
    fn size(&self) -> UVec2 {
        self.size()
    }

    #[inline]
    fn range(&self) -> HeightRange {
        self.filled_range()
    }

    #[inline]
    fn page(&self, _index: UVec2) -> &Self {
        self
    }

    #[inline]
    fn page_range(&self, _index: UVec2) -> Option<HeightRange> {
        Some(self.filled_range())
    }
}

impl Samples for Heightfield {
    fn size(&self) -> UVec2 {
        self.size()
    }

    fn filled_sample(&self, sample: UVec2) -> f32 {
        self.filled_sample(sample)
    }

    fn is_hole(&self, sample: UVec2) -> bool {
        self.is_hole(sample)
    }
}

impl Bounds for Heightfield {
    fn size(&self) -> UVec2 {
        self.size()
    }

    #[inline]
    fn square_range(&self, origin: UVec2, side: u32) -> HeightRange {
        self.bounds(origin, side).unwrap_or(HeightRange::EMPTY)
    }
}
