//! Elevation files through the engine, which also finds them in a pack. Any thread may use this.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;

use godot::classes::file_access::ModeFlags;
use godot::classes::{FileAccess, Os, ResourceUid};
use godot::prelude::*;
use quadland_elevation::{Files, Options, Raster, Source};

use crate::error::{Checked, require};

/// Opens one file, and prints what had to be assumed.
pub fn open_raster(path: &GString, options: &Options) -> Checked<Raster> {
    let path = without_uid(path).to_string();
    let raster = Raster::open(Arc::new(EngineFiles), &path, options)?;
    raster.warnings().iter().for_each(|warning| godot_warn!("CdlodHeightmap: \"{path}\": {warning}"));
    Ok(raster)
}

/// Joins tiles, and prints what had to be assumed.
pub fn join_rasters(paths: &[GString], options: &Options) -> Checked<Raster> {
    let paths: Vec<String> = paths.iter().map(|path| without_uid(path).to_string()).collect();
    let raster = Raster::join(Arc::new(EngineFiles), &paths, options)?;
    raster.warnings().iter().for_each(|warning| godot_warn!("CdlodHeightmap: {warning}"));
    Ok(raster)
}

pub fn is_in_project(path: &GString) -> bool {
    path.begins_with("res://") || path.is_relative_path()
}

pub fn check_writable(path: &GString) -> Checked<()> {
    require!(
        !is_in_project(path) || Os::singleton().has_feature("editor"),
        "path is \"{path}\"; an exported game cannot write to res://, so use user://"
    );
    Ok(())
}

/// The inspector stores files as `uid://` paths, which hide the extension and an SRTM tile's latitude.
pub fn without_uid(path: &GString) -> GString {
    let uids = ResourceUid::singleton();
    let id = path.begins_with("uid://").then(|| uids.text_to_id(path)).filter(|&id| uids.has_id(id));
    id.map_or_else(|| path.clone(), |id| uids.get_id_path(id))
}

/// The files that the engine can open.
pub struct EngineFiles;

impl Files for EngineFiles {
    fn open(&self, path: &str) -> io::Result<Box<dyn Source>> {
        let file = FileAccess::open(path, ModeFlags::READ).ok_or_else(|| why_unreadable(&path.into()))?;
        Ok(Box::new(EngineFile { length: file.get_length(), file }))
    }

    fn exists(&self, path: &str) -> bool {
        FileAccess::file_exists(path)
    }
}

fn why_unreadable(path: &GString) -> io::Error {
    if FileAccess::file_exists(path) {
        return io::Error::new(io::ErrorKind::PermissionDenied, "the file cannot be opened for reading");
    }
    let cause = if is_in_project(path) && !Os::singleton().has_feature("editor") {
        "there is no such file in the exported game; import it in the editor as \"Heightmap\" (Import dock), and export again"
    } else {
        "there is no such file"
    };
    io::Error::new(io::ErrorKind::NotFound, cause)
}

struct EngineFile {
    file: Gd<FileAccess>,
    /// Asking the engine takes system calls.
    length: u64,
}

impl Read for EngineFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const MOST_AT_ONCE: usize = 1 << 20;
        let bytes = self.file.get_buffer(buffer.len().min(MOST_AT_ONCE) as i64);
        buffer[..bytes.len()].copy_from_slice(bytes.as_slice());
        Ok(bytes.len())
    }
}

impl Seek for EngineFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(offset) => self.file.get_position().checked_add_signed(offset),
            SeekFrom::End(offset) => self.length.checked_add_signed(offset),
        };
        // The engine logs an error of its own for a place outside the file.
        let position = position.filter(|&position| position <= self.length).ok_or(io::ErrorKind::UnexpectedEof)?;
        self.file.seek(position);
        Ok(position)
    }
}
