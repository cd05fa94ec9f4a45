//! The pages of a map that is fetched as it is needed: a source, a cache, and the edits that lie over both.

use std::sync::Arc;

use glam::UVec2;
use quadland_cdlod::{HeightRange, Heightfield, SampleRect};

use super::cache::PageCache;
use super::journal::{Journal, Stamps};
use super::whole::write_share;
use super::{Edits, joined};
use crate::lattice::{cut, paste};
use crate::source::{Heights, Source};
use crate::{Lattice, PAGE_SIDE, PageKey, Pyramid};

/// The most samples that are worth working out without the rest of their page.
const FEW_SAMPLES: usize = 1024;

#[derive(Clone)]
pub(super) struct FetchedPages {
    pub source: Arc<dyn Source>,
    pub edits: Edits,
    pub cache: Arc<PageCache>,
    pyramid: Pyramid,
    /// When the source's own pages last changed, as those of a map that is made from another do.
    source_stamps: Stamps,
}

impl FetchedPages {
    pub fn new(source: Arc<dyn Source>, edits: Edits, budget: u64) -> Self {
        let (pyramid, cache) = (source.pyramid(), Arc::new(PageCache::new(budget)));
        Self { source, edits, cache, pyramid, source_stamps: Stamps::default() }
    }

    /// A range that holds all the ground.
    pub fn range(&self) -> Option<HeightRange> {
        joined(self.source.range(), self.edits.range())
    }

    pub fn page_range(&self, index: UVec2) -> Option<HeightRange> {
        let edited = self.edits.range().filter(|_| self.edits.touch(self.pyramid.corners(PageKey::finest(index))));
        joined(self.source.page_range(index), edited)
    }

    /// Whether [`Self::window`] would leave the source alone.
    pub fn is_at_hand(&self, key: PageKey) -> bool {
        self.cached_window(key).is_some()
    }

    /// A page's window with its edits. Pass `keep` if it will be wanted again in this form.
    pub fn window(&self, key: PageKey, keep: bool) -> Heights {
        let mut window = Arc::unwrap_or_clone(self.source_window(key, keep));
        let width = self.pyramid.window(key).size().x;
        for (lattice, places) in self.pyramid.lattices(key) {
            self.edits.visit(lattice, |place, height| window.set(places.start + place, width, height));
        }
        window
    }

    /// A page that can answer queries.
    pub fn field(&self, key: PageKey, stamp: u64) -> Arc<Heightfield> {
        self.cache.field(key, stamp).unwrap_or_else(|| {
            let (held, corners) = (self.pyramid.window(key), self.pyramid.corners(key));
            let heights = cut(&self.window(key, false).values, held.size().x, corners.relative_to(held.start));
            let field = Arc::new(Heightfield::new(corners.size(), heights).expect("sources give valid heights"));
            self.cache.keep_field(key, stamp, Arc::clone(&field));
            field
        })
    }

    /// A few samples of a page on their own, unless that is no quicker than fetching the page. One stray query of a
    /// generated world then costs four samples, and not 67,000.
    pub fn few(&self, key: PageKey, lattice: Lattice) -> Option<Heights> {
        let formula = self.source.as_formula().filter(|_| lattice.area() <= FEW_SAMPLES)?;
        if self.is_at_hand(key) || self.cache.is_missed_often(key) {
            return None;
        }
        let mut heights = formula.read(lattice);
        self.edits.visit(lattice, |place, height| heights.set(place, lattice.count.x, height));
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
        self.edits.visit(lattice, |place, height| heights.set(place, lattice.count.x, height));
        heights
    }

    /// Takes heights that have been checked, and fetches nothing.
    pub fn set_region(&mut self, rect: SampleRect, heights: &[f32], journal: &mut Journal) {
        self.edits.write(rect, heights);
        let keys = self.pyramid.pages_holding(0, rect).samples().map(PageKey::finest);
        let loaded: Vec<_> =
            keys.filter_map(|key| Some((key, self.cache.take_field(key, journal.stamps.of(key))?))).collect();
        journal.record(self.pyramid, rect);
        for (key, mut field) in loaded {
            if !rect.intersection(SampleRect::new(key.index * PAGE_SIDE, field.size())).is_empty() {
                write_share(Arc::make_mut(&mut field), key.index, rect, heights);
            }
            self.cache.keep_field(key, journal.stamps.of(key), field);
        }
    }

    /// Notes that the source now gives other heights in `rect`.
    pub fn source_changed(&mut self, rect: SampleRect, journal: &mut Journal) {
        journal.record(self.pyramid, rect);
        self.source_stamps.renew(self.pyramid, rect, journal.version.revision);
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
