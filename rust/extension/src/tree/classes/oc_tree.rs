//! `OcTree`, `OcTreeOctant` and `FlatOcTreeOctant`.

use godot::prelude::*;
use quadland_tree::Layer;

use super::cell::cell_class;
use super::directions::neighbor_methods;
use super::editing::editing_methods;
use super::flat::flat_class;
use super::queries::query_methods;
use super::saving::saving_methods;
use super::tree::tree_class;
use crate::error::Checked;
use crate::ffi::Virtual;
use crate::tree::handle::HeldTree;
use crate::tree::load::Save;
use crate::tree::{arguments, limits, outline};

tree_class! {
    /// Divides a cube into ever smaller cells, where a rule or a set of points asks for detail.
    ///
    /// Give it a `root`, split it, and then look cells up by point, ball, box, ray or neighbour. East is +x, above is
    /// +y and north is +z. A cell gets an `OcTreeOctant` object only when a script first sees it.
    OcTree, __godot_OcTree_Funcs, OcTreeOctant, 3
}

cell_class! {
    /// One cube of an `OcTree`.
    ///
    /// A child's index is `4y + 2x + z`, where each is 1 in the upper half. A cell is always the same object, so it
    /// can hold metadata, and script variables if you extend it and override `_prototype`.
    OcTreeOctant, __godot_OcTreeOctant_Funcs, FlatOcTreeOctant, OcTree, Vector3, PackedVector3Array, 3
}

flat_class! {
    /// An `OcTreeOctant` on its way to or from a save.
    ///
    /// It names its parent and children by index. Extend it to save custom data.
    FlatOcTreeOctant, OcTreeOctant, Vector3, 3
}

editing_methods!(OcTree, OcTreeOctant, Vector3, PackedVector3Array, Aabb, 3);
query_methods!(OcTree, OcTreeOctant, Vector3, PackedVector3Array, Aabb, 3);
saving_methods!(OcTree, octree, FlatOcTreeOctant, Vector3);

neighbor_methods! {
    OcTree, OcTreeOctant, octant, 3,
    enum OCTANT_NEIGHBOR {
        /// Across the corner towards -x, -y and -z.
        OCTANT_BELOW_SOUTH_WEST = 0 => [-1, -1, -1],
        /// Across the edge towards -x and -y.
        OCTANT_BELOW_WEST = 1 => [-1, -1, 0],
        /// Across the corner towards -x, -y and +z.
        OCTANT_BELOW_NORTH_WEST = 2 => [-1, -1, 1],
        /// Across the edge towards -y and +z.
        OCTANT_BELOW_NORTH = 3 => [0, -1, 1],
        /// Across the side towards -y.
        OCTANT_BELOW = 4 => [0, -1, 0],
        /// Across the edge towards -y and -z.
        OCTANT_BELOW_SOUTH = 5 => [0, -1, -1],
        /// Across the corner towards +x, -y and -z.
        OCTANT_BELOW_SOUTH_EAST = 6 => [1, -1, -1],
        /// Across the edge towards +x and -y.
        OCTANT_BELOW_EAST = 7 => [1, -1, 0],
        /// Across the corner towards +x, -y and +z.
        OCTANT_BELOW_NORTH_EAST = 8 => [1, -1, 1],
        /// Across the edge towards -x and -z.
        OCTANT_SOUTH_WEST = 9 => [-1, 0, -1],
        /// Across the side towards -x.
        OCTANT_WEST = 10 => [-1, 0, 0],
        /// Across the edge towards -x and +z.
        OCTANT_NORTH_WEST = 11 => [-1, 0, 1],
        /// Across the side towards +z.
        OCTANT_NORTH = 12 => [0, 0, 1],
        /// Across the side towards -z.
        OCTANT_SOUTH = 13 => [0, 0, -1],
        /// Across the edge towards +x and -z.
        OCTANT_SOUTH_EAST = 14 => [1, 0, -1],
        /// Across the side towards +x.
        OCTANT_EAST = 15 => [1, 0, 0],
        /// Across the edge towards +x and +z.
        OCTANT_NORTH_EAST = 16 => [1, 0, 1],
        /// Across the corner towards -x, +y and -z.
        OCTANT_ABOVE_SOUTH_WEST = 17 => [-1, 1, -1],
        /// Across the edge towards -x and +y.
        OCTANT_ABOVE_WEST = 18 => [-1, 1, 0],
        /// Across the corner towards -x, +y and +z.
        OCTANT_ABOVE_NORTH_WEST = 19 => [-1, 1, 1],
        /// Across the edge towards +y and +z.
        OCTANT_ABOVE_NORTH = 20 => [0, 1, 1],
        /// Across the side towards +y.
        OCTANT_ABOVE = 21 => [0, 1, 0],
        /// Across the edge towards +y and -z.
        OCTANT_ABOVE_SOUTH = 22 => [0, 1, -1],
        /// Across the corner towards +x, +y and -z.
        OCTANT_ABOVE_SOUTH_EAST = 23 => [1, 1, -1],
        /// Across the edge towards +x and +y.
        OCTANT_ABOVE_EAST = 24 => [1, 1, 0],
        /// Across the corner towards +x, +y and +z.
        OCTANT_ABOVE_NORTH_EAST = 25 => [1, 1, 1],
        /// The number of directions.
        OCTANT_NEIGHBOR_MAX = 26,
    }
}

#[godot_api(secondary)]
impl OcTree {
    /// The edges of every cell, for `ArrayMesh.add_surface_from_arrays` with `Mesh.PRIMITIVE_LINES`. Each cell has 24
    /// indices and 8 vertices, in pre-order: south-west, north-west, north-east and south-east below, then above.
    #[func(gd_self)]
    fn gen_arrays(this: Gd<Self>) -> VarArray {
        this.bind().list("gen_arrays", |tree| tree.read(outline::cube_arrays))
    }
}
