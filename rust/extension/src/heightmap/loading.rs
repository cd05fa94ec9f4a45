//! Maps from files and buffers.

use std::io::Cursor;

use godot::classes::resource_loader::CacheMode;
use godot::classes::{FileAccess, ResourceLoader};
use godot::prelude::*;
use quadland_cdlod::{Heightfield, SampleRect};
use quadland_elevation::{Elevation, Options, Raster};
use quadland_terrain::Snapshot;
use quadland_terrain::source::View;

use super::files::{is_in_project, join_rasters, open_raster, without_uid};
use super::options::{self, LoadOptions};
use super::recipe::{Made, Recipe, fault_log};
use super::{CdlodHeightmap, paged};
use crate::error::{Checked, require};

/// The hidden metadata in which an imported map keeps the options that made it.
pub const IMPORT_OPTIONS: &str = "_import_options";

/// Joined files of up to so many samples, which take the default `memory_budget`, are read whole.
const MOST_JOINED_SAMPLES: usize = 1 << 26;

/// Reads the file at `path`, or takes its imported map where the file itself is not there, as in an exported game.
pub fn load_file(path: &GString, given: &AnyDictionary) -> Checked<Made> {
    let (path, options) = (without_uid(path), options::parse(given)?);
    if paged::is_paged(&path) {
        let contents = paged::open(&path)?.0;
        let cell_size = options.reading.cell_size.unwrap_or(contents.cell_size());
        let made = Made { contents: contents.with_cell_size(cell_size)?, recipe: Recipe::Paged(path) };
        refined(cropped(made, &options)?, &options)
    } else if !FileAccess::file_exists(&path) && is_in_project(&path) && ResourceLoader::singleton().exists(&path) {
        load_imported(&path, given)
    } else {
        let raster = open_raster(&path, &options.reading)?;
        let most =
            if path.get_extension().to_lower() == "vrt" { MOST_JOINED_SAMPLES } else { Heightfield::MAX_SAMPLES };
        refined(of_raster(raster, &[path], given, most)?, &options)
    }
}

pub fn join_files(paths: &[GString], given: &AnyDictionary) -> Checked<Made> {
    let options = options::parse(given)?;
    refined(of_raster(join(paths, &options.reading)?, paths, given, MOST_JOINED_SAMPLES)?, &options)
}

/// The ground of a [`Recipe::Files`].
pub fn reopen_files(paths: &[GString], given: &AnyDictionary) -> Checked<Made> {
    of_raster(join(paths, &options::parse(given)?.reading)?, paths, given, 0)
}

pub fn load_buffer(bytes: &[u8], given: &AnyDictionary) -> Checked<Made> {
    let options = options::parse(given)?;
    let map = quadland_elevation::read(&mut Cursor::new(bytes), "", &options.reading)?;
    map.warnings.iter().for_each(|warning| godot_warn!("CdlodHeightmap.load_buffer: {warning}"));
    let mut made = cropped(of_elevation(map)?.into(), &options)?;
    if options.crop.is_some() {
        made = made.contents.into_whole()?.into();
    }
    refined(made, &options)
}

pub fn of_elevation(map: Elevation) -> Checked<Snapshot> {
    let contents = Snapshot::of_heights(map.size, map.heights)?;
    Ok(contents.with_cell_size(map.cell_size.unwrap_or(glam::Vec2::ONE))?.with_location(map.location))
}

/// The samples of a raster that the options ask for.
pub fn wanted_part(raster: &Raster, options: &LoadOptions) -> SampleRect {
    options.crop.unwrap_or(SampleRect::new(glam::UVec2::ZERO, raster.size()))
}

pub fn refined(made: Made, options: &LoadOptions) -> Checked<Made> {
    match options.refinement.factor {
        1 => Ok(made),
        _ => Made::view(CdlodHeightmap::create(made), View::Refined(options.refinement)),
    }
}

fn cropped(made: Made, options: &LoadOptions) -> Checked<Made> {
    match options.crop {
        None => Ok(made),
        Some(rect) => Made::view(CdlodHeightmap::create(made), View::Crop(rect)),
    }
}

/// Opens one file or many as one raster. An error names its file.
pub fn join(paths: &[GString], options: &Options) -> Checked<Raster> {
    if let [path] = paths {
        return open_raster(path, options).map_err(|cause| cause.after(format_args!("\"{path}\"")));
    }
    require!(!paths.is_empty(), "paths is empty; it must name at least one file");
    join_rasters(paths, options)
}

/// Reads up to `most_whole` samples now. More are surveyed, and read as they are needed.
fn of_raster(raster: Raster, paths: &[GString], given: &AnyDictionary, most_whole: usize) -> Checked<Made> {
    let rect = wanted_part(&raster, &options::parse(given)?);
    if rect.area() > most_whole || rect.size().max_element() > Heightfield::MAX_SIDE {
        let recipe = Recipe::Files(paths.iter().map(without_uid).collect(), given.iter_shared().collect());
        return Ok(Made { contents: Snapshot::of_raster(raster, rect, fault_log(String::new()))?, recipe });
    }
    let is_all = rect == SampleRect::new(glam::UVec2::ZERO, raster.size());
    Ok(match is_all {
        true => of_elevation(raster.into_elevation()?)?.into(),
        false => Snapshot::of_unsurveyed_raster(raster, rect)?.into_whole()?.into(),
    })
}

fn load_imported(path: &GString, given: &AnyDictionary) -> Checked<Made> {
    // A script may have edited the cached map.
    let resource = ResourceLoader::singleton().load_ex(path).cache_mode(CacheMode::IGNORE).done();
    let map = resource.and_then(|resource| resource.try_cast::<CdlodHeightmap>().ok());
    let Some(map) = map else {
        return Err("the file itself is not in the game, and it was not imported as a heightmap; select it in the \
                    editor, choose \"Heightmap\" under Import As in the Import dock, and export again"
            .into());
    };
    if map.has_meta(IMPORT_OPTIONS)
        && let Ok(imported_with) = map.get_meta(IMPORT_OPTIONS).try_to::<AnyDictionary>()
        && let Ok(used) = options::parse(&imported_with)
        && options::overlay(used.clone(), given)? != used
    {
        godot_warn!(
            "CdlodHeightmap: \"{path}\" was imported with other options, which apply; set these in the Import dock"
        );
    }
    let made = map.bind().made();
    Ok(made)
}
