//! Reads an engine `Image` of any format as a [`Picture`].

use godot::classes::Image;
use godot::classes::image::Format;
use godot::global::Error;
use godot::prelude::*;
use quadland_tree::{Picture, Pixels, Region};

use crate::error::{Checked, require};

/// Lends `body` the image's pixels, stretched over `area`. The image is left as it is.
pub fn with_picture<T>(image: Option<Gd<Image>>, area: Rect2, body: impl FnOnce(&Picture) -> Checked<T>) -> Checked<T> {
    let image = image.ok_or("image is null; it must be an Image")?;
    require!(!image.is_empty(), "image is empty; it must have pixels");
    require!(area.is_finite() && area.has_area(), "area is {area}; it must be finite, with a positive size");

    let image = readable(image)?;
    let data = image.get_data();
    let pixels = match image.get_format() {
        Format::RGB8 => Pixels::Rgb8(data.as_slice().as_chunks().0),
        Format::RGBA8 => Pixels::Rgba8(data.as_slice().as_chunks().0),
        _ => Pixels::RgbaF32(bytemuck::try_cast_slice(data.as_slice())?),
    };
    let size = [image.get_width(), image.get_height()].map(|side| side as usize);
    body(&Picture::new(pixels, size, Region { min: area.position.to_array(), max: area.end().to_array() })?)
}

/// The image, or a copy with the same colours, in RGB8, RGBA8 or RGBAF.
fn readable(image: Gd<Image>) -> Checked<Gd<Image>> {
    if matches!(image.get_format(), Format::RGB8 | Format::RGBA8 | Format::RGBAF) {
        return Ok(image);
    }
    let mut copy = Image::new_gd();
    copy.copy_from(&image);
    copy.clear_mipmaps();
    if copy.is_compressed() {
        require!(
            copy.decompress() == Error::OK && !copy.is_compressed(),
            "image has the format {}, which this engine cannot decompress",
            image.get_format().ord()
        );
    }
    match copy.get_format() {
        Format::RGB8 | Format::RGBA8 => {}
        Format::L8 | Format::LA8 | Format::R8 | Format::RG8 => copy.convert(Format::RGBA8),
        _ => copy.convert(Format::RGBAF),
    }
    Ok(copy)
}
