//! Saves what tool scripts have done to maps.

use std::collections::BTreeSet;
use std::sync::Mutex;

use godot::classes::{EditorInterface, FileAccess, ResourceLoader};
use godot::prelude::*;
use quadland_terrain::lock;

use crate::error::attempt;
use crate::heightmap::writing::save_compressed;
use crate::heightmap::{CdlodHeightmap, paged};

/// The resource files that hold an edited map. The engine notices only changes of properties.
static UNSAVED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// Sees to it that an edit is saved with the scene, or warns that it cannot be. Only the main thread may call it.
pub fn note_edit(map: &Gd<CdlodHeightmap>) {
    if !godot::init::is_editor_hint() {
        return;
    }
    // A map that is built into another resource has the path `file::id`.
    let path = map.get_path().to_string();
    let file = path.split_once("::").map_or(path.as_str(), |(file, _)| file);
    if !file.starts_with("res://") {
        return;
    }
    let mut editor = EditorInterface::singleton();
    let is_imported = FileAccess::file_exists(&format!("{file}.import"));
    if is_imported || paged::is_paged(&file.into()) {
        let kind = if is_imported { "imported" } else { "a paged file" };
        if map.bind().is_first_warning("imported") {
            godot_warn!(
                "CdlodHeightmap: \"{file}\" is {kind}, so edits to it will not be saved. To keep them, choose Make \
                 Unique or Save As on the terrain's Heightmap slot."
            );
        }
    } else if !(file.ends_with(".tscn") || file.ends_with(".scn")) {
        lock(&UNSAVED).insert(file.to_owned());
    } else if editor.get_edited_scene_root().is_some_and(|scene| scene.get_scene_file_path() == file) {
        editor.mark_scene_as_unsaved();
    }
}

/// The files of [`UNSAVED`] that are still open. Closing a scene without saving it discards the others' edits.
pub fn files() -> Vec<String> {
    let mut files = lock(&UNSAVED);
    files.retain(|file| ResourceLoader::singleton().has_cached(file));
    files.iter().cloned().collect()
}

/// Saves each of [`files`]. One that cannot be saved gives an error, and stays among them.
pub fn save_all() {
    for file in files() {
        let Some(resource) = ResourceLoader::singleton().load(&file) else { continue };
        if attempt("CdlodHeightmap: cannot save the edits", || save_compressed(&resource, &file)).is_some() {
            lock(&UNSAVED).remove(&file);
        }
    }
}
