//! Nodes and lists of them, which the game may change behind the terrain's back.

use godot::meta::ClassId;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::property::SimpleVar;

use crate::error::{Checked, require};

/// What scripts see as an `Array[Node3D]`. Like the engine's own typed arrays, and unlike gdext's, it can be assigned
/// an untyped one, as in `$Terrain.viewers = [$Camera]`.
#[derive(Clone, Debug)]
pub struct NodeList(AnyArray);

type Slots = Array<Option<Gd<Node3D>>>;

impl NodeList {
    /// The list as an `Array[Node3D]`: the same array if it is one, else a copy. `name` is the argument's.
    pub fn checked(self, name: &str) -> Checked<Self> {
        if self.0.element_type() == Slots::new().element_type() {
            return Ok(self);
        }
        let node_in = |(index, slot): (usize, Variant)| {
            let node = slot.try_to::<Gd<Node3D>>().ok();
            let is_empty = slot.is_nil() || slot.get_type() == VariantType::OBJECT && !slot.booleanize();
            require!(node.is_some() || is_empty, "{name}[{index}] is {slot}; it must be a Node3D");
            Ok(node)
        };
        let slots: Checked<Slots> = self.0.iter_shared().enumerate().map(node_in).collect();
        Ok(Self(slots?.upcast_any_array()))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

/// The listed nodes that are in the scene tree. Empty slots and freed nodes are passed over.
pub fn nodes_in_tree(nodes: &NodeList) -> Vec<Gd<Node3D>> {
    let nodes = nodes.0.iter_shared().filter_map(|slot| slot.try_to::<Gd<Node3D>>().ok());
    nodes.filter(|node| node.is_inside_tree()).collect()
}

/// Where a node is now. Outside the tree, its own transform counts as global. The engine lets any thread ask this.
#[inline]
pub fn global_transform(node: &Node3D) -> Transform3D {
    if node.is_inside_tree() { node.get_global_transform() } else { node.get_transform() }
}

impl Default for NodeList {
    fn default() -> Self {
        Self(Slots::new().upcast_any_array())
    }
}

impl GodotConvert for NodeList {
    type Via = AnyArray;

    fn godot_shape() -> GodotShape {
        Array::<Gd<Node3D>>::godot_shape()
    }
}

impl ToGodot for NodeList {
    type Pass = ByValue;

    fn to_godot(&self) -> AnyArray {
        self.0.clone()
    }
}

impl FromGodot for NodeList {
    fn try_from_godot(array: AnyArray) -> Result<Self, ConvertError> {
        Ok(Self(array))
    }
}

impl SimpleVar for NodeList {}

impl Export for NodeList {
    fn as_node_class() -> Option<ClassId> {
        Some(Node3D::class_id())
    }
}
