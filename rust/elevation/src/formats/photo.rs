//! JPEG and WebP, which have 8 bits a channel and are decoded whole.

use std::io::{Cursor, Read};

use image::codecs::jpeg::JpegDecoder;
use image::codecs::webp::WebPDecoder;
use image::{ImageDecoder, ImageError};

use super::Input;
use crate::error::{Error, Result};
use crate::grid::Grid;
use crate::options::Options;
use crate::pixels::{Converter, Layout, Units};
use crate::sample::{ByteOrder, SampleType};

const START_OF_SCAN: [u8; 2] = [0xff, 0xda];
const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];

pub(super) fn read_jpeg(input: &mut Input, options: &Options) -> Result<Grid> {
    let mut bytes = Vec::new();
    input.read_to_end(&mut bytes)?;
    // The decoder would paint the rest of a cut-off picture grey.
    if !is_complete_jpeg(&bytes) {
        return Err(Error::CutOff);
    }
    read(JpegDecoder::new(Cursor::new(bytes)).map_err(explain)?, options)
}

pub(super) fn read_webp(input: &mut Input, options: &Options) -> Result<Grid> {
    read(WebPDecoder::new(input).map_err(explain)?, options)
}

/// Whether an end marker follows the first scan. The segments before it are stepped over, as they may hold a thumbnail.
fn is_complete_jpeg(bytes: &[u8]) -> bool {
    let mut rest = &bytes[2..];
    while let [0xff, kind, high, low, ..] = *rest {
        if [0xff, kind] == START_OF_SCAN {
            break;
        }
        let length = if kind == 0xff { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
        rest = rest.get(length..).unwrap_or_default();
    }
    rest.windows(2).rev().any(|pair| pair == END_OF_IMAGE)
}

fn read(decoder: impl ImageDecoder, options: &Options) -> Result<Grid> {
    let (columns, rows) = decoder.dimensions();
    Grid::check_size(columns.into(), rows.into())?;
    let layout = Layout::picture(SampleType::U8, ByteOrder::NATIVE, decoder.color_type().channel_count().into());
    let mut converter = Converter::new(layout, Units::usual_for(SampleType::U8), None, options)?;
    let mut pixels = vec![0; decoder.total_bytes() as usize];
    decoder.read_image(&mut pixels).map_err(explain)?;
    // Made only now, when the decoder's own buffers are gone.
    let mut grid = Grid::new(columns.into(), rows.into())?;
    converter.read_rows(&mut pixels.as_slice(), &mut grid)?;
    Ok(grid)
}

fn explain(error: ImageError) -> Error {
    match error {
        ImageError::IoError(error) => error.into(),
        other => Error::damaged(other),
    }
}
