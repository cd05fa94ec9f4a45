//! `FlatQuadTreeQuadrant` and `FlatOcTreeOctant`.

/// Declares a flat cell class. It must gain no member: a user's subclass with one of the same name would stop parsing.
macro_rules! flat_class {
    ($(#[$($help:tt)*])* $Flat:ident, $Cell:ident, $Vector:ident, $D:literal) => {
        $(#[$($help)*])*
        #[derive(GodotClass)]
        #[class(init, tool, base = RefCounted)]
        pub struct $Flat {
            /// The middle of the cell.
            #[var(get, set)]
            center: PhantomVar<$Vector>,

            /// Half a side of the cell.
            #[var(get, set)]
            span: PhantomVar<f32>,

            /// The index of the cell's parent in the flat list, where the root is 0. It is -1 for the root.
            #[var(get, set)]
            parent: PhantomVar<i64>,

            /// The indices of the cell's children in the flat list. For a leaf, each is -1.
            #[var(get, set)]
            children: PhantomVar<PackedInt64Array>,

            /// Locked, since the setters that gdext would write panic when two threads meet in them.
            #[init(val = std::sync::Mutex::new($crate::tree::space::FlatFields {
                center: $Vector::ZERO,
                span: 1.0,
                parent: -1,
                children: PackedInt64Array::from([-1; 1 << $D]),
            }))]
            fields: std::sync::Mutex<$crate::tree::space::FlatFields<$Vector>>,
            base: Base<RefCounted>,
        }

        #[godot_api]
        impl $Flat {
            /// Returns [member center].
            #[func]
            fn get_center(&self) -> $Vector {
                $crate::locks::lock(&self.fields).center
            }

            /// Sets [member center].
            #[func]
            fn set_center(&self, center: $Vector) {
                $crate::locks::lock(&self.fields).center = center;
            }

            /// Returns [member span].
            #[func]
            fn get_span(&self) -> f32 {
                $crate::locks::lock(&self.fields).span
            }

            /// Sets [member span].
            #[func]
            fn set_span(&self, span: f32) {
                $crate::locks::lock(&self.fields).span = span;
            }

            /// Returns [member parent].
            #[func]
            fn get_parent(&self) -> i64 {
                $crate::locks::lock(&self.fields).parent
            }

            /// Sets [member parent].
            #[func]
            fn set_parent(&self, parent: i64) {
                $crate::locks::lock(&self.fields).parent = parent;
            }

            /// Returns [member children].
            #[func]
            fn get_children(&self) -> PackedInt64Array {
                $crate::locks::lock(&self.fields).children.clone()
            }

            /// Sets [member children].
            #[func]
            fn set_children(&self, children: PackedInt64Array) {
                $crate::locks::lock(&self.fields).children = children;
            }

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

            fn fill(&self, fields: $crate::tree::space::FlatFields<$Vector>) {
                *$crate::locks::lock(&self.fields) = fields;
            }
        }
    };
}
pub(super) use flat_class;
