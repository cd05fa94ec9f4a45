//! The index's methods for one query.

use godot::prelude::*;
use quadland_collide::{Error, Id, Ray, Shape, Vector, Vicinity};

use super::class::{SpatialIndex2D, SpatialIndex3D};
use super::iterators::{LazyQuery, RayHitIterator2D, RayHitIterator3D, SpatialIdIterator};
use super::space::{ALL_LAYERS, Space, low_bits, pack_ids, pack_vectors, query_ball};
use super::state::{Shared, State};
use crate::convert::ToGlam;
use crate::error::require;
use crate::hits::{RayHit2D, RayHit3D};

fn ray<V: Vector>(origin: V, direction: V, max_distance: f64, radius: f32, inside: bool) -> Result<Ray<V>, Error> {
    Ok(Ray::new(origin, direction)?.with_max_distance(max_distance)?.with_radius(radius)?.with_hit_from_inside(inside))
}

fn id_item(id: Id) -> Variant {
    i64::from(id).to_variant()
}

impl<V: Space> Shared<V> {
    fn lazy_overlaps(&self, shape: Shape<V>, mask: i64) -> LazyQuery {
        LazyQuery::new(self, shape, low_bits(mask), |id, _| id_item(id))
    }
}

impl<V: Space> State<V> {
    fn overlaps(&self, shape: Shape<V>, mask: i64) -> PackedInt64Array {
        pack_ids(self.index.overlapping(shape, low_bits(mask)))
    }
}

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
    ($Index:ident, $Vector:ident, $Box:ident, $PackedVectors:ident, $Hit:ident, $HitIterator:ident) => {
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
                    Ok(Self::shared(&this).lazy_overlaps(query_ball(center.glam(), radius)?, mask))
                }))
            }

            /// For a `for` loop: the id of each object that touches a box, in no particular order.
            #[func(gd_self)]
            fn iter_box(this: Gd<Self>, bounds: $Box, #[opt(default = ALL_LAYERS)] mask: i64) -> Gd<SpatialIdIterator> {
                SpatialIdIterator::over(Self::attempt("iter_box", || {
                    let shape = Shape::aligned_box(bounds.position.glam(), bounds.size.glam())?;
                    Ok(Self::shared(&this).lazy_overlaps(shape, mask))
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
                    Ok(LazyQuery::new(Self::shared(&this), vicinity, low_bits(mask), |near, _| id_item(near.id)))
                }))
            }

            /// For a `for` loop: the hits along a ray, nearest first. Ties go by id.
            ///
            /// `direction` may have any length but zero. A `radius` sweeps a ball along the ray. An object that the
            /// ray or the ball starts in is passed over, unless `hit_from_inside` is set: then it is hit at distance 0,
            /// with a zero normal.
            #[func(gd_self)]
            fn iter_ray(
                this: Gd<Self>,
                origin: $Vector,
                direction: $Vector,
                #[opt(default = f64::INFINITY)] max_distance: f64,
                #[opt(default = ALL_LAYERS)] mask: i64,
                #[opt(default = 0.0)] radius: f32,
                #[opt(default = false)] hit_from_inside: bool,
            ) -> Gd<$HitIterator> {
                $HitIterator::over(Self::attempt("iter_ray", || {
                    let ray = ray(origin.glam(), direction.glam(), max_distance, radius, hit_from_inside)?;
                    Ok(LazyQuery::new(Self::shared(&this), ray, low_bits(mask), |hit, state| {
                        Space::hit(hit, state.data(hit.id)).to_variant()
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
                Self::read(&this, "query_ball", |state| Ok(state.overlaps(query_ball(center.glam(), radius)?, mask)))
                    .unwrap_or_default()
            }

            /// The ids of `iter_box` as one array. This is the faster way when you need them all.
            #[func(gd_self)]
            fn query_box(this: Gd<Self>, bounds: $Box, #[opt(default = ALL_LAYERS)] mask: i64) -> PackedInt64Array {
                let shape = Shape::aligned_box(bounds.position.glam(), bounds.size.glam());
                Self::read(&this, "query_box", |state| Ok(state.overlaps(shape?, mask))).unwrap_or_default()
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
                    Ok(pack_ids(state.index.nearest(vicinity, low_bits(mask)).take(count).map(|near| near.id)))
                });
                ids.unwrap_or_default()
            }

            /// The first hit of `iter_ray`, or `null`.
            #[func(gd_self)]
            fn raycast(
                this: Gd<Self>,
                origin: $Vector,
                direction: $Vector,
                #[opt(default = f64::INFINITY)] max_distance: f64,
                #[opt(default = ALL_LAYERS)] mask: i64,
                #[opt(default = 0.0)] radius: f32,
                #[opt(default = false)] hit_from_inside: bool,
            ) -> Option<Gd<$Hit>> {
                Self::read(&this, "raycast", |state| {
                    let ray = ray(origin.glam(), direction.glam(), max_distance, radius, hit_from_inside)?;
                    Ok(state.index.raycast(ray, low_bits(mask)).map(|hit| Space::hit(hit, state.data(hit.id))))
                })?
            }

            /// The edges of the boxes that group the objects, as pairs of points, for `draw_multiline` or
            /// `Mesh.PRIMITIVE_LINES`.
            #[func(gd_self)]
            fn gen_lines(this: Gd<Self>) -> $PackedVectors {
                pack_vectors(Self::shared(&this).read().index.cells().flat_map(edges).collect())
            }
        }
    };
}

queries!(SpatialIndex2D, Vector2, Rect2, PackedVector2Array, RayHit2D, RayHitIterator2D);
queries!(SpatialIndex3D, Vector3, Aabb, PackedVector3Array, RayHit3D, RayHitIterator3D);
