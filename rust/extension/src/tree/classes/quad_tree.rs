//! `QuadTree`, `QuadTreeQuadrant` and `FlatQuadTreeQuadrant`.

use godot::classes::Image;
use godot::prelude::*;
use quadland_tree::Layer;

use super::cell::cell_class;
use super::directions::neighbor_methods;
use super::editing::editing_methods;
use super::flat::flat_class;
use super::queries::query_methods;
use super::saving::saving_methods;
use super::tree::tree_class;
use crate::error::{Checked, require};
use crate::ffi::Virtual;
use crate::tree::handle::HeldTree;
use crate::tree::image::with_picture;
use crate::tree::load::Save;
use crate::tree::{arguments, limits, outline};

tree_class! {
    /// Divides a square into ever smaller cells, where a rule, a picture or a set of points asks for detail.
    ///
    /// Give it a `root`, split it, and then look cells up by point, ball, box, ray or neighbour. East is +x and north
    /// is +y, which is down on the screen. A cell gets a `QuadTreeQuadrant` object only when a script first sees it.
    QuadTree, __godot_QuadTree_Funcs, QuadTreeQuadrant, 2
}

cell_class! {
    /// One square of a `QuadTree`.
    ///
    /// Its children are ordered south-west, north-west, south-east, north-east: the index is `2x + y`. A cell is always
    /// the same object, so it can hold metadata, and script variables if you extend it and override `_prototype`.
    QuadTreeQuadrant, __godot_QuadTreeQuadrant_Funcs, FlatQuadTreeQuadrant, QuadTree, Vector2, PackedVector2Array, 2
}

flat_class! {
    /// A `QuadTreeQuadrant` on its way to or from a save.
    ///
    /// It names its parent and children by index. Extend it to save custom data.
    FlatQuadTreeQuadrant, QuadTreeQuadrant, Vector2, 2
}

editing_methods!(QuadTree, QuadTreeQuadrant, Vector2, PackedVector2Array, Rect2, 2);
query_methods!(QuadTree, QuadTreeQuadrant, Vector2, PackedVector2Array, Rect2, 2);
saving_methods!(QuadTree, quadtree, FlatQuadTreeQuadrant, Vector2);

neighbor_methods! {
    QuadTree, QuadTreeQuadrant, quadrant, 2,
    enum QUADRANT_NEIGHBOR {
        /// Across the corner towards -x and -y.
        QUADRANT_SOUTH_WEST = 0 => [-1, -1],
        /// Across the side towards -x.
        QUADRANT_WEST = 1 => [-1, 0],
        /// Across the corner towards -x and +y.
        QUADRANT_NORTH_WEST = 2 => [-1, 1],
        /// Across the side towards +y.
        QUADRANT_NORTH = 3 => [0, 1],
        /// Across the side towards -y.
        QUADRANT_SOUTH = 4 => [0, -1],
        /// Across the corner towards +x and -y.
        QUADRANT_SOUTH_EAST = 5 => [1, -1],
        /// Across the side towards +x.
        QUADRANT_EAST = 6 => [1, 0],
        /// Across the corner towards +x and +y.
        QUADRANT_NORTH_EAST = 7 => [1, 1],
        /// The number of directions.
        QUADRANT_NEIGHBOR_MAX = 8,
    }
}

#[godot_api(secondary)]
impl QuadTree {
    /// The outline of every cell, for `CanvasItem.draw_multiline`. Each cell has 8 points, in pre-order: the ends of
    /// its west, north, east and south sides, going round from the south-west corner.
    #[func(gd_self)]
    fn gen_lines(this: Gd<Self>) -> PackedVector2Array {
        this.bind().list("gen_lines", |tree| tree.read(outline::square_lines))
    }

    /// Splits every leaf that overlaps a pixel of this colour, down to `maximum_depth`, for an image stretched over
    /// `area`. A pixel counts when the differences in red, green and blue add up to `tolerance` or less.
    #[func(gd_self)]
    fn split_on_color(
        this: Gd<Self>,
        image: Option<Gd<Image>>,
        area: Rect2,
        color: Color,
        #[opt(default = 0.2)] tolerance: f64,
    ) {
        this.bind().handle.run("split_on_color", |held| {
            let (rgb, tolerance) = ([color.r, color.g, color.b], arguments::extent("tolerance", tolerance)?);
            require!(rgb.iter().all(|level| level.is_finite()), "color is {color}; it must be finite");
            with_picture(image, area, |picture| {
                held.split_natively(|tree| tree.split_on_color(held.limits, picture, rgb, tolerance))
            })
        });
    }

    /// Splits until each leaf is of one colour, or `maximum_depth` is reached, for an image stretched over `area`. A
    /// leaf is of one colour when none of red, green, blue and alpha varies in it by more than `tolerance`. A
    /// leaf that is smaller than a pixel is not split.
    #[func(gd_self)]
    fn split_on_detail(this: Gd<Self>, image: Option<Gd<Image>>, area: Rect2, #[opt(default = 0.05)] tolerance: f64) {
        this.bind().handle.run("split_on_detail", |held| {
            let tolerance = arguments::extent("tolerance", tolerance)?;
            with_picture(image, area, |picture| {
                held.split_natively(|tree| tree.split_on_detail(held.limits, picture, tolerance))
            })
        });
    }

    /// The mean colour of the pixels that each leaf overlaps, in the order of `layout_leaves`, for an image stretched
    /// over `area`. A leaf outside `area` gets transparent black. It makes no objects.
    #[func(gd_self)]
    fn leaf_colors(this: Gd<Self>, image: Option<Gd<Image>>, area: Rect2) -> PackedColorArray {
        this.bind().list("leaf_colors", |held| {
            with_picture(image, area, |picture| {
                held.pack_leaves(|tree, leaf| {
                    let [r, g, b, a] = picture.mean_color(&tree.bounds(leaf)).unwrap_or_default();
                    Color { r, g, b, a }
                })
            })
        })
    }
}
