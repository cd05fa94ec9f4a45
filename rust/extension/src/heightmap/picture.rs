//! Maps from the engine's images.

use glam::UVec2;
use godot::classes::Image;
use godot::classes::image::Format;
use godot::prelude::*;
use quadland_elevation::{Error, Missing, Options, SampleType};
use quadland_terrain::Snapshot;

use super::loading::of_elevation;
use crate::convert::ToGlam;
use crate::error::{Checked, require};
use crate::ffi::by_name;

/// `FORMAT_R16` to `FORMAT_RGBA16`, then their `I` twins. They are newer than our API level, so they have no names here.
const SIXTEEN_BIT_FORMATS: std::ops::RangeInclusive<i32> = 39..=46;

pub fn to_contents(image: Option<Gd<Image>>, height_range: Vector2) -> Checked<Snapshot> {
    let mut image = image.ok_or("image is null")?;
    require!(!image.is_empty(), "image is empty");
    if layout(&image).is_none() {
        image = unpacked(&image)?;
    }
    let (sample_type, channels) = layout(&image).ok_or("image has a format that cannot be read")?;
    let size = UVec2::new(image.get_width() as u32, image.get_height() as u32);
    let mut options = Options::default();
    options.height_range = height_range.glam();
    options.nodata = Missing::Hole;
    match quadland_elevation::from_pixels(image.get_data().as_slice(), size, sample_type, channels, &options) {
        Err(Error::Color) => {
            Err("image is in colour, not grey; for heights in colours, use load_buffer with the option `encoding`"
                .into())
        }
        map => of_elevation(map?),
    }
}

/// The typed getter would panic on a format that this API level lacks.
pub fn format_of(image: &Gd<Image>) -> Option<i32> {
    image.clone().call(by_name("Image.get_format"), &[]).try_to().ok()
}

/// The type and number of the channels, if the image holds plain ones.
fn layout(image: &Gd<Image>) -> Option<(SampleType, usize)> {
    let format = format_of(image)?;
    let family = |first: Format, sample_type| {
        (first.ord()..first.ord() + 4).contains(&format).then(|| (sample_type, (format - first.ord()) as usize + 1))
    };
    let sixteen_bit = || (SampleType::U16, (format - SIXTEEN_BIT_FORMATS.start()) as usize % 4 + 1);
    match Format::try_from_ord(format) {
        Some(Format::L8) => Some((SampleType::U8, 1)),
        Some(Format::LA8) => Some((SampleType::U8, 2)),
        _ => family(Format::R8, SampleType::U8)
            .or(family(Format::RF, SampleType::F32))
            .or(family(Format::RH, SampleType::F16))
            .or(SIXTEEN_BIT_FORMATS.contains(&format).then(sixteen_bit)),
    }
}

/// A copy of a compressed or bit-packed image, with plain channels.
fn unpacked(image: &Gd<Image>) -> Checked<Gd<Image>> {
    let mut copy = Image::new_gd();
    copy.copy_from(image);
    if copy.is_compressed() {
        require!(
            copy.decompress() == godot::global::Error::OK,
            "image is compressed in a form that this engine cannot unpack"
        );
    }
    match format_of(&copy).and_then(Format::try_from_ord) {
        Some(Format::RGBE9995) => copy.convert(Format::RGBF),
        Some(Format::RGBA4444 | Format::RGB565) => copy.convert(Format::RGB8),
        _ => {}
    }
    Ok(copy)
}
