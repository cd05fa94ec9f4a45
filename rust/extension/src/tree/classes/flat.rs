//! `FlatQuadTreeQuadrant` and `FlatOcTreeOctant`.

/// Declares a flat cell class. It must gain no member: a user's subclass with one of the same name would stop parsing.
macro_rules! flat_class {
    ($(#[$($help:tt)*])* $Flat:ident, $Cell:ident, $Vector:ident, $D:literal) => {
        $(#[$($help)*])*
        #[derive(GodotClass)]
        #[class(init, tool, base = RefCounted)]
        pub struct $Flat {
            /// The middle of the cell.
            #[var]
            center: $Vector,

            /// Half a side of the cell.
            #[var]
            #[init(val = 1.0)]
            span: f32,

            /// The index of the cell's parent in the flat list, where the root is 0. It is -1 for the root.
            #[var]
            #[init(val = -1)]
            parent: i64,

            /// The indices of the cell's children in the flat list. For a leaf, each is -1.
            #[var]
            #[init(val = PackedInt64Array::from([-1; 1 << $D]))]
            children: PackedInt64Array,

            base: Base<RefCounted>,
        }

        #[godot_api]
        impl $Flat {
            /// Override it to save custom data. The result is merged over the keys `center`, `span`, `parent` and
            /// `children`.
            #[func(virtual, rename = _to_dict)]
            fn custom_entry(&self) -> VarDictionary {
                VarDictionary::new()
            }

            /// Override it to read custom data back from a saved entry. The four properties are already filled in.
            #[func(virtual)]
            fn copy_from_dict(&self, _dict: VarDictionary) {}

            /// Override it to make a new cell that holds this flat cell's custom data; the tree then places it.
            /// `null` gives the base class.
            #[func(virtual)]
            fn unflatten(&self) -> Option<Gd<$Cell>> {
                None
            }
        }

        impl $crate::tree::space::FlatClass<$D> for $Flat {
            type Vector = $Vector;

            fn fill(&mut self, fields: $crate::tree::space::FlatFields<$Vector>) {
                (self.center, self.span) = (fields.center, fields.span);
                (self.parent, self.children) = (fields.parent, fields.children);
            }
        }
    };
}
pub(super) use flat_class;
