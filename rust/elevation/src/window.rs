//! The samples that one read asks for.

use std::ops::Range;
use std::sync::Arc;

use glam::UVec2;

use crate::error::Result;

/// The samples where some columns cross some rows. Both ascend, and neither is empty.
pub(crate) struct Window {
    pub columns: Vec<u32>,
    pub rows: Vec<u32>,
}

impl Window {
    /// From `first` up to, but not including, `end`.
    pub fn rect(first: UVec2, end: UVec2) -> Self {
        Self { columns: (first.x..end.x).collect(), rows: (first.y..end.y).collect() }
    }

    /// One of the blocks into which a grid of `size` is cut. Those at its far edges are smaller.
    pub fn block(block: UVec2, block_size: UVec2, size: UVec2) -> Self {
        Self::rect(block * block_size, ((block + 1) * block_size).min(size))
    }

    pub fn len(&self) -> usize {
        self.columns.len() * self.rows.len()
    }

    /// Collects the samples from the [blocks](Self::block) that hold them, asking for each block once.
    pub fn gather(
        &self,
        block_size: UVec2,
        size: UVec2,
        mut fetch: impl FnMut(UVec2) -> Result<Arc<Vec<f32>>>,
    ) -> Result<Vec<f32>> {
        let mut heights = vec![0.0; self.len()];
        for (block_y, row_slots) in runs(&self.rows, block_size.y) {
            for (block_x, column_slots) in runs(&self.columns, block_size.x) {
                let block = fetch(UVec2::new(block_x, block_y))?;
                let first = UVec2::new(block_x, block_y) * block_size;
                let width = block_size.x.min(size.x - first.x) as usize;
                for slot in row_slots.clone() {
                    let row = &block[(self.rows[slot] - first.y) as usize * width..][..width];
                    let places = &mut heights[slot * self.columns.len()..][column_slots.clone()];
                    for (place, column) in places.iter_mut().zip(&self.columns[column_slots.clone()]) {
                        *place = row[(column - first.x) as usize];
                    }
                }
            }
        }
        Ok(heights)
    }
}

/// Cuts ascending `indices` wherever they cross a multiple of `side`. Gives each run's block, and its slots in `indices`.
pub(crate) fn runs(indices: &[u32], side: u32) -> impl Iterator<Item = (u32, Range<usize>)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let block = indices.get(start)? / side;
        let slots = start..start + indices[start..].partition_point(|index| index / side == block);
        start = slots.end;
        Some((block, slots))
    })
}
