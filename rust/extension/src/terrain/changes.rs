//! The signal `ground_changed`.

use godot::prelude::*;
use quadland_cdlod::HeightRange;
use quadland_terrain::{Ground, Map, Snapshot, Version};

use super::CdlodTerrain;
use super::listener::Listener;
use super::registry::PlacedMap;
use crate::convert::aabb;

/// Looks at the map once a frame. A listener that edits the ground therefore cannot start a loop.
#[derive(Default)]
pub struct ChangeWatch {
    seen: Option<(Version, HeightRange)>,
    frames: Option<Listener>,
}

impl ChangeWatch {
    pub fn start(&mut self, terrain: &Gd<CdlodTerrain>, map: Option<&Map>) {
        let id = terrain.instance_id();
        let look = move || _ = Gd::try_from_instance_id(id).map(announce);
        self.frames = Some(Listener::new(terrain.get_tree().upcast(), "process_frame", look));
        self.catch_up(map);
    }

    pub fn stop(&mut self) {
        self.frames = None;
    }

    /// Takes the map as it is now for known.
    pub fn catch_up(&mut self, map: Option<&Map>) {
        self.seen = map.map(|map| state_of(&map.snapshot()));
    }
}

fn announce(mut terrain: Gd<CdlodTerrain>) {
    let Some(ground) = PlacedMap::of(&terrain) else { return };
    let map = ground.map.snapshot();
    let Some((version, old_range)) = terrain.bind_mut().changes.seen.replace(state_of(&map)) else { return };
    let Some(rect) = map.bounds_of_change(version) else { return };
    let area = aabb(ground.placement(&map).box_around(rect, old_range.union(map.range())));
    // A listener's edit would have to copy the pages of a snapshot that is still held.
    drop(map);
    terrain.emit_signal("ground_changed", vslice![area]);
}

fn state_of(map: &Snapshot) -> (Version, HeightRange) {
    (map.version(), map.range())
}
