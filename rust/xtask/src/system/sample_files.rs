//! Small elevation files for scratch projects: the same hills in each format.

use std::io::Cursor;
use std::path::Path;

use anyhow::Result;
use tiff::encoder::{TiffEncoder, colortype};
use tiff::tags::Tag;

use crate::files;

const SIDE: u32 = 65;

/// Hills from 200 to 600 m, row by row. The scripts that check them have the same formula.
fn hills() -> impl Iterator<Item = f64> {
    (0..SIDE)
        .flat_map(|z| (0..SIDE).map(move |x| 400.0 + 200.0 * (f64::from(x) / 7.0).sin() * (f64::from(z) / 9.0).cos()))
}

/// Writes the hills as floats in metres, in a UTM zone, with cells of 30 x 20 m.
pub fn write_geotiff(path: &Path) -> Result<()> {
    const GEO_KEYS: [u16; 12] = [1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 32632];
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file)?;
    let mut image = encoder.new_image::<colortype::Gray32Float>(SIDE, SIDE)?;
    image.encoder().write_tag(Tag::ModelPixelScaleTag, &[30.0, 20.0, 0.0][..])?;
    image.encoder().write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, 400_000.0, 5_100_000.0, 0.0][..])?;
    image.encoder().write_tag(Tag::GeoKeyDirectoryTag, &GEO_KEYS[..])?;
    image.write_data(&hills().map(|height| height as f32).collect::<Vec<_>>())?;
    files::write(path, file.into_inner())
}

/// Writes the hills as 16-bit grey, with black at 200 m and white at 600 m.
pub fn write_png16(path: &Path) -> Result<()> {
    let shades = hills().map(|height| ((height - 200.0) / 400.0 * f64::from(u16::MAX)).round() as u16);
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, SIDE, SIDE);
    encoder.set_depth(png::BitDepth::Sixteen);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&shades.flat_map(u16::to_be_bytes).collect::<Vec<_>>())?;
    writer.finish()?;
    files::write(path, file)
}

/// Has the editor import the file at `path` as a heightmap, as choosing that in the Import dock does.
pub fn import_as_heightmap(path: &Path, options: &str) -> Result<()> {
    let settings = format!("[remap]\n\nimporter=\"quadland.heightmap\"\n\n[params]\n\n{options}\n");
    files::write(&path.with_added_extension("import"), settings)
}
