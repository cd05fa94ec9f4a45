//! Object ids, and the table that finds an object from its id.

use std::fmt;

use bytemuck::{Pod, Zeroable};

use crate::Error;
use crate::tree::{Place, grow_gently};

/// Keeps every [`Place`] within 32 bits, however sparse the leaves are.
pub const MAX_OBJECTS: usize = 1 << 27;

/// Keeps ids positive as signed 64-bit numbers.
const LAST_GENERATION: u32 = i32::MAX as u32;

/// Names one object of a [`SpatialIndex`](crate::SpatialIndex).
///
/// The id of a removed object never reaches a later one, except through
/// [`set_balls`](crate::SpatialIndex::set_balls), which starts ids afresh.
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

    #[inline]
    fn generation(self) -> u32 {
        (self.0 >> 32) as u32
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

#[derive(Clone, Copy)]
struct Slot {
    generation: u32,
    place: Place,
}

impl Slot {
    const NEW: Self = Self { generation: 0, place: Place::NOWHERE };
}

#[derive(Clone, Default)]
pub struct IdTable {
    slots: Vec<Slot>,
    free: Vec<u32>,
    len: usize,
}

impl IdTable {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }

    pub fn check_count(count: usize) -> Result<(), Error> {
        if count <= MAX_OBJECTS { Ok(()) } else { Err(Error::Full(count)) }
    }

    /// Forgets every id, and gives out `0..count`. Each must then be placed.
    pub fn restart(&mut self, count: usize) {
        self.slots.clear();
        self.slots.shrink_to(count * 2);
        self.slots.reserve_exact(count);
        self.slots.resize(count, Slot::NEW);
        self.free = Vec::new();
        self.len = count;
    }

    /// Gives out an id, which must then be placed.
    pub fn allocate(&mut self) -> Id {
        let slot = self.free.pop().map_or(self.slots.len(), |slot| slot as usize);
        if slot == self.slots.len() {
            grow_gently(&mut self.slots);
            self.slots.push(Slot::NEW);
        }
        self.len += 1;
        Id::new(slot, self.slots[slot].generation)
    }

    pub fn release(&mut self, id: Id) {
        let slot = &mut self.slots[id.slot()];
        slot.place = Place::NOWHERE;
        self.len -= 1;
        // A slot that has run out of generations is never used again.
        if slot.generation < LAST_GENERATION {
            slot.generation += 1;
            self.free.push(id.slot() as u32);
        }
    }

    #[inline]
    pub fn place(&self, id: Id) -> Option<Place> {
        let slot = self.slots.get(id.slot())?;
        (slot.generation == id.generation() && slot.place != Place::NOWHERE).then_some(slot.place)
    }

    #[inline]
    pub fn set_place(&mut self, id: Id, place: Place) {
        self.slots[id.slot()].place = place;
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Id> {
        let living = self.slots.iter().enumerate().filter(|(_, slot)| slot.place != Place::NOWHERE);
        living.map(|(number, slot)| Id::new(number, slot.generation))
    }

    pub fn heap_bytes(&self) -> usize {
        self.slots.capacity() * size_of::<Slot>() + self.free.capacity() * size_of::<u32>()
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
        table.slots[0].generation = LAST_GENERATION;
        let last = table.allocate();
        assert!(last.slot() == 0 && i64::from(last) > 0);
        table.release(last);
        assert_eq!(table.allocate().slot(), 1);
    }
}
