//! TIFF's compressions and predictors, as streams.

use std::io::{self, BufRead, Read};

use flate2::bufread::ZlibDecoder;
use weezl::decode::Configuration;
use weezl::{BitOrder, LzwStatus};

use crate::error::{Error, Result};
use crate::sample::ByteOrder;

#[derive(Clone, Copy)]
pub(super) enum Compression {
    None,
    Lzw,
    Deflate,
    PackBits,
    Zstd,
}

impl Compression {
    pub fn from_tag(code: u64) -> Result<Self> {
        let name = match code {
            1 => return Ok(Self::None),
            5 => return Ok(Self::Lzw),
            8 | 32946 => return Ok(Self::Deflate),
            32773 => return Ok(Self::PackBits),
            50000 => return Ok(Self::Zstd),
            6 | 7 => "JPEG".to_owned(),
            34887 => "LERC".to_owned(),
            34925 => "LZMA".to_owned(),
            50001 => "WebP".to_owned(),
            _ => format!("type {code}"),
        };
        Err(Error::Unsupported(format!("TIFF compression other than LZW, deflate, PackBits and zstd (this is {name})")))
    }

    pub fn decompress<'a>(self, packed: impl BufRead + 'a) -> Result<Box<dyn Read + 'a>> {
        Ok(match self {
            Self::None => Box::new(packed),
            Self::Deflate => Box::new(ZlibDecoder::new(packed)),
            Self::Zstd => Box::new(zstd::Decoder::with_buffer(packed)?),
            Self::PackBits => Box::new(PackBits { packed, left: 0, repeated: None }),
            Self::Lzw => {
                // Without yielding, the decoder reads on into the padding of writers that give no end code.
                let decoder =
                    Configuration::with_tiff_size_switch(BitOrder::Msb, 8).with_yield_on_full_buffer(true).build();
                Box::new(Lzw { packed, decoder })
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
