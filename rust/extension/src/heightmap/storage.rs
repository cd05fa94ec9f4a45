//! The form in which a map is saved. docs/heightmaps.md describes it, and every later version must read it.
//!
//! Floats are kept as bytes, because a `.tres` file would round them, and spells NaN differently from engine to engine.

use glam::{UVec2, Vec2};
use godot::prelude::*;
use quadland_cdlod::Heightfield;

use crate::convert::{ToEngine, packed};
use crate::error::{Checked, require};

const FORMAT_VERSION: i64 = 1;

pub fn encode(field: &Heightfield) -> VarDictionary {
    let mut heights = to_bytes(field.filled_heights());
    let samples = heights.as_mut_slice().as_chunks_mut().0;
    for hole in field.holes_in(field.rect()) {
        samples[hole.y as usize * field.size().x as usize + hole.x as usize] = f32::NAN.to_le_bytes();
    }
    vdict! {
        "format_version" => FORMAT_VERSION,
        "size" => field.size().as_ivec2().engine(),
        "cell_size" => &to_bytes(&field.cell_size().to_array()),
        "heights" => &heights,
    }
}

pub fn decode(data: &VarDictionary) -> Checked<Heightfield> {
    let version: i64 = entry(data, "format_version")?;
    require!(
        version <= FORMAT_VERSION,
        "it was saved in format version {version}, which is newer than this Quadland's {FORMAT_VERSION}; update the addon"
    );
    require!(version >= 1, "the saved data is damaged: its format version is {version}");
    let size: Vector2i = entry(data, "size")?;
    let cell_size = <[f32; 2]>::try_from(floats(data, "cell_size")?).map_err(|_| damaged("cell_size"))?;
    let size = UVec2::new(size.x.max(0) as u32, size.y.max(0) as u32);
    let mut field = Heightfield::new(size, floats(data, "heights")?)?;
    field.set_cell_size(Vec2::from(cell_size))?;
    Ok(field)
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

fn entry<T: FromGodot>(data: &VarDictionary, key: &str) -> Checked<T> {
    Ok(data.get(key).and_then(|value| value.try_to().ok()).ok_or_else(|| damaged(key))?)
}

fn damaged(key: &str) -> String {
    format!("the saved data is damaged: \"{key}\" is missing or malformed")
}
