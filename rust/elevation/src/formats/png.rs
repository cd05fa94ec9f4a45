//! PNG at its full depth. Gamma and colour profiles are ignored, as heights are not light.

use glam::UVec2;
use png::{BitDepth, ColorType, Decoder, DecodingError, Info, Reader, Transformations};

use super::{Context, Header, Input, Streamed, Values};
use crate::description::Description;
use crate::error::{Error, Result};
use crate::grid::Grid;
use crate::pixels::{Conversion, Converter, Layout};
use crate::sample::{ByteOrder, SampleType};

/// The first column and row of each pass over the picture, and the steps between its columns and its rows.
type Pass = [usize; 4];

const ONE_PASS: &[Pass] = &[[0, 0, 1, 1]];
const ADAM7: &[Pass] =
    &[[0, 0, 8, 8], [4, 0, 8, 8], [0, 4, 4, 8], [2, 0, 4, 4], [0, 2, 2, 4], [1, 0, 2, 2], [0, 1, 1, 2]];

pub(super) fn open(input: &mut Input, context: &Context) -> Result<Header> {
    let (reader, size, layout) = start(input, |size| context.check_size(size.x.into(), size.y.into()).map(drop))?;
    layout.check(context.options.encoding)?;
    let description = Description { nodata: transparent_grey(reader.info()), ..Description::default() };
    let white = if layout.sample_type == SampleType::U16 { u16::MAX.into() } else { u8::MAX.into() };
    Ok(Header::new(size, Values::Picture { white }, description, Streamed(decode)))
}

/// Reads up to the first row.
fn start<'a, 'b>(
    input: &'a mut Input<'b>,
    check: impl Fn(UVec2) -> Result<()>,
) -> Result<(Reader<&'a mut Input<'b>>, UVec2, Layout)> {
    let mut decoder = Decoder::new(input);
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let size = decoder.read_header_info().map_err(explain)?.size().into();
    check(size)?;

    let reader = decoder.read_info().map_err(explain)?;
    let (color_type, depth) = reader.output_color_type();
    let sample_type = if depth == BitDepth::Sixteen { SampleType::U16 } else { SampleType::U8 };
    Ok((reader, size, Layout::picture(sample_type, ByteOrder::Big, color_type.samples())))
}

fn decode(input: &mut Input, conversion: &Conversion, grid: &mut Grid) -> Result<()> {
    let (mut reader, _, layout) = start(input, |size| grid.expect_size(size))?;
    let mut converter = Converter::new(layout, conversion)?;
    let mut heights = Vec::new();
    for &[first_column, first_row, column_step, row_step] in if reader.info().interlaced { ADAM7 } else { ONE_PASS } {
        if first_column >= grid.columns {
            continue;
        }
        heights.resize((grid.columns - first_column).div_ceil(column_step), 0.0);
        for row in (first_row..grid.rows).step_by(row_step) {
            converter.convert(reader.next_row().map_err(explain)?.ok_or(Error::CutOff)?.data(), &mut heights)?;
            let places = grid.row_mut(row)[first_column..].iter_mut().step_by(column_step);
            places.zip(&heights).for_each(|(place, height)| *place = *height);
        }
    }
    reader.finish().map_err(explain)
}

/// The one shade that is marked as clear, which is how GDAL stores a PNG's nodata value.
fn transparent_grey(info: &Info) -> Option<f64> {
    match (info.color_type, info.bit_depth, info.trns.as_deref()?) {
        (ColorType::Grayscale, BitDepth::Eight, &[shade]) => Some(shade.into()),
        (ColorType::Grayscale, BitDepth::Sixteen, &[high, low]) => Some(u16::from_be_bytes([high, low]).into()),
        _ => None,
    }
}

fn explain(error: DecodingError) -> Error {
    match error {
        DecodingError::IoError(error) => error.into(),
        other => Error::damaged(other),
    }
}
