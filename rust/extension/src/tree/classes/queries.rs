//! `QuadTree` and `OcTree`: finding cells.

macro_rules! query_methods {
    ($Tree:ident, $Cell:ident, $Vector:ident, $Vectors:ident, $Box:ident, $D:literal) => {
        #[godot_api(secondary)]
        impl $Tree {
            /// Every leaf, in pre-order. Each gets an object; `leaf_centers` and `leaf_spans` make none.
            #[func(gd_self)]
            fn layout_leaves(this: Gd<Self>) -> Array<Gd<$Cell>> {
                Self::list(&this, "layout_leaves", |tree| tree.find_all(|tree| limits::collect(tree.leaves())))
            }

            /// Every cell at exactly this depth, in pre-order.
            #[func(gd_self)]
            fn layout_level(this: Gd<Self>, at_depth: i64) -> Array<Gd<$Cell>> {
                Self::list(&this, "layout_level", |tree| {
                    let level = Self::level(at_depth)?;
                    tree.find_all(|tree| limits::collect(tree.layer(level)))
                })
            }

            /// The leaf that holds the point, or `null` outside the root. A point on an inner border belongs to the
            /// lower cell.
            #[func(gd_self)]
            fn leaf_that_contains_point(this: Gd<Self>, point: $Vector) -> Option<Gd<$Cell>> {
                Self::handle(&this).run("leaf_that_contains_point", |tree| {
                    let point = arguments::point("point", point)?;
                    Ok(tree.find_one(|tree| tree.leaf_at(point)))
                })?
            }

            /// The cell at this depth that holds the point, or the leaf where the tree is shallower. `null` outside
            /// the root.
            #[func(gd_self)]
            fn cell_that_contains_point(this: Gd<Self>, point: $Vector, at_depth: i64) -> Option<Gd<$Cell>> {
                Self::handle(&this).run("cell_that_contains_point", |tree| {
                    let (point, depth) = (arguments::point("point", point)?, arguments::depth("at_depth", at_depth)?);
                    Ok(tree.find_one(|tree| tree.cell_at(point, depth)))
                })?
            }

            /// The leaves whose centres are within `radius` of `center`. See also `leaves_overlapping_ball`.
            #[func(gd_self)]
            fn leaves_in_radius(this: Gd<Self>, center: $Vector, radius: f32) -> Array<Gd<$Cell>> {
                Self::list(&this, "leaves_in_radius", |tree| tree.centers_in_ball(Layer::Leaves, center, radius))
            }

            /// The cells at exactly this depth whose centres are within `radius` of `center`.
            #[func(gd_self)]
            fn cells_in_radius(this: Gd<Self>, center: $Vector, radius: f32, at_depth: i64) -> Array<Gd<$Cell>> {
                Self::list(&this, "cells_in_radius", |tree| {
                    tree.centers_in_ball(Self::level(at_depth)?, center, radius)
                })
            }

            /// The leaves that are wholly within `span` of `center` along each axis. See also `leaves_overlapping_box`.
            #[func(gd_self)]
            fn leaves_in_bounding_box(this: Gd<Self>, center: $Vector, span: f32) -> Array<Gd<$Cell>> {
                Self::list(&this, "leaves_in_bounding_box", |tree| tree.inside_square(Layer::Leaves, center, span))
            }

            /// The cells at exactly this depth that are wholly within `span` of `center` along each axis.
            #[func(gd_self)]
            fn cells_in_bounding_box(this: Gd<Self>, center: $Vector, span: f32, at_depth: i64) -> Array<Gd<$Cell>> {
                Self::list(&this, "cells_in_bounding_box", |tree| {
                    tree.inside_square(Self::level(at_depth)?, center, span)
                })
            }

            /// The leaves that overlap or touch a ball.
            #[func(gd_self)]
            fn leaves_overlapping_ball(this: Gd<Self>, center: $Vector, radius: f32) -> Array<Gd<$Cell>> {
                Self::list(&this, "leaves_overlapping_ball", |tree| {
                    let (center, radius) = (arguments::point("center", center)?, arguments::extent("radius", radius)?);
                    tree.find_all(|tree| limits::collect(tree.overlapping_ball(Layer::Leaves, center, radius)))
                })
            }

            /// The leaves that overlap or touch a box. A negative size counts as its `abs()`.
            #[func(gd_self)]
            fn leaves_overlapping_box(this: Gd<Self>, bounds: $Box) -> Array<Gd<$Cell>> {
                Self::list(&this, "leaves_overlapping_box", |tree| {
                    let region = arguments::region::<$D, $Vector>("bounds", bounds)?;
                    tree.find_all(|tree| limits::collect(tree.overlapping_box(Layer::Leaves, region)))
                })
            }

            /// The leaves that a ray crosses or touches, from near to far. The direction need not be of unit length.
            #[func(gd_self)]
            fn cells_that_intersect_ray(
                this: Gd<Self>,
                ray_origin: $Vector,
                ray_direction: $Vector,
            ) -> Array<Gd<$Cell>> {
                Self::list(&this, "cells_that_intersect_ray", |tree| {
                    let origin = arguments::point("ray_origin", ray_origin)?;
                    let direction = arguments::direction("ray_direction", ray_direction)?;
                    tree.find_all(|tree| limits::collect(tree.leaves_on_ray(origin, direction)))
                })
            }

            /// The number of splits between the root and a cell of this tree.
            #[func(gd_self)]
            fn cell_depth(this: Gd<Self>, cell: Option<Gd<$Cell>>) -> i64 {
                Self::handle(&this)
                    .run("cell_depth", |tree| tree.read_cell("cell", cell, |_, cell| cell.depth().into()))
                    .unwrap_or(-1)
            }

            /// The box that a cell of this tree covers.
            #[func(gd_self)]
            fn cell_box(this: Gd<Self>, cell: Option<Gd<$Cell>>) -> $Box {
                let region = Self::handle(&this)
                    .run("cell_box", |tree| tree.read_cell("cell", cell, |tree, cell| tree.bounds(cell).region));
                let [min, max] =
                    region.map_or([[f32::NAN; $D]; 2], |region| [region.min, region.max]).map($Vector::from_array);
                $Box::new(min, max - min)
            }

            /// The centre of each leaf, in the order of `layout_leaves`. It makes no objects.
            #[func(gd_self)]
            fn leaf_centers(this: Gd<Self>) -> $Vectors {
                Self::list(&this, "leaf_centers", |tree| {
                    tree.pack_leaves(|tree, leaf| $Vector::from_array(tree.bounds(leaf).center))
                })
            }

            /// The span of each leaf, in the order of `layout_leaves`. It makes no objects.
            #[func(gd_self)]
            fn leaf_spans(this: Gd<Self>) -> PackedFloat32Array {
                Self::list(&this, "leaf_spans", |tree| tree.pack_leaves(|tree, leaf| tree.bounds(leaf).span))
            }

            /// The index in `layout_leaves` of the leaf that holds the point, or -1 outside the root. Indices hold
            /// until the next split or merge.
            #[func(gd_self)]
            fn leaf_index_at(this: Gd<Self>, point: $Vector) -> i64 {
                let index = Self::handle(&this).run("leaf_index_at", |tree| {
                    let point = arguments::point("point", point)?;
                    Ok(tree.read(|tree| tree.leaf_index_at(point)))
                });
                index.flatten().map_or(-1, |index| index as i64)
            }

            /// Each pair of leaves that share a side, once, as two indices in `layout_leaves` one after the other,
            /// the lower first. They are the connections for an `AStar2D` or `AStar3D`.
            #[func(gd_self)]
            fn leaf_adjacency(this: Gd<Self>) -> PackedInt32Array {
                Self::list(&this, "leaf_adjacency", |tree| {
                    // A leaf is the smaller one of at most a pair for each side.
                    let check = |leaves| limits::items::<[[i32; 2]; 2 * $D]>("the answer", leaves);
                    let pairs = tree.read(|tree| check(tree.leaf_count()).map(|()| tree.leaf_adjacency()))?;
                    Ok(bytemuck::cast_slice::<_, i32>(&pairs).into())
                })
            }
        }

        impl $Tree {
            fn level(at_depth: i64) -> Checked<Layer> {
                arguments::depth("at_depth", at_depth).map(Layer::Depth)
            }
        }
    };
}
pub(super) use query_methods;
