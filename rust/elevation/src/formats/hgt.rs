//! SRTM tiles: one degree square, of big-endian `i16` metres, named after the south-west corner.

use std::io::{Read, Seek, SeekFrom};

use flate2::bufread::GzDecoder;
use glam::DVec2;
use zip::ZipArchive;
use zip::result::ZipError;

use super::{Input, extension, file_name, raw};
use crate::error::{Error, Result};
use crate::grid::Grid;
use crate::options::Options;
use crate::pixels::{Converter, Layout, Units};
use crate::place::{Frame, MapUnit};
use crate::sample::{ByteOrder, SampleType};

/// Whether `length` bytes are a tile at three arc seconds or at one.
pub(super) fn is_tile_length(length: u64) -> bool {
    [1201, 3601].iter().any(|side| side * side * 2 == length)
}

pub(super) fn read(samples: &mut dyn Read, length: u64, name: &str, options: &Options) -> Result<Grid> {
    let mut grid = raw::grid_of_length(length, SampleType::I16, options.size)?;
    let layout = Layout::picture(SampleType::I16, ByteOrder::Big, 1);
    Converter::new(layout, Units::METRES, None, options)?.read_rows(samples, &mut grid)?;
    // An archive checks its checksum on reaching the end.
    if samples.read(&mut [0])? != 0 {
        return Err(Error::damaged("the tile is longer than its archive says"));
    }
    let center = DVec2::Y * south_edge(name).map_or(0.0, |latitude| latitude + 0.5);
    let cell = DVec2::new(grid.columns as f64 - 1.0, grid.rows as f64 - 1.0).recip();
    grid.placement = Some(Frame::north_up(center, cell).place(MapUnit::Angle(1.0)));
    Ok(grid)
}

pub(super) fn read_zip(input: &mut Input, options: &Options) -> Result<Grid> {
    let mut archive = ZipArchive::new(input).map_err(explain)?;
    // macOS adds a hidden twin of each file.
    let is_tile = |name: &str| extension(name) == "hgt" && !file_name(name).starts_with("._");
    let tiles: Vec<String> = archive.file_names().flatten().filter(|name| is_tile(name)).map(String::from).collect();
    let [name] = tiles.as_slice() else {
        let count = tiles.len();
        return Err(Error::Unrecognised(format!(
            "the zip holds {count} .hgt files, not one; unpack it and load a file from it"
        )));
    };
    let mut tile = archive.by_name(name).map_err(explain)?;
    let length = tile.size();
    read(&mut tile, length, name, options)
}

pub(super) fn read_gzip(input: &mut Input, name: &str, options: &Options) -> Result<Grid> {
    let mut length = [0; 4];
    input.seek(SeekFrom::End(-4))?;
    input.read_exact(&mut length)?;
    input.rewind()?;
    let length = u32::from_le_bytes(length).into();
    if !is_tile_length(length) && !file_name(name).to_ascii_lowercase().contains(".hgt") {
        return Err(Error::Unrecognised("the gzip file does not hold an SRTM tile; unpack it first".to_owned()));
    }
    read(&mut GzDecoder::new(input), length, name, options).map_err(|error| match error {
        // The length is the last thing in the file, so a wrong one means that the end is gone.
        Error::WrongLength(_) if options.size.is_none() => Error::CutOff,
        other => other,
    })
}

/// The latitude in a name that holds a corner such as `N44W072` or `s03e037`.
fn south_edge(name: &str) -> Option<f64> {
    file_name(name).to_ascii_uppercase().as_bytes().windows(7).find_map(|corner| match *corner {
        [side @ (b'N' | b'S'), tens @ b'0'..=b'9', ones @ b'0'..=b'9', b'E' | b'W', b'0' | b'1', ..] => {
            let degrees = f64::from((tens - b'0') * 10 + (ones - b'0'));
            Some(if side == b'N' { degrees } else { -degrees })
        }
        _ => None,
    })
}

fn explain(error: ZipError) -> Error {
    match error {
        ZipError::Io(error) => error.into(),
        ZipError::InvalidArchive(cause) => Error::Damaged(format!("the zip is cut off or invalid ({cause})")),
        other => Error::Unsupported(format!("this zip ({other})")),
    }
}
