//! TIFF, GeoTIFF and BigTIFF.
//!
//! The `tiff` crate reads the tags. The pixels are streamed here, a row at a time, because that crate decodes only whole
//! strips with all their bands, and many writers put the entire image in one.

mod chunks;
mod codec;
mod geo;

use tiff::TiffError;
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use self::chunks::Chunks;
use self::geo::GeoTags;
use super::Input;
use crate::error::{Error, Result};
use crate::grid::Grid;
use crate::options::{Encoding, Options};
use crate::pixels::{Converter, Units};

const WHITE_IS_ZERO: u64 = 0;
const RGB: u64 = 2;
const PALETTE: u64 = 3;

/// The bits of `NewSubfileType` that mark an overview and a mask.
const NOT_THE_MAIN_IMAGE: u64 = 0b101;

const LONGEST_TEXT: u64 = 4 << 20;

/// The tags of the full-size image.
struct Tags<'file, 'source>(Decoder<&'file mut Input<'source>>);

pub(super) fn read(input: &mut Input, length: u64, options: &Options) -> Result<Grid> {
    let mut tags = Tags::open(input)?;
    let (columns, rows) = tags.0.dimensions().map_err(explain)?;
    Grid::check_size(columns.into(), rows.into())?;
    let chunks = Chunks::from_tags(&mut tags, length)?;
    let geo = GeoTags::read(&mut tags)?;

    let photometric = tags.number(Tag::PhotometricInterpretation, 1)?;
    if photometric > PALETTE {
        return Err(Error::Unsupported("a TIFF in CMYK, YCbCr or Lab colour".to_owned()));
    }
    let is_picture = photometric == RGB && chunks.sample_type.white().is_some() && chunks.sample_type.bytes() <= 2;
    let is_color = chunks.bands >= 3 && (is_picture || options.encoding != Encoding::Grey);
    let units = match geo.units().unwrap_or(Units::usual_for(chunks.sample_type)) {
        Units::Shades { black, white } if photometric == WHITE_IS_ZERO => Units::Shades { black: white, white: black },
        Units::Shades { .. } if photometric == PALETTE && !tags.has_plain_palette()? => {
            return Err(Error::Unsupported("a TIFF picture with a palette (save it as greyscale)".to_owned()));
        }
        units => units,
    };
    let mut converter = Converter::new(chunks.layout(is_color), units, geo.nodata, options)?;

    let mut grid = Grid::new(columns.into(), rows.into())?;
    grid.placement = geo.placement(columns, rows);
    chunks.read(input, is_color, geo.nodata.is_some(), |column, row, width, pixels| {
        converter.convert(pixels, &mut grid.row_mut(row)[column..column + width])
    })?;
    Ok(grid)
}

impl<'file, 'source> Tags<'file, 'source> {
    fn open(input: &'file mut Input<'source>) -> Result<Self> {
        let mut tags = Self(Decoder::new(input).map_err(explain)?);
        while tags.number(Tag::NewSubfileType, 0)? & NOT_THE_MAIN_IMAGE != 0 && tags.0.more_images() {
            tags.0.next_image().map_err(explain)?;
        }
        Ok(tags)
    }

    fn numbers(&mut self, tag: Tag) -> Result<Vec<u64>> {
        Ok(self.0.find_tag_unsigned_vec(tag).map_err(explain)?.unwrap_or_default())
    }

    fn number(&mut self, tag: Tag, default: u64) -> Result<u64> {
        Ok(self.numbers(tag)?.first().copied().unwrap_or(default))
    }

    /// GeoTIFF asks for doubles, and some writers give floats.
    fn floats(&mut self, tag: Tag) -> Result<Vec<f64>> {
        let Some(value) = self.0.find_tag(tag).map_err(explain)? else { return Ok(Vec::new()) };
        match value.clone().into_f32_vec() {
            Ok(floats) => Ok(floats.into_iter().map(f64::from).collect()),
            Err(_) => value.into_f64_vec().map_err(explain),
        }
    }

    /// Read as bytes, since one name in an old code page would make the crate refuse the scale that stands beside it.
    fn text(&mut self, tag: Tag) -> Result<String> {
        let mut directory = self.0.image_ifd();
        let length = directory.find_entry(tag).map_or(0, |entry| entry.count().min(LONGEST_TEXT));
        let mut bytes = vec![0; length as usize];
        directory.find_tag_bytes(tag, &mut bytes, 0).map_err(explain)?;
        Ok(String::from_utf8_lossy(&bytes).trim_end_matches('\0').to_owned())
    }

    /// Whether the palette only restates its indices as shades, so that they can be read without it.
    fn has_plain_palette(&mut self) -> Result<bool> {
        let palette = self.numbers(Tag::ColorMap)?;
        Ok(palette.len() == 3 * 256 && (0..256).cycle().zip(palette).all(|(index, shade)| shade >> 8 == index))
    }
}

fn explain(error: TiffError) -> Error {
    match error {
        TiffError::IoError(error) => error.into(),
        TiffError::UnsupportedError(form) => Error::Unsupported(format!("this TIFF's form ({form})")),
        TiffError::FormatError(tiff::TiffFormatError::InconsistentSizesEncountered) => {
            Error::damaged("the size in its header does not match its strips, tiles or bands")
        }
        other => Error::damaged(other),
    }
}
