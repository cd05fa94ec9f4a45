//! The pages that have been fetched, within a budget.
//!
//! Each is filed under its stamp, so nothing is ever invalidated: a page that has changed is simply not asked for again.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use foldhash::fast::RandomState;
use quadland_cdlod::Heightfield;
use quick_cache::sync::{Cache, DefaultLifecycle};
use quick_cache::{OptionsBuilder, Weighter};

use super::source::Heights;
use crate::PageKey;

/// How many times a few samples of a page are worked out on their own before the whole page is.
const MISSES_BEFORE_FETCH: u8 = 32;

/// The bytes that an entry takes besides its heights.
const OVERHEAD: u64 = 256;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Form {
    Window,
    Field,
}

#[derive(Clone)]
enum Entry {
    /// As the source gave it.
    Window(Arc<Heights>),
    /// With its edits and its min/max tree.
    Field(Arc<Heightfield>),
}

type Key = (Form, PageKey, u64);

#[derive(Clone)]
struct ByBytes;

impl Weighter<Key, Entry> for ByBytes {
    fn weight(&self, _: &Key, entry: &Entry) -> u64 {
        match entry {
            Entry::Window(window) => OVERHEAD + size_of_val(&*window.values) as u64,
            Entry::Field(field) => bytes_of(field),
        }
    }
}

/// The memory of a page, with its min/max tree.
pub(super) fn bytes_of(field: &Heightfield) -> u64 {
    OVERHEAD + size_of_val(field.filled_heights()) as u64 * 17 / 16
}

pub(super) struct PageCache {
    entries: Cache<Key, Entry, ByBytes, RandomState>,
    misses: Cache<PageKey, Arc<AtomicU8>, quick_cache::UnitWeighter, RandomState>,
}

impl PageCache {
    pub fn new(budget: u64) -> Self {
        // One shard, or a small budget would be cut into shares that hold no page.
        let mut options = OptionsBuilder::new();
        let options = options.shards(1).estimated_items_capacity(1024).weight_capacity(budget).build();
        let (options, hasher) = (options.expect("the options are complete"), RandomState::default());
        Self {
            entries: Cache::with_options(options, ByBytes, hasher.clone(), DefaultLifecycle::default()),
            misses: Cache::with(1024, 1024, quick_cache::UnitWeighter, hasher, DefaultLifecycle::default()),
        }
    }

    pub fn set_capacity(&self, bytes: u64) {
        self.entries.set_capacity(bytes);
    }

    pub fn bytes(&self) -> u64 {
        self.entries.weight()
    }

    pub fn window(&self, key: PageKey, stamp: u64) -> Option<Arc<Heights>> {
        let Entry::Window(window) = self.entries.get(&(Form::Window, key, stamp))? else { return None };
        Some(window)
    }

    pub fn keep_window(&self, key: PageKey, stamp: u64, window: &Arc<Heights>) {
        self.entries.insert((Form::Window, key, stamp), Entry::Window(Arc::clone(window)));
    }

    #[inline]
    pub fn field(&self, key: PageKey, stamp: u64) -> Option<Arc<Heightfield>> {
        let Entry::Field(field) = self.entries.get(&(Form::Field, key, stamp))? else { return None };
        Some(field)
    }

    pub fn take_field(&self, key: PageKey, stamp: u64) -> Option<Arc<Heightfield>> {
        let (_, Entry::Field(field)) = self.entries.remove(&(Form::Field, key, stamp))? else { return None };
        Some(field)
    }

    pub fn keep_field(&self, key: PageKey, stamp: u64, field: Arc<Heightfield>) {
        self.entries.insert((Form::Field, key, stamp), Entry::Field(field));
    }

    /// Counts a small read of a page that is not here, and says whether there have been enough to fetch it.
    pub fn is_missed_often(&self, key: PageKey) -> bool {
        let Some(count) = self.misses.get(&key) else {
            self.misses.insert(key, Arc::default());
            return false;
        };
        let is_often = count.fetch_add(1, Ordering::Relaxed) >= MISSES_BEFORE_FETCH;
        if is_often {
            self.misses.remove(&key);
        }
        is_often
    }
}
