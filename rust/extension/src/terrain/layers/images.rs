//! Textures' images, whatever their import settings.

use godot::classes::Image;
use godot::classes::image::Format;
use godot::global::Error;
use godot::prelude::*;

use crate::error::Refusal;
use crate::heightmap::format_of;

/// A copy in RGBA8, with no mipmaps. `None` for an empty image, and, with an error that says `name`, for one that
/// cannot be unpacked.
pub fn plain_image(image: &Gd<Image>, name: &str) -> Option<Gd<Image>> {
    let mut copy = Image::new_gd();
    copy.copy_from(Some(image).filter(|image| !image.is_empty())?);
    copy.clear_mipmaps();
    if copy.is_compressed() && copy.decompress() != Error::OK {
        let cause = format!("{name} is compressed in a form that this engine cannot unpack; import it as Lossless");
        Refusal::from(cause).report("CdlodTerrain");
        return None;
    }
    copy.convert(Format::RGBA8);
    Some(copy)
}

/// Whether the engine takes an image's colours for linear light, as it does those of floats, and not for sRGB.
pub fn is_linear(image: &Gd<Image>) -> bool {
    let floats = [(Format::RF, Format::RGBE9995), (Format::BPTC_RGBF, Format::BPTC_RGBFU)];
    format_of(image)
        .is_some_and(|format| floats.iter().any(|(first, last)| (first.ord()..=last.ord()).contains(&format)))
}
