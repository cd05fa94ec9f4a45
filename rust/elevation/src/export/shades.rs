//! The 16-bit formats, in which black is the lowest ground and white the highest.

use std::io::{self, SeekFrom, Write};

use glam::UVec2;

use super::{BLOCK_COLUMNS, Ground, Sink};

/// The shade of a hole, in a map that has any. Its lowest ground is then one shade lighter than black.
const HOLE: u16 = 0;

const PNG_CHUNK_BYTES: usize = 1 << 16;

pub(super) struct Shades {
    black: f64,
    /// The metres from one shade to the next.
    step: f64,
    has_holes: bool,
}

impl Shades {
    pub fn spanning(ground: &Ground) -> io::Result<Self> {
        let (mut low, mut high, mut has_holes) = (f32::NAN, f32::NAN, false);
        for block in ground.blocks(BLOCK_COLUMNS) {
            for height in block?.heights {
                (low, high, has_holes) = (low.min(height), high.max(height), has_holes | height.is_nan());
            }
        }
        let black = if low.is_nan() { 0.0 } else { f64::from(low) };
        // Level ground has no span, but a scale of zero would be taken for none.
        let span = if low < high { f64::from(high) - black } else { f64::from(f32::MIN_POSITIVE) };
        Ok(Self { black, step: span / f64::from(u16::MAX), has_holes })
    }

    pub fn write_png(&self, ground: &Ground, file: &mut dyn Sink) -> io::Result<()> {
        let mut encoder = png::Encoder::new(file, ground.size.x, ground.size.y);
        encoder.set_color(png::ColorType::Grayscale);
        encoder.set_depth(png::BitDepth::Sixteen);
        if self.has_holes {
            encoder.set_trns(HOLE.to_be_bytes().to_vec());
        }
        let mut writer = encoder.write_header().map_err(explain)?;
        let mut rows = writer.stream_writer_with_size(PNG_CHUNK_BYTES).map_err(explain)?;
        for band in ground.blocks(ground.size.x) {
            band?.rows().try_for_each(|row| rows.write_all(&self.bytes_of(row, u16::to_be_bytes)))?;
        }
        rows.finish().map_err(explain)?;
        writer.finish().map_err(explain)
    }

    pub fn write_bare(&self, ground: &Ground, file: &mut dyn Sink) -> io::Result<()> {
        for block in ground.blocks(BLOCK_COLUMNS) {
            let block = block?;
            for (row, z) in block.rows().zip(u64::from(block.first.y)..) {
                file.seek(SeekFrom::Start(2 * (z * u64::from(ground.size.x) + u64::from(block.first.x))))?;
                file.write_all(&self.bytes_of(row, u16::to_le_bytes))?;
            }
        }
        Ok(())
    }

    /// The elements of an `.aux.xml` file's band.
    pub fn gdal_xml(&self) -> String {
        let nodata = if self.has_holes { format!("<NoDataValue>{HOLE}</NoDataValue>") } else { String::new() };
        format!("<Offset>{}</Offset><Scale>{:e}</Scale>{nodata}", self.black, self.step)
    }

    /// The header of what [`Self::write_bare`] writes, but for its place.
    pub fn envi_header(&self, UVec2 { x, y }: UVec2) -> String {
        let nodata = if self.has_holes { format!("data ignore value = {HOLE}\n") } else { String::new() };
        format!(
            "ENVI\nsamples = {x}\nlines = {y}\nbands = 1\nheader offset = 0\ndata type = 12\ninterleave = bsq\n\
             byte order = 0\ndata offset values = {{{}}}\ndata gain values = {{{:e}}}\n{nodata}",
            self.black, self.step
        )
    }

    fn bytes_of(&self, heights: &[f32], bytes: impl Fn(u16) -> [u8; 2]) -> Vec<u8> {
        let shade = |height: f32| {
            let shade = ((f64::from(height) - self.black) / self.step + 0.5) as u16;
            if height.is_nan() { HOLE } else { shade.max(self.has_holes.into()) }
        };
        heights.iter().flat_map(|&height| bytes(shade(height))).collect()
    }
}

fn explain(error: png::EncodingError) -> io::Error {
    match error {
        png::EncodingError::IoError(error) => error,
        other => io::Error::other(other),
    }
}
