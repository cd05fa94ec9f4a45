//! Object ids, and the table that gives them out.

use std::fmt;

use bytemuck::{Pod, Zeroable};

use crate::memory::{entry, heap_bytes};

/// Keeps every place in the tree within 32 bits, however sparse the leaves are.
pub const MAX_OBJECTS: usize = 1 << 27;

/// Keeps ids positive as signed 64-bit numbers.
const LAST_GENERATION: u32 = i32::MAX as u32;

/// Marks the generation of a slot that holds no object.
const VACANT: u32 = 1 << 31;

/// Names one object of a [`SpatialIndex`](crate::SpatialIndex).
///
/// The id of a removed object never reaches a later one, except through
/// [`set_balls`](crate::SpatialIndex::set_balls), which starts ids afresh, and
/// [`restore`](crate::SpatialIndex::restore), which goes back to those of a snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Id(i64);

impl Id {
    #[inline]
    fn new(slot: usize, generation: u32) -> Self {
        Self(i64::from(generation) << 32 | slot as i64)
    }

    /// A small number that no other living object has, for indexing your own arrays. Later objects reuse it.
    #[inline]
    pub fn slot(self) -> usize {
        self.0 as u32 as usize
    }
}

/// Any number is safe to pass as an id. An index never gives out a negative one.
impl From<i64> for Id {
    #[inline]
    fn from(number: i64) -> Self {
        Self(number)
    }
}

impl From<Id> for i64 {
    #[inline]
    fn from(id: Id) -> Self {
        id.0
    }
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

#[derive(Clone, Default)]
pub struct IdTable {
    /// Each slot's generation. Slots past its end hold their first object.
    generations: Vec<u32>,
    free: Vec<u32>,
    slot_count: usize,
    len: usize,
}

impl IdTable {
    /// A table that has given out `0..count`.
    pub fn with_len(count: usize) -> Self {
        Self { slot_count: count, len: count, ..Self::default() }
    }

    /// A table from each slot's [`word`](Self::word) and the free slots, if those agree.
    pub fn from_parts(words: impl ExactSizeIterator<Item = u32>, free: Vec<u32>) -> Option<Self> {
        let (slot_count, mut generations) = (words.len(), Vec::new());
        for (slot, word) in words.enumerate().filter(|&(_, word)| word != 0) {
            *entry(&mut generations, slot, || 0) = word;
        }
        let len = slot_count - generations.iter().filter(|&&word| word & VACANT != 0).count();
        let mut is_listed = vec![false; generations.len()];
        let is_fit = |&slot: &u32| {
            let is_vacant = generations.get(slot as usize).is_some_and(|word| word & VACANT != 0);
            is_vacant && !std::mem::replace(&mut is_listed[slot as usize], true)
        };
        (free.iter().all(is_fit) && len <= MAX_OBJECTS).then_some(Self { generations, free, slot_count, len })
    }

    /// A slot's generation, with the top bit set if it is vacant.
    #[inline(always)]
    pub fn word(&self, slot: usize) -> u32 {
        self.generations.get(slot).copied().unwrap_or(0)
    }

    /// The slots that new objects will get, the next one last.
    pub fn free(&self) -> &[u32] {
        &self.free
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn slot_count(&self) -> usize {
        self.slot_count
    }

    pub fn allocate(&mut self) -> Id {
        let slot = self.free.pop().map_or(self.slot_count, |slot| slot as usize);
        self.slot_count = self.slot_count.max(slot + 1);
        self.len += 1;
        if let Some(generation) = self.generations.get_mut(slot) {
            *generation &= !VACANT;
        }
        self.id_in(slot)
    }

    pub fn release(&mut self, id: Id) {
        let generation = entry(&mut self.generations, id.slot(), || 0);
        // A slot that has run out of generations is never used again.
        if *generation < LAST_GENERATION {
            *generation += 1;
            self.free.push(id.slot() as u32);
        }
        *generation |= VACANT;
        self.len -= 1;
    }

    /// The id of the object in a slot. It is negative if there is none.
    #[inline(always)]
    pub fn id_in(&self, slot: usize) -> Id {
        Id::new(slot, self.word(slot))
    }

    #[inline]
    pub fn contains(&self, id: Id) -> bool {
        id.0 >= 0 && id.slot() < self.slot_count && self.id_in(id.slot()) == id
    }

    /// Whether it holds the ids `0..count`.
    pub fn has_first(&self, count: usize) -> bool {
        count <= self.slot_count && self.generations.iter().take(count).all(|&generation| generation == 0)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Id> {
        (0..self.slot_count).map(|slot| self.id_in(slot)).filter(|id| id.0 >= 0)
    }

    pub fn heap_bytes(&self) -> usize {
        heap_bytes(&self.generations) + heap_bytes(&self.free)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slot_retires_before_its_ids_could_repeat() {
        let mut table = IdTable::default();
        let first = table.allocate();
        table.release(first);
        table.generations[0] = LAST_GENERATION | VACANT;
        let last = table.allocate();
        assert!(last.slot() == 0 && i64::from(last) > 0);
        table.release(last);
        assert_eq!(table.allocate().slot(), 1);
    }
}
