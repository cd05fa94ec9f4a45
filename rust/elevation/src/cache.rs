//! Decoded blocks of heights, within a budget of bytes.

use std::hash::{Hash, RandomState};
use std::sync::Arc;

use quick_cache::sync::{Cache, DefaultLifecycle};
use quick_cache::{OptionsBuilder, Weighter};

use crate::error::Result;

/// What an entry costs beside its heights.
const ENTRY_BYTES: u64 = 160;

pub(crate) struct BlockCache<K>(Cache<K, Arc<Vec<f32>>, Bytes, RandomState>);

#[derive(Clone)]
struct Bytes;

impl<K> Weighter<K, Arc<Vec<f32>>> for Bytes {
    fn weight(&self, _: &K, heights: &Arc<Vec<f32>>) -> u64 {
        size_of_val(heights.as_slice()) as u64 + ENTRY_BYTES
    }
}

impl<K: Clone + Eq + Hash> BlockCache<K> {
    /// A block of more than half the budget is never kept.
    pub fn new(budget: u64) -> Self {
        let mut options = OptionsBuilder::new();
        // Shards would split the budget, and a block may be a whole file. The half that is not hot holds the blocks of
        // a sweep until its next row of pages comes back for them.
        options.shards(1).hot_allocation(0.5).weight_capacity(budget).estimated_items_capacity(4096);
        let options = options.build().expect("the options are within their ranges");
        Self(Cache::with_options(options, Bytes, RandomState::new(), DefaultLifecycle::default()))
    }

    /// Threads that ask for the same block wait for the first to make it.
    pub fn get(&self, key: K, make: impl FnOnce() -> Result<Vec<f32>>) -> Result<Arc<Vec<f32>>> {
        self.0.get_or_insert_with(&key, || make().map(Arc::new))
    }
}
