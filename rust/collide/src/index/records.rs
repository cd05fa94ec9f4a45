//! The convex shapes, by slot.
//!
//! They lie side by side in small blocks. A box for each would cost a query one more wait for memory, and one array would
//! make every ball as large as they are.

use crate::memory::{entry, heap_bytes, prefetch};
use crate::narrow::{Digest, Digested};
use crate::{Convex, Shape, Vector};

/// The list of blocks is short enough to stay in the cache.
const BLOCK: usize = 64;

/// They fill one page of memory. The processor remembers where only so many pages are, and finding one is slow.
#[derive(Clone)]
#[repr(align(4096))]
struct Digests<V>([Option<Digest<V>>; BLOCK]);

#[derive(Clone)]
struct Block<V> {
    digests: Box<Digests<V>>,
    /// One that has no digest is a blank.
    convexes: Box<[Convex<V>; BLOCK]>,
}

/// It reaches only as far as there have been any.
#[derive(Clone)]
pub struct Records<V>(Vec<Option<Block<V>>>);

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
        self.digested(slot).map(|digested| digested.whole)
    }

    #[inline(always)]
    pub fn digested(&self, slot: usize) -> Option<Digested<'_, V>> {
        let block = self.block_of(slot)?;
        Some(Digested { digest: block.digests.0[slot % BLOCK].as_ref()?, whole: &block.convexes[slot % BLOCK] })
    }

    /// Starts to bring a slot's digest into the cache.
    #[inline(always)]
    pub fn prefetch(&self, slot: usize) {
        if let Some(block) = self.block_of(slot) {
            prefetch(&block.digests.0[slot % BLOCK]);
        }
    }

    pub fn set(&mut self, slot: usize, convex: Convex<V>) {
        let block = entry(&mut self.0, slot / BLOCK, || None).get_or_insert_with(|| Block {
            digests: Box::new(Digests([None; BLOCK])),
            convexes: Box::new(std::array::from_fn(|_| blank())),
        });
        block.digests.0[slot % BLOCK] = Some(Digest::of(&convex));
        block.convexes[slot % BLOCK] = convex;
    }

    #[inline]
    pub fn remove(&mut self, slot: usize) {
        if let Some(place) = self.0.get_mut(slot / BLOCK)
            && let Some(block) = place
            && block.digests.0[slot % BLOCK].take().is_some()
        {
            block.convexes[slot % BLOCK] = blank();
            place.take_if(|block| block.digests.0.iter().all(Option::is_none));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &Convex<V>)> {
        (0..self.0.len() * BLOCK).filter_map(|slot| Some((slot, self.get(slot)?)))
    }

    pub fn heap_bytes(&self) -> usize {
        let blocks = self.0.iter().flatten().count() * (size_of::<Digests<V>>() + size_of::<[Convex<V>; BLOCK]>());
        heap_bytes(&self.0) + blocks + self.iter().map(|(_, convex)| convex.form.heap_bytes()).sum::<usize>()
    }

    #[inline(always)]
    fn block_of(&self, slot: usize) -> Option<&Block<V>> {
        self.0.get(slot / BLOCK)?.as_ref()
    }
}

fn blank<V: Vector>() -> Convex<V> {
    Convex::of_shape(Shape { corner: V::ORIGIN, size: V::ORIGIN, radius: 0.0 })
}
