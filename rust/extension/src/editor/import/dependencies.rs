//! Imports a map again when a file that it depends on changes: a `.prj` beside it, say, or a `.vrt`'s source.
//!
//! The editor watches only the imported file itself. So each import leaves a record of the other files that were looked
//! for, found or not, and the records are checked whenever the editor has scanned the project.

use std::collections::BTreeSet;
use std::io;
use std::sync::{Arc, Mutex};

use godot::classes::file_access::ModeFlags;
use godot::classes::{DirAccess, EditorInterface, FileAccess};
use godot::prelude::*;
use quadland_elevation::{Files, Options, Raster, Source};

use super::IMPORTER_NAME;
use crate::heightmap::files::EngineFiles;
use crate::locks::lock;

/// A file up to this size is told by its content. The time of a change is too coarse for a quick edit.
const MOST_HASHED_BYTES: u64 = 1 << 20;

/// Notes every path that is asked for.
#[derive(Default)]
struct Recorder(Mutex<BTreeSet<String>>);

impl Files for Recorder {
    fn open(&self, path: &str) -> io::Result<Box<dyn Source>> {
        lock(&self.0).insert(path.to_owned());
        EngineFiles.open(path)
    }

    fn exists(&self, path: &str) -> bool {
        lock(&self.0).insert(path.to_owned());
        EngineFiles.exists(path)
    }
}

/// Records what the map at `source` depends on. That also counts if it does not open, as it may lack its `.hdr`.
pub fn record(source: &GString, options: &Options) {
    let (recorder, source) = (Arc::new(Recorder::default()), source.to_string());
    drop(Raster::open(recorder.clone(), &source, options));
    let mut paths = lock(&recorder.0);
    paths.remove(&source);
    paths.iter().filter(|path| path.to_lowercase().ends_with(".hdr")).for_each(|path| hide_from_texture_importer(path));

    let Some(folder) = records_folder() else { return };
    DirAccess::make_dir_recursive_absolute(&folder);
    let lines: Vec<String> = paths.iter().map(|path| format!("{} {path}", stamp(path))).collect();
    write(&format!("{folder}/{}", GString::from(&source).md5_text()), &format!("{source}\n{}", lines.join("\n")));
}

/// Imports again every map whose record is out of date.
pub fn reimport_changed() {
    let Some(folder) = records_folder().filter(|folder| DirAccess::dir_exists_absolute(folder)) else { return };
    let mut changed = PackedStringArray::new();
    for name in DirAccess::get_files_at(&folder).as_slice() {
        let record_path = format!("{folder}/{name}");
        let record = FileAccess::get_file_as_string(&record_path).to_string();
        let (source, lines) = record.split_once('\n').unwrap_or_default();
        if !FileAccess::file_exists(source) || !is_imported_by(source, IMPORTER_NAME) {
            DirAccess::remove_absolute(&record_path);
        } else if lines.lines().filter_map(|line| line.split_once(' ')).any(|(old, path)| stamp(path) != old) {
            changed.push(source);
        }
    }
    if let Some(mut project) = EditorInterface::singleton().get_resource_filesystem().filter(|_| !changed.is_empty()) {
        project.reimport_files(&changed);
    }
}

fn records_folder() -> Option<GString> {
    Some(EditorInterface::singleton().get_editor_paths()?.get_project_settings_dir().path_join("quadland_imports"))
}

/// One word that changes when the file does.
fn stamp(path: &str) -> String {
    let file = FileAccess::file_exists(path).then(|| FileAccess::open(path, ModeFlags::READ)).flatten();
    match file.map(|file| file.get_length()) {
        None => "absent".to_owned(),
        Some(..=MOST_HASHED_BYTES) => FileAccess::get_md5(path).to_string(),
        Some(length) => format!("{length}@{}", FileAccess::get_modified_time(path)),
    }
}

/// The editor takes every `.hdr` for a Radiance picture, and fails on a grid's header. This does what Skip File does.
fn hide_from_texture_importer(path: &str) {
    let is_header =
        || FileAccess::open(path, ModeFlags::READ).is_some_and(|mut file| file.get_buffer(2).as_slice() != b"#?");
    let is_decided = || is_imported_by(path, "skip") || is_imported_by(path, "keep");
    let is_in_project = path.starts_with("res://") && !GString::from(path).simplify_path().contains("..");
    if is_in_project && FileAccess::file_exists(path) && is_header() && !is_decided() {
        write(&format!("{path}.import"), "[remap]\n\nimporter=\"skip\"\n");
    }
}

fn is_imported_by(path: &str, importer: &str) -> bool {
    let settings = format!("{path}.import");
    FileAccess::file_exists(&settings)
        && FileAccess::get_file_as_string(&settings).contains(&format!("importer=\"{importer}\""))
}

/// A failure loses nothing of the user's, and the import that follows reports a full disk.
fn write(path: &str, text: &str) {
    if let Some(mut file) = FileAccess::open(path, ModeFlags::WRITE) {
        file.store_string(text);
    }
}
