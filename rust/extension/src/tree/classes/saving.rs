//! `QuadTree` and `OcTree`: saving and loading.

/// `$tree` names the tree argument of `json_serialize`.
macro_rules! saving_methods {
    ($Tree:ident, $tree:ident, $Flat:ident, $Vector:ident) => {
        #[godot_api(secondary)]
        impl $Tree {
            /// The tree's place, shape, values and `maximum_depth`, in a few bits a cell, with a version and a
            /// checksum. Custom data is not in it.
            #[func(gd_self)]
            fn to_bytes(this: Gd<Self>) -> PackedByteArray {
                Self::list(&this, "to_bytes", |tree| tree.bytes())
            }

            /// A new tree from what `to_bytes` gave. Damaged bytes give an error and `null`.
            #[func]
            fn from_bytes(bytes: PackedByteArray) -> Option<Gd<Self>> {
                Handle::attempt("from_bytes", || {
                    let owner = Self::new_gd();
                    install_bytes(Self::handle(&owner), bytes.as_slice())?;
                    Ok(owner)
                })
            }

            /// A flat cell for every cell, in pre-order, linked by indices. Custom cells make theirs with `_flatten`.
            #[func(gd_self)]
            fn flatten(this: Gd<Self>) -> Array<Gd<$Flat>> {
                Self::list(&this, "flatten", |tree| tree.flatten())
            }

            /// The tree as dictionaries, ready for `JSON.stringify` or `FileAccess.store_var`. The first holds its
            /// settings and values. Then each cell has one, in pre-order, with `center`, `span`, `parent`, `children` and any
            /// custom data.
            #[func]
            fn json_serialize($tree: Option<Gd<Self>>) -> Array<VarDictionary> {
                let entries = Handle::attempt("json_serialize", || {
                    let owner = $tree.ok_or(concat!(stringify!($tree), " is null; it must be a tree"))?;
                    let handle = Self::handle(&owner);
                    handle.hold()?.serialize(&owner, handle.maximum_depth())
                });
                entries.unwrap_or_default()
            }

            /// A new tree from what `json_serialize` gave, or from that after a trip through JSON text. Its cells are
            /// of the base class; `restore` brings custom data back. A damaged save gives an error and `null`.
            #[func]
            fn json_deserialize(dictionary_array: AnyArray) -> Option<Gd<Self>> {
                Handle::attempt("json_deserialize", || {
                    let owner = Self::new_gd();
                    Save::read::<$Vector>(&dictionary_array)?.install(Self::handle(&owner), Vec::new())?;
                    Ok(owner)
                })
            }

            /// Replaces `root` and `maximum_depth` with a save's, and brings custom data back. For each cell it calls
            /// the present root's `_flatten`, and then that flat cell's `_copy_from_dict` and `_unflatten`. Last it
            /// calls `_restore_meta_dictionary`. A damaged save gives an error and `false`, and changes nothing.
            #[func(gd_self)]
            fn restore(this: Gd<Self>, dictionary_array: AnyArray) -> bool {
                let handle = Self::handle(&this);
                let outcome = handle.run("restore", |current| {
                    drop(current.arena.write_if_idle()?);
                    let save = Save::read::<$Vector>(&dictionary_array)?;
                    let (meta, objects) = (save.meta(), save.custom_objects(current)?);
                    save.install(handle, objects)?;
                    Virtual::new("_restore_meta_dictionary").call(&this, Some(&meta))
                });
                outcome.is_some()
            }
        }
    };
}
pub(super) use saving_methods;
