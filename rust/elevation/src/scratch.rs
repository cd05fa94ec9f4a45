//! Decoded heights in a temporary file, for a format that can only be read from its start and is too large to hold.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::UVec2;
use zerocopy::IntoBytes;

use crate::window::Window;

/// The most samples that are in memory while a file is decoded, unless one row has more. A file of no more is held whole.
pub(crate) const BAND_SAMPLES: usize = 1 << 22;

/// One map's part of the file.
#[derive(Clone)]
pub(crate) struct Scratch {
    pub file: Arc<Mutex<File>>,
    pub start: u64,
    pub size: UVec2,
}

/// Swaps bands of rows between a grid and its scratch.
pub(crate) struct Bands {
    scratch: Scratch,
    /// A power of two, so that few of a file's own blocks lie in two bands.
    rows: usize,
    held: usize,
    is_stored: Vec<bool>,
    /// The first failure. Decoders take a row's place for granted, so it waits for the end.
    outcome: io::Result<()>,
}

impl Scratch {
    /// Where the next map's part can start.
    pub fn end(&self) -> u64 {
        self.place_of(0, self.size.y as usize)
    }

    pub fn read(&self, window: &Window) -> io::Result<Vec<f32>> {
        let first = window.columns[0];
        let mut span = vec![0.0; (window.columns[window.columns.len() - 1] - first) as usize + 1];
        let mut heights = Vec::with_capacity(window.len());
        for &row in &window.rows {
            self.at(first, row as usize)?.read_exact(span.as_mut_bytes())?;
            heights.extend(window.columns.iter().map(|column| span[(column - first) as usize]));
        }
        Ok(heights)
    }

    fn at(&self, column: u32, row: usize) -> io::Result<MutexGuard<'_, File>> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.place_of(column, row)))?;
        Ok(file)
    }

    fn place_of(&self, column: u32, row: usize) -> u64 {
        self.start + (row as u64 * u64::from(self.size.x) + u64::from(column)) * size_of::<f32>() as u64
    }
}

impl Bands {
    pub fn new(scratch: Scratch) -> Self {
        let rows = 1 << (BAND_SAMPLES / scratch.size.x as usize).max(1).ilog2();
        let is_stored = vec![false; (scratch.size.y as usize).div_ceil(rows)];
        Self { scratch, rows, held: 0, is_stored, outcome: Ok(()) }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Brings the band of `row` into `heights`, and returns the row's number there.
    #[inline]
    pub fn turn_to(&mut self, row: usize, heights: &mut Vec<f32>) -> usize {
        let band = row / self.rows;
        if band != self.held && self.outcome.is_ok() {
            self.outcome = self.store(heights).and_then(|()| self.load(band, heights));
        }
        row % self.rows
    }

    /// Stores the last band, and missing samples for any that never had its turn: a list of points may skip many rows.
    pub fn finish(mut self, heights: &mut Vec<f32>) -> io::Result<()> {
        std::mem::replace(&mut self.outcome, Ok(()))?;
        self.store(heights)?;
        while let Some(skipped) = self.is_stored.iter().position(|is_stored| !is_stored) {
            self.load(skipped, heights)?;
            self.store(heights)?;
        }
        Ok(())
    }

    fn store(&mut self, heights: &mut Vec<f32>) -> io::Result<()> {
        heights.resize(self.samples_held(), f32::NAN);
        self.is_stored[self.held] = true;
        self.scratch.at(0, self.held * self.rows)?.write_all(heights.as_bytes())
    }

    fn load(&mut self, band: usize, heights: &mut Vec<f32>) -> io::Result<()> {
        self.held = band;
        heights.clear();
        if !self.is_stored[band] {
            return Ok(());
        }
        heights.resize(self.samples_held(), f32::NAN);
        self.scratch.at(0, band * self.rows)?.read_exact(heights.as_mut_bytes())
    }

    fn samples_held(&self) -> usize {
        self.rows.min(self.scratch.size.y as usize - self.held * self.rows) * self.scratch.size.x as usize
    }
}
