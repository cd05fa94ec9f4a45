//! Nodes and lists of them, which the game may change behind the terrain's back.

use godot::prelude::*;

use super::typed_list::TypedList;

pub type NodeList = TypedList<Node3D>;

/// The listed nodes that are in the scene tree. Empty slots and freed nodes are passed over.
pub fn nodes_in_tree(nodes: &NodeList) -> Vec<Gd<Node3D>> {
    nodes.slots().flatten().filter(|node| node.is_inside_tree()).collect()
}

/// Where a node is now. Outside the tree, its own transform counts as global. The engine lets any thread ask this.
#[inline]
pub fn global_transform(node: &Node3D) -> Transform3D {
    if node.is_inside_tree() { node.get_global_transform() } else { node.get_transform() }
}
