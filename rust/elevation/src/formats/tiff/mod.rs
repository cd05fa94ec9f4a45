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

    fn floats(&mut self, tag: Tag) -> Result<Vec<f64>> {
        let value = self.0.find_tag(tag).map_err(explain)?;
        value.map_or(Ok(Vec::new()), |value| value.into_f64_vec().map_err(explain))
    }

    /// Empty if the tag is absent or is not text. Metadata in an old code page should not cost anyone their heights.
    fn text(&mut self, tag: Tag) -> Result<String> {
        match self.0.find_tag(tag) {
            Err(TiffError::IoError(error)) => Err(error.into()),
            value => Ok(value.ok().flatten().and_then(|value| value.into_string().ok()).unwrap_or_default()),
        }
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
