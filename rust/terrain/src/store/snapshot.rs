//! A map as it was at one moment. Reading one takes no lock, however long a page takes to fetch.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use glam::{IVec2, UVec2, Vec2};
use quadland_cdlod::internal::{Frame, Ground, fill_stand_ins, marked_height};
use quadland_cdlod::{HeightRange, Heightfield, HeightfieldError, SampleRect};
use quadland_elevation::Location;

use super::fetched::FetchedPages;
use super::history::History;
use super::journal::{Effect, Journal};
use super::source::{Heights, Nature};
use super::whole::WholePages;
use super::{Change, Edits, Patch, Version};
use crate::{Error, Lattice, PAGE_SIDE, PageKey, Pyramid};

/// How far a ray reaches over ground of which only the stated range is known.
const GENERATED_RAY_REACH: f64 = 65_536.0;

/// The most that one call takes of a map that no array could hold: 256 MiB, and some seconds of fetching.
const MOST_SAMPLES_OF_A_WORLD: usize = 1 << 26;

/// A thin strip fetches whole pages, and one of this length as many as the largest square does. No array is so long.
const LONGEST_STRIP_OF_A_WORLD: u32 = MOST_SAMPLES_OF_A_WORLD as u32 / PAGE_SIDE;

#[derive(Clone)]
pub(super) enum Pages {
    Whole(WholePages),
    Fetched(FetchedPages),
}

/// The heights of a map, and where they lie.
#[derive(Clone)]
pub struct Snapshot {
    pub(super) pyramid: Pyramid,
    pub(super) pages: Pages,
    pub(super) journal: Journal,
    /// Every channel but the heights. They lie over those of the source.
    pub(super) marks: Patch,
    pub(super) history: History,
    pub(super) cell_size: Vec2,
    pub(super) location: Option<Location>,
    /// `None` for a map that was made flat and has not been sculpted: a script may still be filling it in.
    pub(super) original_range: Option<HeightRange>,
    /// Measured when first asked for, and again once [`Self::samples_edited`] is large.
    pub(super) roughness: Arc<OnceLock<f32>>,
    pub(super) samples_edited: usize,
}

/// A hold on a page.
pub enum PageRef<'a> {
    /// One that lasts as long as the snapshot.
    Held(&'a Heightfield),
    /// One that the cache may drop meanwhile.
    Fetched(Arc<Heightfield>),
}

impl Deref for PageRef<'_> {
    type Target = Heightfield;

    #[inline]
    fn deref(&self) -> &Heightfield {
        match self {
            Self::Held(page) => page,
            Self::Fetched(page) => page,
        }
    }
}

impl Snapshot {
    /// Columns and rows of samples.
    #[inline]
    pub fn size(&self) -> UVec2 {
        self.pyramid.size()
    }

    /// Its levels and pages.
    pub fn pyramid(&self) -> Pyramid {
        self.pyramid
    }

    /// The distance between samples along x and along z.
    pub fn cell_size(&self) -> Vec2 {
        self.cell_size
    }

    /// Where it lies on the globe, if its file said.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// Where its samples lie in a node with these settings.
    #[inline]
    pub fn frame(&self, height_scale: f32, origin_cell: IVec2) -> Frame {
        Frame { cells: self.size() - 1, cell_size: self.cell_size, height_scale, origin_cell }
    }

    /// What to give [`Self::change_since`] on a later snapshot.
    pub fn version(&self) -> Version {
        self.journal.version
    }

    /// Whether pages that were read at `seen` are still good here, as long as their stamps are.
    pub(crate) fn continues(&self, seen: Version) -> bool {
        self.journal.own(seen).is_some()
    }

    /// What has happened to the samples. For one who has seen no version, it is everything.
    pub fn change_since(&self, seen: Option<Version>) -> Change {
        seen.map_or(Change::Everything, |seen| self.journal.since(seen, self.pyramid, Effect::Look))
    }

    /// [`Self::change_since`], for one to whom paint and tint mean nothing.
    pub fn reshaping_since(&self, seen: Option<Version>) -> Change {
        seen.map_or(Change::Everything, |seen| self.journal.since(seen, self.pyramid, Effect::Shape))
    }

    /// The smallest rectangle that holds all that has changed since `seen`.
    pub fn bounds_of_change(&self, seen: Version) -> Option<SampleRect> {
        match self.change_since(Some(seen)) {
            Change::Nothing => None,
            Change::Regions(regions) => regions.into_iter().reduce(SampleRect::union),
            Change::Everything => Some(self.pyramid.rect()),
        }
    }

    /// The map that it shows unchanged, but for its own edits.
    pub fn mirrored(&self) -> Option<&Self> {
        self.source()?.mirrored()
    }

    /// What its source is like.
    #[inline]
    pub fn nature(&self) -> Nature {
        self.fetched().map_or(Nature::STORED, |pages| pages.nature)
    }

    /// Whether all of it is in memory.
    pub fn is_whole(&self) -> bool {
        self.fetched().is_none()
    }

    /// Whether it is stored ground that one array could hold, and so may be saved, or made solid, as a whole.
    pub fn fits_an_array(&self) -> bool {
        !self.nature().is_computed && Heightfield::check_size(self.size()).is_ok()
    }

    /// What lies over its source. A whole map has no source.
    pub fn edits(&self) -> Option<&Edits> {
        self.fetched().map(|pages| &pages.edits)
    }

    /// The memory taken by pages that can be fetched again.
    pub fn cached_bytes(&self) -> u64 {
        self.fetched().map_or(0, FetchedPages::cached_bytes)
    }

    /// The height of a sample, or NaN for a hole or a sample that is off the map.
    pub fn sample(&self, sample: UVec2) -> f32 {
        if sample.cmpge(self.size()).any() {
            return f32::NAN;
        }
        let (page, first) = self.ground_at(sample.min(self.size() - 2));
        page.sample(sample - first)
    }

    /// The heights in `rect`, with NaN for holes.
    pub fn region(&self, rect: SampleRect) -> Result<Heights, Error> {
        self.check_region(rect)?;
        Ok(if rect.is_empty() { Vec::new().into() } else { self.read(Lattice::over(rect)) })
    }

    /// Whether one call may read or write so many samples.
    pub(crate) fn check_area(&self, rect: SampleRect) -> Result<(), Error> {
        let most = if self.fits_an_array() { Heightfield::MAX_SAMPLES } else { MOST_SAMPLES_OF_A_WORLD };
        if rect.area() > most {
            Err(Error::Area(rect.size(), most))
        } else if !rect.is_empty() && rect.size().max_element() > LONGEST_STRIP_OF_A_WORLD {
            Err(Error::Strip(rect.size(), LONGEST_STRIP_OF_A_WORLD))
        } else {
            Ok(())
        }
    }

    /// The heights of a lattice inside the map, with NaN for holes.
    pub fn read(&self, lattice: Lattice) -> Heights {
        match &self.pages {
            Pages::Whole(pages) => pages.read_with_holes(lattice).into(),
            Pages::Fetched(pages) => pages.read(lattice),
        }
    }

    /// A full-detail page's window, for one pass over the whole map. It leaves the cache to those who will be back.
    pub(crate) fn passing_window(&self, index: UVec2) -> Heights {
        let key = PageKey::finest(index);
        match &self.pages {
            Pages::Whole(_) => self.read(Lattice::over(self.pyramid.window(key))),
            Pages::Fetched(pages) => pages.window(key),
        }
    }

    /// Fills `heights` with a page's window as the shader reads it: see [`marked_height`]. Returns whether it has holes.
    pub(crate) fn read_marked_window(&self, key: PageKey, heights: &mut [f32]) -> bool {
        let pages = match &self.pages {
            Pages::Whole(pages) => return pages.read_marked_window(key, heights),
            Pages::Fetched(pages) => pages,
        };
        pages.read_window(key, heights);
        // A loop that cannot stop early vectorises.
        if heights.iter().fold(true, |solid, height| solid & !height.is_nan()) {
            heights.iter_mut().for_each(|height| *height = marked_height(*height, false));
            return false;
        }
        let holes: Vec<_> = heights.iter().map(|height| height.is_nan()).collect();
        if !holes.contains(&false) {
            // Wide holes are mostly sea, whose shore is the lowest ground.
            heights.fill(self.range().min);
        } else {
            let size = self.pyramid.window(key).size();
            fill_stand_ins(size, heights, SampleRect::new(UVec2::ZERO, size));
        }
        heights.iter_mut().zip(holes).for_each(|(height, is_hole)| *height = marked_height(*height, is_hole));
        true
    }

    /// Whether [`Self::read_marked_window`] needs no more than a copy.
    pub(crate) fn is_at_hand(&self, key: PageKey) -> bool {
        self.fetched().is_none_or(|pages| pages.is_at_hand(key))
    }

    /// Differs once anything in a page's window has changed.
    #[inline]
    pub(crate) fn stamp(&self, key: PageKey) -> u64 {
        self.journal.stamps.of(key)
    }

    /// A page of any level, fetched now if it must be. A whole map has only its full-detail pages.
    #[inline]
    pub(crate) fn page_at(&self, key: PageKey) -> PageRef<'_> {
        match &self.pages {
            Pages::Whole(pages) => PageRef::Held(pages.page(key.index)),
            Pages::Fetched(pages) => {
                let loaded = pages.loaded_field(key, &self.journal.stamps);
                loaded.unwrap_or_else(|| PageRef::Fetched(pages.fetch_field(key, self.stamp(key))))
            }
        }
    }

    /// The exact range of an aligned square, if the map is whole.
    #[inline]
    pub(crate) fn whole_square_range(&self, origin: UVec2, side: u32) -> Option<HeightRange> {
        let Pages::Whole(pages) = &self.pages else { return None };
        Some(pages.square_range(origin, side))
    }

    #[inline]
    pub(super) fn fetched(&self) -> Option<&FetchedPages> {
        let Pages::Fetched(pages) = &self.pages else { return None };
        Some(pages)
    }

    pub(super) fn check_region(&self, rect: SampleRect) -> Result<(), Error> {
        if !(rect.start.cmple(rect.end).all() && rect.end.cmple(self.size()).all()) {
            return Err(HeightfieldError::Region { rect, size: self.size() }.into());
        }
        self.check_area(rect)
    }
}

impl Ground for Snapshot {
    const PAGE_SHIFT: u32 = PAGE_SIDE.ilog2();

    type Page<'a> = PageRef<'a>;

    #[inline]
    fn size(&self) -> UVec2 {
        self.size()
    }

    #[inline]
    fn range(&self) -> HeightRange {
        match &self.pages {
            Pages::Whole(pages) => pages.tree.range(),
            Pages::Fetched(pages) => pages.range.unwrap_or(HeightRange::at(0.0)),
        }
    }

    #[inline]
    fn page(&self, index: UVec2) -> PageRef<'_> {
        self.page_at(PageKey::finest(index))
    }

    #[inline]
    fn loaded_page(&self, index: UVec2) -> Option<PageRef<'_>> {
        let key = PageKey::finest(index);
        match &self.pages {
            Pages::Whole(pages) => Some(PageRef::Held(pages.page(index))),
            Pages::Fetched(pages) => pages.loaded_field(key, &self.journal.stamps),
        }
    }

    #[inline]
    fn ground_at(&self, cell: UVec2) -> (PageRef<'_>, UVec2) {
        let index = cell / PAGE_SIDE;
        if let Some(page) = self.loaded_page(index) {
            return (page, index * PAGE_SIDE);
        }
        let corners = Lattice { first: cell, step: 1, count: UVec2::splat(2) };
        let few = self.fetched().and_then(|pages| pages.few(PageKey::finest(index), corners));
        match few.and_then(|few| Heightfield::new(corners.count, few.values).ok()) {
            Some(field) => (PageRef::Fetched(Arc::new(field)), cell),
            None => (self.page(index), index * PAGE_SIDE),
        }
    }

    #[inline]
    fn page_range(&self, index: UVec2) -> Option<HeightRange> {
        match &self.pages {
            Pages::Whole(pages) => Some(pages.tree.range_over(index, 0)),
            Pages::Fetched(pages) => pages.page_range(index),
        }
    }

    #[inline]
    fn closest_known_range(&self, index: UVec2) -> Option<HeightRange> {
        self.fetched().and_then(|pages| pages.shelved_range(index)).or_else(|| self.page_range(index))
    }

    #[inline]
    fn ray_reach(&self) -> Option<f64> {
        self.nature().has_only_a_stated_range.then_some(GENERATED_RAY_REACH)
    }

    fn suits_workers(&self) -> bool {
        self.nature().suits_workers
    }
}
