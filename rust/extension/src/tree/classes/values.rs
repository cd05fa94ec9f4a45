//! `QuadTree` and `OcTree`: values, and what goes by them.

macro_rules! value_methods {
    ($Tree:ident, $Cell:ident, $Vector:ident, $Vectors:ident, $Box:ident, $Hit:ident, $D:literal) => {
        #[godot_api(secondary)]
        impl $Tree {
            /// Gives `value`, from 0 to 65,535, to everything within `radius` of `center`. 0 is empty space, and any
            /// other value is solid. It splits along the border to `maximum_depth`, where a cell goes by its centre,
            /// and merges what it has made equal, except cells with a script. A fill that would pass `maximum_cells`
            /// gives an error and changes nothing.
            #[func(gd_self)]
            fn fill_ball(this: Gd<Self>, center: $Vector, radius: f32, value: i64) {
                Self::handle(&this).run("fill_ball", |tree| {
                    let (center, radius) = (arguments::point("center", center)?, arguments::extent("radius", radius)?);
                    tree.fill(&quadland_tree::Ball { center, radius }, value)
                });
            }

            /// As `fill_ball`, for a box. A negative size counts as its `abs()`.
            #[func(gd_self)]
            fn fill_box(this: Gd<Self>, bounds: $Box, value: i64) {
                Self::handle(&this)
                    .run("fill_box", |tree| tree.fill(&arguments::region::<$D, $Vector>("bounds", bounds)?, value));
            }

            /// The value of the leaf that holds the point, or -1 outside the root. Every cell's value is 0 at first.
            #[func(gd_self)]
            fn value_at(this: Gd<Self>, point: $Vector) -> i64 {
                let value =
                    Self::handle(&this).ask("value_at", |tree| Ok(tree.value_at(arguments::point("point", point)?)));
                value.flatten().map_or(values::NO_VALUE.into(), i64::from)
            }

            /// `value_at` for each of the points.
            #[func(gd_self)]
            fn values_at(this: Gd<Self>, points: $Vectors) -> PackedInt32Array {
                Self::list(&this, "values_at", |tree| tree.values_at(points.as_slice()))
            }

            /// The value of each leaf, in the order of `layout_leaves`. It makes no objects.
            #[func(gd_self)]
            fn leaf_values(this: Gd<Self>) -> PackedInt32Array {
                Self::list(&this, "leaf_values", |tree| tree.pack_leaves(|tree, leaf| tree.value(leaf).into()))
            }

            /// A leaf's value. For a cell with children it is the value that covers most of it, which `merge_cell`
            /// would keep; the lowest wins a tie.
            #[func(gd_self)]
            fn get_cell_value(this: Gd<Self>, cell: Option<Gd<$Cell>>) -> i64 {
                Self::handle(&this)
                    .run("get_cell_value", |tree| tree.read_cell("cell", cell, |tree, cell| tree.value(cell).into()))
                    .unwrap_or(values::NO_VALUE.into())
            }

            /// Gives `value`, from 0 to 65,535, to a leaf, or to every leaf below a cell. It neither splits nor merges,
            /// so a condition may call it. The children of a later split inherit the value.
            #[func(gd_self)]
            fn set_cell_value(this: Gd<Self>, cell: Option<Gd<$Cell>>, value: i64) {
                Self::handle(&this).run("set_cell_value", |tree| tree.set_cell_value(cell.as_ref(), value));
            }

            /// The first leaf whose value is not 0 that a ray crosses or touches, or `null`. The hit's `id` is that
            /// value, and its `exit_distance` is where the ray leaves that leaf. A ray that starts on a surface and
            /// points away from it is free. The direction need not be of unit length. It makes no cell objects.
            #[func(gd_self)]
            fn raycast(
                this: Gd<Self>,
                origin: $Vector,
                direction: $Vector,
                #[opt(default = f64::INFINITY)] max_distance: f64,
            ) -> Option<Gd<$Hit>> {
                Self::handle(&this)
                    .ask("raycast", |tree| values::raycast(tree, origin, direction, max_distance))?
                    .map($Hit::create)
            }

            /// A short, straightened path through leaves of value 0 that keeps `radius` from all others, from `from` to
            /// `to` with both included. It is empty if there is none, or if an end is outside the root or nearer than
            /// `radius` to a solid leaf. A gap is sure to be found if it has half a finest cell to spare on each side.
            /// Nothing is baked, so it may follow any edit.
            #[func(gd_self)]
            fn find_path(this: Gd<Self>, from: $Vector, to: $Vector, #[opt(default = 0.0)] radius: f32) -> $Vectors {
                Self::list(&this, "find_path", |tree| tree.find_path(from, to, radius))
            }
        }
    };
}
pub(super) use value_methods;
