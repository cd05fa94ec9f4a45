//! The index's methods for one ball, box or point.

use godot::prelude::*;
use quadland_collide::{Shape, Vicinity};

use super::class::{SpatialIndex2D, SpatialIndex3D};
use super::iterators::{LazyQuery, SpatialIdIterator};
use super::space::{ALL_LAYERS, Space, low_bits, pack_ids, pack_vectors, query_ball};
use crate::convert::ToGlam;
use crate::error::require;

/// The two ends of each edge of a box.
fn edges<V: Space>((min, max): (V, V)) -> impl Iterator<Item = V> {
    let corner = move |bits: usize| {
        let mut corner = min;
        (0..V::AXES).filter(|axis| bits >> axis & 1 == 1).for_each(|axis| corner[axis] = max[axis]);
        corner
    };
    let ends = |from: usize| (0..V::AXES).map(move |axis| [from, from | 1 << axis]);
    (0..1 << V::AXES).flat_map(ends).filter(|[from, to]| from != to).flatten().map(corner)
}

macro_rules! queries {
    ($Index:ident, $Vector:ident, $Box:ident, $PackedVectors:ident) => {
        #[godot_api(secondary)]
        impl $Index {
            /// For a `for` loop: the id of each object that touches a ball, in no particular order.
            #[func(gd_self)]
            fn iter_ball(
                this: Gd<Self>,
                center: $Vector,
                radius: f32,
                #[opt(default = ALL_LAYERS)] mask: i64,
            ) -> Gd<SpatialIdIterator> {
                SpatialIdIterator::over(Self::attempt("iter_ball", || {
                    Ok(LazyQuery::unordered(Self::shared(&this), query_ball(center.glam(), radius)?, low_bits(mask)))
                }))
            }

            /// For a `for` loop: the id of each object that touches a box, in no particular order.
            #[func(gd_self)]
            fn iter_box(this: Gd<Self>, bounds: $Box, #[opt(default = ALL_LAYERS)] mask: i64) -> Gd<SpatialIdIterator> {
                SpatialIdIterator::over(Self::attempt("iter_box", || {
                    let shape = Shape::aligned_box(bounds.position.glam(), bounds.size.glam())?;
                    Ok(LazyQuery::unordered(Self::shared(&this), shape, low_bits(mask)))
                }))
            }

            /// For a `for` loop: ids by the distance from a point to their surfaces, which is 0 inside. Ties go by id.
            #[func(gd_self)]
            fn iter_nearest(
                this: Gd<Self>,
                point: $Vector,
                #[opt(default = f64::INFINITY)] max_distance: f64,
                #[opt(default = ALL_LAYERS)] mask: i64,
            ) -> Gd<SpatialIdIterator> {
                SpatialIdIterator::over(Self::attempt("iter_nearest", || {
                    let vicinity = Vicinity::new(point.glam(), max_distance)?;
                    Ok(LazyQuery::ordered(Self::shared(&this), vicinity, low_bits(mask), |near, _| {
                        i64::from(near.id).to_variant()
                    }))
                }))
            }

            /// The ids of `iter_ball` as one array. This is the faster way when you need them all.
            #[func(gd_self)]
            fn query_ball(
                this: Gd<Self>,
                center: $Vector,
                radius: f32,
                #[opt(default = ALL_LAYERS)] mask: i64,
            ) -> PackedInt64Array {
                Self::read(&this, "query_ball", |state| Ok(state.within(query_ball(center.glam(), radius)?, mask)))
                    .unwrap_or_default()
            }

            /// The ids of `iter_box` as one array. This is the faster way when you need them all.
            #[func(gd_self)]
            fn query_box(this: Gd<Self>, bounds: $Box, #[opt(default = ALL_LAYERS)] mask: i64) -> PackedInt64Array {
                let shape = Shape::aligned_box(bounds.position.glam(), bounds.size.glam());
                Self::read(&this, "query_box", |state| Ok(state.within(shape?, mask))).unwrap_or_default()
            }

            /// The first `count` ids of `iter_nearest`, or as many as there are.
            #[func(gd_self)]
            fn query_nearest(
                this: Gd<Self>,
                point: $Vector,
                count: i64,
                #[opt(default = f64::INFINITY)] max_distance: f64,
                #[opt(default = ALL_LAYERS)] mask: i64,
            ) -> PackedInt64Array {
                let ids = Self::read(&this, "query_nearest", |state| {
                    require!(count >= 0, "count is {count}; it must be zero or more");
                    let vicinity = Vicinity::new(point.glam(), max_distance)?;
                    let count = usize::try_from(count).unwrap_or(usize::MAX);
                    let nearest = state.index.nearest(vicinity, low_bits(mask));
                    Ok(pack_ids(&Vec::from_iter(nearest.take(count).map(|near| near.id))))
                });
                ids.unwrap_or_default()
            }

            /// The edges of the boxes that group the objects, as pairs of points, for `draw_multiline` or
            /// `Mesh.PRIMITIVE_LINES`. They depend on the changes that led to the objects.
            #[func(gd_self)]
            fn gen_lines(this: Gd<Self>) -> $PackedVectors {
                pack_vectors(Self::shared(&this).read().index.cells().flat_map(edges).collect())
            }
        }
    };
}

queries!(SpatialIndex2D, Vector2, Rect2, PackedVector2Array);
queries!(SpatialIndex3D, Vector3, Aabb, PackedVector3Array);
