//! The full-detail pages that queries use most, where they are found with no lock.
//!
//! The cache's lock and counts cost as much as a whole query. A page on the shelf stays until the shelf is cleared, so a
//! reader can simply borrow it.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use glam::UVec2;
use quadland_cdlod::Heightfield;

use super::cache::bytes_of;

/// Pages share a slot if they are a multiple of this apart.
const SIDE: u32 = 32;

/// After so many pages have found no place, the game has moved on.
const MOST_REFUSALS: u64 = 4096;

type Slot = OnceLock<(UVec2, Arc<Heightfield>)>;

pub(super) struct Shelf {
    slots: Box<[Slot]>,
    bytes: AtomicU64,
    refusals: AtomicU64,
}

impl Default for Shelf {
    fn default() -> Self {
        Self { slots: vec![OnceLock::new(); (SIDE * SIDE) as usize].into(), bytes: 0.into(), refusals: 0.into() }
    }
}

impl Clone for Shelf {
    fn clone(&self) -> Self {
        Self { slots: self.slots.clone(), bytes: self.bytes().into(), refusals: 0.into() }
    }
}

impl Shelf {
    #[inline]
    pub fn get(&self, index: UVec2) -> Option<&Heightfield> {
        self.slots[slot_of(index)].get().filter(|(held, _)| *held == index).map(|(_, page)| &**page)
    }

    /// Takes a page if its slot is free, and the shelf then holds at most `most_bytes`. Returns whether it did.
    pub fn offer(&self, index: UVec2, page: &Arc<Heightfield>, most_bytes: u64) -> bool {
        let slot = &self.slots[slot_of(index)];
        let fits = slot.get().is_none() && self.bytes() + bytes_of(page) <= most_bytes;
        let is_taken = fits && slot.set((index, Arc::clone(page))).is_ok();
        if is_taken {
            self.bytes.fetch_add(bytes_of(page), Ordering::Relaxed);
        } else {
            self.refusals.fetch_add(1, Ordering::Relaxed);
        }
        is_taken
    }

    pub fn get_mut(&mut self, index: UVec2) -> Option<&mut Arc<Heightfield>> {
        self.slots[slot_of(index)].get_mut().filter(|(held, _)| *held == index).map(|(_, page)| page)
    }

    pub fn into_pages(self) -> impl Iterator<Item = (UVec2, Arc<Heightfield>)> {
        self.slots.into_iter().filter_map(OnceLock::into_inner)
    }

    pub fn bytes(&self) -> u64 {
        self.bytes.load(Ordering::Relaxed)
    }

    /// Whether it is time to make room for other pages.
    #[inline]
    pub fn is_outgrown(&self) -> bool {
        self.refusals.load(Ordering::Relaxed) > MOST_REFUSALS
    }
}

#[inline]
fn slot_of(index: UVec2) -> usize {
    (index.y % SIDE * SIDE + index.x % SIDE) as usize
}
