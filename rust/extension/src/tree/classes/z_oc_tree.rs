//! `ZOcTree`.

use godot::prelude::*;
use quadland_tree::ZCell;

use super::directions::{direction_enum, octant_directions};
use super::z_code::ZLocationalCode;
use super::z_tree::z_tree_class;
use crate::error::Checked;
use crate::tree::outline::line_arrays;
use crate::tree::z_order::{ZTree, step_ends};

z_tree_class! {
    /// A complete octree that stores no cells: each is named by a `ZLocationalCode`.
    ///
    /// It is only a depth, a centre and a span, so it takes no memory however deep it is. Level `d` is a grid of `2^d`
    /// cells a side. East is +x, above is +y and north is +z.
    ZOcTree, Vector3, octant, initial_octant_center, initial_octant_span, 3
}

octant_directions!(ZOcTree);

#[godot_api(secondary)]
impl ZOcTree {
    /// The grid of a level as whole lines, for `ArrayMesh.add_surface_from_arrays` with `Mesh.PRIMITIVE_LINES`: those
    /// along z, then x, then y. It has no indices.
    #[func]
    fn gen_arrays(&self, at_depth: i64) -> VarArray {
        self.list("gen_arrays", |tree| {
            Ok(line_arrays(&tree.grid_lines(at_depth, [[2, 0, 1], [0, 2, 1], [1, 2, 0]])?, None))
        })
    }

    /// The Z curve through the centres of a level, for `Mesh.PRIMITIVE_LINES`: the centres by code, and two indices for
    /// each step.
    #[func]
    fn gen_z_arrays(&self, at_depth: i64) -> VarArray {
        self.list("gen_z_arrays", |tree| {
            let centers = tree.curve(at_depth)?;
            Ok(line_arrays(&centers, Some(&step_ends(centers.len() - 1, 0..))))
        })
    }
}
