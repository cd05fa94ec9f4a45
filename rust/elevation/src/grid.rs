//! The heights while a reader fills them in.

use glam::{BVec2, UVec2};

use crate::error::{Error, Result};
use crate::scratch::{Bands, Scratch};
use crate::window::Window;
use crate::{MAX_SAMPLES, MAX_SIDE};

/// Heights in the file's own order, with NaN for missing samples.
pub(crate) struct Grid {
    pub columns: usize,
    pub rows: usize,
    /// Grows as rows are reached, so a short file that claims to be vast touches little memory.
    heights: Vec<f32>,
    /// If there are any, `heights` holds only one.
    bands: Option<Bands>,
}

impl Grid {
    /// Refuses a size that no heightmap may have if it is held whole.
    pub fn check_size(columns: u64, rows: u64) -> Result<UVec2> {
        if columns.max(rows) > MAX_SIDE.into() || columns * rows > MAX_SAMPLES {
            Err(Error::TooLarge(columns, rows))
        } else if columns.min(rows) < 2 {
            Err(Error::TooSmall(columns, rows))
        } else {
            Ok(UVec2::new(columns as u32, rows as u32))
        }
    }

    pub fn new(columns: u64, rows: u64) -> Result<Self> {
        Self::check_size(columns, rows)?;
        Self::reserve(columns as usize, rows as usize)
    }

    pub fn for_window(window: &Window) -> Result<Self> {
        Self::reserve(window.columns.len(), window.rows.len())
    }

    pub fn reserve(columns: usize, rows: usize) -> Result<Self> {
        let mut heights = Vec::new();
        heights.try_reserve_exact(columns * rows).map_err(|_| Error::OutOfMemory(columns as u64, rows as u64))?;
        Ok(Self { columns, rows, heights, bands: None })
    }

    /// Has `fill` write a grid that lies in a file.
    pub fn fill_scratch(scratch: &Scratch, fill: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let (bands, [columns, rows]) = (Bands::new(scratch.clone()), scratch.size.as_usizevec2().to_array());
        let heights = Self::reserve(columns, bands.rows())?.heights;
        let mut grid = Self { columns, rows, heights, bands: Some(bands) };
        fill(&mut grid)?;
        grid.bands.map_or(Ok(()), |bands| bands.finish(&mut grid.heights)).map_err(Error::Scratch)
    }

    /// Refuses a file whose header no longer has the size that it was opened with.
    pub fn expect_size(&self, size: UVec2) -> Result<()> {
        if size.as_usizevec2().to_array() == [self.columns, self.rows] { Ok(()) } else { Err(Error::Changed) }
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        let row = self.bands.as_mut().map_or(row, |bands| bands.turn_to(row, &mut self.heights));
        let end = (row + 1) * self.columns;
        if self.heights.len() < end {
            self.heights.resize(end, f32::NAN);
        }
        &mut self.heights[end - self.columns..end]
    }

    pub fn into_heights(mut self) -> Vec<f32> {
        self.heights.resize(self.columns * self.rows, f32::NAN);
        self.heights
    }
}

/// Reverses the columns, the rows or both.
pub(crate) fn reverse_axes(heights: &mut [f32], columns: usize, axes: BVec2) {
    // Reversing everything turns both axes.
    if axes.y {
        heights.reverse();
    }
    if axes.x != axes.y {
        heights.chunks_exact_mut(columns).for_each(<[f32]>::reverse);
    }
}
