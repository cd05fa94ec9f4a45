//! What is in the scene that is being edited.

use std::sync::Arc;

use godot::classes::EditorInterface;
use godot::prelude::*;
use quadland_terrain::{Placement, Snapshot};

use crate::heightmap::CdlodHeightmap;
use crate::terrain::CdlodTerrain;
use crate::terrain::registry::{self, PlacedMap};

pub fn root() -> Option<Gd<Node>> {
    EditorInterface::singleton().get_edited_scene_root()
}

pub fn selection() -> Vec<Gd<Node>> {
    let selection = EditorInterface::singleton().get_selection();
    selection.map(|selection| selection.get_selected_nodes().iter_shared().collect()).unwrap_or_default()
}

/// The selected node, if it is the only one and is of this class.
pub fn selected<T: Inherits<Node>>() -> Option<Gd<T>> {
    let [node] = selection().try_into().ok()?;
    node.is_inside_tree().then_some(node)?.try_cast().ok()
}

/// The terrains that have a map. A scene in another tab is outside the tree.
pub fn terrains() -> Vec<Gd<CdlodTerrain>> {
    let mut terrains = registry::terrains();
    terrains.retain(|terrain| terrain.is_part_of_edited_scene());
    terrains
}

pub fn users_of(map: &Gd<CdlodHeightmap>) -> Vec<Gd<CdlodTerrain>> {
    terrains().into_iter().filter(|terrain| registry::resource_of(terrain).as_ref() == Some(map)).collect()
}

/// Whether the scene's file holds the node's properties. It does not for one that a script made, or inside an instance.
pub fn saves(node: &Gd<impl Inherits<Node>>) -> bool {
    let node = node.clone().upcast::<Node>();
    let is_open = |root: &Gd<Node>, owner: Gd<Node>| owner == *root || root.is_editable_instance(&owner);
    root().is_some_and(|root| node == root || node.get_owner().is_some_and(|owner| is_open(&root, owner)))
}

/// A terrain's map as it is now, and where that lies.
pub fn ground_of(terrain: &Gd<CdlodTerrain>) -> Option<(Arc<Snapshot>, Placement)> {
    let ground = PlacedMap::of(terrain)?;
    let map = ground.map.snapshot();
    let placement = ground.placement(&map);
    Some((map, placement))
}
