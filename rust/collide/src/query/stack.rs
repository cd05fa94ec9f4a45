//! A stack of fixed capacity, onto which some lanes of a node are pushed at once.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, mask64x8, u32x16, u64x8};

use crate::lanes::{LaneSet, Lanes, WIDTH};

pub struct Stack<T, const CAPACITY: usize> {
    items: [T; CAPACITY],
    len: usize,
}

impl<T: Pod, const CAPACITY: usize> Stack<T, CAPACITY> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { items: [T::zeroed(); CAPACITY], len: 0 }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        self.items[self.len] = item;
        self.len += 1;
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        Some(self.items[self.len])
    }

    /// There must be room for a whole node.
    #[inline(always)]
    pub fn push_lanes<S: Simd>(&mut self, simd: S, items: &Lanes<T>, lanes: LaneSet) {
        let room = &mut self.items[self.len..self.len + WIDTH];
        self.len += lanes.0.count_ones() as usize;
        // Only AVX-512 packs lanes in one instruction. Elsewhere a loop is quicker.
        if S::u32s::LEN < WIDTH {
            room.iter_mut().zip(lanes).for_each(|(slot, lane)| *slot = items[lane]);
        } else if size_of::<T>() == size_of::<u32>() {
            let mask = mask32x16::from_bitmask(simd, lanes.0.into());
            u32x16::from_slice(simd, cast_slice(&items.0)).compress(mask).store_slice(cast_slice_mut(room));
        } else {
            let mut at = 0;
            for (half, bits) in items.0.chunks_exact(WIDTH / 2).zip(lanes.0.to_le_bytes()) {
                let packed =
                    u64x8::from_slice(simd, cast_slice(half)).compress(mask64x8::from_bitmask(simd, bits.into()));
                packed.store_slice(cast_slice_mut(&mut room[at..at + WIDTH / 2]));
                at += bits.count_ones() as usize;
            }
        }
    }
}
