//! JPEG, WebP, BMP, TGA and PGM, which the `image` crate decodes whole.

use std::io::{BufRead, Cursor, Seek};

use glam::UVec2;
use image::codecs::bmp::BmpDecoder;
use image::codecs::jpeg::JpegDecoder;
use image::codecs::pnm::PnmDecoder;
use image::codecs::tga::TgaDecoder;
use image::codecs::webp::WebPDecoder;
use image::{ImageDecoder, ImageError};

use super::{Context, Header, Input, Streamed, Values};
use crate::description::Description;
use crate::error::{Error, Result};
use crate::grid::Grid;
use crate::pixels::{Conversion, Converter, Layout};
use crate::sample::{ByteOrder, SampleType};

const START_OF_SCAN: [u8; 2] = [0xff, 0xda];
const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];

#[derive(Clone, Copy)]
pub(super) enum Photo {
    Jpeg,
    WebP,
    Bmp,
    Tga,
    /// PGM, and its colour twin PPM.
    Netpbm,
}

/// A picture whose header has been read.
pub(super) struct Picture<'a> {
    pub size: UVec2,
    pub layout: Layout,
    /// The stored value of white, which a PGM chooses freely.
    white: f64,
    decoder: Box<dyn ImageDecoder + 'a>,
}

impl Photo {
    pub fn is_netpbm(head: &[u8]) -> bool {
        let [b'P', b'2' | b'3' | b'5' | b'6', space, rest @ ..] = head else { return false };
        space.is_ascii_whitespace() && matches!(rest.trim_ascii_start(), [b'0'..=b'9' | b'#', ..])
    }

    /// A TGA has no signature, but few values are allowed in its header.
    pub fn may_be_tga(head: &[u8]) -> bool {
        matches!(head, [_, 0 | 1, 1..=3 | 9..=11, ..]) && matches!(head.get(16..18), Some([8 | 16 | 24 | 32, 0..64]))
    }

    pub fn open(self, input: &mut Input, context: &Context) -> Result<Header> {
        input.rewind()?;
        let Picture { size, layout, white, .. } = self.start(input)?;
        let size = Grid::check_size(size.x.into(), size.y.into())?;
        layout.check(context.options.encoding)?;
        let decoder = Streamed(move |input: &mut Input, conversion: &Conversion, grid: &mut Grid| {
            let picture = Some(self.start(input)?).filter(|picture| picture.size == size).ok_or(Error::Changed)?;
            let mut converter = Converter::new(picture.layout, conversion)?;
            converter.read_rows(&mut picture.into_pixels()?.as_slice(), grid)
        });
        Ok(Header::new(size, Values::Picture { white }, Description::default(), decoder))
    }

    pub fn start<'a>(self, input: &'a mut Input) -> Result<Picture<'a>> {
        let mut stated_white = None;
        let decoder: Box<dyn ImageDecoder> = match self {
            Self::Jpeg => Box::new(start_jpeg(input)?),
            Self::WebP => Box::new(WebPDecoder::new(input).map_err(explain)?),
            Self::Bmp => Box::new(BmpDecoder::new(input).map_err(explain)?),
            Self::Tga => Box::new(TgaDecoder::new(input).map_err(explain)?),
            Self::Netpbm => {
                let decoder = PnmDecoder::new(input).map_err(explain)?;
                stated_white = Some(decoder.header().maximal_sample().into());
                Box::new(decoder)
            }
        };
        let (bands, bytes) = (decoder.color_type().channel_count(), decoder.color_type().bytes_per_pixel());
        let sample_type = if bytes == bands { SampleType::U8 } else { SampleType::U16 };
        let layout = Layout::picture(sample_type, ByteOrder::NATIVE, bands.into());
        Ok(Picture { size: decoder.dimensions().into(), layout, white: stated_white.unwrap_or(255.0), decoder })
    }
}

impl Picture<'_> {
    /// The values as they are stored.
    pub fn into_pixels(self) -> Result<Vec<u8>> {
        let bytes = self.decoder.total_bytes() as usize;
        // Only `vec!` leaves its pages untouched if the file is cut off, and only this fails without aborting.
        let out_of_memory = |_| Error::OutOfMemory(self.size.x.into(), self.size.y.into());
        Vec::<u8>::new().try_reserve_exact(bytes).map_err(out_of_memory)?;
        let mut pixels = vec![0; bytes];
        self.decoder.read_image_boxed(&mut pixels).map_err(explain)?;
        // The library stretches a PGM's values to fill their type.
        let shrunk = |value: f64, full: f64| (value * self.white / full).round();
        match self.layout.sample_type {
            full if full.white() == Some(self.white) => {}
            SampleType::U8 => pixels.iter_mut().for_each(|byte| *byte = shrunk((*byte).into(), 255.0) as u8),
            _ => pixels.as_chunks_mut().0.iter_mut().for_each(|bytes| {
                *bytes = (shrunk(u16::from_ne_bytes(*bytes).into(), 65_535.0) as u16).to_ne_bytes();
            }),
        }
        Ok(pixels)
    }
}

fn start_jpeg(input: &mut impl BufRead) -> Result<impl ImageDecoder + 'static> {
    let mut bytes = Vec::new();
    input.read_to_end(&mut bytes)?;
    // The decoder would paint the rest of a cut-off picture grey.
    if !is_complete_jpeg(&bytes) {
        return Err(Error::CutOff);
    }
    JpegDecoder::new(Cursor::new(bytes)).map_err(explain)
}

/// Whether an end marker follows the first scan. The segments before it are stepped over, as they may hold a thumbnail.
fn is_complete_jpeg(bytes: &[u8]) -> bool {
    let mut rest = bytes.get(2..).unwrap_or_default();
    while let [0xff, kind, high, low, ..] = *rest {
        if [0xff, kind] == START_OF_SCAN {
            break;
        }
        let length = if kind == 0xff { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
        rest = rest.get(length..).unwrap_or_default();
    }
    rest.windows(2).rev().any(|pair| pair == END_OF_IMAGE)
}

fn explain(error: ImageError) -> Error {
    match error {
        ImageError::IoError(error) => error.into(),
        other => Error::damaged(other),
    }
}
