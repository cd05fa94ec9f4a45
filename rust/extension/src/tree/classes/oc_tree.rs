//! `OcTree`, `OcTreeOctant` and `FlatOcTreeOctant`.

use godot::prelude::*;
use quadland_tree::Layer;

use super::cell::cell_class;
use super::directions::{direction_enum, octant_directions};
use super::editing::editing_methods;
use super::flat::flat_class;
use super::neighbors::neighbor_methods;
use super::queries::query_methods;
use super::saving::saving_methods;
use super::tree::tree_class;
use super::values::value_methods;
use crate::error::Checked;
use crate::ffi::Virtual;
use crate::hits::RayHit3D;
use crate::tree::handle::HeldTree;
use crate::tree::load::{Save, install_bytes};
use crate::tree::{arguments, limits, outline, values};

tree_class! {
    /// Divides a cube into ever smaller cells, where a rule or a set of points asks for detail.
    ///
    /// Give it a `root`, split it, and then look cells up by point, ball, box, ray or neighbour. East is +x, above is
    /// +y and north is +z. A cell gets an `OcTreeOctant` object only when a script first sees it.
    ///
    /// Each cell also has a value. Fill shapes with values to make a solid world, and ask it for rays, flight paths and
    /// collision faces.
    OcTree, OcTreeOctant, 3
}

cell_class! {
    /// One cube of an `OcTree`.
    ///
    /// A child's index is `4y + 2x + z`, where each is 1 in the upper half. A cell is always the same object, so it
    /// can hold metadata, and script variables if you extend it and override `_prototype`.
    OcTreeOctant, FlatOcTreeOctant, OcTree, Vector3, PackedVector3Array, 3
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
value_methods!(OcTree, OcTreeOctant, Vector3, PackedVector3Array, Aabb, RayHit3D, 3);
octant_directions!(OcTree);
neighbor_methods!(OcTree, OcTreeOctant, octant, 3);

#[godot_api(secondary)]
impl OcTree {
    /// The edges of every cell, for `ArrayMesh.add_surface_from_arrays` with `Mesh.PRIMITIVE_LINES`. Each cell has 24
    /// indices and 8 vertices, in pre-order: south-west, north-west, north-east and south-east below, then above.
    #[func(gd_self)]
    fn gen_arrays(this: Gd<Self>) -> VarArray {
        Self::list(&this, "gen_arrays", |tree| tree.read(outline::cube_arrays))
    }

    /// The border between the value 0 and the rest, within `bounds`, for `ConcavePolygonShape3D.set_faces` or a mesh.
    /// It is merged into rectangles of two triangles each, which face the empty side. Outside the root counts as 0.
    /// Boxes that tile space give each part of the border once: a face on the side of a box belongs to the box that has
    /// its solid.
    #[func(gd_self)]
    fn gen_faces(this: Gd<Self>, bounds: Aabb) -> PackedVector3Array {
        Self::list(&this, "gen_faces", |tree| {
            let bounds = arguments::region::<3, Vector3>("bounds", bounds)?;
            tree.read(|tree| values::border_triangles(tree, bounds))
        })
    }
}
