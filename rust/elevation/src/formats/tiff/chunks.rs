//! Walks a TIFF's strips or tiles.

use std::io::{Read, Seek, SeekFrom};

use tiff::decoder::ChunkType;
use tiff::tags::Tag;

use super::codec::{Compression, Predictor};
use super::{Input, Tags, explain};
use crate::error::{Error, Result};
use crate::pixels::Layout;
use crate::sample::{ByteOrder, SampleType};

/// Far more than any real row needs: it stops a false tile width or band count from claiming the memory.
const MAX_ROW_BYTES: usize = 32 << 20;

const SEPARATE_PLANES: u64 = 2;

pub(super) struct Chunks {
    pub sample_type: SampleType,
    pub bands: usize,
    /// The bands in one chunk: all of them, or one where each has a plane of its own.
    chunk_bands: usize,
    order: ByteOrder,
    compression: Compression,
    predictor: Predictor,
    image_size: [usize; 2],
    chunk_size: [usize; 2],
    /// Each chunk's offset and length in the file.
    extents: Vec<(u64, u64)>,
}

impl Chunks {
    pub fn from_tags(tags: &mut Tags, file_length: u64) -> Result<Self> {
        let sample_type = sample_type(tags.number(Tag::SampleFormat, 1)?, tags.number(Tag::BitsPerSample, 1)?)?;
        let bands = tags.number(Tag::SamplesPerPixel, 1)? as usize;
        let (offsets, lengths) = match tags.0.get_chunk_type() {
            ChunkType::Strip => (Tag::StripOffsets, Tag::StripByteCounts),
            ChunkType::Tile => (Tag::TileOffsets, Tag::TileByteCounts),
        };
        let pair = |(x, y): (u32, u32)| [x as usize, y as usize];
        let chunks = Self {
            sample_type,
            bands,
            chunk_bands: if tags.number(Tag::PlanarConfiguration, 1)? == SEPARATE_PLANES { 1 } else { bands },
            order: if tags.0.byte_order() == tiff::tags::ByteOrder::BigEndian {
                ByteOrder::Big
            } else {
                ByteOrder::Little
            },
            compression: Compression::from_tag(tags.number(Tag::Compression, 1)?)?,
            predictor: Predictor::from_tag(tags.number(Tag::Predictor, 1)?),
            image_size: pair(tags.0.dimensions().map_err(explain)?),
            chunk_size: pair(tags.0.chunk_dimensions()),
            extents: tags.numbers(offsets)?.into_iter().zip(tags.numbers(lengths)?).collect(),
        };
        if chunks.chunk_size[0].saturating_mul(chunks.pixel_bytes()) > MAX_ROW_BYTES {
            return Err(Error::Unsupported(format!("a TIFF whose rows take over {MAX_ROW_BYTES} bytes")));
        }
        if chunks.extents.iter().any(|(offset, length)| offset.saturating_add(*length) > file_length) {
            return Err(Error::CutOff);
        }
        Ok(chunks)
    }

    /// The layout of the pixels that [`Self::read`] hands out.
    pub fn layout(&self, is_color: bool) -> Layout {
        let bands = if self.needs_interleaving(is_color) { 3 } else { self.chunk_bands };
        Layout { sample_type: self.sample_type, order: self.predictor.order_after(self.order), bands, is_color }
    }

    /// Calls `put(column, row, width, pixels)` for each row of each chunk.
    ///
    /// GDAL leaves out chunks that are all nodata, or all zero if the file has no nodata value.
    pub fn read(
        &self,
        input: &mut Input,
        is_color: bool,
        has_nodata: bool,
        mut put: impl FnMut(usize, usize, usize, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let ([columns, rows], [chunk_width, chunk_height]) = (self.image_size, self.chunk_size);
        let across = columns.div_ceil(chunk_width);
        let per_plane = across * rows.div_ceil(chunk_height);
        for index in (0..per_plane).filter(|&index| !has_nodata || self.extents[index].1 > 0) {
            let (column, first_row) = (index % across * chunk_width, index / across * chunk_height);
            let (width, height) = (chunk_width.min(columns - column), chunk_height.min(rows - first_row));
            let mut put_row = |row: usize, pixels: &[u8]| put(column, first_row + row, width, pixels);
            if self.needs_interleaving(is_color) {
                let pixels = self.interleave(input, [0, 1, 2].map(|plane| index + plane * per_plane), width, height)?;
                pixels
                    .chunks_exact(pixels.len() / height)
                    .enumerate()
                    .try_for_each(|(row, pixels)| put_row(row, pixels))?;
            } else {
                self.read_chunk(input, index, height, &mut put_row)?;
            }
        }
        Ok(())
    }

    fn needs_interleaving(&self, is_color: bool) -> bool {
        is_color && self.chunk_bands == 1
    }

    fn pixel_bytes(&self) -> usize {
        self.chunk_bands * self.sample_type.bytes()
    }

    /// Joins a red, a green and a blue chunk into pixels.
    fn interleave(&self, input: &mut Input, planes: [usize; 3], width: usize, height: usize) -> Result<Vec<u8>> {
        let bytes = self.sample_type.bytes();
        let mut pixels = vec![0; width * height * 3 * bytes];
        for (plane, index) in planes.into_iter().enumerate() {
            self.read_chunk(input, index, height, &mut |row, samples| {
                let places = pixels[row * width * 3 * bytes..].chunks_exact_mut(bytes).skip(plane).step_by(3);
                places
                    .zip(samples.chunks_exact(bytes))
                    .take(width)
                    .for_each(|(place, sample)| place.copy_from_slice(sample));
                Ok(())
            })?;
        }
        Ok(pixels)
    }

    fn read_chunk(
        &self,
        input: &mut Input,
        index: usize,
        rows: usize,
        put_row: &mut dyn FnMut(usize, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let (offset, length) = self.extents[index];
        let (mut pixels, mut scratch) = (vec![0; self.chunk_size[0] * self.pixel_bytes()], Vec::new());
        if length == 0 {
            return (0..rows).try_for_each(|row| put_row(row, &pixels));
        }
        input.seek(SeekFrom::Start(offset))?;
        let mut stream = self.compression.decompress(input.take(length))?;
        for row in 0..rows {
            stream.read_exact(&mut pixels).map_err(|error| match error.into() {
                Error::CutOff => Error::damaged("a strip or tile holds fewer samples than the header says"),
                other => other,
            })?;
            self.predictor.undo(&mut pixels, self.sample_type.bytes(), self.chunk_bands, self.order, &mut scratch);
            put_row(row, &pixels)?;
        }
        Ok(())
    }
}

fn sample_type(format: u64, bits: u64) -> Result<SampleType> {
    Ok(match (format, bits) {
        (1 | 4, 8) => SampleType::U8,
        (1 | 4, 16) => SampleType::U16,
        (1 | 4, 32) => SampleType::U32,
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
