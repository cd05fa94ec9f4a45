//! Writes heights as files that other tools read, a band of rows at a time.

mod exr;
mod place;
mod shades;
mod tiff;

use std::io::{self, Seek, Write};

use glam::{UVec2, Vec2};

use self::place::Place;
use self::shades::Shades;
use crate::{Location, MAX_RASTER_SIDE, MAX_SAMPLES, MAX_SIDE};

/// The rows that are asked for at once.
const BAND_ROWS: u32 = 256;

/// The columns that are asked for at once, where the format need not be written in whole rows.
const BLOCK_COLUMNS: u32 = 32 * BAND_ROWS;

/// What is added to a file's name to give those of the files that outrank it or mask it.
pub const APPENDICES: [&str; 2] = [GDAL_XML, "msk"];
const GDAL_XML: &str = "aux.xml";

/// A kind of file that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// 32-bit floats in compressed tiles.
    GeoTiff,
    /// 32-bit floats.
    Exr,
    /// 16-bit grey.
    Png,
    /// Bare little-endian 16-bit shades.
    R16,
}

/// The map to be written.
pub struct Ground<'a> {
    /// Columns and rows.
    pub size: UVec2,
    /// Metres between columns and between rows. The file has these only if there is no location.
    pub cell_size: Vec2,
    /// Where it lies.
    pub location: Option<&'a Location>,
    /// Gives so many columns and rows from a first sample, row by row, with NaN for holes. Its error ends the writing.
    pub read: &'a dyn Fn(UVec2, UVec2) -> io::Result<Vec<f32>>,
}

/// What the writers write to. It should be buffered.
pub trait Sink: Write + Seek {}

impl<T: Write + Seek> Sink for T {}

/// Some of the heights.
struct Block {
    first: UVec2,
    columns: usize,
    heights: Vec<f32>,
}

impl Format {
    /// By a file's extension, in any case.
    pub fn of(path: &str) -> Option<Self> {
        match crate::files::extension(path).as_str() {
            "tif" | "tiff" => Some(Self::GeoTiff),
            "exr" => Some(Self::Exr),
            "png" => Some(Self::Png),
            "r16" => Some(Self::R16),
            _ => None,
        }
    }

    /// The most samples along a side, and in all, that can be loaded from such a file again.
    pub fn limits(self) -> (u32, u64) {
        match self {
            Self::GeoTiff | Self::R16 => (MAX_RASTER_SIDE, 1 << 36),
            Self::Exr | Self::Png => (MAX_SIDE, MAX_SAMPLES),
        }
    }

    /// How many times each sample is read.
    pub fn passes(self) -> u32 {
        match self {
            Self::GeoTiff | Self::Exr => 1,
            Self::Png | Self::R16 => 2,
        }
    }

    /// Returns the files that must lie beside it: what each adds to its name after a dot, and its text.
    pub fn write(self, ground: &Ground, file: &mut dyn Sink) -> io::Result<Vec<(&'static str, String)>> {
        let place = Place::new(ground.location, ground.cell_size)?;
        match self {
            Self::GeoTiff => tiff::write(ground, &place, file).map(|()| Vec::new()),
            Self::Exr => exr::write(ground, file).map(|()| vec![(GDAL_XML, place.gdal_xml(""))]),
            Self::Png => {
                let shades = Shades::spanning(ground)?;
                shades.write_png(ground, file)?;
                Ok(vec![(GDAL_XML, place.gdal_xml(&shades.gdal_xml()))])
            }
            Self::R16 => {
                let shades = Shades::spanning(ground)?;
                shades.write_bare(ground, file)?;
                let header = shades.envi_header(ground.size) + &place.envi_header();
                Ok(vec![(GDAL_XML, place.gdal_xml(&shades.gdal_xml())), ("hdr", header)])
            }
        }
    }
}

impl Ground<'_> {
    /// Band after band, each in blocks of at most so many columns.
    fn blocks(&self, columns: u32) -> impl Iterator<Item = io::Result<Block>> {
        let starts = |end: u32, step: u32| (0..end).step_by(step as usize);
        let firsts =
            starts(self.size.y, BAND_ROWS).flat_map(move |z| starts(self.size.x, columns).map(move |x| (x, z)));
        firsts.map(UVec2::from).map(move |first| {
            let count = (self.size - first).min(UVec2::new(columns, BAND_ROWS));
            Ok(Block { first, columns: count.x as usize, heights: (self.read)(first, count)? })
        })
    }
}

impl Block {
    fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.heights.chunks_exact(self.columns)
    }
}
