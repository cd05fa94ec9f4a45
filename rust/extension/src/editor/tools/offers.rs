//! A first map for an empty terrain, and bringing its ground into view.

use godot::classes::{FileAccess, ProjectSettings, ResourceLoader};
use godot::prelude::*;

use crate::convert::ToGlam;
use crate::editor::history::{self, Change};
use crate::editor::scene;
use crate::error::attempt;
use crate::heightmap::CdlodHeightmap;
use crate::heightmap::writing::save_compressed;
use crate::terrain::registry::resource_of;
use crate::terrain::{CdlodTerrain, editor_cameras};

/// The editor's camera starts a few metres from the origin, and would look at sky if the ground were any farther.
const IN_VIEW: f32 = 10.0;

#[derive(Clone, Copy, Debug, GodotConvert, PartialEq)]
#[godot(via = i64)]
pub enum Offer {
    Flat,
    Mountains,
    Endless,
}

/// Gives the terrain a new map of so many `cells` a side. Each gets mountains of its own.
pub fn make_map(terrain: &Gd<CdlodTerrain>, offer: Offer, cells: i32) -> Option<String> {
    let (size, seed) = (Vector2i::splat(cells + 1), i64::from(godot::global::randi() as u32));
    let map = match offer {
        Offer::Flat => CdlodHeightmap::from_heights(size, vec![0.0; (size.x * size.y) as usize].as_slice().into())?,
        Offer::Mountains => CdlodHeightmap::from_noise(size, seed)?,
        Offer::Endless => CdlodHeightmap::from_endless_noise(seed),
    };
    Some(assign(terrain, map))
}

/// Gives the terrain the map that the project has imported from `path`, or else a copy of that file's heights.
pub fn load_map(terrain: &Gd<CdlodTerrain>, path: &GString) -> Option<String> {
    let path = ProjectSettings::singleton().localize_path(path);
    let mut loader = ResourceLoader::singleton();
    let is_resource = path.begins_with("res://") && loader.exists(&path);
    let loaded = is_resource.then(|| loader.load(&path)).flatten().and_then(|loaded| loaded.try_cast().ok());
    Some(assign(terrain, loaded.or_else(|| CdlodHeightmap::load_file(path))?))
}

/// How far the ground at the terrain's middle lies above the origin, if that is beyond the editor's camera.
pub fn height_out_of_view(terrain: &Gd<CdlodTerrain>) -> Option<f32> {
    let camera = editor_cameras().first()?.get_global_position();
    let has_ground = !resource_of(terrain)?.bind().is_stand_in();
    height_far_off(terrain).filter(|height| has_ground && height.abs() > camera.length())
}

fn height_far_off(terrain: &Gd<CdlodTerrain>) -> Option<f32> {
    let ((map, placement), middle) = (scene::ground_of(terrain)?, terrain.get_global_position().glam());
    let lowest = || placement.position_of(placement.point_under(middle), map.original_range().min).y;
    Some(placement.surface(&map)?.height_at(middle).unwrap_or_else(lowest)).filter(|height| height.abs() > IN_VIEW)
}

/// Moves the node, so that what stands on it comes along.
pub fn bring_to_origin(terrain: &Gd<CdlodTerrain>) -> String {
    history::record("Bring the Ground to the Origin", terrain, move_into_view(terrain));
    "The ground is now at the origin.".to_owned()
}

fn move_into_view(terrain: &Gd<CdlodTerrain>) -> Option<Change> {
    let lowered = terrain.get_global_position() + Vector3::DOWN * height_far_off(terrain)?;
    Some(Change::set(terrain, "global_position", lowered.to_variant()))
}

/// Returns what to tell the user.
fn assign(terrain: &Gd<CdlodTerrain>, map: Gd<CdlodHeightmap>) -> String {
    let file = give_file(terrain, &map);
    let assigned = Change::set(terrain, "heightmap", map.to_variant());
    let moved = move_into_view(terrain);
    let news = [
        file.map(|file| format!("The map is kept in {file}.")),
        moved.is_some().then(|| "The terrain has moved, to bring its ground to the origin.".to_owned()),
    ];
    history::record("Give the Terrain a Map", terrain, [assigned].into_iter().chain(moved));
    Vec::from_iter(news.into_iter().flatten()).join(" ")
}

/// Puts a new map of plain heights in a file beside the scene. In the scene's own text it would take megabytes.
fn give_file(terrain: &Gd<CdlodTerrain>, map: &Gd<CdlodHeightmap>) -> Option<String> {
    let scene = scene::root()?.get_scene_file_path();
    if scene.is_empty() || !map.get_path().is_empty() || !map.bind().map().snapshot().is_whole() {
        return None;
    }
    let stem =
        format!("{}_{}", scene.get_basename(), GString::from(&terrain.get_name()).to_snake_case().validate_filename());
    let names = (1..).map(|number| if number == 1 { format!("{stem}.res") } else { format!("{stem}_{number}.res") });
    let file = names.into_iter().find(|name| !FileAccess::file_exists(name))?;
    attempt("CdlodTerrain: the new map stays in the scene", || save_compressed(&map.clone().upcast(), &file))?;
    map.clone().take_over_path(&file);
    Some(file)
}
