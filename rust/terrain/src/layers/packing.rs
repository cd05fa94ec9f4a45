//! A layer's five textures as two sheets of RGBA8. Each picture that is given has as many texels as the sheet.

use super::Texel;

/// Colour in sRGB, and height. With no picture of heights, the brighter texels stand out.
pub fn pack_color(sheet: &mut [Texel], albedo: Option<&[Texel]>, height: Option<&[Texel]>) {
    match albedo {
        Some(albedo) => sheet.copy_from_slice(albedo),
        None => sheet.fill([255; 4]),
    }
    if height.is_some() {
        return copy_channel(sheet, 3, height, 0);
    }
    let brightness = |texel: &Texel| i64::from(texel[0]) + 2 * i64::from(texel[1]) + i64::from(texel[2]);
    let mean = sheet.iter().map(brightness).sum::<i64>() / sheet.len() as i64;
    sheet.iter_mut().for_each(|texel| texel[3] = (128 + (brightness(texel) - mean) / 2).clamp(0, 255) as u8);
}

/// A normal's x and y, roughness, and occlusion. The shader works out z, which compressed normal maps lack.
pub fn pack_shape(sheet: &mut [Texel], normal: Option<&[Texel]>, roughness: Option<&[Texel]>, ao: Option<&[Texel]>) {
    sheet.fill([128, 128, 255, 255]);
    for (channel, (picture, from)) in [(normal, 0), (normal, 1), (roughness, 0), (ao, 0)].into_iter().enumerate() {
        copy_channel(sheet, channel, picture, from);
    }
}

/// Turns colours from linear light, as pictures of floats hold them, into sRGB.
pub fn encode_srgb(sheet: &mut [Texel]) {
    let encoded: [u8; 256] = std::array::from_fn(|byte| {
        (255.0 * (1.055 * libm::powf(byte as f32 / 255.0, 1.0 / 2.4) - 0.055)).round() as u8
    });
    sheet.iter_mut().flat_map(|texel| &mut texel[..3]).for_each(|byte| *byte = encoded[usize::from(*byte)]);
}

fn copy_channel(sheet: &mut [Texel], channel: usize, picture: Option<&[Texel]>, from: usize) {
    sheet.iter_mut().zip(picture.unwrap_or_default()).for_each(|(texel, source)| texel[channel] = source[from]);
}
