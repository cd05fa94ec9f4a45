//! The form in which a map is saved. docs/heightmaps.md describes it, and every later version must read it.
//!
//! Floats are kept as bytes, because a `.tres` file would round them, and spells NaN differently from engine to engine.

use glam::{UVec2, Vec2};
use godot::prelude::*;
use quadland_cdlod::{HeightRange, Heightfield};

use super::WatchedField;
use crate::convert::{ToEngine, packed};
use crate::error::{Checked, require};

const FORMAT_VERSION: i64 = 2;

pub fn encode(field: &WatchedField) -> VarDictionary {
    let mut heights = to_bytes(field.filled_heights());
    let samples = heights.as_mut_slice().as_chunks_mut().0;
    for hole in field.holes_in(field.rect()) {
        samples[hole.y as usize * field.size().x as usize + hole.x as usize] = f32::NAN.to_le_bytes();
    }
    let range = field.original_range();
    let mut data = vdict! {
        "format_version" => FORMAT_VERSION,
        "size" => field.size().as_ivec2().engine(),
        "cell_size" => &to_bytes(&field.cell_size().to_array()),
        "original_range" => &to_bytes(&[range.min, range.max]),
        "heights" => &heights,
    };
    data.set("checksum", checksum(&data).expect("every entry is there"));
    data
}

/// The map, and its [`WatchedField::original_range`].
pub fn decode(data: &VarDictionary) -> Checked<(Heightfield, HeightRange)> {
    let version: i64 = entry(data, "format_version")?;
    require!(
        version <= FORMAT_VERSION,
        "it was saved in format version {version}, which is newer than this Quadland's {FORMAT_VERSION}; update the addon"
    );
    require!(version >= 1, "the saved data is damaged: its format version is {version}");
    let is_first_format = version == 1;
    require!(
        is_first_format || entry::<i64>(data, "checksum")? == checksum(data)?,
        "the saved data is damaged: it does not match its checksum"
    );
    let size: Vector2i = entry(data, "size")?;
    let size = UVec2::new(size.x.max(0) as u32, size.y.max(0) as u32);
    let mut field = Heightfield::new(size, floats(data, "heights")?)?;
    field.set_cell_size(Vec2::from(pair(data, "cell_size")?))?;
    let range = if is_first_format {
        field.filled_range()
    } else {
        pair(data, "original_range").map(|[min, max]| HeightRange { min, max })?
    };
    Ok((field, range))
}

fn checksum(data: &VarDictionary) -> Checked<i64> {
    let mut hasher = crc32fast::Hasher::new();
    let size: Vector2i = entry(data, "size")?;
    hasher.update([size.x, size.y].map(i32::to_le_bytes).as_flattened());
    for key in ["cell_size", "original_range", "heights"] {
        hasher.update(entry::<PackedByteArray>(data, key)?.as_slice());
    }
    Ok(hasher.finalize().into())
}

fn to_bytes(floats: &[f32]) -> PackedByteArray {
    packed(size_of_val(floats), |bytes| {
        bytes.as_chunks_mut().0.iter_mut().zip(floats).for_each(|(place, float)| *place = float.to_le_bytes());
    })
}

fn floats(data: &VarDictionary, key: &str) -> Checked<Vec<f32>> {
    let bytes: PackedByteArray = entry(data, key)?;
    let (floats, rest) = bytes.as_slice().as_chunks();
    require!(rest.is_empty(), "{}", damaged(key));
    Ok(floats.iter().copied().map(f32::from_le_bytes).collect())
}

fn pair(data: &VarDictionary, key: &str) -> Checked<[f32; 2]> {
    Ok(floats(data, key)?.try_into().map_err(|_| damaged(key))?)
}

fn entry<T: FromGodot>(data: &VarDictionary, key: &str) -> Checked<T> {
    Ok(data.get(key).and_then(|value| value.try_to().ok()).ok_or_else(|| damaged(key))?)
}

fn damaged(key: &str) -> String {
    format!("the saved data is damaged: \"{key}\" is missing or malformed")
}
