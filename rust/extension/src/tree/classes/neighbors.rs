//! `QuadTree` and `OcTree`: neighbours.

/// `$cell` names a cell argument. The directions' `STEPS` must be in scope.
macro_rules! neighbor_methods {
    ($Tree:ident, $Cell:ident, $cell:ident, $D:literal) => {
        #[godot_api(secondary)]
        impl $Tree {
            /// The cell of the same depth in that direction, or `null` where there is none.
            #[func(gd_self)]
            fn find_neighbor_of_equal_depth(
                this: Gd<Self>,
                $cell: Option<Gd<$Cell>>,
                neighbor: i64,
            ) -> Option<Gd<$Cell>> {
                Self::neighbors(&this, "find_neighbor_of_equal_depth", $cell, &[neighbor], |tree, cell, step| {
                    [tree.neighbor_of_equal_depth(cell, step)].into()
                })
                .pop()?
            }

            /// The cell of the same depth in each of the directions, with `null` in place where there is none.
            #[func(gd_self)]
            fn find_neighbors_of_equal_depth(
                this: Gd<Self>,
                $cell: Option<Gd<$Cell>>,
                neighbors: PackedInt64Array,
            ) -> Array<Option<Gd<$Cell>>> {
                let found = Self::neighbors(
                    &this,
                    "find_neighbors_of_equal_depth",
                    $cell,
                    neighbors.as_slice(),
                    |tree, cell, step| [tree.neighbor_of_equal_depth(cell, step)].into(),
                );
                found.into_iter().collect()
            }

            /// The deepest cell in that direction that is no deeper than the given one, or `null` at the tree's border.
            #[func(gd_self)]
            fn find_neighbor_for_traversal(
                this: Gd<Self>,
                $cell: Option<Gd<$Cell>>,
                neighbor: i64,
            ) -> Option<Gd<$Cell>> {
                Self::neighbors(&this, "find_neighbor_for_traversal", $cell, &[neighbor], |tree, cell, step| {
                    [tree.neighbor(cell, step)].into()
                })
                .pop()?
            }

            /// Every leaf that lies against that side, edge or corner of the cell, once, in pre-order.
            #[func(gd_self)]
            fn find_leaf_neighbors(this: Gd<Self>, $cell: Option<Gd<$Cell>>, neighbor: i64) -> Array<Gd<$Cell>> {
                let found = Self::neighbors(&this, "find_leaf_neighbors", $cell, &[neighbor], |tree, cell, step| {
                    tree.leaf_neighbors(cell, step).map(Some).collect()
                });
                found.into_iter().flatten().collect()
            }
        }

        impl $Tree {
            /// What `find` gives for each direction in turn, or nothing if the method is refused.
            fn neighbors(
                this: &Gd<Self>,
                method: &str,
                cell: Option<Gd<$Cell>>,
                directions: &[i64],
                find: impl Fn(
                    &quadland_tree::Tree<$D>,
                    quadland_tree::Cell<$D>,
                    [i8; $D],
                ) -> Vec<Option<quadland_tree::Cell<$D>>>,
            ) -> Vec<Option<Gd<$Cell>>> {
                Self::list(this, method, |tree| {
                    let steps = directions
                        .iter()
                        .map(|&value| arguments::neighbor(value, STEPS))
                        .collect::<Checked<Vec<_>>>()?;
                    tree.find_from(stringify!($cell), cell, |tree, cell| {
                        limits::collect(steps.into_iter().flat_map(|step| find(tree, cell, step)))
                    })
                })
            }
        }
    };
}
pub(super) use neighbor_methods;
