//! `ZQuadTree`.

use godot::prelude::*;
use quadland_tree::ZCell;

use super::directions::{direction_enum, quadrant_directions};
use super::z_code::ZLocationalCode;
use super::z_tree::z_tree_class;
use crate::error::Checked;
use crate::tree::z_order::ZTree;

z_tree_class! {
    /// A complete quadtree that stores no cells: each is named by a `ZLocationalCode`.
    ///
    /// It is only a depth, a centre and a span, so it takes no memory however deep it is. Level `d` is a grid of `2^d`
    /// cells a side. East is +x and north is +y.
    ZQuadTree, Vector2, quadrant, initial_quadrant_center, initial_quadrant_span, 2
}

quadrant_directions!(ZQuadTree);

#[godot_api(secondary)]
impl ZQuadTree {
    /// The grid of a level as whole lines, for `CanvasItem.draw_multiline`: first those along y, then those along x.
    #[func]
    fn gen_lines(&self, at_depth: i64) -> PackedVector2Array {
        self.list("gen_lines", |tree| tree.grid_lines(at_depth, [[1, 0], [0, 1]]))
    }

    /// The Z curve through the centres of a level, as the two ends of each step, for `CanvasItem.draw_multiline`.
    #[func]
    fn gen_z_lines(&self, at_depth: i64) -> PackedVector2Array {
        self.list("gen_z_lines", |tree| tree.curve_steps(at_depth))
    }
}
