//! Heightfields from files and buffers.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use godot::classes::file_access::ModeFlags;
use godot::classes::resource_loader::CacheMode;
use godot::classes::{FileAccess, Os, ResourceLoader, ResourceUid};
use godot::prelude::*;
use quadland_cdlod::Heightfield;
use quadland_elevation::{Elevation, Options};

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
        read_file(&path, options)
    }
}

pub fn load_buffer(bytes: &[u8], given: &AnyDictionary) -> Checked<Heightfield> {
    to_field(quadland_elevation::read(&mut Cursor::new(bytes), "", &options::parse(given)?)?)
}

pub fn to_field(map: Elevation) -> Checked<Heightfield> {
    let mut field = Heightfield::new(map.size, map.heights)?;
    if let Some(cell_size) = map.cell_size {
        field.set_cell_size(cell_size)?;
    }
    Ok(field)
}

fn read_file(path: &GString, mut options: Options) -> Checked<Heightfield> {
    let Some(file) = FileAccess::open(path, ModeFlags::READ) else { return Err(why_unreadable(path).into()) };
    let name = path.to_string();
    if quadland_elevation::wants_projection(&name) {
        let mut beside = ["prj", "PRJ"].iter().map(|ending| format!("{}.{ending}", path.get_basename()));
        let text = beside.find(|path| FileAccess::file_exists(path)).map(|path| FileAccess::get_file_as_bytes(&path));
        options.projection = text.map(|text| String::from_utf8_lossy(text.as_slice()).into_owned());
    }
    to_field(quadland_elevation::read(&mut EngineFile(file), &name, &options)?)
}

fn why_unreadable(path: &GString) -> &'static str {
    if FileAccess::file_exists(path) {
        "the file cannot be opened for reading"
    } else if is_in_project(path) && !Os::singleton().has_feature("editor") {
        "there is no such file in the exported game; import it in the editor as \"Heightmap\" (Import dock), and export again"
    } else {
        "there is no such file"
    }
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

fn is_in_project(path: &GString) -> bool {
    path.begins_with("res://") || path.is_relative_path()
}

/// The inspector stores files as `uid://` paths, which hide the extension and an SRTM tile's latitude.
fn without_uid(path: &GString) -> GString {
    let uids = ResourceUid::singleton();
    let id = path.begins_with("uid://").then(|| uids.text_to_id(path)).filter(|&id| uids.has_id(id));
    id.map_or_else(|| path.clone(), |id| uids.get_id_path(id))
}

/// A file that may lie in a pack.
struct EngineFile(Gd<FileAccess>);

impl Read for EngineFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const MOST_AT_ONCE: usize = 1 << 20;
        let bytes = self.0.get_buffer(buffer.len().min(MOST_AT_ONCE) as i64);
        buffer[..bytes.len()].copy_from_slice(bytes.as_slice());
        Ok(bytes.len())
    }
}

impl Seek for EngineFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let length = self.0.get_length();
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(offset) => self.0.get_position().checked_add_signed(offset),
            SeekFrom::End(offset) => length.checked_add_signed(offset),
        };
        // The engine logs an error of its own for a place outside the file.
        let position = position.filter(|&position| position <= length).ok_or(io::ErrorKind::UnexpectedEof)?;
        self.0.seek(position);
        Ok(position)
    }
}
