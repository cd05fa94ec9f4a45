//! The index's methods for capsules, turned boxes and convex shapes, as objects and as queries.

use glam::{Affine2, Affine3A};
use godot::classes::{Shape2D, Shape3D};
use godot::prelude::*;
use quadland_collide::Convex;

use super::class::{SpatialIndex2D, SpatialIndex3D};
use super::iterators::{LazyQuery, SpatialIdIterator};
use super::resources::{convex_2d, convex_3d};
use super::space::{ALL_LAYERS, Space, low_bits, unpack_vectors};
use crate::convert::{ToEngine, ToGlam};
use crate::error::Checked;
use crate::hits::{RayHit2D, RayHit3D};

macro_rules! shapes {
    ($Index:ident, $Vector:ident, $PackedVectors:ident, $Transform:ident, $Affine:ident, $Shape:ident, $Hit:ident,
     $convex:ident) => {
        impl $Index {
            fn add(
                this: &Gd<Self>,
                method: &str,
                convex: Checked<Convex<<$Vector as ToGlam>::Glam>>,
                layers: i64,
            ) -> i64 {
                let id = Self::write(this, method, |state| Ok(state.index.add_convex(convex?, low_bits(layers))?));
                id.map_or(-1, i64::from)
            }
        }

        #[godot_api(secondary)]
        impl $Index {
            /// Adds everything within `radius` of the segment from `a` to `b`, and returns its id, or -1 for bad input.
            /// Its transform starts unturned, midway between the two.
            #[func(gd_self)]
            fn add_capsule(
                this: Gd<Self>,
                a: $Vector,
                b: $Vector,
                radius: f32,
                #[opt(default = 1)] layers: i64,
            ) -> i64 {
                Self::add(&this, "add_capsule", Convex::capsule(a.glam(), b.glam(), radius).map_err(Into::into), layers)
            }

            /// Adds a box that is centred on a transform, and returns its id, or -1 for bad input.
            #[func(gd_self)]
            fn add_oriented_box(
                this: Gd<Self>,
                transform: $Transform,
                size: $Vector,
                #[opt(default = 1)] layers: i64,
            ) -> i64 {
                let convex = Convex::oriented_box(transform.glam(), size.glam());
                Self::add(&this, "add_oriented_box", convex.map_err(Into::into), layers)
            }

            /// Adds the hull of 1 to 64 points, in any order, rounded by `radius`, and returns its id, or -1 for bad
            /// input. Its transform starts unturned, at the mean of the points.
            #[func(gd_self)]
            fn add_convex(
                this: Gd<Self>,
                points: $PackedVectors,
                #[opt(default = 0.0)] radius: f32,
                #[opt(default = 1)] layers: i64,
            ) -> i64 {
                let convex = Convex::hull(&unpack_vectors(&points), radius);
                Self::add(&this, "add_convex", convex.map_err(Into::into), layers)
            }

            /// Adds a copy of one of the engine's convex shapes, and returns its id, or -1 for bad input.
            ///
            /// A circle or a sphere is a ball. A polygon may have up to 64 points. A cylinder is a prism of 32 sides,
            /// which is at most 0.5% thinner. A shape that has a radius must be scaled alike on every axis.
            #[func(gd_self)]
            fn add_shape(
                this: Gd<Self>,
                shape: Option<Gd<$Shape>>,
                transform: $Transform,
                #[opt(default = 1)] layers: i64,
            ) -> i64 {
                Self::add(&this, "add_shape", $convex(shape, transform.glam()), layers)
            }

            /// An object's transform. That of a ball or a box starts unturned, at its centre.
            #[func(gd_self)]
            fn get_transform(this: Gd<Self>, id: i64) -> $Transform {
                let transform = Self::read(&this, "get_transform", |state| Ok(state.index.transform(id.into())?));
                transform.unwrap_or($Affine::NAN).engine()
            }

            /// Moves, turns and scales any object, by giving it another transform in place of its own. A shape that has
            /// a radius must be scaled alike on every axis.
            #[func(gd_self)]
            fn set_transform(this: Gd<Self>, id: i64, transform: $Transform) {
                Self::write(&this, "set_transform", |state| {
                    Ok(state.index.set_transform(id.into(), transform.glam())?)
                });
            }

            /// For a `for` loop: the id of each object that touches a shape, in no particular order. It takes the shapes
            /// that `add_shape` does.
            #[func(gd_self)]
            fn iter_shape(
                this: Gd<Self>,
                shape: Option<Gd<$Shape>>,
                transform: $Transform,
                #[opt(default = ALL_LAYERS)] mask: i64,
            ) -> Gd<SpatialIdIterator> {
                SpatialIdIterator::over(Self::attempt("iter_shape", || {
                    Ok(LazyQuery::unordered(Self::shared(&this), $convex(shape, transform.glam())?, low_bits(mask)))
                }))
            }

            /// The ids of `iter_shape` as one array. This is the faster way when you need them all.
            #[func(gd_self)]
            fn query_shape(
                this: Gd<Self>,
                shape: Option<Gd<$Shape>>,
                transform: $Transform,
                #[opt(default = ALL_LAYERS)] mask: i64,
            ) -> PackedInt64Array {
                let convex = $convex(shape, transform.glam());
                Self::read(&this, "query_shape", |state| Ok(state.within(convex?, mask))).unwrap_or_default()
            }

            /// The first object that a shape hits as it moves by `motion` without turning, or `null`. The hit's
            /// `distance` is how far the shape goes, and its `position` is a point of contact.
            ///
            /// An object that the shape starts in is passed over, unless `hit_from_inside` is set. One that it starts
            /// against is hit at 0 if the shape heads into it.
            #[func(gd_self)]
            fn cast_shape(
                this: Gd<Self>,
                shape: Option<Gd<$Shape>>,
                transform: $Transform,
                motion: $Vector,
                #[opt(default = ALL_LAYERS)] mask: i64,
                #[opt(default = false)] hit_from_inside: bool,
            ) -> Option<Gd<$Hit>> {
                let convex = $convex(shape, transform.glam());
                Self::read(&this, "cast_shape", |state| {
                    let hit = state.index.cast(&convex?, motion.glam(), low_bits(mask), hit_from_inside)?;
                    Ok(hit.map(|hit| Space::hit(hit, state.data(hit.id))))
                })?
            }
        }
    };
}

shapes!(SpatialIndex2D, Vector2, PackedVector2Array, Transform2D, Affine2, Shape2D, RayHit2D, convex_2d);
shapes!(SpatialIndex3D, Vector3, PackedVector3Array, Transform3D, Affine3A, Shape3D, RayHit3D, convex_3d);
