//! The readers. Each opens a file by its header, and leaves a [`Decoder`] for its samples.

mod archive;
mod ascii;
mod beside;
mod detect;
mod dted;
mod exr;
mod flat;
mod foreign;
mod hgt;
mod labelled;
mod photo;
mod png;
mod raw;
mod tiff;
mod words;
mod xyz;

use std::io::{BufReader, Read, Seek, SeekFrom};

use glam::UVec2;

pub(crate) use self::tiff::{Mask, keys as geo_keys};
use crate::description::Description;
use crate::error::{Error, Result};
use crate::files::{extension, without_extension};
use crate::grid::Grid;
use crate::options::Options;
use crate::pixels::Conversion;
use crate::sample::SampleType;
use crate::window::Window;
use crate::{MAX_RASTER_SIDE, Source};

/// What the readers read from. One concrete type keeps the codecs from being compiled once for each caller.
pub(crate) type Input<'a> = BufReader<&'a mut dyn Source>;

/// ESRI's marker of a missing sample, wherever a file does not name another.
const USUAL_NODATA: f64 = -9999.0;

/// All that a reader is given beside the file's bytes.
pub(crate) struct Context<'a> {
    /// The file's path, or nothing.
    pub name: &'a str,
    pub options: &'a Options,
    /// The bytes of the file at a path, if there is one.
    pub beside: &'a mut dyn FnMut(&str) -> Result<Option<Vec<u8>>>,
    /// Whether the map is to be held whole, which lowers the limits.
    pub is_whole: bool,
}

pub(crate) struct Header {
    pub size: UVec2,
    pub values: Values,
    pub description: Description,
    pub decoder: Box<dyn Decoder>,
    pub mask: Option<Mask>,
    pub warnings: Vec<String>,
}

/// What the stored values are, as far as the file itself tells.
#[derive(Clone, Copy)]
pub(crate) enum Values {
    Heights,
    /// Unsigned numbers, in a format that surveyors use too.
    Shades {
        black: f64,
        white: f64,
    },
    /// Shades from zero, in a format that is made for pictures or games.
    Picture {
        white: f64,
    },
    /// Indices of colours.
    Palette,
}

/// The least that a decoder can read at a fair cost.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    Anywhere,
    Blocks(UVec2),
    Whole,
}

pub(crate) trait Decoder: Send + Sync {
    fn access(&self) -> Access;

    /// `input` may stand anywhere in the file.
    fn decode(&self, input: &mut Input, conversion: &Conversion, window: &Window) -> Result<Grid>;

    fn stream(&self) -> Option<&dyn Stream> {
        None
    }
}

/// Fills in a whole grid from the start of a file, nearly in the order of its rows.
pub(crate) trait Stream: Fn(&mut Input, &Conversion, &mut Grid) -> Result<()> + Send + Sync {}

impl<F: Fn(&mut Input, &Conversion, &mut Grid) -> Result<()> + Send + Sync> Stream for F {}

/// The decoder of a format that can only be read from its start.
struct Whole<F>(F);

impl<F: Fn(&mut Input, &Conversion) -> Result<Grid> + Send + Sync> Decoder for Whole<F> {
    fn access(&self) -> Access {
        Access::Whole
    }

    fn decode(&self, input: &mut Input, conversion: &Conversion, _: &Window) -> Result<Grid> {
        input.rewind()?;
        self.0(input, conversion)
    }
}

/// The same for a format whose heights come a few rows at a time.
struct Streamed<F>(F);

impl<F: Stream> Decoder for Streamed<F> {
    fn access(&self) -> Access {
        Access::Whole
    }

    fn decode(&self, input: &mut Input, conversion: &Conversion, window: &Window) -> Result<Grid> {
        let mut grid = Grid::new(window.columns.len() as u64, window.rows.len() as u64)?;
        input.rewind()?;
        self.0(input, conversion, &mut grid).map(|()| grid)
    }

    fn stream(&self) -> Option<&dyn Stream> {
        Some(&self.0)
    }
}

impl Header {
    fn new(size: UVec2, values: Values, description: Description, decoder: impl Decoder + 'static) -> Self {
        Self { size, values, description, decoder: Box::new(decoder), mask: None, warnings: Vec::new() }
    }
}

impl Values {
    fn usual_for(sample_type: SampleType) -> Self {
        sample_type.white().map_or(Self::Heights, |white| Self::Shades { black: 0.0, white })
    }
}

impl Context<'_> {
    /// Refuses a size that a format which need not be held whole may not have.
    pub fn check_size(&self, columns: u64, rows: u64) -> Result<UVec2> {
        match Grid::check_size(columns, rows) {
            Err(Error::TooLarge(..)) if !self.is_whole && columns.min(rows) >= 2 => check_raster_size(columns, rows),
            checked => checked,
        }
    }

    /// The file whose name is this one's with another extension.
    pub fn sibling(&mut self, extension: &str) -> Result<Option<Vec<u8>>> {
        self.find(without_extension(self.name), extension)
    }

    /// The file whose name is this one's with one more extension.
    pub fn appendix(&mut self, extension: &str) -> Result<Option<Vec<u8>>> {
        self.find(self.name, extension)
    }

    fn find(&mut self, stem: &str, extension: &str) -> Result<Option<Vec<u8>>> {
        let paths = [extension.to_owned(), extension.to_ascii_uppercase()].map(|ending| format!("{stem}.{ending}"));
        let others = paths.iter().filter(|path| !self.name.is_empty() && *path != self.name);
        others.map(|path| (self.beside)(path)).find_map(Result::transpose).transpose()
    }
}

pub(crate) fn check_raster_size(columns: u64, rows: u64) -> Result<UVec2> {
    if columns.max(rows) > MAX_RASTER_SIDE.into() {
        let excess = format!("a map of {columns} x {rows} samples, which is over {MAX_RASTER_SIDE} a side,");
        return Err(Error::Unsupported(excess));
    }
    Ok(UVec2::new(columns as u32, rows as u32))
}

/// Whether a `.prj` file beside the file of this name belongs in [`Options::projection`].
///
/// Only a caller of [`read`](crate::read) needs it: [`read_file`](crate::read_file) and a [`Raster`](crate::Raster) find
/// that file by themselves.
pub fn wants_projection(name: &str) -> bool {
    matches!(extension(name).as_str(), "asc" | "txt" | "grd")
}

/// Reads the header of a file, or of the one that an archive holds, and the files beside it.
pub(crate) fn open(input: &mut Input, context: &mut Context) -> Result<Header> {
    let start = Start::read(input)?;
    match archive::Packing::of(&start, context) {
        Some(packing) => archive::open(input, packing, context),
        None => open_bare(input, &start, context),
    }
}

fn open_bare(input: &mut Input, start: &Start, context: &mut Context) -> Result<Header> {
    let mut header = detect::open(input, start, context)?;
    beside::consult(&mut header, context)?;
    Ok(header)
}

/// What a file's format is told by.
struct Start {
    head: Vec<u8>,
    length: u64,
}

impl Start {
    /// Leaves `input` at its first byte.
    fn read(input: &mut Input) -> Result<Self> {
        let length = input.seek(SeekFrom::End(0))?;
        input.rewind()?;
        let mut head = Vec::new();
        input.by_ref().take(4096).read_to_end(&mut head)?;
        input.rewind()?;
        Ok(Self { head, length })
    }
}
