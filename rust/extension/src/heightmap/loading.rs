//! Heightfields from files and buffers.

use std::io::Cursor;

use godot::classes::resource_loader::CacheMode;
use godot::classes::{FileAccess, ResourceLoader};
use godot::prelude::*;
use quadland_cdlod::Heightfield;
use quadland_elevation::Elevation;

use super::files::{is_in_project, open_raster, without_uid};
use super::{CdlodHeightmap, options};
use crate::error::Checked;

/// The hidden metadata in which an imported map keeps the options that made it.
pub const IMPORT_OPTIONS: &str = "_import_options";

/// Reads the file at `path`, or takes its imported map where the file itself is not there, as in an exported game.
pub fn load_file(path: &GString, given: &AnyDictionary) -> Checked<Heightfield> {
    let (path, options) = (without_uid(path), options::parse(given)?);
    if !FileAccess::file_exists(&path) && is_in_project(&path) && ResourceLoader::singleton().exists(&path) {
        load_imported(&path, given)
    } else {
        to_field(open_raster(&path, &options)?.into_elevation()?)
    }
}

pub fn load_buffer(bytes: &[u8], given: &AnyDictionary) -> Checked<Heightfield> {
    let map = quadland_elevation::read(&mut Cursor::new(bytes), "", &options::parse(given)?)?;
    map.warnings.iter().for_each(|warning| godot_warn!("CdlodHeightmap.load_buffer: {warning}"));
    to_field(map)
}

pub fn to_field(map: Elevation) -> Checked<Heightfield> {
    let mut field = Heightfield::new(map.size, map.heights)?;
    if let Some(cell_size) = map.cell_size {
        field.set_cell_size(cell_size)?;
    }
    Ok(field)
}

fn load_imported(path: &GString, given: &AnyDictionary) -> Checked<Heightfield> {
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
    let field = Heightfield::clone(&map.bind().field().read());
    Ok(field)
}
