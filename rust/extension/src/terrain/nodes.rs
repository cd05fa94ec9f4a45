//! Reading lists of nodes that the game may have changed behind the terrain's back.

use godot::prelude::*;

/// The listed nodes that are in the scene tree. Empty slots and freed nodes are passed over.
pub fn nodes_in_tree(nodes: &Array<Gd<Node3D>>) -> Vec<Gd<Node3D>> {
    // The typed array would panic on them.
    let slots = nodes.clone().upcast_any_array();
    slots
        .iter_shared()
        .filter_map(|slot| slot.try_to::<Gd<Node3D>>().ok())
        .filter(|node| node.is_inside_tree())
        .collect()
}
