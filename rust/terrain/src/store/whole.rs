//! The pages of a map that is all in memory. They are edited in place.

use std::borrow::Cow;
use std::sync::Arc;

use glam::UVec2;
use quadland_cdlod::internal::{BoundsTree, marked_height};
use quadland_cdlod::{HeightRange, Heightfield, HeightfieldError, SampleRect, with_workers};
use rayon::prelude::*;

use crate::lattice::{cut, index_in};
use crate::{Lattice, PAGE_SIDE, PageKey, Pyramid};

#[derive(Clone)]
pub(super) struct WholePages {
    pyramid: Pyramid,
    columns: usize,
    pages: Vec<Arc<Heightfield>>,
    /// Its leaves are the pages.
    pub tree: BoundsTree,
}

impl WholePages {
    pub fn new(size: UVec2, heights: Cow<[f32]>) -> Result<Self, HeightfieldError> {
        Heightfield::check_size(size)?;
        let pyramid = Pyramid::new(size).ok_or(HeightfieldError::Size(size))?;
        let solid_page = |rect: SampleRect| {
            let heights = cut(&heights, size.x, rect);
            let is_solid = heights.iter().fold(true, |solid, height| solid & !height.is_nan());
            is_solid.then(|| Heightfield::new(rect.size(), heights).ok())?
        };
        let is_full = heights.len() == pyramid.rect().area();
        if let Some(pages) = is_full.then(|| Self::of(pyramid, solid_page)).flatten() {
            return Ok(pages);
        }
        // The whole map says best what is wrong, and blends the stand-ins of holes that are wider than a page.
        let field = Heightfield::new(size, heights.into_owned())?;
        Ok(Self::of(pyramid, |rect| Some(field.part(rect))).expect("every page is given"))
    }

    /// `None` if any page is.
    pub fn of(pyramid: Pyramid, page_of: impl Fn(SampleRect) -> Option<Heightfield> + Sync) -> Option<Self> {
        let indices: Vec<_> = pyramid.pages(0).samples().collect();
        let page = |&index: &UVec2| page_of(pyramid.corners(PageKey::finest(index))).map(Arc::new);
        let pages: Option<_> = match indices.len() {
            1 => indices.iter().map(page).collect(),
            _ => with_workers(|| indices.par_iter().map(page).collect()),
        };
        let (columns, tree) = (pyramid.pages_at(0).x as usize, BoundsTree::with_leaves(pyramid.pages_at(0)));
        let mut whole = Self { pyramid, columns, pages: pages?, tree };
        whole.measure(pyramid.pages(0));
        Some(whole)
    }

    #[inline]
    pub fn page(&self, index: UVec2) -> &Heightfield {
        &self.pages[place_of(index, self.columns)]
    }

    pub fn has_holes(&self) -> bool {
        self.pages.iter().any(|page| page.has_holes())
    }

    /// Takes heights that have been checked. Returns the samples that may have changed, stand-ins included.
    pub fn set_region(&mut self, rect: SampleRect, heights: &[f32]) -> SampleRect {
        let touched = rect.touched_squares(PAGE_SIDE).intersection(self.pyramid.pages(0));
        let mut changed = rect;
        for index in touched.samples() {
            let page = Arc::make_mut(&mut self.pages[place_of(index, self.columns)]);
            changed = changed.union(write_share(page, index, rect, heights));
        }
        self.measure(touched);
        changed
    }

    pub fn read_with_holes(&self, lattice: Lattice) -> Vec<f32> {
        let mut heights = vec![0.0; lattice.area()];
        self.read(lattice, lattice.count.x, &mut heights, |height, is_hole| if is_hole { f32::NAN } else { height });
        heights
    }

    /// Fills `heights` with the [`marked_height`]s of a page's window. Returns whether any is a hole.
    pub fn read_marked_window(&self, key: PageKey, heights: &mut [f32]) -> bool {
        let (width, mut has_holes) = (self.pyramid.window(key).size().x, false);
        for (lattice, places) in self.pyramid.lattices(key) {
            let part = &mut heights[(places.start.y * width + places.start.x) as usize..];
            self.read(lattice, width, part, |height, is_hole| {
                has_holes |= is_hole;
                marked_height(height, is_hole)
            });
        }
        has_holes
    }

    /// See [`Bounds::square_range`](quadland_cdlod::internal::Bounds::square_range).
    #[inline]
    pub fn square_range(&self, origin: UVec2, side: u32) -> HeightRange {
        if side >= PAGE_SIDE {
            return self.tree.range_over(origin / PAGE_SIDE, (side / PAGE_SIDE).ilog2());
        }
        self.page(origin / PAGE_SIDE).bounds(origin % PAGE_SIDE, side).unwrap_or(HeightRange::EMPTY)
    }

    /// Writes a lattice's heights in rows that start `width` apart. Each passes through `finish`, with whether it only
    /// stands in for a hole.
    fn read(&self, lattice: Lattice, width: u32, heights: &mut [f32], mut finish: impl FnMut(f32, bool) -> f32) {
        for (index, places) in lattice.by_page(self.pyramid.pages_at(0)) {
            let (page, held) = (self.page(index), self.pyramid.corners(PageKey::finest(index)));
            for (row, z) in places.rows(width).zip(places.start.y..) {
                let (row, first) = (&mut heights[row], lattice.at(places.start.with_y(z)));
                if lattice.step == 1 && !page.has_holes() {
                    let from = &page.filled_heights()[index_in(held, first)..];
                    row.iter_mut().zip(from).for_each(|(to, &height)| *to = finish(height, false));
                    continue;
                }
                let from = page.filled_heights()[index_in(held, first)..].iter().step_by(lattice.step as usize);
                for ((to, &height), column) in row.iter_mut().zip(from).zip(0..) {
                    let is_hole =
                        page.has_holes() && page.is_hole(first - held.start + UVec2::X * column * lattice.step);
                    *to = finish(height, is_hole);
                }
            }
        }
    }

    fn measure(&mut self, pages: SampleRect) {
        self.tree.set_leaves(pages, |index| self.pages[place_of(index, self.columns)].filled_range());
    }
}

/// Gives a full-detail page its share of an edit. Returns the samples of the map that may have changed.
pub(super) fn write_share(page: &mut Heightfield, index: UVec2, rect: SampleRect, heights: &[f32]) -> SampleRect {
    let first = index * PAGE_SIDE;
    let share = rect.intersection(SampleRect::new(first, page.size()));
    let heights = cut(heights, rect.size().x, share.relative_to(rect.start));
    let changed = page.set_region(share.relative_to(first), &heights).expect("the edit has been checked");
    SampleRect::new(first + changed.start, changed.size())
}

#[inline]
fn place_of(index: UVec2, columns: usize) -> usize {
    index.y as usize * columns + index.x as usize
}
