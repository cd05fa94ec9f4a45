//! `QuadTree` and `OcTree`: splitting and merging.

macro_rules! editing_methods {
    ($Tree:ident, $Cell:ident, $Vector:ident, $Vectors:ident, $Box:ident, $D:literal) => {
        #[godot_api(secondary)]
        impl $Tree {
            /// Calls `condition`, with no arguments, for each leaf above `maximum_depth`, and splits the leaf if the
            /// result is true. It goes depth first, so a new child is asked about next. `condition` may read the tree,
            /// but not split or merge it.
            #[func(gd_self)]
            fn split_on_condition(this: Gd<Self>, condition: Callable) {
                Self::handle(&this).run("split_on_condition", |tree| tree.split_on_condition(&condition));
            }

            /// As `split_on_condition`, but `condition_on_cell` takes the leaf as its argument.
            #[func(gd_self)]
            fn split_on_cell(this: Gd<Self>, condition_on_cell: Callable) {
                let everywhere = quadland_tree::Region::EVERYWHERE;
                Self::handle(&this).run("split_on_cell", |tree| tree.split_in_region(everywhere, &condition_on_cell));
            }

            /// As `split_on_cell`, but it visits only the cells that overlap or touch `bounds`.
            #[func(gd_self)]
            fn split_in_box(this: Gd<Self>, bounds: $Box, condition_on_cell: Callable) {
                Self::handle(&this).run("split_in_box", |tree| {
                    tree.split_in_region(arguments::region::<$D, $Vector>("bounds", bounds)?, &condition_on_cell)
                });
            }

            /// Calls `condition_on_cell` with each cell that overlaps or touches `bounds` and whose children are all
            /// leaves, and merges the cell if the result is true. It goes bottom-up, so merges can cascade.
            #[func(gd_self)]
            fn merge_in_box(this: Gd<Self>, bounds: $Box, condition_on_cell: Callable) {
                Self::handle(&this).run("merge_in_box", |tree| {
                    tree.merge_in_region(arguments::region::<$D, $Vector>("bounds", bounds)?, &condition_on_cell)
                });
            }

            /// Splits until no leaf holds more than `capacity` of the points, or `maximum_depth` is reached. Points
            /// outside the root are ignored.
            #[func(gd_self)]
            fn split_on_points(this: Gd<Self>, points: $Vectors, #[opt(default = 1)] capacity: i64) {
                Self::handle(&this).run("split_on_points", |held| {
                    let points = arguments::points("points", points.as_slice())?;
                    let capacity = arguments::count("capacity", capacity)?;
                    held.split_natively(|tree| tree.split_on_points(held.limits, points, capacity))
                });
            }

            /// Splits one leaf, and says whether it did. A cell that has children already, or is at the depth
            /// limit, stays as it is.
            #[func(gd_self)]
            fn split_cell(this: Gd<Self>, cell: Option<Gd<$Cell>>) -> bool {
                Self::handle(&this).run("split_cell", |tree| tree.split_cell(cell.as_ref())).unwrap_or(false)
            }

            /// Makes a cell a leaf, and says whether it had children. It keeps the value that covered most. Any cell
            /// from below it that a script still holds becomes a lone leaf.
            #[func(gd_self)]
            fn merge_cell(this: Gd<Self>, cell: Option<Gd<$Cell>>) -> bool {
                Self::handle(&this).run("merge_cell", |tree| tree.merge_cell(cell.as_ref())).unwrap_or(false)
            }

            /// Splits as few cells as it can, until leaves that share a side differ in depth by at most 1.
            #[func(gd_self)]
            fn balance(this: Gd<Self>) {
                Self::handle(&this)
                    .run("balance", |held| held.split_natively(|tree| tree.balance(held.limits.maximum_cells)));
            }
        }
    };
}
pub(super) use editing_methods;
