//! Reads an engine `Image` of any format as a [`Picture`].

use godot::classes::Image;
use godot::classes::image::Format;
use godot::prelude::*;
use quadland_tree::{Picture, Pixels};

use super::{arguments, limits};
use crate::error::{Checked, require};
use crate::ffi::by_name;

/// Lends `body` the image's pixels, stretched over `area`. The image is left as it is.
pub fn with_picture<T>(image: Option<Gd<Image>>, area: Rect2, body: impl FnOnce(&Picture) -> Checked<T>) -> Checked<T> {
    let image = image.ok_or("image is null; it must be an Image")?;
    require!(!image.is_empty(), "image is empty; it must have pixels");
    let area = arguments::area(area)?;

    // A copy shares the pixels, and has no script to answer a call by name.
    let mut copy = Image::new_gd();
    copy.copy_from(&image);
    let size = [copy.get_width(), copy.get_height()].map(|side| side as usize);
    let format = make_readable(&mut copy, size[0] * size[1])?;
    let data = copy.get_data();
    let pixels = match format {
        Format::RGB8 => Pixels::Rgb8(data.as_slice().as_chunks().0),
        Format::RGBA8 => Pixels::Rgba8(data.as_slice().as_chunks().0),
        _ => Pixels::RgbaF32(bytemuck::try_cast_slice(data.as_slice())?),
    };
    body(&Picture::new(pixels, size, area)?)
}

/// Turns the image into RGB8, RGBA8 or RGBAF with the same colours, and says which.
fn make_readable(image: &mut Gd<Image>, pixel_count: usize) -> Checked<Format> {
    if image.is_compressed() {
        image.decompress();
        require!(!image.is_compressed(), "image has the format {}, which this engine cannot decompress", format(image));
    }
    let target = match Format::try_from_ord(format(image)) {
        Some(format @ (Format::RGB8 | Format::RGBA8 | Format::RGBAF)) => return Ok(format),
        Some(Format::L8 | Format::LA8 | Format::R8 | Format::RG8) => Format::RGBA8,
        _ => {
            limits::items::<Color>("image, converted to RGBAF,", pixel_count)?;
            Format::RGBAF
        }
    };
    image.clear_mipmaps();
    image.convert(target);
    Ok(target)
}

/// The typed getter would panic on a format that is newer than our API level.
fn format(image: &mut Gd<Image>) -> i32 {
    image.call(by_name("Image.get_format"), &[]).try_to().unwrap_or(-1)
}
