//! The index's methods that add, move, read or remove many objects in one call.

use godot::prelude::*;

use super::class::{SpatialIndex2D, SpatialIndex3D};
use super::space::{low_bits, pack_ids, pack_vectors, unpack_ids, unpack_vectors};

macro_rules! batch_changes {
    ($Index:ident, $PackedVectors:ident) => {
        #[godot_api(secondary)]
        impl $Index {
            /// Adds balls and returns their ids. `radii` has one radius for all, or one each.
            #[func(gd_self)]
            fn add_balls(
                this: Gd<Self>,
                centers: $PackedVectors,
                radii: PackedFloat32Array,
                #[opt(default = 1)] layers: i64,
            ) -> PackedInt64Array {
                let (centers, radii) = (unpack_vectors(&centers), radii.as_slice());
                Self::write(&this, "add_balls", |state| Ok(state.index.add_balls(&centers, radii, low_bits(layers))?))
                    .map(|ids| pack_ids(&ids))
                    .unwrap_or_default()
            }

            /// Replaces everything with balls. `radii` has one radius for all, or one each.
            ///
            /// Ids start afresh: they are the indices of `centers`. Running loops end.
            #[func(gd_self)]
            fn set_balls(
                this: Gd<Self>,
                centers: $PackedVectors,
                radii: PackedFloat32Array,
                #[opt(default = 1)] layers: i64,
            ) {
                let centers = unpack_vectors(&centers);
                Self::write(&this, "set_balls", |state| {
                    state.index.set_balls(&centers, radii.as_slice(), low_bits(layers))?;
                    Ok(state.detach_all())
                });
            }

            /// Moves each object to the centre at the same position of `centers`.
            #[func(gd_self)]
            fn move_many(this: Gd<Self>, ids: PackedInt64Array, centers: $PackedVectors) {
                let (ids, centers) = (unpack_ids(&ids), unpack_vectors(&centers));
                Self::write(&this, "move_many", |state| Ok(state.index.move_many(&ids, &centers)?));
            }

            /// Moves the objects whose ids are the indices of `centers`, as `set_balls` gives them out. None of them
            /// may have been removed: to hide one, put it on no layer.
            #[func(gd_self)]
            fn move_all(this: Gd<Self>, centers: $PackedVectors) {
                let centers = unpack_vectors(&centers);
                Self::write(&this, "move_all", |state| Ok(state.index.move_all(&centers)?));
            }

            /// The centre of each object.
            #[func(gd_self)]
            fn get_centers(this: Gd<Self>, ids: PackedInt64Array) -> $PackedVectors {
                let centers = Self::read(&this, "get_centers", |state| {
                    ids.as_slice().iter().map(|&id| Ok(state.index.center(id.into())?)).collect()
                });
                centers.map(pack_vectors).unwrap_or_default()
            }

            /// Removes objects, and returns how many were there. A dead id is no error.
            #[func(gd_self)]
            fn remove_many(this: Gd<Self>, ids: PackedInt64Array) -> i64 {
                let old_data: Vec<Variant> = {
                    let mut state = Self::shared(&this).write();
                    ids.as_slice().iter().filter_map(|&id| state.remove(id.into())).collect()
                };
                old_data.len() as i64
            }
        }
    };
}

batch_changes!(SpatialIndex2D, PackedVector2Array);
batch_changes!(SpatialIndex3D, PackedVector3Array);
