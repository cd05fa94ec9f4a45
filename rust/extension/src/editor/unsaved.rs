//! Sees to it that saving the scene saves every edit to its maps and scatters. The engine notices only changes of properties.

use std::collections::BTreeSet;
use std::sync::Mutex;

use godot::classes::resource_loader::CacheMode;
use godot::classes::{EditorInterface, FileAccess, ResourceLoader};
use godot::prelude::*;
use quadland_terrain::Snapshot;

use super::history::{self, Change};
use super::scene;
use crate::error::{Checked, attempt};
use crate::heightmap::writing::save_compressed;
use crate::heightmap::{CdlodHeightmap, paged};
use crate::locks::lock;
use crate::terrain::CdlodTerrain;
use crate::terrain::registry::resource_of;

/// The resource files that hold an edited map.
static UNSAVED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// Where a map is kept.
enum Home {
    /// In the edited scene, or nowhere yet.
    Scene,
    OtherScene(String),
    File(String),
    /// In a file that we never write: an imported or a paged one, or one outside the project.
    Source(String),
}

/// Finds a home for each edit, or warns that it has none. That waits until the script that made it has returned.
pub fn settle() {
    let edited = crate::edited::take();
    if edited.iter().filter_map(|&id| Gd::<Node>::try_from_instance_id(id).ok()).any(|scatter| scene::saves(&scatter)) {
        EditorInterface::singleton().mark_scene_as_unsaved();
    }
    for map in edited.into_iter().filter_map(|id| Gd::<CdlodHeightmap>::try_from_instance_id(id).ok()) {
        match home_of(&map) {
            Home::Scene if map.get_path().is_empty() && !scene::users_of(&map).iter().any(scene::saves) => {}
            Home::Scene => EditorInterface::singleton().mark_scene_as_unsaved(),
            Home::File(file) => drop(lock(&UNSAVED).insert(file)),
            Home::OtherScene(file) => warn(&map, &file, "is another scene", "Open that scene and save it"),
            Home::Source(file) if move_edits(&map) || !file.starts_with("res://") => {}
            Home::Source(file) => warn(&map, &file, "is never written to", "Edit its derived() map, on a terrain"),
        }
    }
}

/// A map of the same ground that the scene can save, unless this one is such a map.
pub fn own_version(map: &Gd<CdlodHeightmap>) -> Option<Gd<CdlodHeightmap>> {
    match home_of(map) {
        Home::Scene | Home::File(_) => None,
        Home::OtherScene(_) => Some(map.duplicate_resource()),
        Home::Source(_) => CdlodHeightmap::derived(map.clone()),
    }
}

/// Gives each of the terrains `map`, in place of the one that it has.
pub fn swap(terrains: &[Gd<CdlodTerrain>], map: &Gd<CdlodHeightmap>) -> Vec<Change> {
    terrains.iter().map(|terrain| Change::set(terrain, "heightmap", map.to_variant())).collect()
}

/// The files of [`UNSAVED`] that are still open. Closing a scene without saving it discards the others' edits.
pub fn files() -> Vec<String> {
    settle();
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

fn home_of(map: &Gd<CdlodHeightmap>) -> Home {
    // A map that is built into another resource has the path `file::id`.
    let path = map.get_path().to_string();
    let file = path.split_once("::").map_or(path.as_str(), |(file, _)| file).to_owned();
    let is_imported = || FileAccess::file_exists(&format!("{file}.import"));
    if file.is_empty() || scene::root().is_some_and(|root| root.get_scene_file_path() == file.as_str()) {
        Home::Scene
    } else if !file.starts_with("res://") || is_imported() || paged::is_paged(&GString::from(&file)) {
        Home::Source(file)
    } else if file.ends_with(".tscn") || file.ends_with(".scn") {
        Home::OtherScene(file)
    } else {
        Home::File(file)
    }
}

/// Moves a script's edits from `source` into maps that are derived from it, for the terrains that the scene saves.
/// Returns whether there were any such.
fn move_edits(source: &Gd<CdlodHeightmap>) -> bool {
    let maps = scene::terrains().into_iter().filter(scene::saves).filter_map(|terrain| resource_of(&terrain));
    let mut heirs = Vec::from_iter(maps.filter(|map| map.bind().derived_from().as_ref() == Some(source)));
    let users = scene::users_of(source);
    let new_heir = users.iter().any(scene::saves).then(|| own_version(source)).flatten();
    heirs.extend(new_heir.clone());
    if heirs.is_empty() || attempt("CdlodHeightmap: cannot keep the edits", || hand_down(source, &heirs)).is_none() {
        return false;
    }
    if let Some(heir) = new_heir {
        history::record("Keep the Edits to a Heightmap", &users[0], swap(&users, &heir));
    }
    heirs.into_iter().for_each(CdlodHeightmap::announce_edit);
    true
}

/// Makes `source` its file's ground again. If that fails, it keeps its edits.
fn hand_down(source: &Gd<CdlodHeightmap>, heirs: &[Gd<CdlodHeightmap>]) -> Checked<()> {
    let fresh = ResourceLoader::singleton().load_ex(&source.get_path()).cache_mode(CacheMode::IGNORE).done();
    let fresh = fresh.and_then(|fresh| fresh.try_cast::<CdlodHeightmap>().ok()).ok_or("its file does not open")?;
    let (map, fresh) = (source.bind().map().clone(), fresh.bind().map().snapshot());
    // In one move, as a worker may still be editing.
    let edited = map.replace(Snapshot::clone(&fresh))?;
    let handed = edited.edits_since(0).and_then(|edits| {
        heirs.iter().try_for_each(|heir| {
            let heir = heir.bind().map().clone();
            heir.apply_edits(&edits)?;
            if edited.cell_size() == fresh.cell_size() { Ok(()) } else { heir.set_cell_size(edited.cell_size()) }
        })
    });
    if handed.is_err() {
        map.replace(Snapshot::clone(&edited))?;
    }
    Ok(handed?)
}

fn warn(map: &Gd<CdlodHeightmap>, file: &str, cause: &str, remedy: &str) {
    if map.bind().is_first_warning("unsaved") {
        godot_warn!(
            "CdlodHeightmap: \"{file}\" {cause}, so saving this scene will not save the map's edits. {remedy}."
        );
    }
}
