//! Samples that are stored as they are, so that any of them can be read without the others.

use std::io::{Read, Seek, SeekFrom};

use super::{Access, Decoder, Input};
use crate::error::Result;
use crate::grid::Grid;
use crate::pixels::{Conversion, Converter, Layout};
use crate::sample::{ByteOrder, SampleType};
use crate::window::{Window, runs};

/// Pixels within about this many bytes are read in one go, with those between them.
const SPAN_BYTES: usize = 32 << 10;

/// One band of a file.
pub(super) struct Flat {
    pub sample_type: SampleType,
    pub order: ByteOrder,
    /// Where the first sample is.
    pub offset: u64,
    /// The bytes from one column to the next.
    pub column_stride: usize,
    pub row_stride: u64,
}

impl Flat {
    /// A file that holds nothing else.
    pub fn packed(sample_type: SampleType, order: ByteOrder, columns: u32) -> Self {
        let bytes = sample_type.bytes();
        Self { sample_type, order, offset: 0, column_stride: bytes, row_stride: u64::from(columns) * bytes as u64 }
    }

    /// Calls `put(slot, samples)` for each of the window's rows.
    pub fn read(
        &self,
        input: &mut Input,
        window: &Window,
        mut put: impl FnMut(usize, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let mut picker = Picker::new(self.column_stride, self.sample_type.bytes());
        window.rows.iter().enumerate().try_for_each(|(slot, &row)| {
            put(slot, picker.read(input, self.offset + u64::from(row) * self.row_stride, 0, &window.columns)?)
        })
    }
}

impl Decoder for Flat {
    fn access(&self) -> Access {
        Access::Anywhere
    }

    fn decode(&self, input: &mut Input, conversion: &Conversion, window: &Window) -> Result<Grid> {
        let mut converter = Converter::new(Layout::picture(self.sample_type, self.order, 1), conversion)?;
        let mut grid = Grid::for_window(window)?;
        self.read(input, window, |slot, samples| converter.convert(samples, grid.row_mut(slot)))?;
        Ok(grid)
    }
}

/// Takes the wanted pixels out of rows.
pub(super) struct Picker {
    stride: usize,
    pixel_bytes: usize,
    /// Where the last read left the input. A short step from there keeps what it has buffered.
    position: Option<u64>,
    span: Vec<u8>,
    picked: Vec<u8>,
}

impl Picker {
    pub fn new(stride: usize, pixel_bytes: usize) -> Self {
        Self { stride, pixel_bytes, position: None, span: Vec::new(), picked: Vec::new() }
    }

    /// The pixels in `columns` of a row whose column `first` is at `offset` in the file.
    pub fn read(&mut self, input: &mut Input, offset: u64, first: u32, columns: &[u32]) -> Result<&[u8]> {
        self.picked.clear();
        let mut span = std::mem::take(&mut self.span);
        for (_, slots) in runs(columns, (SPAN_BYTES / self.stride).max(1) as u32) {
            let (low, high) = (columns[slots.start], columns[slots.end - 1]);
            let start = offset + u64::from(low - first) * self.stride as u64;
            match self.position {
                Some(position) => input.seek_relative(start as i64 - position as i64)?,
                None => drop(input.seek(SeekFrom::Start(start))?),
            }
            span.resize((high - low) as usize * self.stride + self.pixel_bytes, 0);
            input.read_exact(&mut span)?;
            self.position = Some(start + span.len() as u64);
            self.append(&span, low, &columns[slots]);
        }
        self.span = span;
        Ok(&self.picked)
    }

    /// The pixels in `columns` of a row that starts with column `first`.
    pub fn pick(&mut self, row: &[u8], first: u32, columns: &[u32]) -> &[u8] {
        self.picked.clear();
        self.append(row, first, columns);
        &self.picked
    }

    fn append(&mut self, row: &[u8], first: u32, columns: &[u32]) {
        let from = |column: u32| &row[(column - first) as usize * self.stride..];
        let is_dense = (columns[columns.len() - 1] - columns[0]) as usize == columns.len() - 1;
        if is_dense && self.stride == self.pixel_bytes {
            self.picked.extend_from_slice(&from(columns[0])[..columns.len() * self.pixel_bytes]);
        } else {
            columns.iter().for_each(|&column| self.picked.extend_from_slice(&from(column)[..self.pixel_bytes]));
        }
    }
}
