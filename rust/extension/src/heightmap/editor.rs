//! Maps in the editor: the plugin that adds the importer, and saves what tool scripts have edited.

use std::collections::BTreeSet;
use std::sync::Mutex;

use godot::classes::{EditorInterface, EditorPlugin, FileAccess, IEditorPlugin, ResourceLoader};
use godot::prelude::*;
use quadland_terrain::lock;

use super::importer::CdlodHeightmapImporter;
use super::writing::save_compressed;
use super::{CdlodHeightmap, dependencies};
use crate::error::attempt;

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
    if is_imported || super::paged::is_paged(&file.into()) {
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
fn unsaved_files() -> Vec<String> {
    let mut files = lock(&UNSAVED);
    files.retain(|file| ResourceLoader::singleton().has_cached(file));
    files.iter().cloned().collect()
}

/// The engine starts an extension's editor plugins by itself, so there is nothing to enable.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct CdlodHeightmapPlugin {
    importer: Option<Gd<CdlodHeightmapImporter>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl CdlodHeightmapPlugin {
    /// It takes no `self`, as the editor runs on during an import and may call the plugin.
    #[func]
    fn after_scan(_has_changes: bool) {
        dependencies::reimport_changed();
    }
}

#[godot_api]
impl IEditorPlugin for CdlodHeightmapPlugin {
    fn enter_tree(&mut self) {
        let importer = CdlodHeightmapImporter::new_gd();
        self.base_mut().add_import_plugin(&importer);
        self.importer = Some(importer);
        if let Some(mut project) = EditorInterface::singleton().get_resource_filesystem() {
            project.connect("sources_changed", &self.base().callable("after_scan"));
        }
    }

    fn exit_tree(&mut self) {
        if let Some(importer) = self.importer.take() {
            self.base_mut().remove_import_plugin(&importer);
        }
    }

    fn get_unsaved_status(&self, _for_scene: GString) -> GString {
        let files = unsaved_files().join("\n");
        if files.is_empty() { GString::new() } else { GString::from(&format!("Save the edited heightmaps?\n{files}")) }
    }

    /// The editor calls this whenever it saves a scene.
    fn save_external_data(&mut self) {
        let _unbound = self.base_mut();
        for file in unsaved_files() {
            let Some(resource) = ResourceLoader::singleton().load(&file) else { continue };
            if attempt("CdlodHeightmap: cannot save the edits", || save_compressed(&resource, &file)).is_some() {
                lock(&UNSAVED).remove(&file);
            }
        }
    }
}
