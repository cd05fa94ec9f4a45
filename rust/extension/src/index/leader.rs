//! Which node a ball follows, and whether its position still means what it did.

use godot::prelude::*;

/// A node that a ball follows.
#[derive(Clone, Copy)]
pub struct Leader {
    pub node: InstanceId,
    /// What its position was last measured from: its topmost ancestor, or `None` in the scene tree.
    top: Option<InstanceId>,
}

impl Leader {
    pub fn of(node: &Gd<Node>) -> Self {
        let top = if node.is_inside_tree() { None } else { lineage(node).last() };
        Self { node: node.instance_id(), top }
    }

    /// Whether the node has been taken out from where it was. Its global position then forgets its old parents.
    pub fn is_cut_off(self, node: &Gd<Node>) -> bool {
        !node.is_inside_tree() && self.top.is_none_or(|top| lineage(node).all(|id| id != top))
    }
}

/// A node, and then its ancestors.
fn lineage(node: &Gd<Node>) -> impl Iterator<Item = InstanceId> {
    std::iter::successors(Some(node.clone()), |node| node.get_parent()).map(|node| node.instance_id())
}
