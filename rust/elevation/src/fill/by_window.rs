//! The same filling a block at a time, bit for bit, for a map that is not held whole.
//!
//! A filled sample depends only on the samples of its own level within [`REACH`], and on the filled level above. So a
//! gap costs reading in proportion to its width, and ground without gaps costs nothing.

use std::sync::Arc;

use glam::UVec2;

use super::{SWEEPS, fill_from, halve, has_missing};
use crate::cache::BlockCache;
use crate::error::{Error, Result};
use crate::grid::Grid;
use crate::window::{Window, runs};

/// One sample for each half of a sweep and one for the blend, made even to keep the chequerboard's colours.
const REACH: u32 = 2 * SWEEPS as u32 + 2;

/// In a map too large to read whole, a gap that holds a block of this side stays a hole: to fill a sea, one would have to
/// read all its coasts.
const WIDEST_GAP: u32 = 256;

/// From this level up, blocks stop shrinking. Each stands for so much reading that they have a cache of their own.
const FIRST_COARSE_LEVEL: u32 = 4;

const CACHE_BYTES: u64 = 48 << 20;

/// Gives the map's own heights, with NaN for the missing ones.
pub(crate) type Original<'a> = &'a dyn Fn(&Window) -> Result<Vec<f32>>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stage {
    /// The means of the known heights.
    Known,
    Filled,
}

pub(crate) struct Filler {
    size: UVec2,
    /// The level that is left unfilled, if the map is too large to go up to a single sample.
    top_level: Option<u32>,
    fine: BlockCache<(Stage, u32, UVec2)>,
    coarse: BlockCache<(Stage, u32, UVec2)>,
}

impl Filler {
    pub fn new(size: UVec2) -> Self {
        let top_level = Grid::check_size(size.x.into(), size.y.into()).err().map(|_| WIDEST_GAP.ilog2());
        Self { size, top_level, fine: BlockCache::new(CACHE_BYTES), coarse: BlockCache::new(CACHE_BYTES) }
    }

    /// Fills those of the window's `heights` that are missing and, by their index, wanted.
    pub fn fill(
        &self,
        original: Original,
        window: &Window,
        heights: &mut [f32],
        is_wanted: impl Fn(usize) -> bool,
    ) -> Result<()> {
        let mut wanted = Vec::new();
        for (block_y, rows) in runs(&window.rows, WIDEST_GAP) {
            for (block_x, columns) in runs(&window.columns, WIDEST_GAP) {
                let index = |(x, z): (usize, usize)| z * window.columns.len() + x;
                let slots = rows.clone().flat_map(|z| columns.clone().map(move |x| (x, z)));
                wanted.clear();
                wanted.extend(slots.filter(|&slot| heights[index(slot)].is_nan() && is_wanted(index(slot))));
                let block = UVec2::new(block_x, block_y);
                if wanted.is_empty() || self.stays_a_hole(original, block)? {
                    continue;
                }
                let (filled, first) = (self.block(original, Stage::Filled, 0, block)?, block * WIDEST_GAP);
                let width = WIDEST_GAP.min(self.size.x - first.x);
                for &(x, z) in &wanted {
                    let place = (window.rows[z] - first.y) * width + window.columns[x] - first.x;
                    heights[index((x, z))] = filled[place as usize];
                }
            }
        }
        Ok(())
    }

    /// A short cut to the answer that the levels above would give.
    fn stays_a_hole(&self, original: Original, block: UVec2) -> Result<bool> {
        let means = self.top_level.map(|_| self.block(original, Stage::Known, FIRST_COARSE_LEVEL, block));
        Ok(means.transpose()?.is_some_and(|means| means.iter().all(|mean| mean.is_nan())))
    }

    fn level_size(&self, level: u32) -> UVec2 {
        self.size.map(|side| side.div_ceil(1 << level))
    }

    fn rect(&self, original: Original, stage: Stage, level: u32, first: UVec2, end: UVec2) -> Result<Vec<f32>> {
        let window = Window::rect(first, end);
        let stage = if Some(level) == self.top_level { Stage::Known } else { stage };
        if (stage, level) == (Stage::Known, 0) {
            return original(&window);
        }
        window.gather(block_size(level), self.level_size(level), |block| self.block(original, stage, level, block))
    }

    fn block(&self, original: Original, stage: Stage, level: u32, block: UVec2) -> Result<Arc<Vec<f32>>> {
        let cache = if level < FIRST_COARSE_LEVEL { &self.fine } else { &self.coarse };
        let first = block * block_size(level);
        let end = (first + block_size(level)).min(self.level_size(level));
        cache.get((stage, level, block), || match stage {
            Stage::Known => {
                let (first, end) = (first * 2, (end * 2).min(self.level_size(level - 1)));
                Ok(halve(&self.rect(original, Stage::Known, level - 1, first, end)?, (end.x - first.x) as usize))
            }
            Stage::Filled => self.fill_rect(original, level, first, end),
        })
    }

    fn fill_rect(&self, original: Original, level: u32, first: UVec2, end: UVec2) -> Result<Vec<f32>> {
        let known = self.rect(original, Stage::Known, level, first, end)?;
        if !has_missing(&known) {
            return Ok(known);
        }
        if self.level_size(level) == UVec2::ONE {
            return Err(Error::AllMissing);
        }
        let (low, high) = (first.saturating_sub(UVec2::splat(REACH)), (end + REACH).min(self.level_size(level)));
        let mut heights = self.rect(original, Stage::Known, level, low, high)?;
        let coarse = self.rect(original, Stage::Filled, level + 1, low / 2, (high + 1) / 2)?;
        let columns = (high.x - low.x) as usize;
        fill_from(&coarse, &mut heights, columns);
        let (first, end) = ((first - low).as_usizevec2(), (end - low).as_usizevec2());
        Ok((first.y..end.y).flat_map(|z| &heights[z * columns..][first.x..end.x]).copied().collect())
    }
}

fn block_size(level: u32) -> UVec2 {
    UVec2::splat(WIDEST_GAP >> level.min(FIRST_COARSE_LEVEL))
}
