//! A map: its pages, their cache, its edits and its revisions.
//!
//! Readers take a [`Snapshot`], and hold no lock while they use it. An edit changes the latest one in place, or, if a
//! reader still has that, copies the pages that it touches.

mod cache;
mod channel;
mod contents;
mod edits;
mod fetched;
mod history;
mod journal;
mod patch;
mod ranges;
mod roughness;
mod sheet;
mod shelf;
mod snapshot;
mod source;
mod whole;
mod writing;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, RwLock};

pub use channel::{Channel, MOST_LAYERS};
pub use edits::Edits;
use fetched::FetchedPages;
use glam::Vec2;
use journal::Journal;
pub use journal::{Change, Version};
pub use patch::Patch;
use quadland_cdlod::Heightfield;
pub(crate) use ranges::joined;
pub(crate) use sheet::{BLOCK_SIDE, blocks_under, samples_of, tiles};
use snapshot::Pages;
pub use snapshot::{PageRef, Snapshot};
pub(crate) use source::{Formula, Source, assemble};
pub use source::{Heights, Nature};

use crate::Error;
use crate::error::require;
use crate::locks;

/// The bytes that a new map may spend on pages that can be fetched again.
const DEFAULT_BUDGET: u64 = 256 << 20;

/// A handle to a map, which any thread may read and edit. Clones share it.
#[derive(Clone)]
pub struct Map(Arc<Shared>);

struct Shared {
    latest: RwLock<Arc<Snapshot>>,
    budget: AtomicU64,
}

impl Map {
    /// A map of its own, even if the contents are another map's.
    pub fn new(contents: Snapshot) -> Self {
        let latest = RwLock::new(Arc::new(adopted(contents, DEFAULT_BUDGET)));
        Self(Arc::new(Shared { latest, budget: AtomicU64::new(DEFAULT_BUDGET) }))
    }

    /// The map as it is now, with the edits of any map that it is made from.
    #[inline]
    pub fn snapshot(&self) -> Arc<Snapshot> {
        let latest = self.latest();
        if latest.fetched().is_some_and(|pages| pages.needs_upkeep()) { self.upkeep() } else { latest }
    }

    /// Takes other contents, of any size. Returns the old ones, for the caller to drop where a script may run.
    pub fn replace(&self, contents: Snapshot) -> Result<Arc<Snapshot>, Error> {
        let is_circular = contents.bases().any(|base| Arc::ptr_eq(&base.0, &self.0));
        require!(!is_circular, "it is made from itself");
        let contents = Arc::new(adopted(contents, self.budget()));
        Ok(std::mem::replace(&mut locks::write(&self.0.latest), contents))
    }

    /// Whether it is `other`, or is made from it.
    pub fn stands_on(&self, other: &Self) -> bool {
        self.latest().bases().chain([self.clone()]).any(|map| Arc::ptr_eq(&map.0, &other.0))
    }

    /// The most bytes that are kept of pages that can be fetched again.
    pub fn budget(&self) -> u64 {
        self.0.budget.load(Ordering::Relaxed)
    }

    /// Sets [`Self::budget`].
    pub fn set_budget(&self, bytes: u64) {
        self.0.budget.store(bytes, Ordering::Relaxed);
        self.change_fetched(|pages, journal| {
            pages.budget = bytes;
            pages.clear_shelf(journal);
        });
    }

    /// Sets the distance between samples.
    pub fn set_cell_size(&self, cell_size: Vec2) -> Result<(), Error> {
        Heightfield::check_cell_size(cell_size)?;
        self.change(|latest| latest.cell_size = cell_size);
        Ok(())
    }

    /// Drops every page that has been fetched, because the source now gives other heights.
    pub(crate) fn fetch_anew(&self) {
        self.change_fetched(|pages, journal| {
            pages.change_source(Arc::clone(&pages.source), &[pages.source.pyramid().rect()], journal);
        });
    }

    #[inline]
    fn latest(&self) -> Arc<Snapshot> {
        Arc::clone(&locks::read(&self.0.latest))
    }

    fn change<T>(&self, change: impl FnOnce(&mut Snapshot) -> T) -> T {
        change(Arc::make_mut(&mut locks::write(&self.0.latest)))
    }

    fn change_fetched(&self, change: impl FnOnce(&mut FetchedPages, &mut Journal)) {
        self.change(|latest| {
            if let Pages::Fetched(pages) = &mut latest.pages {
                change(pages, &mut latest.journal);
            }
        });
    }

    /// Catches up with the map that this one is made from, or makes room on the shelf.
    #[cold]
    fn upkeep(&self) -> Arc<Snapshot> {
        // Dropped after the lock, as it may hold a script's last reference.
        let _outdated_source = self.change(Snapshot::catch_up);
        self.latest()
    }
}

impl Snapshot {
    /// The map that this one is made from, the one that that is made from, and so on.
    pub(crate) fn bases(&self) -> impl Iterator<Item = Map> {
        let base_of = |map: &Self| map.fetched()?.source.base().cloned();
        std::iter::successors(base_of(self), move |base| base_of(&base.latest()))
    }

    pub(crate) fn source(&self) -> Option<&dyn Source> {
        self.fetched().map(|pages| &*pages.source)
    }

    /// Returns the source that it had, if that was behind.
    fn catch_up(&mut self) -> Option<Arc<dyn Source>> {
        let Pages::Fetched(pages) = &mut self.pages else { return None };
        pages.clear_shelf(&self.journal);
        let (source, changed) = pages.source.caught_up()?;
        let outdated = pages.change_source(Arc::clone(&source), &changed, &mut self.journal);
        if let Some((old, new)) = outdated.mirrored().zip(source.mirrored()) {
            (self.location, self.original_range) = (new.location.clone(), new.original_range);
            if self.cell_size == old.cell_size {
                self.cell_size = new.cell_size;
            }
        }
        Some(outdated)
    }
}

/// The contents with a history and a cache of their own.
fn adopted(mut contents: Snapshot, budget: u64) -> Snapshot {
    contents.journal.fork();
    if let Pages::Fetched(pages) = &mut contents.pages {
        *pages = pages.fresh_copy(budget);
    }
    contents
}
