//! `QuadTree` and `OcTree`: their properties and counts.

/// Declares a tree class.
///
/// Methods that hold the root take `gd_self`: that keeps the tree alive if a script drops the last reference to it.
macro_rules! tree_class {
    ($(#[$($help:tt)*])* $Tree:ident, $Cell:ident, $D:literal) => {
        type Handle = $crate::tree::handle::Handle<$Cell, $D>;

        $(#[$($help)*])*
        #[derive(GodotClass)]
        #[class(init, tool, base = RefCounted)]
        pub struct $Tree {
            /// The cell that covers the whole tree, and owns the others. It must be set before any other use, to a
            /// cell with no parent.
            #[var(get, set = assign_root)]
            root: PhantomVar<Option<Gd<$Cell>>>,

            /// Cells at this depth are not split. It is 8 at first, and the root's depth is 0. Splitting also stops
            /// at depth 31, and where floats could not tell the children apart.
            #[var(get, set)]
            maximum_depth: PhantomVar<i64>,

            /// A split that would make more cells than this stops with an error, and leaves a valid tree. It is
            /// 2,000,000 at first.
            #[var(get, set)]
            maximum_cells: PhantomVar<i64>,

            base: Base<RefCounted>,
        }

        #[godot_api]
        impl $Tree {
            /// The root, or `null` if there is none yet.
            #[func]
            fn get_root(&self) -> Option<Gd<$Cell>> {
                self.own_handle().root()
            }

            /// Replaces the root. The cells below the new root come with it.
            #[func]
            fn set_root(&self, root: Option<Gd<$Cell>>) -> $crate::tree::handle::DropAfterCall<$Cell, $D> {
                Handle::attempt("set_root", || self.own_handle().replace_root(root)).flatten().into()
            }

            /// The depth at which splitting stops.
            #[func]
            fn get_maximum_depth(&self) -> i64 {
                self.own_handle().maximum_depth()
            }

            /// Sets the depth at which later splits stop: 0 or more. Deeper cells stay.
            #[func]
            fn set_maximum_depth(&self, maximum_depth: i64) {
                Handle::attempt("set_maximum_depth", || self.own_handle().set_maximum_depth(maximum_depth));
            }

            /// The most cells that splitting may make.
            #[func]
            fn get_maximum_cells(&self) -> i64 {
                self.own_handle().maximum_cells()
            }

            /// Sets the most cells that later splits may make: 1 or more.
            #[func]
            fn set_maximum_cells(&self, maximum_cells: i64) {
                Handle::attempt("set_maximum_cells", || self.own_handle().set_maximum_cells(maximum_cells));
            }

            /// The number of cells, inner ones included. It takes constant time.
            #[func(gd_self)]
            fn cell_count(this: Gd<Self>) -> i64 {
                Self::handle(&this).run("cell_count", |tree| Ok(tree.read(|tree| tree.cell_count() as i64))).unwrap_or(-1)
            }

            /// The depth of the deepest cell. It takes constant time.
            #[func(gd_self)]
            fn find_depth(this: Gd<Self>) -> i64 {
                Self::handle(&this).run("find_depth", |tree| Ok(tree.read(|tree| tree.depth().into()))).unwrap_or(-1)
            }

            /// Override it to save data about the whole tree. The result is merged into the first entry that
            /// `json_serialize` gives. The keys `format` and `root_center`, and those that start with `quadland_`, are
            /// taken.
            #[func(virtual)]
            fn generate_meta_dictionary(&self) -> VarDictionary {
                VarDictionary::new()
            }

            /// Override it to read back what `_generate_meta_dictionary` saved. `restore` calls it last, with the
            /// save's first entry.
            #[func(virtual)]
            fn restore_meta_dictionary(&self, _meta: VarDictionary) {}
        }

        // `set_root` returns something, to be dropped late.
        $crate::ffi::accessor_names!($Tree, assign_root => set_root);

        impl $Tree {
            fn handles() -> &'static $crate::ffi::Attachment<Handle> {
                static HANDLES: $crate::ffi::Attachment<Handle> = $crate::ffi::Attachment::new();
                &HANDLES
            }

            fn handle(this: &Gd<Self>) -> &Handle {
                Self::handles().on(this)
            }

            fn own_handle(&self) -> &Handle {
                Self::handles().on_base(&self.base)
            }

            /// Runs a method whose answer is empty or `null` if it is refused.
            fn list<T: Default>(
                this: &Gd<Self>,
                method: &str,
                body: impl FnOnce(&HeldTree<$Cell, $D>) -> Checked<T>,
            ) -> T {
                Self::handle(this).run(method, body).unwrap_or_default()
            }

            fn assign_root(&self, root: Option<Gd<$Cell>>) {
                self.set_root(root);
            }
        }
    };
}
pub(super) use tree_class;
