//! `QuadTree`, `QuadTreeQuadrant` and `FlatQuadTreeQuadrant`.

use godot::classes::Image;
use godot::prelude::*;
use quadland_tree::{Layer, Polygon};

use super::cell::cell_class;
use super::directions::{direction_enum, quadrant_directions};
use super::editing::editing_methods;
use super::flat::flat_class;
use super::neighbors::neighbor_methods;
use super::queries::query_methods;
use super::saving::saving_methods;
use super::tree::tree_class;
use super::values::value_methods;
use crate::error::{Checked, require};
use crate::ffi::Virtual;
use crate::hits::RayHit2D;
use crate::tree::handle::HeldTree;
use crate::tree::image::with_picture;
use crate::tree::load::{Save, install_bytes};
use crate::tree::{arguments, limits, outline, values};

tree_class! {
    /// Divides a square into ever smaller cells, where a rule, a picture or a set of points asks for detail.
    ///
    /// Give it a `root`, split it, and then look cells up by point, ball, box, ray or neighbour. East is +x and north
    /// is +y, which is down on the screen. A cell gets a `QuadTreeQuadrant` object only when a script first sees it.
    ///
    /// Each cell also has a value. Fill shapes with values to make ground that can be dug, and ask it for rays, paths,
    /// collision outlines and pictures.
    QuadTree, QuadTreeQuadrant, 2
}

cell_class! {
    /// One square of a `QuadTree`.
    ///
    /// Its children are ordered south-west, north-west, south-east, north-east: the index is `2x + y`. A cell is always
    /// the same object, so it can hold metadata, and script variables if you extend it and override `_prototype`.
    QuadTreeQuadrant, FlatQuadTreeQuadrant, QuadTree, Vector2, PackedVector2Array, 2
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
value_methods!(QuadTree, QuadTreeQuadrant, Vector2, PackedVector2Array, Rect2, RayHit2D, 2);
quadrant_directions!(QuadTree);
neighbor_methods!(QuadTree, QuadTreeQuadrant, quadrant, 2);

#[godot_api(secondary)]
impl QuadTree {
    /// The outline of every cell, for `CanvasItem.draw_multiline`. Each cell has 8 points, in pre-order: the ends of
    /// its west, north, east and south sides, going round from the south-west corner.
    #[func(gd_self)]
    fn gen_lines(this: Gd<Self>) -> PackedVector2Array {
        Self::list(&this, "gen_lines", |tree| tree.read(outline::square_lines))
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
        Self::handle(&this).run("split_on_color", |held| {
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
        Self::handle(&this).run("split_on_detail", |held| {
            let tolerance = arguments::extent("tolerance", tolerance)?;
            with_picture(image, area, |picture| {
                held.split_natively(|tree| tree.split_on_detail(held.limits, picture, tolerance))
            })
        });
    }

    /// As `fill_ball`, for a polygon of 3 to 65,536 points, in either order. Where it crosses itself, the parts that
    /// it goes round an odd number of times are inside.
    #[func(gd_self)]
    fn fill_polygon(this: Gd<Self>, points: PackedVector2Array, value: i64) {
        Self::handle(&this).run("fill_polygon", |tree| {
            let count = points.len();
            require!((3..=1 << 16).contains(&count), "points has {count} points; it must have from 3 to 65536");
            tree.fill(&Polygon(&arguments::points("points", points.as_slice())?.collect::<Vec<_>>()), value)
        });
    }

    /// As `fill_ball`, wherever an image that is stretched over `area` is at least half opaque.
    #[func(gd_self)]
    fn fill_from_image(this: Gd<Self>, image: Option<Gd<Image>>, area: Rect2, value: i64) {
        Self::handle(&this)
            .run("fill_from_image", |tree| with_picture(image, area, |picture| tree.fill(picture, value)));
    }

    /// The border between the value 0 and the rest, within `bounds`, for `ConcavePolygonShape2D.segments`. Each straight
    /// run is one segment, and outside the root counts as 0. Boxes that tile the map give each part of the border once:
    /// a segment on the side of a box belongs to the box that has its solid.
    #[func(gd_self)]
    fn gen_outline(this: Gd<Self>, bounds: Rect2) -> PackedVector2Array {
        Self::list(&this, "gen_outline", |tree| {
            let bounds = arguments::region::<2, Vector2>("bounds", bounds)?;
            tree.read(|tree| values::border_segments(tree, bounds))
        })
    }

    /// An RGBA8 picture of `area`, of up to 16,384 pixels a side. A pixel is `palette[value]` for the value at its
    /// centre. It is transparent outside the root, and for a value that the palette lacks.
    #[func(gd_self)]
    fn to_image(this: Gd<Self>, area: Rect2, size: Vector2i, palette: PackedColorArray) -> Option<Gd<Image>> {
        Self::list(&this, "to_image", |tree| tree.read(|tree| values::picture(tree, area, size, palette.as_slice())))
    }

    /// The mean colour of the pixels that each leaf overlaps, in the order of `layout_leaves`, for an image stretched
    /// over `area`. A leaf outside `area` gets transparent black. It makes no objects.
    #[func(gd_self)]
    fn leaf_colors(this: Gd<Self>, image: Option<Gd<Image>>, area: Rect2) -> PackedColorArray {
        Self::list(&this, "leaf_colors", |held| {
            with_picture(image, area, |picture| {
                held.pack_leaves(|tree, leaf| {
                    let [r, g, b, a] = picture.mean_color(&tree.bounds(leaf)).unwrap_or_default();
                    Color { r, g, b, a }
                })
            })
        })
    }
}
