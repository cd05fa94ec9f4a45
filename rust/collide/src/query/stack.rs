//! Stacks of fixed capacity, onto which some lanes of a node are pushed at once.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd::{mask32x8, mask32x16, u32x8, u32x16};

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
    pub fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        Some(self.items[self.len])
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[T] {
        &self.items[..self.len]
    }

    /// Returns how many items it held.
    #[inline(always)]
    pub fn clear(&mut self) -> usize {
        std::mem::take(&mut self.len)
    }

    /// The items must be of 32 bits, and there must be room for a whole node.
    #[inline(always)]
    pub fn push_lanes<S: Simd>(&mut self, simd: S, items: &Lanes<T>, lanes: LaneSet) {
        let room = &mut self.items[self.len..self.len + WIDTH];
        self.len += lanes.len();
        if S::u32s::LEN == WIDTH {
            let mask = mask32x16::from_bitmask(simd, lanes.0.into());
            u32x16::from_slice(simd, cast_slice(&items.0)).compress(mask).store_slice(cast_slice_mut(room));
        } else if S::u32s::LEN == WIDTH / 2 {
            let mut at = 0;
            for (half, bits) in items.0.chunks_exact(WIDTH / 2).zip(lanes.0.to_le_bytes()) {
                let packed =
                    u32x8::from_slice(simd, cast_slice(half)).compress(mask32x8::from_bitmask(simd, bits.into()));
                packed.store_slice(cast_slice_mut(&mut room[at..at + WIDTH / 2]));
                at += bits.count_ones() as usize;
            }
        } else {
            // Narrower registers have no quick way to pack lanes.
            room.iter_mut().zip(lanes).for_each(|(slot, lane)| *slot = items[lane]);
        }
    }
}

/// A stack of lanes, which takes any number of one node's at once. Neither end has a branch that depends on how many.
pub struct LaneStack<const CAPACITY: usize> {
    nodes: [u32; CAPACITY],
    lanes: [u32; CAPACITY],
    len: usize,
}

impl<const CAPACITY: usize> LaneStack<CAPACITY> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { nodes: [0; CAPACITY], lanes: [0; CAPACITY], len: 0 }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// There must be room for one more node, even if there are no lanes.
    #[inline(always)]
    pub fn push(&mut self, node: usize, lanes: LaneSet) {
        (self.nodes[self.len], self.lanes[self.len]) = (node as u32, lanes.0.into());
        self.len += usize::from(!lanes.is_empty());
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<(usize, usize)> {
        let top = self.len.checked_sub(1)?;
        let lanes = self.lanes[top];
        self.lanes[top] = lanes & lanes.wrapping_sub(1);
        self.len -= usize::from(self.lanes[top] == 0);
        Some((self.nodes[top] as usize, lanes.trailing_zeros() as usize % WIDTH))
    }
}
