//! The index's methods that push balls apart, and slide them along solids.

use glam::{Vec2, Vec3};
use godot::prelude::*;

use super::class::{SpatialIndex2D, SpatialIndex3D};
use super::space::{ALL_LAYERS, low_bits, pack_vectors, unpack_ids, unpack_vectors};

macro_rules! crowds {
    ($Index:ident, $Glam:ident, $PackedVectors:ident) => {
        #[godot_api(secondary)]
        impl $Index {
            /// Moves each listed ball by its motion, slides it along solids, parts it from the others, and returns the
            /// new centres. Call it once a physics frame.
            ///
            /// Objects in `solid_mask` that are not listed are solids, which no ball crosses however hard it is pressed.
            /// Listed balls in `crowd_mask` push the other listed ones, by mass. Any other object in `crowd_mask` pushes
            /// them and stays where it is. A ball that is held up by those ahead gives up its motion, so the crowd comes
            /// to rest. Listing anything but a ball, or one ball twice, is an error.
            #[func(gd_self)]
            fn move_crowd(
                this: Gd<Self>,
                ids: PackedInt64Array,
                motions: $PackedVectors,
                #[opt(default = ALL_LAYERS)] solid_mask: i64,
                #[opt(default = ALL_LAYERS)] crowd_mask: i64,
            ) -> $PackedVectors {
                let (ids, motions) = (unpack_ids(&ids), unpack_vectors(&motions));
                let centers = Self::write(&this, "move_crowd", |state| {
                    let axes = $Glam::from_slice(&state.crowd_axes.to_array());
                    Ok(state.index.move_crowd(&ids, &motions, low_bits(solid_mask), low_bits(crowd_mask), axes)?)
                });
                centers.map(pack_vectors).unwrap_or_default()
            }

            /// Sets the mass by which `move_crowd` parts a ball from others. It must be more than 0, and one of `INF` is
            /// never pushed. Until it is set, it is the ball's area or volume.
            #[func(gd_self)]
            fn set_mass(this: Gd<Self>, id: i64, mass: f32) {
                Self::write(&this, "set_mass", |state| Ok(state.index.set_mass(id.into(), mass)?));
            }

            /// Where each ball ends on its way from one point to the other, when it slides along the objects in `mask`.
            /// It changes nothing in the index, so leave the balls' own layer out of the mask.
            ///
            /// A ball never passes through an object, and tiles that are level are one floor. One that starts in an
            /// object is first taken out by the shortest way.
            #[func(gd_self)]
            fn slide_many(
                this: Gd<Self>,
                from: $PackedVectors,
                to: $PackedVectors,
                radius: f32,
                #[opt(default = ALL_LAYERS)] mask: i64,
            ) -> $PackedVectors {
                let [from, to] = [&from, &to].map(unpack_vectors);
                Self::read(&this, "slide_many", |state| {
                    Ok(state.index.slide_many(&from, &to, radius, low_bits(mask))?)
                })
                .map(pack_vectors)
                .unwrap_or_default()
            }

            /// For each listed ball, the sum of its pushes out of the objects in `mask` that it overlaps. It moves
            /// nothing: to walk a crowd, use `move_crowd`.
            ///
            /// Two listed balls share their overlap equally; anything else pushes by the whole of it. Balls with equal
            /// centres part in opposite directions that depend only on their ids. Only balls may be listed.
            #[func(gd_self)]
            fn separation(
                this: Gd<Self>,
                ids: PackedInt64Array,
                #[opt(default = ALL_LAYERS)] mask: i64,
            ) -> $PackedVectors {
                Self::read(&this, "separation", |state| {
                    Ok(state.index.separation(&unpack_ids(&ids), low_bits(mask))?)
                })
                .map(pack_vectors)
                .unwrap_or_default()
            }
        }
    };
}

crowds!(SpatialIndex2D, Vec2, PackedVector2Array);
crowds!(SpatialIndex3D, Vec3, PackedVector3Array);
