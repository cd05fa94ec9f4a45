//! Reads elevation files as people download them, into heights in metres with north up.
//!
//! The formats are PNG, JPEG, WebP, BMP, TGA, PGM, TIFF (GeoTIFF and BigTIFF too), OpenEXR, SRTM `.hgt`, DTED, ESRI
//! ASCII, XYZ text, ESRI's and ENVI's `.hdr` grids and headerless RAW, each also in a zip or gzip. [`read`] and
//! [`read_file`] give a whole map, in little more memory than the result. A [`Raster`] gives windows of a file of any
//! size, or of many tiles joined.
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

mod cache;
mod dataset;
mod description;
mod error;
#[doc(hidden)]
pub mod export;
mod files;
mod fill;
mod formats;
mod grid;
mod options;
mod pixels;
mod place;
mod prj;
mod raster;
mod sample;
mod scratch;
mod sidecars;
mod window;

use std::fs::{self, File};
use std::path::Path;
use std::sync::Arc;

use glam::{UVec2, Vec2};

pub use error::Error;
pub use files::{Disk, Files, Source};
pub use formats::wants_projection;
pub use options::{Encoding, Missing, Options};
pub use place::Location;
#[doc(hidden)]
pub use place::length_named;
pub use raster::Raster;
pub use sample::{ByteOrder, SampleType};

use dataset::Dataset;
use description::Description;
use error::Result;
use fill::fill_missing;
use formats::Context;
use grid::{Grid, reverse_axes};
use pixels::{Conversion, Converter, Layout, Units};
use place::Site;

/// The most samples that a map may have if it is read whole: 2 GiB of heights, or a square of side 23,170.
pub const MAX_SAMPLES: u64 = 1 << 29;

/// The most columns or rows that a map may have if it is read whole.
pub const MAX_SIDE: u32 = (1 << 17) + 1;

/// The most columns or rows of a [`Raster`].
pub const MAX_RASTER_SIDE: u32 = (1 << 24) + 1;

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
    /// Where the map lies, if the file says.
    pub location: Option<Location>,
    /// What was assumed where the file was ambiguous. Like an error's message, each is meant to follow the file's path.
    pub warnings: Vec<String>,
}

impl Elevation {
    /// Deals with the missing samples of a north-up grid.
    fn new(size: UVec2, mut heights: Vec<f32>, site: Site, mut warnings: Vec<String>, nodata: Missing) -> Result<Self> {
        if nodata == Missing::Fill {
            fill_missing(&mut heights, size.x as usize)?;
        }
        warnings.extend(site.warning);
        Ok(Self { size, heights, cell_size: site.cell_size, location: site.location, warnings })
    }
}

/// Reads the file at `path`, with those beside it that describe it, such as a `.prj` or a world file.
pub fn read_file(path: &Path, options: &Options) -> Result<Elevation> {
    if let Some(path) = path.to_str() {
        return Raster::open(Arc::new(Disk), path, options)?.into_elevation();
    }
    // A path that is not Unicode cannot go through `Files`.
    let name = path.to_string_lossy();
    let stem = files::without_extension(&name);
    let mut beside = |other: &str| {
        let mut other_path = path.with_extension("").into_os_string();
        other_path.push(other.strip_prefix(stem).unwrap_or_default());
        Ok(fs::read(other_path).ok())
    };
    read_whole(&mut File::open(path)?, &mut Context { name: &name, options, beside: &mut beside, is_whole: true })
}

/// Reads the whole of `source`, which need not be buffered.
///
/// The content decides the format where it has a signature. Otherwise the extension of `name` does; the name also gives
/// an SRTM tile's latitude. It may be a path, or empty for data that has none.
pub fn read(source: &mut dyn Source, name: &str, options: &Options) -> Result<Elevation> {
    read_whole(source, &mut Context { name, options, beside: &mut |_| Ok(None), is_whole: true })
}

fn read_whole(source: &mut dyn Source, context: &mut Context) -> Result<Elevation> {
    let options = context.options;
    options.validate()?;
    let dataset = Dataset::open(source, context, Description::default())?;
    let (size, mut heights) = (dataset.size, dataset.decode_all(source)?);
    if let Some(frame) = dataset.frame {
        reverse_axes(&mut heights, size.x as usize, frame.reversed_axes());
    }
    let site =
        Site::new(dataset.frame.map(|frame| frame.turned_north_up(size)), size, dataset.system.as_ref(), options);
    Elevation::new(size, heights, site, dataset.warnings, options.nodata)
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
    let conversion = Conversion::new(Units::usual_for(sample_type), None, options);
    Converter::new(layout, &conversion)?.read_rows(&mut &*pixels, &mut grid)?;
    Elevation::new(size, grid.into_heights(), Site::new(None, size, None, options), Vec::new(), options.nodata)
}
