//! The convex shapes, by slot.
//!
//! They lie side by side in small blocks. A box for each would cost a query one more wait for memory, and one array would
//! make every ball as large as they are.

use prefetch_index::prefetch_index;

use crate::memory::{CACHE_LINE, entry, heap_bytes};
use crate::{Convex, Vector};

/// The list of blocks is short enough to stay in the cache.
const BLOCK: usize = 64;

/// The exact tests read only the start of a shape.
const TESTED_BYTES: usize = 2 * CACHE_LINE;

#[derive(Clone)]
#[repr(C, align(64))]
struct Record<V> {
    /// Gives the record's address in bytes.
    start: [u8; 0],
    convex: Option<Convex<V>>,
}

/// It reaches only as far as there have been any.
#[derive(Clone)]
pub struct Records<V>(Vec<Option<Box<[Record<V>; BLOCK]>>>);

impl<V> Default for Records<V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<V: Vector> Records<V> {
    pub fn may_hold_any(&self) -> bool {
        !self.0.is_empty()
    }

    #[inline]
    pub fn get(&self, slot: usize) -> Option<&Convex<V>> {
        self.record(slot)?.convex.as_ref()
    }

    /// Starts to bring a slot's shape into the cache.
    #[inline(always)]
    pub fn prefetch(&self, slot: usize) {
        if let Some(record) = self.record(slot) {
            (0..TESTED_BYTES).step_by(CACHE_LINE).for_each(|byte| prefetch_index(&record.start[..], byte));
        }
    }

    pub fn set(&mut self, slot: usize, convex: Convex<V>) {
        let blank = || Box::new([const { Record { start: [], convex: None } }; BLOCK]);
        entry(&mut self.0, slot / BLOCK, || None).get_or_insert_with(blank)[slot % BLOCK].convex = Some(convex);
    }

    #[inline]
    pub fn remove(&mut self, slot: usize) {
        if let Some(place) = self.0.get_mut(slot / BLOCK) {
            place.take_if(|block| {
                block[slot % BLOCK].convex.take().is_some() && block.iter().all(|record| record.convex.is_none())
            });
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &Convex<V>)> {
        (0..self.0.len() * BLOCK).filter_map(|slot| Some((slot, self.get(slot)?)))
    }

    pub fn heap_bytes(&self) -> usize {
        let blocks = self.0.iter().flatten().count() * size_of::<[Record<V>; BLOCK]>();
        heap_bytes(&self.0) + blocks + self.iter().map(|(_, convex)| convex.form.heap_bytes()).sum::<usize>()
    }

    #[inline(always)]
    fn record(&self, slot: usize) -> Option<&Record<V>> {
        Some(&self.0.get(slot / BLOCK)?.as_ref()?[slot % BLOCK])
    }
}
