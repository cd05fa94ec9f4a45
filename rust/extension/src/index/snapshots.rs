//! The index's methods that save it and roll it back.

use godot::prelude::*;

use super::class::{SpatialIndex2D, SpatialIndex3D};

macro_rules! snapshots {
    ($Index:ident) => {
        #[godot_api(secondary)]
        impl $Index {
            /// Every object with its id, layers and mass, and the ids still to come. Data, nodes and the index's
            /// properties are not in it.
            ///
            /// Equal objects and ids give equal bytes on every platform, so peers can compare their hashes.
            #[func(gd_self)]
            fn snapshot(this: Gd<Self>) -> PackedByteArray {
                Self::shared(&this).read().index.snapshot().as_slice().into()
            }

            /// Goes back to a `snapshot`, of this index or another. The same calls then give the same ids and numbers as
            /// they did after it. An id that is there both before and after keeps its data and its node. Running loops
            /// end.
            ///
            /// For damaged bytes, it returns `false` and changes nothing.
            #[func(gd_self)]
            fn restore(this: Gd<Self>, bytes: PackedByteArray) -> bool {
                Self::write(&this, "restore", |state| Ok(state.restore(bytes.as_slice())?)).is_some()
            }
        }
    };
}

snapshots!(SpatialIndex2D);
snapshots!(SpatialIndex3D);
