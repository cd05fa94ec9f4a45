//! `QuadTreeQuadrant` and `OcTreeOctant`.

/// Declares a cell class. It must gain no member: a user's subclass with one of the same name would stop parsing.
macro_rules! cell_class {
    ($(#[$($help:tt)*])* $Cell:ident, $Flat:ident, $Tree:ident, $Vector:ident, $Vectors:ident, $D:literal) => {
        $(#[$($help)*])*
        #[derive(GodotClass)]
        #[class(init, tool, base = RefCounted)]
        pub struct $Cell {
            /// The middle of the cell. Set it on a root, before or after it joins a tree, and the whole tree follows.
            /// Setting it on any other cell is an error.
            #[var(get = get_center, set = set_center)]
            center: PhantomVar<$Vector>,

            /// Half a side: positive and finite, and 1 at first. Like `center`, it can be set only on a root.
            #[var(get = get_span, set = set_span)]
            span: PhantomVar<f64>,

            /// A new array of the cell's children, in order, or an empty one for a leaf. It cannot be set: use the
            /// tree's `split_cell` and `merge_cell`.
            #[var(get = get_children, set = set_any_children)]
            children: PhantomVar<Array<Gd<$Cell>>>,

            base: Base<RefCounted>,
        }

        #[godot_api]
        impl $Cell {
            /// Moves a root, and its tree with it.
            #[func]
            fn set_center(&self, center: $Vector) {
                Self::attempt("set_center", || {
                    let center = $crate::tree::arguments::point("center", center)?;
                    self.state().move_root(|old| quadland_tree::Bounds::new(center, old.span))
                });
            }

            /// Resizes a root, and its tree with it.
            #[func]
            fn set_span(&self, span: f64) {
                Self::attempt("set_span", || {
                    self.state().move_root(|old| quadland_tree::Bounds::new(old.center, span as f32))
                });
            }

            /// The cell's children: all of them, or none.
            #[func]
            fn get_children(&self) -> Array<Gd<$Cell>> {
                self.state().children()
            }

            /// Gives an error. Use the tree's `split_cell` and `merge_cell`.
            #[func]
            fn set_children(&self, _children: AnyArray) {
                Self::refuse_to_link("set_children", "children");
            }

            /// The cell that this one is a child of, or `null` for a root.
            #[func]
            fn get_parent(&self) -> Option<Gd<$Cell>> {
                self.state().parent()
            }

            /// Gives an error. Use the tree's `split_cell` and `merge_cell`.
            #[func]
            fn set_parent(&self, _parent: Option<Gd<$Cell>>) {
                Self::refuse_to_link("set_parent", "parent");
            }

            /// Whether the cell has no parent. That is also so once it has been merged away, or its root freed.
            #[func]
            fn is_root(&self) -> bool {
                self.state().is_root()
            }

            /// Whether the cell has no children.
            #[func]
            fn is_leaf(&self) -> bool {
                self.state().is_leaf()
            }

            /// Whether the point is inside the cell or on its border.
            #[func]
            fn contains_point(&self, point: $Vector) -> bool {
                Self::attempt("contains_point", || $crate::tree::arguments::point("point", point))
                    .is_some_and(|point| self.state().bounds().contains(point))
            }

            /// Whether the cell contains every point of `region`.
            #[func]
            fn contains_region(&self, region: $Vectors) -> bool {
                let bounds = self.state().bounds();
                Self::attempt("contains_region", || $crate::tree::arguments::points("region", region.as_slice()))
                    .is_some_and(|mut points| points.all(|point| bounds.contains(point)))
            }

            /// Override it to give cells custom data. It is called on a cell that is being split, once for each
            /// child, and returns a new instance to be that child. `null` gives the base class.
            #[func(virtual)]
            fn prototype(&self) -> Option<Gd<$Cell>> {
                None
            }

            /// Override it to save custom data. It returns a new flat cell that holds this cell's data; the tree
            /// fills in the flat cell's place and links. `null` gives the base class.
            #[func(virtual)]
            fn flatten(&self) -> Option<Gd<$Flat>> {
                None
            }
        }

        const _: () = {
            use $crate::error::{Checked, Refusal, attempt};
            use $crate::ffi::{Attachment, quick_getters};
            use $crate::tree::arena::{Arena, CellClass};
            use $crate::tree::cell_state::CellState;

            type State = CellState<Arena<$Cell, $D>, $D>;

            impl CellClass<$D> for $Cell {
                type Vector = $Vector;
                type Flat = $Flat;

                const TREE_NAME: &'static str = stringify!($Tree);

                fn states() -> &'static Attachment<State> {
                    static STATES: Attachment<State> = Attachment::new();
                    &STATES
                }
            }

            impl $Cell {
                fn state(&self) -> &State {
                    Self::states().on_base(&self.base)
                }

                fn attempt<T>(method: &str, body: impl FnOnce() -> Checked<T>) -> Option<T> {
                    attempt(format_args!("{}.{method}", stringify!($Cell)), body)
                }

                fn refuse_to_link(method: &str, link: &str) {
                    let cause = format!("{link} is read-only; use split_cell and merge_cell of the {}", Self::TREE_NAME);
                    Self::attempt::<()>(method, || Err(Refusal::from(cause)));
                }
            }

            quick_getters! {
                $Cell,
                fn get_center(base) -> $Vector { $Vector::from_array($Cell::states().on_base(base).bounds().center) }
                fn get_span(base) -> f64 { $Cell::states().on_base(base).bounds().span.into() }
            }

            // `set_children` takes any array, so that an untyped one gets our error too.
            $crate::ffi::accessor_names!($Cell, set_any_children => set_children);

            impl $Cell {
                fn set_any_children(&self, children: Array<Gd<Self>>) {
                    self.set_children(children.upcast_any_array());
                }
            }
        };
    };
}
pub(super) use cell_class;
