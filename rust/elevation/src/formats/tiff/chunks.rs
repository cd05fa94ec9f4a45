//! Walks a TIFF's strips or tiles.

use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

use glam::UVec2;
use tiff::decoder::ChunkType;
use tiff::tags::Tag;

use super::codec::{Compression, Predictor};
use super::shape::Shape;
use super::{Input, Tags};
use crate::error::{Error, Result};
use crate::formats::flat::Picker;
use crate::pixels::Layout;
use crate::sample::{ByteOrder, SampleType};
use crate::window::{Window, runs};

/// Far more than any real row needs: it stops a false tile width or band count from claiming the memory.
const MAX_ROW_BYTES: usize = 72 << 20;

/// A taller chunk is cached in bands of rows, each of which is decoded from the chunk's start.
const MAX_BLOCK_SAMPLES: u32 = 1 << 24;

const SEPARATE_PLANES: u64 = 2;

pub(super) struct Chunks {
    pub bands: usize,
    /// The bits that a sample is stored in, which may be fewer than its type has.
    bits: usize,
    /// A chunk has all the bands, or one where each has a plane of its own.
    shape: Shape,
    compression: Compression,
    predictor: Predictor,
    image_size: UVec2,
    /// Each chunk's offset and length in the file.
    extents: Vec<(u64, u64)>,
}

/// The part of a window that one chunk holds.
#[derive(Clone, Copy)]
struct Part<'a> {
    /// The chunk's first column and row in the image.
    first: UVec2,
    columns: &'a [u32],
    rows: &'a [u32],
}

impl Chunks {
    pub fn from_tags(tags: &mut Tags, file_length: u64) -> Result<Self> {
        let bits = tags.number(Tag::BitsPerSample, 1)?;
        let sample_type = sample_type(tags.number(Tag::SampleFormat, 1)?, bits)?;
        let bands = tags.number(Tag::SamplesPerPixel, 1)? as usize;
        let chunk_bands = if tags.number(Tag::PlanarConfiguration, 1)? == SEPARATE_PLANES { 1 } else { bands };
        let is_big_endian = tags.0.byte_order() == tiff::tags::ByteOrder::BigEndian;
        let order = if is_big_endian { ByteOrder::Big } else { ByteOrder::Little };
        let (image_size, mut size) = (tags.size()?, UVec2::from(tags.0.chunk_dimensions()));
        let (offsets, lengths) = match tags.0.get_chunk_type() {
            ChunkType::Strip => {
                size = size.min(image_size);
                (Tag::StripOffsets, Tag::StripByteCounts)
            }
            ChunkType::Tile => (Tag::TileOffsets, Tag::TileByteCounts),
        };
        let compression = Compression::from_tags(tags)?;
        let has_predictor = compression.has_predictor() && bits as usize == 8 * sample_type.bytes();
        let chunks = Self {
            bands,
            bits: bits as usize,
            shape: Shape {
                size,
                layout: Layout { sample_type, order, bands: chunk_bands, is_color: false, alpha: None },
            },
            compression,
            predictor: Predictor::from_tag(if has_predictor { tags.number(Tag::Predictor, 1)? } else { 1 }),
            image_size,
            extents: tags.numbers(offsets)?.into_iter().zip(tags.numbers(lengths)?).collect(),
        };
        if (size.x as usize).saturating_mul(chunks.shape.layout.pixel_bytes()) > MAX_ROW_BYTES {
            return Err(Error::Unsupported(format!("a TIFF whose rows take over {MAX_ROW_BYTES} bytes")));
        }
        if chunks.extents.iter().any(|(offset, length)| offset.saturating_add(*length) > file_length) {
            return Err(Error::CutOff);
        }
        Ok(chunks)
    }

    /// The greatest value, if the samples can be shades of grey.
    pub fn white(&self) -> Option<f64> {
        self.shape.layout.sample_type.white().map(|_| ((1u64 << self.bits) - 1) as f64)
    }

    pub fn is_jpeg(&self) -> bool {
        matches!(self.compression, Compression::Jpeg(_))
    }

    /// What is best decoded at once, or none if any sample can be read by itself.
    pub fn block_size(&self) -> Option<UVec2> {
        let size = self.shape.size.min(self.image_size);
        (!self.is_plain()).then(|| size.with_y(size.y.min(MAX_BLOCK_SAMPLES / size.x).max(1)))
    }

    /// The planes that hold the height or the colour, and the band `alpha`; and the layout in which [`Self::read`] hands
    /// them out.
    pub fn select(&self, is_color: bool, alpha: Option<usize>) -> (Vec<usize>, Layout) {
        let stored = self.shape.layout;
        let order = if self.is_packed() { ByteOrder::Big } else { self.predictor.order_after(stored.order) };
        if stored.bands == self.bands {
            return (vec![0], Layout { order, is_color, alpha, ..stored });
        }
        let planes: Vec<usize> = (0..if is_color { 3 } else { 1 }).chain(alpha).collect();
        let layout = Layout { order, is_color, bands: planes.len(), alpha: alpha.map(|_| planes.len() - 1), ..stored };
        (planes, layout)
    }

    /// Calls `put(row, columns, pixels)` for each run of the window's pixels, with their slots in the window.
    pub fn read(
        &self,
        input: &mut Input,
        window: &Window,
        planes: &[usize],
        skips_absent: bool,
        mut put: impl FnMut(usize, Range<usize>, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let size = self.shape.size;
        let across = self.image_size.x.div_ceil(size.x) as usize;
        let per_plane = across * self.image_size.y.div_ceil(size.y) as usize;
        for (chunk_y, rows) in runs(&window.rows, size.y) {
            for (chunk_x, columns) in runs(&window.columns, size.x) {
                let index = chunk_y as usize * across + chunk_x as usize;
                if skips_absent && self.extents[index].1 == 0 {
                    continue;
                }
                let first = UVec2::new(chunk_x, chunk_y) * size;
                let part = Part { first, columns: &window.columns[columns.clone()], rows: &window.rows[rows.clone()] };
                let mut put_row = |row: usize, pixels: &[u8]| put(rows.start + row, columns.clone(), pixels);
                if planes.len() == 1 {
                    self.read_chunk(input, index, part, &mut put_row)?;
                } else {
                    let indices: Vec<usize> = planes.iter().map(|plane| index + plane * per_plane).collect();
                    let pixels = self.interleave(input, &indices, part)?;
                    let mut each_row = pixels.chunks_exact(pixels.len() / rows.len()).enumerate();
                    each_row.try_for_each(|(row, pixels)| put_row(row, pixels))?;
                }
            }
        }
        Ok(())
    }

    fn is_packed(&self) -> bool {
        self.bits != 8 * self.shape.layout.sample_type.bytes()
    }

    fn is_plain(&self) -> bool {
        matches!(self.compression, Compression::None) && !self.is_packed()
    }

    /// Joins a chunk of each plane into pixels.
    fn interleave(&self, input: &mut Input, indices: &[usize], part: Part) -> Result<Vec<u8>> {
        let bytes = self.shape.layout.sample_type.bytes();
        let row_bytes = part.columns.len() * indices.len() * bytes;
        let mut pixels = vec![0; row_bytes * part.rows.len()];
        for (plane, &index) in indices.iter().enumerate() {
            self.read_chunk(input, index, part, &mut |row, samples| {
                let places = pixels[row * row_bytes..].chunks_exact_mut(bytes).skip(plane).step_by(indices.len());
                places.zip(samples.chunks_exact(bytes)).for_each(|(place, sample)| place.copy_from_slice(sample));
                Ok(())
            })?;
        }
        Ok(pixels)
    }

    fn read_chunk(
        &self,
        input: &mut Input,
        index: usize,
        Part { first, columns, rows }: Part,
        put_row: &mut dyn FnMut(usize, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let too_short = || Error::damaged("a strip or tile holds fewer samples than the header says");
        let ((offset, length), layout) = (self.extents[index], self.shape.layout);
        let mut picker = Picker::new(layout.pixel_bytes(), layout.pixel_bytes());
        let samples = self.shape.size.x as usize * layout.bands;
        let row_bytes = (samples * self.bits).div_ceil(8);
        let mut wanted = rows.iter().map(|row| u64::from(row - first.y)).enumerate();
        if length == 0 {
            let zeros = vec![0; columns.len() * layout.pixel_bytes()];
            return wanted.try_for_each(|(slot, _)| put_row(slot, &zeros));
        }
        if self.is_plain() {
            return wanted.try_for_each(|(slot, row)| {
                if (row + 1) * row_bytes as u64 > length {
                    return Err(too_short());
                }
                put_row(slot, picker.read(input, offset + row * row_bytes as u64, first.x, columns)?)
            });
        }
        input.seek(SeekFrom::Start(offset))?;
        let mut stream = self.compression.decompress(Box::new(input.take(length)), self.shape)?;
        let (mut stored, mut scratch, mut next_row) = (vec![0; row_bytes], Vec::new(), 0);
        wanted.try_for_each(|(slot, row)| {
            (next_row..=row).try_for_each(|_| stream.read_exact(&mut stored)).map_err(|error| match error.into() {
                Error::CutOff => too_short(),
                other => other,
            })?;
            next_row = row + 1;
            self.predictor.undo(&mut stored, layout.sample_type.bytes(), layout.bands, layout.order, &mut scratch);
            let pixels = if self.is_packed() { self.unpack(&mut stored, samples, &mut scratch) } else { &stored };
            put_row(slot, picker.pick(pixels, first.x, columns))
        })
    }

    /// Widens samples of an odd number of bits, which are stored from the highest down, into big-endian ones.
    fn unpack<'a>(&self, stored: &mut [u8], samples: usize, wide: &'a mut Vec<u8>) -> &'a [u8] {
        let layout = self.shape.layout;
        // GDAL packs 24 bits like the rest, and then its TIFF library swaps them.
        if self.bits == 24 && layout.order == ByteOrder::Big {
            stored.chunks_exact_mut(3).for_each(<[u8]>::reverse);
        }
        wide.clear();
        let (mut bytes, mut pending, mut count) = (stored.iter(), 0u64, 0);
        for _ in 0..samples {
            while count < self.bits {
                (pending, count) = (pending << 8 | u64::from(*bytes.next().unwrap_or(&0)), count + 8);
            }
            count -= self.bits;
            let sample = pending >> count & ((1 << self.bits) - 1);
            wide.extend_from_slice(&sample.to_be_bytes()[8 - layout.sample_type.bytes()..]);
        }
        wide
    }
}

fn sample_type(format: u64, bits: u64) -> Result<SampleType> {
    Ok(match (format, bits) {
        (1 | 4, 1..=8) => SampleType::U8,
        (1 | 4, 9..=16) => SampleType::U16,
        (1 | 4, 17..=32) => SampleType::U32,
        (1 | 4, 64) => SampleType::U64,
        (2, 8) => SampleType::I8,
        (2, 16) => SampleType::I16,
        (2, 32) => SampleType::I32,
        (2, 64) => SampleType::I64,
        (3, 16) => SampleType::F16,
        (3, 32) => SampleType::F32,
        (3, 64) => SampleType::F64,
        _ => return Err(Error::Unsupported(format!("a TIFF with {bits}-bit samples of format {format}"))),
    })
}
