//! The pages of a map that is fetched as it is needed: a source, a cache, and the edits that lie over both.

use std::sync::Arc;

use glam::UVec2;
use quadland_cdlod::{HeightRange, Heightfield, SampleRect};

use super::cache::PageCache;
use super::journal::{Effect, Journal, Stamps};
use super::sheet::Sheet;
use super::shelf::Shelf;
use super::source::{Heights, Nature, Source};
use super::whole::write_share;
use super::{Edits, PageRef, Patch, joined};
use crate::lattice::{cut, paste};
use crate::{Lattice, PAGE_SIDE, PageKey, Pyramid};

/// The most samples that are worth working out without the rest of their page.
const FEW_SAMPLES: usize = 1024;

#[derive(Clone)]
pub(super) struct FetchedPages {
    pub source: Arc<dyn Source>,
    pub edits: Edits,
    /// The source's, at hand for each query.
    pub nature: Nature,
    /// Holds all the ground.
    pub range: Option<HeightRange>,
    /// The shelf may take half, and the cache has the rest.
    pub budget: u64,
    cache: Arc<PageCache>,
    shelf: Shelf,
    pyramid: Pyramid,
    /// When the source's own pages last changed, as those of a map that is made from another do.
    source_stamps: Stamps,
}

impl FetchedPages {
    pub fn new(source: Arc<dyn Source>, edits: Edits, budget: u64) -> Self {
        let (pyramid, nature, range) = (source.pyramid(), source.nature(), joined(source.range(), edits.range));
        let (cache, shelf, source_stamps) = (Arc::new(PageCache::new(budget)), Shelf::default(), Stamps::default());
        Self { source, edits, nature, range, budget, cache, shelf, pyramid, source_stamps }
    }

    /// The same ground with nothing fetched, and a cache of its own.
    pub fn fresh_copy(&self, budget: u64) -> Self {
        Self::new(Arc::clone(&self.source), self.edits.clone(), budget)
    }

    pub fn cached_bytes(&self) -> u64 {
        self.cache.bytes() + self.shelf.bytes()
    }

    #[inline]
    pub fn needs_upkeep(&self) -> bool {
        self.shelf.is_outgrown() || self.source.is_behind()
    }

    /// Hands the shelf's pages back to the cache, from which those that are still in use return.
    pub fn clear_shelf(&mut self, journal: &Journal) {
        self.cache.set_capacity(self.budget);
        for (index, field) in std::mem::take(&mut self.shelf).into_pages() {
            self.cache.keep_field(PageKey::finest(index), journal.stamps.of(PageKey::finest(index)), field);
        }
    }

    /// A full-detail page's exact range, if it is on the shelf. A ray then needs no word from the source.
    #[inline]
    pub fn shelved_range(&self, index: UVec2) -> Option<HeightRange> {
        self.shelf.get(index).map(Heightfield::filled_range)
    }

    pub fn page_range(&self, index: UVec2) -> Option<HeightRange> {
        let edited =
            self.edits.range.filter(|_| self.edits.sheet.touches(self.pyramid.corners(PageKey::finest(index))));
        joined(self.source.page_range(index), edited)
    }

    /// Whether [`Self::window`] would only have to copy.
    pub fn is_at_hand(&self, key: PageKey) -> bool {
        self.cached_window(key).is_some() || self.source.mirrored().is_some_and(|base| base.is_at_hand(key))
    }

    /// A page's window with its edits.
    pub fn window(&self, key: PageKey) -> Heights {
        let mut window = Arc::unwrap_or_clone(self.source_window(key, false));
        self.lay_edits_over(key, &mut window.values);
        window
    }

    /// [`Self::window`], for one who will want it again.
    pub fn read_window(&self, key: PageKey, heights: &mut [f32]) {
        heights.copy_from_slice(&self.source_window(key, true).values);
        self.lay_edits_over(key, heights);
    }

    /// A page that can answer queries, if it is in memory.
    #[inline]
    pub fn loaded_field(&self, key: PageKey, stamps: &Stamps) -> Option<PageRef<'_>> {
        let shelved = if key.level == 0 { self.shelf.get(key.index) } else { None };
        shelved.map(PageRef::Held).or_else(|| self.cached_field(key, stamps.of(key)).map(PageRef::Fetched))
    }

    pub fn fetch_field(&self, key: PageKey, stamp: u64) -> Arc<Heightfield> {
        let (held, corners) = (self.pyramid.window(key), self.pyramid.corners(key));
        let heights = cut(&self.window(key).values, held.size().x, corners.relative_to(held.start));
        let field = Arc::new(Heightfield::new(corners.size(), heights).expect("sources give valid heights"));
        self.cache.keep_field(key, stamp, Arc::clone(&field));
        field
    }

    /// A few samples of a page on their own, unless that is no quicker than fetching the page. One stray query of a
    /// generated world then costs four samples, and not 67,000.
    pub fn few(&self, key: PageKey, lattice: Lattice) -> Option<Heights> {
        let formula = self.source.as_formula().filter(|_| lattice.area() <= FEW_SAMPLES)?;
        if self.cached_window(key).is_some() || self.cache.is_missed_often(key) {
            return None;
        }
        let mut heights = formula.read(lattice);
        self.edits.lay_over(lattice, &mut heights.values);
        Some(heights)
    }

    pub fn read(&self, lattice: Lattice) -> Heights {
        let (level, on_level) = self.pyramid.level_holding(lattice);
        let mut heights = Heights::from(vec![0.0; lattice.area()]);
        for (index, places) in on_level.by_page(self.pyramid.pages_at(level)) {
            let key = PageKey { level, index };
            let fault = if let Some(few) = self.few(key, lattice.part(places)) {
                paste(&mut heights.values, lattice.count.x, places, &few.values);
                few.fault
            } else {
                let window = self.source_window(key, true);
                on_level.pick(places, &window.values, self.pyramid.window(key), &mut heights.values);
                window.fault.clone()
            };
            heights.fault = heights.fault.or(fault);
        }
        self.edits.lay_over(lattice, &mut heights.values);
        heights
    }

    /// Takes heights that have been checked, and fetches nothing.
    pub fn set_region(&mut self, rect: SampleRect, heights: &[f32], journal: &mut Journal) {
        self.edits.write(rect, heights);
        self.range = joined(self.range, self.edits.range);
        self.record(rect, Effect::Shape, journal, |index, field| _ = write_share(field, index, rect, heights));
    }

    /// Takes heights that have been checked, with the rectangles that hold them. It fetches nothing.
    pub fn overlay(&mut self, heights: &Sheet, areas: &[SampleRect], journal: &mut Journal) {
        let unset = heights.filtered(|word| word == Patch::UNSET);
        self.edits.overlay(heights);
        self.edits.sheet.erase_through(&unset);
        self.range = joined(self.range, self.edits.range);
        if !unset.is_empty() {
            // Only the source knows those heights, so the pages are left to be fetched again.
            self.clear_shelf(journal);
            return areas.iter().for_each(|&rect| journal.record(self.pyramid, rect, Effect::Shape));
        }
        for &rect in areas {
            self.record(rect, Effect::Shape, journal, |index, field| {
                let share = rect.intersection(SampleRect::new(index * PAGE_SIDE, field.size()));
                let mut merged = field.region(share.relative_to(index * PAGE_SIDE)).expect("the share is on the page");
                heights.visit(Lattice::over(share), |at, word| merged[at] = f32::from_bits(word));
                write_share(field, index, share, &merged);
            });
        }
    }

    /// Notes a change to `rect`, which `write` makes in each full-detail page there that is in memory.
    pub fn record(
        &mut self,
        rect: SampleRect,
        effect: Effect,
        journal: &mut Journal,
        write: impl Fn(UVec2, &mut Heightfield),
    ) {
        let keys = || self.pyramid.pages_holding(0, rect).samples().map(PageKey::finest);
        let cached = keys().filter_map(|key| Some((key, self.cache.take_field(key, journal.stamps.of(key))?)));
        let cached: Vec<_> = cached.collect();
        journal.record(self.pyramid, rect, effect);
        let write = |key: PageKey, field: &mut Arc<Heightfield>| {
            if !rect.intersection(self.pyramid.corners(key)).is_empty() {
                write(key.index, Arc::make_mut(field));
            }
        };
        for (key, mut field) in cached {
            write(key, &mut field);
            self.cache.keep_field(key, journal.stamps.of(key), field);
        }
        for key in keys() {
            self.shelf.get_mut(key.index).into_iter().for_each(|field| write(key, field));
        }
    }

    /// Takes a source that gives other heights in `changed`. Returns the old one.
    pub fn change_source(
        &mut self,
        source: Arc<dyn Source>,
        changed: &[SampleRect],
        journal: &mut Journal,
    ) -> Arc<dyn Source> {
        self.clear_shelf(journal);
        for &rect in changed {
            journal.record(self.pyramid, rect, Effect::Shape);
            self.source_stamps.renew(self.pyramid, rect, journal.version.revision);
        }
        (self.nature, self.range) = (source.nature(), joined(source.range(), self.edits.range));
        std::mem::replace(&mut self.source, source)
    }

    fn lay_edits_over(&self, key: PageKey, window: &mut [f32]) {
        let width = self.pyramid.window(key).size().x as usize;
        for (lattice, places) in self.pyramid.lattices(key) {
            let part = &mut window[places.start.y as usize * width + places.start.x as usize..];
            self.edits.sheet.visit_in_rows(lattice, width as u32, |at, word| part[at] = f32::from_bits(word));
        }
    }

    /// A page that is asked for a second time moves to the shelf.
    fn cached_field(&self, key: PageKey, stamp: u64) -> Option<Arc<Heightfield>> {
        let field = self.cache.field(key, stamp)?;
        if key.level == 0 && self.shelf.offer(key.index, &field, self.budget / 2) {
            self.cache.take_field(key, stamp);
            self.cache.set_capacity(self.budget.saturating_sub(self.shelf.bytes()));
        }
        Some(field)
    }

    fn cached_window(&self, key: PageKey) -> Option<Arc<Heights>> {
        self.cache.window(key, self.source_stamps.of(key))
    }

    fn source_window(&self, key: PageKey, keep: bool) -> Arc<Heights> {
        self.cached_window(key).unwrap_or_else(|| {
            let window = Arc::new(self.source.read_page(key));
            if keep {
                self.cache.keep_window(key, self.source_stamps.of(key), &window);
            }
            window
        })
    }
}
