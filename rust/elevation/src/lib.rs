//! Reads elevation files as people download them, into heights in metres with north up.
//!
//! The formats are PNG, JPEG, WebP, TIFF (GeoTIFF and BigTIFF too), OpenEXR, SRTM `.hgt` (also in a zip or gzip),
//! ESRI ASCII and headerless RAW. Files are decoded a row at a time, so reading takes little more memory than the result.
//!
//! ```
//! use quadland_elevation::{Options, read};
//!
//! let grid = "ncols 3\nnrows 2\ncellsize 30\nnodata_value -1\n5 5 5\n5 -1 5\n";
//! let map = read(&mut std::io::Cursor::new(grid), "plain.asc", &Options::default())?;
//! assert_eq!(map.heights, [5.0; 6]);
//! assert_eq!(map.cell_size, Some(glam::Vec2::splat(30.0)));
//! # Ok::<(), quadland_elevation::Error>(())
//! ```

#![forbid(unsafe_code)]

mod error;
mod fill;
mod formats;
mod grid;
mod options;
mod pixels;
mod place;
mod sample;

use std::fs::{self, File};
use std::io::{BufReader, Read, Seek};
use std::path::Path;

use glam::{UVec2, Vec2};

pub use error::Error;
pub use formats::wants_projection;
pub use options::{Encoding, Missing, Options};
pub use sample::{ByteOrder, SampleType};

use error::Result;
use grid::Grid;
use pixels::{Converter, Layout, Units};

/// The most samples that a file may hold: 2 GiB of heights, or a square of side 23,170.
pub const MAX_SAMPLES: u64 = 1 << 29;

/// The most columns or rows that a file may hold.
pub const MAX_SIDE: u32 = (1 << 17) + 1;

/// A grid of heights.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Elevation {
    /// Columns and rows, each at least 2.
    pub size: UVec2,
    /// Metres, row by row from the north-west corner. NaN is a hole; every other height is finite.
    pub heights: Vec<f32>,
    /// Metres between columns and between rows, where the file or the options give them.
    pub cell_size: Option<Vec2>,
}

/// Anything that a file can be read from.
pub trait Source: Read + Seek {}

impl<T: Read + Seek> Source for T {}

/// Reads the file at `path`, and the `.prj` file beside it if its format has a use for one.
pub fn read_file(path: &Path, options: &Options) -> Result<Elevation> {
    let name = path.to_string_lossy();
    let mut options = options.clone();
    if options.projection.is_none() && wants_projection(&name) {
        options.projection = ["prj", "PRJ"].iter().find_map(|end| fs::read_to_string(path.with_extension(end)).ok());
    }
    read(&mut File::open(path)?, &name, &options)
}

/// Reads the whole of `source`, which need not be buffered.
///
/// The content decides the format where it has a signature. Otherwise the extension of `name` does; the name also gives
/// an SRTM tile's latitude. It may be a path, or empty for data that has none.
pub fn read(source: &mut dyn Source, name: &str, options: &Options) -> Result<Elevation> {
    options.validate()?;
    formats::read(&mut BufReader::with_capacity(32 * 1024, source), name, options)?.finish(options)
}

/// Converts a picture that is already decoded: rows of `size.x` pixels, each of `channels` little-endian samples.
///
/// Three or more channels are red, green and blue. Unsigned samples span [`Options::height_range`]; others are metres.
pub fn from_pixels(
    pixels: &[u8],
    size: UVec2,
    sample_type: SampleType,
    channels: usize,
    options: &Options,
) -> Result<Elevation> {
    options.validate()?;
    if !(1..=4).contains(&channels) {
        return Err(Error::Unsupported(format!("a picture with {channels} channels")));
    }
    let layout = Layout::picture(sample_type, ByteOrder::Little, channels);
    let mut grid = Grid::new(size.x.into(), size.y.into())?;
    Converter::new(layout, Units::usual_for(sample_type), None, options)?.read_rows(&mut &*pixels, &mut grid)?;
    grid.finish(options)
}
