//! A LERC chunk, as the rows that TIFF would otherwise hold.

use glam::UVec2;
use lerc::SampleData;

use super::shape::Shape;
use crate::error::{Error, Result};
use crate::sample::{ByteOrder, SampleType};

/// LERC has a mask of its own. In floats it stands for NaN, and in bytes for a last band of alpha, which it replaces.
pub(super) fn decode(blob: &[u8], shape: Shape) -> Result<Vec<u8>> {
    let (info, layout) = (lerc::decode_info(blob).map_err(Error::damaged)?, shape.layout);
    shape.check(UVec2::new(info.width, info.height))?;
    let mismatch = || Error::damaged("a LERC strip or tile has other samples than the header says");
    let lacks_alpha = layout.sample_type == SampleType::U8 && info.depth as usize + 1 == layout.bands;
    if info.bands != 1 || info.depth == 0 || (info.depth as usize != layout.bands && !lacks_alpha) {
        return Err(mismatch());
    }
    let image = lerc::decode(blob).map_err(Error::damaged)?;
    macro_rules! bytes {
        ($samples:expr) => {
            $samples.into_iter().flat_map(|sample| sample.to_le_bytes()).collect()
        };
    }
    let (samples, mut filler): (Vec<u8>, _) = match (image.data, layout.sample_type) {
        (SampleData::U8(samples), SampleType::U8) => (samples, Vec::new()),
        (SampleData::I8(samples), SampleType::I8) => (bytes!(samples), Vec::new()),
        (SampleData::U16(samples), SampleType::U16) => (bytes!(samples), Vec::new()),
        (SampleData::I16(samples), SampleType::I16) => (bytes!(samples), Vec::new()),
        (SampleData::U32(samples), SampleType::U32) => (bytes!(samples), Vec::new()),
        (SampleData::I32(samples), SampleType::I32) => (bytes!(samples), Vec::new()),
        (SampleData::F32(samples), SampleType::F32) => (bytes!(samples), f32::NAN.to_le_bytes().to_vec()),
        (SampleData::F64(samples), SampleType::F64) => (bytes!(samples), f64::NAN.to_le_bytes().to_vec()),
        _ => return Err(mismatch()),
    };
    if layout.order == ByteOrder::Big {
        filler.reverse();
    }
    let mut rows = Vec::with_capacity(samples.len());
    for (index, pixel) in samples.chunks_exact(info.depth as usize * layout.sample_type.bytes()).enumerate() {
        let is_valid = image.valid_masks.first().is_none_or(|mask| mask.is_valid(index));
        if is_valid || filler.is_empty() {
            rows.extend_from_slice(pixel);
        } else {
            rows.extend(filler.iter().cycle().take(pixel.len()));
        }
        rows.extend(lacks_alpha.then_some(if is_valid { u8::MAX } else { 0 }));
    }
    Ok(rows)
}
