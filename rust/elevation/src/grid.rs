//! The heights while a reader fills them in.

use glam::UVec2;

use crate::error::{Error, Result};
use crate::fill::fill_missing;
use crate::options::{Missing, Options};
use crate::place::Placement;
use crate::{Elevation, MAX_SAMPLES, MAX_SIDE};

/// Heights in the file's own order, with NaN for missing samples.
pub(crate) struct Grid {
    pub columns: usize,
    pub rows: usize,
    pub placement: Option<Placement>,
    /// Grows as rows are reached, so a short file that claims to be vast touches little memory.
    heights: Vec<f32>,
}

impl Grid {
    /// Refuses a size that no heightmap may have.
    pub fn check_size(columns: u64, rows: u64) -> Result<()> {
        if columns.max(rows) > MAX_SIDE.into() || columns * rows > MAX_SAMPLES {
            Err(Error::TooLarge(columns, rows))
        } else if columns.min(rows) < 2 {
            Err(Error::TooSmall(columns, rows))
        } else {
            Ok(())
        }
    }

    pub fn new(columns: u64, rows: u64) -> Result<Self> {
        Self::check_size(columns, rows)?;
        let mut heights = Vec::new();
        heights.try_reserve_exact((columns * rows) as usize).map_err(|_| Error::OutOfMemory(columns, rows))?;
        Ok(Self { columns: columns as usize, rows: rows as usize, placement: None, heights })
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        let end = (row + 1) * self.columns;
        if self.heights.len() < end {
            self.heights.resize(end, f32::NAN);
        }
        &mut self.heights[end - self.columns..end]
    }

    /// Turns the map north-up, and deals with its missing samples.
    pub fn finish(self, options: &Options) -> Result<Elevation> {
        let Self { columns, rows, placement, mut heights } = self;
        heights.resize(columns * rows, f32::NAN);
        let (south_up, mirrored) = placement.map_or((false, false), |placed| (placed.south_up, placed.mirrored));
        // Reversing everything turns both axes.
        if south_up {
            heights.reverse();
        }
        if south_up != mirrored {
            heights.chunks_exact_mut(columns).for_each(<[f32]>::reverse);
        }
        if options.nodata == Missing::Fill {
            fill_missing(&mut heights, columns)?;
        }
        let cell_size = options.cell_size.or(placement.and_then(|placed| placed.cell_size));
        Ok(Elevation { size: UVec2::new(columns as u32, rows as u32), heights, cell_size })
    }
}
