//! What `ZQuadTree` and `ZOcTree` share.

/// Declares a Z tree class. `$cell`, `$center` and `$span` name arguments. The directions' `STEPS` must be in scope.
macro_rules! z_tree_class {
    ($(#[$($help:tt)*])* $Tree:ident, $Vector:ident, $cell:ident, $center:ident, $span:ident, $D:literal) => {
        $(#[$($help)*])*
        #[derive(GodotClass)]
        #[class(init, tool, base = RefCounted)]
        pub struct $Tree {
            state: std::sync::Mutex<ZTree<$D>>,
        }

        #[godot_api]
        impl $Tree {
            /// A tree of this depth, centre and span, which is half a side. Bad arguments give an error and `null`.
            #[func]
            fn create(total_depth: i64, $center: $Vector, $span: f32) -> Option<Gd<Self>> {
                Self::attempt("create", || {
                    let (depth, root) = (ZTree::<$D>::checked_depth(total_depth)?, ZTree::checked_root($center, $span)?);
                    Ok(Gd::from_object(Self { state: ZTree { root, depth }.into() }))
                })
            }

            /// The greatest depth that the tree may have: 27 in 2D, and 19 in 3D.
            #[func]
            fn get_bit_upper_bound(&self) -> i64 {
                ZCell::<$D>::DEPTH_LIMIT.into()
            }

            /// The depth of the leaves. It is 0 for a tree made with `new`.
            #[func]
            fn find_depth(&self) -> i64 {
                self.lock().depth.into()
            }

            /// Sets the depth of the leaves, up or down.
            #[func]
            fn split(&self, total_depth: i64) {
                if let Some(depth) = Self::attempt("split", || ZTree::<$D>::checked_depth(total_depth)) {
                    self.lock().depth = depth;
                }
            }

            /// Moves and resizes the tree. Codes stay valid.
            #[func]
            fn readjust(&self, $center: $Vector, $span: f32) {
                if let Some(root) = Self::attempt("readjust", || ZTree::checked_root($center, $span)) {
                    self.lock().root = root;
                }
            }

            /// Every cell of a level, by ascending code. A level of more than 4,194,304 cells is refused.
            #[func]
            fn layout_level(&self, at_depth: i64) -> Array<Gd<ZLocationalCode>> {
                self.list("layout_level", |tree| Ok(tree.cells_at(at_depth)?.map(ZLocationalCode::of).collect()))
            }

            /// As `layout_level`, for the leaves.
            #[func]
            fn layout_leaves(&self) -> Array<Gd<ZLocationalCode>> {
                self.list("layout_leaves", |tree| Ok(tree.cells_at(tree.depth.into())?.map(ZLocationalCode::of).collect()))
            }

            /// The cell at this depth that holds the point, or `null` outside the root. A point on an inner border
            /// belongs to the upper cell.
            #[func]
            fn cell_that_contains_point(&self, point: $Vector, at_depth: i64) -> Option<Gd<ZLocationalCode>> {
                self.find("cell_that_contains_point", |tree| {
                    Ok(ZCell::at(&tree.root, point.to_array(), tree.level("at_depth", at_depth)?))
                })
            }

            /// As `cell_that_contains_point`, for the leaves.
            #[func]
            fn leaf_that_contains_point(&self, point: $Vector) -> Option<Gd<ZLocationalCode>> {
                self.find("leaf_that_contains_point", |tree| Ok(ZCell::at(&tree.root, point.to_array(), tree.depth)))
            }

            /// Half a side of the cells at this depth, which may be below the leaves.
            #[func]
            fn get_cell_span(&self, depth: i64) -> f64 {
                self.run("get_cell_span", |tree| tree.span_at(depth)).unwrap_or(f64::NAN)
            }

            /// The middle of a cell. A bad code gives an error and the zero vector.
            #[func]
            fn get_cell_center(&self, $cell: Option<Gd<ZLocationalCode>>) -> $Vector {
                self.list("get_cell_center", |tree| Ok($Vector::from_array(Self::cell(tree, $cell)?.center(&tree.root))))
            }

            /// A cell's parent, or `null` for the root.
            #[func]
            fn get_cell_parent(&self, $cell: Option<Gd<ZLocationalCode>>) -> Option<Gd<ZLocationalCode>> {
                self.find("get_cell_parent", |tree| Ok(Self::cell(tree, $cell)?.parent()))
            }

            /// A cell's children by ascending code, or none for a leaf. A child's index is `x + 2y + 4z`, which is not
            /// the order of `QuadTree` or `OcTree`.
            #[func]
            fn get_cell_children(&self, $cell: Option<Gd<ZLocationalCode>>) -> Array<Gd<ZLocationalCode>> {
                self.list("get_cell_children", |tree| {
                    let children = Self::cell(tree, $cell)?.children().filter(|child| child.depth() <= tree.depth);
                    Ok(children.map(ZLocationalCode::of).collect())
                })
            }

            /// The cell of the same depth in that direction. It is `null` at the tree's border, and for an unknown
            /// direction or a negative code.
            #[func]
            fn find_neighbor_of_equal_depth(
                &self,
                $cell: Option<Gd<ZLocationalCode>>,
                neighbor: i64,
            ) -> Option<Gd<ZLocationalCode>> {
                self.find("find_neighbor_of_equal_depth", |tree| Ok(Self::neighbors(tree, $cell)?(neighbor)))
            }

            /// `find_neighbor_of_equal_depth` for each of the directions, with `null` in place.
            #[func]
            fn find_neighbors_of_equal_depth(
                &self,
                $cell: Option<Gd<ZLocationalCode>>,
                neighbors: PackedInt64Array,
            ) -> Array<Option<Gd<ZLocationalCode>>> {
                self.list("find_neighbors_of_equal_depth", |tree| {
                    let towards = Self::neighbors(tree, $cell)?;
                    $crate::tree::limits::objects(neighbors.len())?;
                    Ok(neighbors.as_slice().iter().map(|&neighbor| towards(neighbor).map(ZLocationalCode::of)).collect())
                })
            }
        }

        impl $Tree {
            fn cell(tree: &ZTree<$D>, code: Option<Gd<ZLocationalCode>>) -> Checked<ZCell<$D>> {
                tree.cell(stringify!($cell), code.map(ZLocationalCode::code_and_depth))
            }

            /// What gives a cell's neighbour in a direction.
            fn neighbors(
                tree: &ZTree<$D>,
                code: Option<Gd<ZLocationalCode>>,
            ) -> Checked<impl Fn(i64) -> Option<ZCell<$D>>> {
                // Scripts for the original addon may rely on a negative code having no neighbours, with no error.
                let numbers = code.map(ZLocationalCode::code_and_depth);
                let has_none = numbers.is_some_and(|[code, _]| code < 0);
                let cell = tree.cell(stringify!($cell), numbers.map(|[code, depth]| [code.max(0), depth]))?;
                Ok(move |direction: i64| {
                    cell.neighbor(*STEPS.get(usize::try_from(direction).ok()?)?).filter(|_| !has_none)
                })
            }

            fn find(
                &self,
                method: &str,
                body: impl FnOnce(&ZTree<$D>) -> Checked<Option<ZCell<$D>>>,
            ) -> Option<Gd<ZLocationalCode>> {
                self.run(method, body)?.map(ZLocationalCode::of)
            }

            /// Runs a method whose answer is empty or zero if it is refused.
            fn list<T: Default>(&self, method: &str, body: impl FnOnce(&ZTree<$D>) -> Checked<T>) -> T {
                self.run(method, body).unwrap_or_default()
            }

            fn run<T>(&self, method: &str, body: impl FnOnce(&ZTree<$D>) -> Checked<T>) -> Option<T> {
                let tree = *self.lock();
                Self::attempt(method, || body(&tree))
            }

            fn attempt<T>(method: &str, body: impl FnOnce() -> Checked<T>) -> Option<T> {
                $crate::error::attempt(format_args!("{}.{method}", stringify!($Tree)), body)
            }

            fn lock(&self) -> std::sync::MutexGuard<'_, ZTree<$D>> {
                $crate::locks::lock(&self.state)
            }
        }
    };
}
pub(super) use z_tree_class;
