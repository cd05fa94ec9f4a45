//! The form in which a map is saved. docs/heightmaps.md describes it, and every later version must read it.
//!
//! Floats are kept as bytes, because a `.tres` file would round them, and spells NaN differently from engine to engine.

use glam::{UVec2, Vec2};
use godot::classes::ResourceLoader;
use godot::global::{bytes_to_var, var_to_bytes};
use godot::prelude::*;
use quadland_cdlod::{HeightRange, SampleRect};
use quadland_elevation::Location;
use quadland_terrain::source::{Refinement, View};
use quadland_terrain::{Edits, PAGE_SIDE, Patch, Snapshot};

use super::recipe::{Made, Recipe, guard_id, guarded_callable};
use super::{CdlodHeightmap, generator, loading, paged};
use crate::convert::{ToEngine, ToGlam, packed};
use crate::error::{Checked, require};

const FORMAT_VERSION: i64 = 2;

/// What the checksum covers after the size, in this order, as far as it is there.
const CHECKED_KEYS: [&str; 17] = [
    "cell_size",
    "original_range",
    "heights",
    "location",
    "source",
    "edits",
    "paths",
    "options",
    "seed",
    "height_range",
    "column",
    "row",
    "factor",
    "roughness",
    "base_path",
    "identity",
    "marks",
];

/// What saved data turns out to be.
pub enum Decoded {
    Map(Box<Made>),
    /// The edits of a derived map whose base will not do, and why.
    Orphan(String),
}

pub fn encode(map: &Snapshot, recipe: &Recipe) -> Checked<VarDictionary> {
    let range = map.original_range();
    let mut data = vdict! {
        "format_version" => FORMAT_VERSION,
        "size" => map.size().as_ivec2().engine(),
        "cell_size" => &to_bytes(&map.cell_size().to_array()),
        "original_range" => &to_bytes(&[range.min, range.max]),
    };
    if let Some(location) = map.location() {
        data.set("location", location.to_text().as_str());
    }
    match describe(recipe).zip(map.edits()) {
        Some((source, edits)) => {
            data.extend_dictionary(&source, true);
            data.set("edits", &PackedByteArray::from(edits.to_bytes()));
        }
        None => {
            data.set("heights", &all_heights(map)?);
            data.set("identity", &PackedByteArray::from(map.identity().to_le_bytes()));
        }
    }
    let marks = if data.contains_key("source") { map.own_marks().clone() } else { map.all_marks()? };
    if let Some(bytes) = marks.to_stored_marks(map.size()) {
        data.set("marks", &PackedByteArray::from(bytes));
    }
    if let Some(base) = map.mirrored() {
        // What it takes from its base must follow a reimport.
        let followed = ["original_range", "location"].into_iter();
        for key in followed.chain((base.cell_size() == map.cell_size()).then_some("cell_size")) {
            data.remove(key);
        }
    }
    data.set("checksum", checksum(&data)?);
    Ok(data)
}

pub fn decode(data: &VarDictionary) -> Checked<Decoded> {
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
    let size = entry::<Vector2i>(data, "size")?.glam().max(glam::IVec2::ZERO).as_uvec2();
    let Made { mut contents, recipe } = if is_derived(data) {
        match base_of_derived(data, size) {
            Ok(base) => with_edits(Made::view(base, View::Same)?, data, size)?,
            Err(cause) => return Ok(Decoded::Orphan(cause)),
        }
    } else if data.contains_key("source") {
        with_edits(reopened(data, size)?, data, size)?
    } else {
        Snapshot::of_heights(size, floats(data, "heights")?)?.into()
    };
    if data.contains_key("cell_size") || !is_derived(data) {
        contents = contents.with_cell_size(Vec2::from(array(data, "cell_size")?))?;
    }
    if data.contains_key("original_range") {
        contents =
            contents.with_original_range(array(data, "original_range").map(|[min, max]| HeightRange { min, max })?);
    }
    if data.contains_key("location") {
        contents = contents.with_location(Some(Location::from_text(&entry::<String>(data, "location")?)?));
    }
    if data.contains_key("identity") {
        let bytes =
            entry::<PackedByteArray>(data, "identity")?.as_slice().try_into().map_err(|_| damaged("identity"))?;
        contents = contents.with_identity(u64::from_le_bytes(bytes));
    }
    if data.contains_key("marks") {
        let marks = Patch::from_stored_marks(entry::<PackedByteArray>(data, "marks")?.as_slice(), size);
        contents = contents.with_marks(marks.ok_or_else(|| damaged("marks"))?);
    }
    Ok(Decoded::Map(Box::new(Made { contents, recipe })))
}

pub fn is_derived(data: &VarDictionary) -> bool {
    entry::<String>(data, "source").is_ok_and(|source| source == "derived")
}

/// The entries that name a source. `None` for a map that has none.
fn describe(recipe: &Recipe) -> Option<VarDictionary> {
    Some(match recipe {
        Recipe::Heights | Recipe::SaveGuard { .. } => return None,
        Recipe::Paged(path) => vdict! { "source" => "paged", "paths" => path },
        Recipe::Files(paths, options) => vdict! {
            "source" => "files",
            "paths" => &GString::from("\n").join(paths),
            "options" => &var_to_bytes(&options.to_variant()),
        },
        Recipe::Noise(seed) => vdict! { "source" => "noise", "seed" => *seed },
        Recipe::Generator { range, guard } => vdict! {
            "source" => "generator",
            "height_range" => &to_bytes(&[range.x, range.y]),
            "guard_id" => guard_id(guard).map_or(0, InstanceId::to_i64),
            "guard" => guard,
        },
        Recipe::View { base, view: View::Same } => {
            let (mut source, path) = (vdict! { "source" => "derived" }, base.get_path());
            let is_cached = !path.is_empty() && !path.contains("::") && ResourceLoader::singleton().has_cached(&path);
            let is_found_by_path = is_cached && map_at(&path).as_ref() == Some(base);
            if is_found_by_path {
                source.set("base_path", &path);
            }
            // The editor follows a reference as files move, and exports what it names. But a game refuses to load
            // anything whose reference is broken, and would lose the edits.
            if !is_found_by_path || godot::init::is_editor_hint() {
                source.set("base", base);
            }
            source
        }
        Recipe::View { base, view: View::Crop(rect) } => {
            vdict! { "source" => "cropped", "base" => base, "column" => rect.start.x, "row" => rect.start.y }
        }
        Recipe::View { base, view: View::Refined(Refinement { factor, roughness, seed }) } => vdict! {
            "source" => "refined",
            "base" => base,
            "factor" => *factor,
            "roughness" => &to_bytes(&[*roughness]),
            "seed" => *seed as i64,
        },
    })
}

fn base_of_derived(data: &VarDictionary, size: UVec2) -> Result<Gd<CdlodHeightmap>, String> {
    let path = entry::<GString>(data, "base_path").ok();
    let name = path.as_ref().map_or("the map that it is made from".into(), |path| format!("its base \"{path}\""));
    let base = entry(data, "base").ok().or_else(|| map_at(&path?)).ok_or_else(|| format!("{name} is missing"))?;
    let now = base.bind().map().snapshot().size();
    let resized = || format!("{name} had {} x {} samples, and now has {} x {}", size.x, size.y, now.x, now.y);
    if now == size { Ok(base) } else { Err(resized()) }
}

fn map_at(path: &GString) -> Option<Gd<CdlodHeightmap>> {
    let mut loader = ResourceLoader::singleton();
    loader.exists(path).then(|| loader.load(path))??.try_cast().ok()
}

/// Opens the source that `data` names.
fn reopened(data: &VarDictionary, size: UVec2) -> Checked<Made> {
    let view = |view| Made::view(entry(data, "base").map_err(|_| "the map that it is made from is missing")?, view);
    Ok(match entry::<String>(data, "source")?.as_str() {
        "paged" => {
            let path = entry(data, "paths")?;
            let (contents, _) = paged::open(&path).map_err(|cause| cause.after(format_args!("\"{path}\"")))?;
            Made { contents, recipe: Recipe::Paged(path) }
        }
        "files" => {
            let options =
                bytes_to_var(&entry(data, "options")?).try_to::<VarDictionary>().map_err(|_| damaged("options"))?;
            loading::reopen_files(entry::<GString>(data, "paths")?.split("\n").as_slice(), &options)?
        }
        "noise" => Made::noise(entry(data, "seed")?),
        "generator" => {
            let id = InstanceId::try_from_i64(entry(data, "guard_id")?);
            let callable = id.and_then(guarded_callable).unwrap_or_else(Callable::invalid);
            generator::generated(size, callable, Vector2::from_array(array(data, "height_range")?))?
        }
        "cropped" => view(View::Crop(SampleRect::new(UVec2::new(entry(data, "column")?, entry(data, "row")?), size)))?,
        "refined" => {
            let (factor, [roughness], seed) =
                (entry(data, "factor")?, array(data, "roughness")?, entry::<i64>(data, "seed")?);
            view(View::Refined(Refinement { factor, roughness, seed: seed as u64 }))?
        }
        other => {
            return Err(format_args!("its source is \"{other}\", which this Quadland lacks; update the addon").into());
        }
    })
}

fn with_edits(made: Made, data: &VarDictionary, size: UVec2) -> Checked<Made> {
    let now = made.contents.size();
    require!(now == size, "its source had {} x {} samples, and now has {} x {}", size.x, size.y, now.x, now.y);
    let edits =
        Edits::from_bytes(entry::<PackedByteArray>(data, "edits")?.as_slice(), size).ok_or_else(|| damaged("edits"))?;
    Ok(Made { contents: made.contents.with_edits(edits), ..made })
}

/// Reads a band of pages at a time, so that the heights are never in memory twice over.
fn all_heights(map: &Snapshot) -> Checked<PackedByteArray> {
    let all = map.pyramid().rect();
    let mut bytes = PackedByteArray::new();
    bytes.resize(all.area() * size_of::<f32>());
    let bands = bytes.as_mut_slice().as_chunks_mut().0.chunks_mut(all.size().x as usize * PAGE_SIDE as usize);
    for (band, row) in bands.zip((0..).step_by(PAGE_SIDE as usize)) {
        let rect = SampleRect::new(UVec2::new(0, row), all.size().with_y(PAGE_SIDE)).intersection(all);
        band.iter_mut().zip(map.region(rect)?.sound()?).for_each(|(place, height)| *place = height.to_le_bytes());
    }
    Ok(bytes)
}

fn checksum(data: &VarDictionary) -> Checked<i64> {
    let mut hasher = crc32fast::Hasher::new();
    let size: Vector2i = entry(data, "size")?;
    hasher.update([size.x, size.y].map(i32::to_le_bytes).as_flattened());
    for value in CHECKED_KEYS.into_iter().filter_map(|key| data.get(key)) {
        if value.get_type() == VariantType::PACKED_BYTE_ARRAY {
            hasher.update(value.to::<PackedByteArray>().as_slice());
        } else {
            hasher.update(value.to_string().as_bytes());
        }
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

fn array<const COUNT: usize>(data: &VarDictionary, key: &str) -> Checked<[f32; COUNT]> {
    Ok(floats(data, key)?.try_into().map_err(|_| damaged(key))?)
}

fn entry<T: FromGodot>(data: &VarDictionary, key: &str) -> Checked<T> {
    Ok(data.get(key).and_then(|value| value.try_to().ok()).ok_or_else(|| damaged(key))?)
}

fn damaged(key: &str) -> String {
    format!("the saved data is damaged: \"{key}\" is missing or malformed")
}
