//! TIFF's compressions and predictors, as streams.

use std::io::{self, BufRead, Cursor, Read};

use flate2::bufread::ZlibDecoder;
use lzma_rust2::XzReader;
use tiff::tags::Tag;
use weezl::decode::Configuration;
use weezl::{BitOrder, LzwStatus};

use super::shape::Shape;
use super::{Tags, explain, lerc};
use crate::error::{Error, Result};
use crate::formats::photo::Photo;
use crate::sample::ByteOrder;

const LERC_PARAMETERS: u16 = 50674;

/// Twice what the strongest LZMA preset needs.
const MOST_LZMA_KIB: u32 = 128 << 10;

pub(super) enum Compression {
    None,
    Lzw,
    Deflate,
    PackBits,
    Zstd,
    Lzma,
    /// Inside another compression, or none.
    Lerc(Box<Compression>),
    /// With the tables that all chunks share, as a JPEG file of their own.
    Jpeg(Vec<u8>),
    WebP,
}

impl Compression {
    pub fn from_tags(tags: &mut Tags) -> Result<Self> {
        Ok(match tags.number(Tag::Compression, 1)? {
            1 => Self::None,
            5 => Self::Lzw,
            7 => {
                let tables = tags.0.find_tag(Tag::JPEGTables).map_err(explain)?;
                Self::Jpeg(tables.map(|tables| tables.into_u8_vec()).transpose().map_err(explain)?.unwrap_or_default())
            }
            8 | 32946 => Self::Deflate,
            32773 => Self::PackBits,
            34887 => Self::Lerc(Box::new(match tags.numbers(Tag::from_u16_exhaustive(LERC_PARAMETERS))?.get(1) {
                Some(1) => Self::Deflate,
                Some(2) => Self::Zstd,
                _ => Self::None,
            })),
            34925 => Self::Lzma,
            50000 => Self::Zstd,
            50001 => Self::WebP,
            code => {
                let name = match code {
                    2..=4 => "fax",
                    6 => "old-style JPEG",
                    34712 => "JPEG 2000",
                    50002 | 52546 => "JPEG XL",
                    _ => "unknown",
                };
                return Err(Error::Unsupported(format!("TIFF compression of type {code} ({name})")));
            }
        })
    }

    /// With the others, the library that writes most files ignores the predictor's tag.
    pub fn has_predictor(&self) -> bool {
        matches!(self, Self::Lzw | Self::Deflate | Self::Zstd | Self::Lzma)
    }

    pub fn decompress<'a>(&self, mut packed: Box<dyn BufRead + 'a>, shape: Shape) -> Result<Box<dyn Read + 'a>> {
        Ok(match self {
            Self::None => packed,
            Self::Deflate => Box::new(ZlibDecoder::new(packed)),
            Self::Zstd => Box::new(zstd::Decoder::with_buffer(packed)?),
            Self::Lzma => Box::new(XzReader::new_mem_limit(packed, false, MOST_LZMA_KIB)),
            Self::PackBits => Box::new(PackBits { packed, left: 0, repeated: None }),
            Self::Lzw => {
                // Without yielding, the decoder reads on into the padding of writers that give no end code.
                let decoder =
                    Configuration::with_tiff_size_switch(BitOrder::Msb, 8).with_yield_on_full_buffer(true).build();
                Box::new(Lzw { packed, decoder })
            }
            Self::Lerc(outer) => {
                let blob = shape.read_packed(&mut outer.decompress(packed, shape)?)?;
                Box::new(Cursor::new(lerc::decode(&blob, shape)?))
            }
            Self::WebP => Box::new(Cursor::new(shape.decode_photo(Photo::WebP, shape.read_packed(&mut packed)?)?)),
            Self::Jpeg(tables) => {
                let mut file = shape.read_packed(&mut packed)?;
                // The tables take the place of the chunk's start marker, and lose their end marker.
                if tables.len() > 2 && file.len() > 2 {
                    file.splice(..2, tables[..tables.len() - 2].iter().copied());
                }
                Box::new(Cursor::new(shape.decode_photo(Photo::Jpeg, file)?))
            }
        })
    }
}

struct Lzw<R> {
    packed: R,
    decoder: weezl::decode::Decoder,
}

impl<R: BufRead> Read for Lzw<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let step = self.decoder.decode_bytes(self.packed.fill_buf()?, buffer);
            self.packed.consume(step.consumed_in);
            let status = step.status.map_err(io::Error::other)?;
            if step.consumed_out > 0 || !matches!(status, LzwStatus::Ok) {
                return Ok(step.consumed_out);
            }
        }
    }
}

struct PackBits<R> {
    packed: R,
    /// The bytes left in the current run.
    left: usize,
    /// What the run repeats, unless it is a run of literal bytes.
    repeated: Option<u8>,
}

impl<R: Read> PackBits<R> {
    fn byte(&mut self) -> io::Result<u8> {
        let mut byte = [0];
        self.packed.read_exact(&mut byte).map(|()| byte[0])
    }
}

impl<R: Read> Read for PackBits<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.left == 0 {
            (self.left, self.repeated) = match usize::from(self.byte()?) {
                128 => (0, None),
                code @ ..128 => (code + 1, None),
                code => (257 - code, Some(self.byte()?)),
            };
        }
        let count = self.left.min(buffer.len());
        match self.repeated {
            Some(byte) => buffer[..count].fill(byte),
            None => self.packed.read_exact(&mut buffer[..count])?,
        }
        self.left -= count;
        Ok(count)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Predictor {
    None,
    /// Each sample is the difference from the one to its left.
    Horizontal,
    /// A row holds every sample's first byte, then every second byte, and so on, as differences.
    FloatingPoint,
}

impl Predictor {
    /// The `tiff` crate has refused other codes.
    pub fn from_tag(code: u64) -> Self {
        match code {
            2 => Self::Horizontal,
            3 => Self::FloatingPoint,
            _ => Self::None,
        }
    }

    /// The byte order in which [`Self::undo`] leaves a row.
    pub fn order_after(self, file_order: ByteOrder) -> ByteOrder {
        match self {
            Self::None => file_order,
            Self::Horizontal => ByteOrder::Little,
            Self::FloatingPoint => ByteOrder::Big,
        }
    }

    pub fn undo(self, row: &mut [u8], sample_bytes: usize, bands: usize, order: ByteOrder, scratch: &mut Vec<u8>) {
        match (self, sample_bytes) {
            (Self::None, _) => {}
            (Self::Horizontal, 1) => accumulate::<1>(row, bands, order),
            (Self::Horizontal, 2) => accumulate::<2>(row, bands, order),
            (Self::Horizontal, 4) => accumulate::<4>(row, bands, order),
            (Self::Horizontal, _) => accumulate::<8>(row, bands, order),
            (Self::FloatingPoint, _) => {
                accumulate::<1>(row, bands, order);
                row.clone_into(scratch);
                for (place, bytes) in scratch.chunks_exact(row.len() / sample_bytes).enumerate() {
                    row.chunks_exact_mut(sample_bytes).zip(bytes).for_each(|(sample, byte)| sample[place] = *byte);
                }
            }
        }
    }
}

/// Turns differences between samples of `N` bytes into little-endian running sums, band by band.
fn accumulate<const N: usize>(row: &mut [u8], bands: usize, order: ByteOrder) {
    let samples = row.as_chunks_mut::<N>().0;
    for band in 0..bands {
        let mut sum = 0u64;
        for sample in samples[band..].iter_mut().step_by(bands) {
            if order == ByteOrder::Big {
                sample.reverse();
            }
            let mut wide = [0; 8];
            wide[..N].copy_from_slice(sample);
            sum = sum.wrapping_add(u64::from_le_bytes(wide));
            sample.copy_from_slice(&sum.to_le_bytes()[..N]);
        }
    }
}
