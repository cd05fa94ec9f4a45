//! GeoTIFF, as floats in deflated tiles. The `tiff` crate writes the tags, but it has no tiles and no predictor for floats.

use std::io::{self, Write};

use flate2::write::ZlibEncoder;
use tiff::encoder::{DirectoryEncoder, TiffEncoder, TiffKind, TiffKindBig, TiffKindStandard};
use tiff::tags::{CompressionMethod, PhotometricInterpretation, Predictor, SampleFormat, Tag};
use tiff::{TiffError, TiffResult};

use super::place::Place;
use super::{BAND_ROWS, BLOCK_COLUMNS, Block, Ground, Sink};
use crate::formats::geo_keys as key;

const TILE_SIDE: usize = BAND_ROWS as usize;

/// So many tiles take under 4 GiB, however badly they compress. More need a BigTIFF, which fewer tools read.
const MOST_CLASSIC_TILES: u64 = 16_000;

const HEIGHTS_IN_METRES: &str =
    r#"<GDALMetadata><Item name="UNITTYPE" sample="0" role="unittype">m</Item></GDALMetadata>"#;

type Directory<'a, 'file, K> = DirectoryEncoder<'a, &'file mut dyn Sink, K>;

pub(super) fn write(ground: &Ground, place: &Place, file: &mut dyn Sink) -> io::Result<()> {
    let tiles = ground.size.map(|side| side.div_ceil(BAND_ROWS)).as_u64vec2().element_product();
    let write = if tiles <= MOST_CLASSIC_TILES { write_as::<TiffKindStandard> } else { write_as::<TiffKindBig> };
    write(ground, place, file).map_err(|error| match error {
        TiffError::IoError(error) => error,
        other => io::Error::other(other),
    })
}

fn write_as<K: TiffKind>(ground: &Ground, place: &Place, file: &mut dyn Sink) -> TiffResult<()> {
    let mut encoder = TiffEncoder::<_, K>::new_generic(file)?;
    let mut image = encoder.image_directory()?;
    let (mut offsets, mut lengths) = (Vec::new(), Vec::new());
    for block in ground.blocks(BLOCK_COLUMNS) {
        let block = block?;
        for column in (0..block.columns).step_by(TILE_SIDE) {
            let bytes = tile(&block, column)?;
            offsets.push(K::convert_offset(image.write_data(bytes.as_slice())?)?);
            lengths.push(bytes.len() as u32);
        }
    }
    image.write_tag(Tag::ImageWidth, ground.size.x)?;
    image.write_tag(Tag::ImageLength, ground.size.y)?;
    image.write_tag(Tag::BitsPerSample, 32u16)?;
    image.write_tag(Tag::SamplesPerPixel, 1u16)?;
    image.write_tag(Tag::SampleFormat, [SampleFormat::IEEEFP].as_slice())?;
    image.write_tag(Tag::PhotometricInterpretation, PhotometricInterpretation::BlackIsZero)?;
    image.write_tag(Tag::Compression, CompressionMethod::Deflate)?;
    image.write_tag(Tag::Predictor, Predictor::FloatingPoint)?;
    image.write_tag(Tag::TileWidth, BAND_ROWS)?;
    image.write_tag(Tag::TileLength, BAND_ROWS)?;
    image.write_tag(Tag::TileOffsets, K::convert_slice(&offsets))?;
    image.write_tag(Tag::TileByteCounts, lengths.as_slice())?;
    image.write_tag(Tag::GdalNodata, "nan")?;
    image.write_tag(Tag::from_u16_exhaustive(key::GDAL_METADATA), HEIGHTS_IN_METRES)?;
    write_frame(&mut image, place)?;
    write_system(&mut image, place)?;
    image.finish()
}

/// The predictor sorts each row's bytes by their significance, and stores the difference of each from the one before.
fn tile(block: &Block, first_column: usize) -> io::Result<Vec<u8>> {
    let mut rows = vec![[0u8; 4 * TILE_SIDE]; TILE_SIDE];
    for (bytes, heights) in rows.iter_mut().zip(block.rows()) {
        for (column, height) in heights[first_column..].iter().take(TILE_SIDE).enumerate() {
            (0..).zip(height.to_be_bytes()).for_each(|(rank, byte)| bytes[rank * TILE_SIDE + column] = byte);
        }
        (1..bytes.len()).rev().for_each(|at| bytes[at] = bytes[at].wrapping_sub(bytes[at - 1]));
    }
    let mut deflated = ZlibEncoder::new(Vec::new(), flate2::Compression::new(3));
    deflated.write_all(rows.as_flattened())?;
    deflated.finish()
}

fn write_frame<K: TiffKind>(image: &mut Directory<K>, place: &Place) -> TiffResult<()> {
    let (corner, [across, down]) = (place.corner(), place.frame.steps());
    if across.y == 0.0 && down.x == 0.0 && across.x > 0.0 && down.y < 0.0 {
        image.write_tag(Tag::ModelPixelScaleTag, [across.x, -down.y, 0.0].as_slice())?;
        return image.write_tag(Tag::ModelTiepointTag, [0.0, 0.0, 0.0, corner.x, corner.y, 0.0].as_slice());
    }
    let rows = [[across.x, down.x, 0.0, corner.x], [across.y, down.y, 0.0, corner.y], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
    image.write_tag(Tag::ModelTransformationTag, rows.as_flattened())
}

fn write_system<K: TiffKind>(image: &mut Directory<K>, place: &Place) -> TiffResult<()> {
    let entry = |key: u64, value: u16| [key as u16, 0, 1, value];
    let (model, system) = match (place.projection, place.code) {
        (None, _) => (None, entry(key::LINEAR_UNIT, key::METRE)),
        (Some(projection), Some(code)) if projection.is_geographic() => {
            (Some(key::MODEL_GEOGRAPHIC), entry(key::GEOGRAPHIC_SYSTEM, code))
        }
        (_, Some(code)) => (Some(key::MODEL_PROJECTED), entry(key::PROJECTED_SYSTEM, code)),
        (_, None) => {
            let citation = format!("{}{}|", key::ESRI_TEXT, place.well_known_text());
            image.write_tag(Tag::GeoAsciiParamsTag, citation.as_str())?;
            let entry = [key::CITATION as u16, Tag::GeoAsciiParamsTag.to_u16(), citation.len() as u16, 0];
            (Some(key::USER_DEFINED), entry)
        }
    };
    let mut keys = Vec::from_iter(model.map(|model| entry(key::MODEL_TYPE, model)));
    keys.extend([entry(key::RASTER_TYPE, key::PIXEL_IS_AREA), system]);
    keys.insert(0, [1, 1, 0, keys.len() as u16]);
    image.write_tag(Tag::GeoKeyDirectoryTag, keys.as_flattened())
}
