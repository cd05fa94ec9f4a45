//! The size and the pixels of a strip or a tile, and the checks of a picture that claims to be one.

use std::io::{BufReader, Cursor, Read};

use glam::UVec2;

use crate::error::{Error, Result};
use crate::formats::photo::Photo;
use crate::pixels::Layout;
use crate::sample::SampleType;

/// The limit on a chunk that cannot be streamed.
const MOST_CHUNK_BYTES: u64 = 256 << 20;

/// What a chunk holds. The last strip may have fewer rows.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub size: UVec2,
    pub layout: Layout,
}

impl Shape {
    /// Refuses a picture that would not fit the chunk, before it is decoded.
    pub fn check(self, size: UVec2) -> Result<()> {
        let fits = size.x == self.size.x && size.y <= self.size.y;
        if fits { Ok(()) } else { Err(Error::damaged("a strip or tile is not of the size that the header says")) }
    }

    pub fn read_packed(self, packed: &mut dyn Read) -> Result<Vec<u8>> {
        let bytes = self.size.as_u64vec2().element_product().saturating_mul(self.layout.pixel_bytes() as u64);
        if bytes > MOST_CHUNK_BYTES {
            let form = format!("a LERC, JPEG or WebP TIFF whose strips or tiles take over {MOST_CHUNK_BYTES} bytes");
            return Err(Error::Unsupported(form));
        }
        let mut file = Vec::new();
        packed.take(2 * bytes + (1 << 20)).read_to_end(&mut file)?;
        Ok(file)
    }

    pub fn decode_photo(self, format: Photo, file: Vec<u8>) -> Result<Vec<u8>> {
        if self.layout.sample_type != SampleType::U8 {
            return Err(Error::Unsupported("a JPEG or WebP TIFF of more than 8 bits".to_owned()));
        }
        let mut source = Cursor::new(file);
        let mut input = BufReader::new(&mut source as _);
        let picture = format.start(&mut input)?;
        self.check(picture.size)?;
        // WebP drops an alpha band that is all opaque.
        let bands = picture.layout.bands;
        let padded = |pixel: &[u8]| std::array::from_fn::<u8, 4, _>(|band| *pixel.get(band).unwrap_or(&u8::MAX));
        let pixels = picture.into_pixels()?;
        Ok(pixels.chunks_exact(bands).flat_map(|pixel| padded(pixel).into_iter().take(self.layout.bands)).collect())
    }
}
