//! How a map is cut into levels and pages.
//!
//! Level `k` holds every 2^k-th sample, bit for bit, and then the map's last column and row. Nothing is averaged, so
//! pages of two levels agree wherever they share a sample.

use glam::{BVec2, UVec2};
use quadland_cdlod::SampleRect;

use crate::Lattice;

/// Cells along the side of a page, counted on its own level.
pub const PAGE_SIDE: u32 = 256;

/// Samples that a page holds beyond its cells on every side, so that slopes need no second page.
pub(crate) const APRON: u32 = 1;

/// The name of a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PageKey {
    /// 0 is full detail.
    pub level: u32,
    /// Its column and row among the pages of its level.
    pub index: UVec2,
}

impl PageKey {
    /// A full-detail page.
    #[inline]
    pub(crate) fn finest(index: UVec2) -> Self {
        Self { level: 0, index }
    }

    /// The page of a level that lies over a full-detail cell.
    #[inline]
    pub(crate) fn over(cell: UVec2, level: u32) -> Self {
        Self { level, index: (cell >> level) / PAGE_SIDE }
    }

    /// The page of the same or a coarser `level` that this one lies on.
    pub(crate) fn ancestor(self, level: u32) -> Self {
        Self { level, index: self.index >> (level - self.level) }
    }
}

/// The levels and pages of a map of some size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pyramid {
    size: UVec2,
}

impl Pyramid {
    /// The most samples along a side. Up to here, an `f32` holds every column and row.
    pub const MAX_SIDE: u32 = (1 << 24) + 1;

    /// `None` unless each side has from 2 to [`Self::MAX_SIDE`] samples.
    pub fn new(size: UVec2) -> Option<Self> {
        (size.min_element() >= 2 && size.max_element() <= Self::MAX_SIDE).then_some(Self { size })
    }

    /// Columns and rows of samples at full detail.
    #[inline]
    pub fn size(self) -> UVec2 {
        self.size
    }

    /// Every sample at full detail.
    pub fn rect(self) -> SampleRect {
        SampleRect::new(UVec2::ZERO, self.size)
    }

    /// Columns and rows of cells on a level. The last of each may be narrow.
    #[inline]
    pub fn cells_at(self, level: u32) -> UVec2 {
        ((self.size - 2) >> level) + 1
    }

    /// Columns and rows of pages on a level.
    #[inline]
    pub fn pages_at(self, level: u32) -> UVec2 {
        (self.cells_at(level) - 1) / PAGE_SIDE + 1
    }

    /// The level that has one page.
    pub fn top_level(self) -> u32 {
        self.pages_at(0).max_element().next_power_of_two().ilog2()
    }

    /// The full-detail sample that a level's column and row stand for.
    #[inline]
    pub fn sample_of(self, level: u32, at: UVec2) -> UVec2 {
        (at << level).min(self.size - 1)
    }

    /// The samples at the corners of a page's cells, in its level's columns and rows. Neighbours share a row of them.
    pub fn corners(self, key: PageKey) -> SampleRect {
        SampleRect::new(key.index * PAGE_SIDE, UVec2::splat(PAGE_SIDE + 1)).intersection(self.samples_at(key.level))
    }

    /// All that a page holds, row by row: its [`Self::corners`], and the apron as far as the map has one.
    pub fn window(self, key: PageKey) -> SampleRect {
        self.corners(key).grown(APRON).intersection(self.samples_at(key.level))
    }

    /// The part of a level that stands for samples of `rect`.
    pub(crate) fn part_of_level(self, level: u32, rect: SampleRect) -> SampleRect {
        let rounded_up = |samples: UVec2| (samples + (1 << level) - 1) >> level;
        let end = UVec2::select(rect.end.cmpeq(self.size), self.cells_at(level) + 1, rounded_up(rect.end));
        SampleRect { start: rounded_up(rect.start), end }
    }

    /// The pages of a level whose windows hold a sample of `rect`.
    pub(crate) fn pages_holding(self, level: u32, rect: SampleRect) -> SampleRect {
        let part = self.part_of_level(level, rect);
        let near = if part.is_empty() { part } else { part.grown(APRON) };
        near.touched_squares(PAGE_SIDE).intersection(self.pages(level))
    }

    /// Every page of a level.
    pub fn pages(self, level: u32) -> SampleRect {
        SampleRect::new(UVec2::ZERO, self.pages_at(level))
    }

    /// The same as keys, row by row.
    pub(crate) fn keys(self, level: u32) -> impl Iterator<Item = PageKey> {
        self.pages(level).samples().map(move |index| PageKey { level, index })
    }

    /// The pages of the next finer level that lie on a page.
    pub(crate) fn children(self, key: PageKey) -> impl Iterator<Item = PageKey> {
        key.level.checked_sub(1).into_iter().flat_map(move |level| {
            let quarters = SampleRect::new(key.index * 2, UVec2::splat(2)).intersection(self.pages(level));
            quarters.samples().map(move |index| PageKey { level, index })
        })
    }

    /// A page's window as lattices, each with its place there. The map's last column and row may need their own.
    pub(crate) fn lattices(self, key: PageKey) -> impl Iterator<Item = (Lattice, SampleRect)> {
        let (window, last) = (self.window(key), self.cells_at(key.level));
        let is_even = (last << key.level).cmpeq(self.size - 1);
        let cut = UVec2::select(is_even, window.end, window.end.min(last));
        [BVec2::FALSE, BVec2::new(true, false), BVec2::new(false, true), BVec2::TRUE]
            .map(|is_rim| SampleRect {
                start: UVec2::select(is_rim, cut, window.start),
                end: UVec2::select(is_rim, window.end, cut),
            })
            .into_iter()
            .filter(|part| !part.is_empty())
            .map(move |part| {
                let first = self.sample_of(key.level, part.start);
                (Lattice { first, step: 1 << key.level, count: part.size() }, part.relative_to(window.start))
            })
    }

    /// The coarsest level that holds all of a lattice, and the lattice in that level's columns and rows.
    pub(crate) fn level_holding(self, lattice: Lattice) -> (u32, Lattice) {
        let on_rim = lattice.first.cmpeq(self.size - 1);
        let first = UVec2::select(on_rim, UVec2::ZERO, lattice.first);
        let level = (first.x | first.y | lattice.step).trailing_zeros().min(self.top_level());
        let first = UVec2::select(on_rim, self.cells_at(level), first >> level);
        (level, Lattice { first, step: lattice.step >> level, ..lattice })
    }

    /// Every sample of a level, in its own columns and rows.
    pub(crate) fn samples_at(self, level: u32) -> SampleRect {
        SampleRect::new(UVec2::ZERO, self.cells_at(level) + 1)
    }
}
