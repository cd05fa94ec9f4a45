//! TIFF, GeoTIFF and BigTIFF.
//!
//! The `tiff` crate reads the tags. The pixels are streamed here, a row at a time, because that crate decodes only whole
//! strips with all their bands, and many writers put the entire image in one.

mod chunks;
mod codec;
mod geo;
pub(crate) mod keys;
mod lerc;
mod shape;

use std::io::{BufReader, Cursor};

use glam::UVec2;
use tiff::TiffError;
use tiff::tags::Tag;

use self::chunks::Chunks;
use self::geo::GeoTags;
use super::{Access, Context, Decoder, Header, Input, Values};
use crate::error::{Error, Result};
use crate::grid::Grid;
use crate::options::Encoding;
use crate::pixels::{Conversion, Converter, Layout};
use crate::window::Window;

const WHITE_IS_ZERO: u64 = 0;
const RGB: u64 = 2;
const PALETTE: u64 = 3;
const YCBCR: u64 = 6;

/// The bits of `NewSubfileType`.
const OVERVIEW: u64 = 0b001;
const MASK: u64 = 0b100;

/// The two kinds of alpha in `ExtraSamples`.
const ALPHA: [u64; 2] = [1, 2];

/// A mask follows the image or its overviews. This stops the search in a file of many pages.
const MOST_IMAGES: usize = 64;

const LONGEST_TEXT: u64 = 4 << 20;

/// The tags of one image in a file.
struct Tags<'file, 'source>(tiff::decoder::Decoder<&'file mut Input<'source>>);

struct Image {
    chunks: Chunks,
    /// The planes to read, whose bands together have `layout`.
    planes: Vec<usize>,
    layout: Layout,
    mask: Option<Chunks>,
}

/// A `.msk` file: a TIFF that is zero where the map beside it has no samples.
pub(crate) struct Mask {
    file: Vec<u8>,
    chunks: Chunks,
}

pub(super) fn open(input: &mut Input, length: u64, context: &Context) -> Result<Header> {
    let mut tags = Tags::open(input)?;
    let size = tags.size()?;
    context.check_size(size.x.into(), size.y.into())?;
    let chunks = Chunks::from_tags(&mut tags, length)?;
    let geo = GeoTags::read(&mut tags)?;

    let photometric = match tags.number(Tag::PhotometricInterpretation, 1)? {
        YCBCR if chunks.is_jpeg() => RGB,
        photometric @ ..=PALETTE => photometric,
        _ => return Err(Error::Unsupported("a TIFF in CMYK, YCbCr or Lab colour".to_owned())),
    };
    let values = match chunks.white().filter(|_| !geo.is_survey()) {
        None => Values::Heights,
        Some(white) if photometric == WHITE_IS_ZERO => Values::Shades { black: white, white: 0.0 },
        Some(_) if photometric == PALETTE && !tags.has_plain_palette()? => Values::Palette,
        Some(white) => Values::Shades { black: 0.0, white },
    };
    let is_picture = photometric == RGB && chunks.white().is_some_and(|white| white <= 65_535.0);
    let is_color = chunks.bands >= 3 && (is_picture || context.options.encoding != Encoding::Grey);
    let extra = tags.numbers(Tag::ExtraSamples)?;
    let alpha = extra.iter().position(|kind| ALPHA.contains(kind)).map(|at| chunks.bands - extra.len() + at);
    let (planes, layout) = chunks.select(is_color, alpha.filter(|&band| band > 0));
    layout.check(context.options.encoding)?;

    // Junk after the image costs only its mask.
    let (mask, warning) = match tags.find_mask(size) {
        Ok(true) => (Some(Chunks::from_tags(&mut tags, length)?), None),
        Ok(false) => (None, None),
        Err(_) => (None, Some("what follows its first image is damaged or cut off, so any mask is lost".to_owned())),
    };
    let image = Image { chunks, planes, layout, mask };
    Ok(Header { warnings: warning.into_iter().collect(), ..Header::new(size, values, geo.description(), image) })
}

impl Decoder for Image {
    fn access(&self) -> Access {
        let mut all = std::iter::once(&self.chunks).chain(&self.mask);
        all.find_map(Chunks::block_size).map_or(Access::Anywhere, Access::Blocks)
    }

    fn decode(&self, input: &mut Input, conversion: &Conversion, window: &Window) -> Result<Grid> {
        let mut converter = Converter::new(self.layout, conversion)?;
        let mut grid = Grid::for_window(window)?;
        // GDAL leaves out chunks that are all nodata, or all zero if the file has no nodata value.
        self.chunks.read(input, window, &self.planes, conversion.has_marker, |row, columns, pixels| {
            converter.convert(pixels, &mut grid.row_mut(row)[columns])
        })?;
        self.mask.iter().try_for_each(|mask| clear_masked(mask, input, window, &mut grid))?;
        Ok(grid)
    }
}

impl Mask {
    pub fn new(file: Vec<u8>, size: UVec2) -> Result<Self> {
        let mut source = Cursor::new(&file);
        let mut input: Input = BufReader::new(&mut source);
        let mut tags = Tags::open(&mut input)?;
        if tags.size()? != size {
            return Err(Error::Unrecognised("its size is not the map's".to_owned()));
        }
        let chunks = Chunks::from_tags(&mut tags, file.len() as u64)?;
        Ok(Self { file, chunks })
    }

    pub fn apply(&self, window: &Window, grid: &mut Grid) -> Result<()> {
        clear_masked(&self.chunks, &mut BufReader::new(&mut Cursor::new(&self.file)), window, grid)
    }
}

fn clear_masked(mask: &Chunks, input: &mut Input, window: &Window, grid: &mut Grid) -> Result<()> {
    let (planes, layout) = mask.select(false, None);
    mask.read(input, window, &planes, false, |row, columns, pixels| {
        let pixels = pixels.chunks_exact(layout.pixel_bytes()).zip(&mut grid.row_mut(row)[columns]);
        pixels.filter(|(pixel, _)| pixel.iter().all(|&byte| byte == 0)).for_each(|(_, height)| *height = f32::NAN);
        Ok(())
    })
}

impl<'file, 'source> Tags<'file, 'source> {
    /// Stops at the full-size image.
    fn open(input: &'file mut Input<'source>) -> Result<Self> {
        let mut tags = Self(tiff::decoder::Decoder::new(input).map_err(explain)?);
        while tags.number(Tag::NewSubfileType, 0)? & (OVERVIEW | MASK) != 0 && tags.0.more_images() {
            tags.0.next_image().map_err(explain)?;
        }
        Ok(tags)
    }

    /// Moves on to the mask of the image of `size`, if there is one.
    fn find_mask(&mut self, size: UVec2) -> Result<bool> {
        for _ in 0..MOST_IMAGES {
            if !self.0.more_images() {
                break;
            }
            self.0.next_image().map_err(explain)?;
            match self.number(Tag::NewSubfileType, 0)? & (OVERVIEW | MASK) {
                MASK if self.size()? == size => return Ok(true),
                // What follows belongs to the next page.
                0 => break,
                _ => {}
            }
        }
        Ok(false)
    }

    fn size(&mut self) -> Result<UVec2> {
        Ok(self.0.dimensions().map_err(explain)?.into())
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
