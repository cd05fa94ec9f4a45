//! The index's methods for one query.

use godot::prelude::*;
use quadland_collide::{Error, Id, Ray, Shape, Vector, Vicinity};

use super::class::{SpatialIndex2D, SpatialIndex3D};
use super::hits::{RayHit2D, RayHit3D};
use super::iterators::{Loops, RayHitIterator2D, RayHitIterator3D, SpatialIdIterator};
use super::space::{ALL_LAYERS, Space, low_bits, pack_ids, pack_vectors, query_ball};
use super::state::Shared;
use crate::convert::ToGlam;
use crate::error::{Checked, require};

fn ray<V: Vector>(origin: V, direction: V, max_distance: f64, radius: f32, inside: bool) -> Result<Ray<V>, Error> {
    Ok(Ray::new(origin, direction)?.with_max_distance(max_distance)?.with_radius(radius)?.with_hit_from_inside(inside))
}

fn id_item(id: Id) -> Variant {
    i64::from(id).to_variant()
}

impl<V: Space> Shared<V> {
    fn overlap_loops(&self, shape: Result<Shape<V>, Error>, mask: i64) -> Checked<Loops> {
        Ok(Loops::new(self, shape?, low_bits(mask), |id, _| id_item(id)))
    }

    fn overlapping(&self, shape: Result<Shape<V>, Error>, mask: i64) -> Checked<PackedInt64Array> {
        Ok(pack_ids(self.read().index.overlapping(shape?, low_bits(mask))))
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
            #[func]
            fn iter_ball(
                &self,
                center: $Vector,
                radius: f32,
                #[opt(default = ALL_LAYERS)] mask: i64,
            ) -> Gd<SpatialIdIterator> {
                let ball = query_ball(center.glam(), radius);
                SpatialIdIterator::over(Self::attempt("iter_ball", || self.state.overlap_loops(ball, mask)))
            }

            /// For a `for` loop: the id of each object that touches a box, in no particular order.
            #[func]
            fn iter_box(&self, bounds: $Box, #[opt(default = ALL_LAYERS)] mask: i64) -> Gd<SpatialIdIterator> {
                let shape = Shape::aligned_box(bounds.position.glam(), bounds.size.glam());
                SpatialIdIterator::over(Self::attempt("iter_box", || self.state.overlap_loops(shape, mask)))
            }

            /// For a `for` loop: ids by the distance from a point to their surfaces, which is 0 inside. Ties go by id.
            #[func]
            fn iter_nearest(
                &self,
                point: $Vector,
                #[opt(default = f64::INFINITY)] max_distance: f64,
                #[opt(default = ALL_LAYERS)] mask: i64,
            ) -> Gd<SpatialIdIterator> {
                SpatialIdIterator::over(Self::attempt("iter_nearest", || {
                    let vicinity = Vicinity::new(point.glam(), max_distance)?;
                    Ok(Loops::new(&self.state, vicinity, low_bits(mask), |neighbor, _| id_item(neighbor.id)))
                }))
            }

            /// For a `for` loop: the hits along a ray, nearest first. Ties go by id.
            ///
            /// `direction` may have any length but zero. A `radius` sweeps a ball along the ray. An object that the
            /// ray or the ball starts in is passed over, unless `hit_from_inside` is set: then it is hit at distance 0,
            /// with a zero normal.
            #[func]
            fn iter_ray(
                &self,
                origin: $Vector,
                direction: $Vector,
                #[opt(default = f64::INFINITY)] max_distance: f64,
                #[opt(default = ALL_LAYERS)] mask: i64,
                #[opt(default = 0.0)] radius: f32,
                #[opt(default = false)] hit_from_inside: bool,
            ) -> Gd<$HitIterator> {
                $HitIterator::over(Self::attempt("iter_ray", || {
                    let ray = ray(origin.glam(), direction.glam(), max_distance, radius, hit_from_inside)?;
                    Ok(Loops::new(&self.state, ray, low_bits(mask), |hit, state| {
                        Space::hit(hit, state.data(hit.id)).to_variant()
                    }))
                }))
            }

            /// The ids of `iter_ball` as one array. This is the faster way when you need them all.
            #[func]
            fn query_ball(
                &self,
                center: $Vector,
                radius: f32,
                #[opt(default = ALL_LAYERS)] mask: i64,
            ) -> PackedInt64Array {
                let ball = query_ball(center.glam(), radius);
                Self::attempt("query_ball", || self.state.overlapping(ball, mask)).unwrap_or_default()
            }

            /// The ids of `iter_box` as one array. This is the faster way when you need them all.
            #[func]
            fn query_box(&self, bounds: $Box, #[opt(default = ALL_LAYERS)] mask: i64) -> PackedInt64Array {
                let shape = Shape::aligned_box(bounds.position.glam(), bounds.size.glam());
                Self::attempt("query_box", || self.state.overlapping(shape, mask)).unwrap_or_default()
            }

            /// The first `count` ids of `iter_nearest`, or as many as there are.
            #[func]
            fn query_nearest(
                &self,
                point: $Vector,
                count: i64,
                #[opt(default = f64::INFINITY)] max_distance: f64,
                #[opt(default = ALL_LAYERS)] mask: i64,
            ) -> PackedInt64Array {
                let ids = Self::attempt("query_nearest", || {
                    require!(count >= 0, "count is {count}; it must be zero or more");
                    let (vicinity, state) = (Vicinity::new(point.glam(), max_distance)?, self.state.read());
                    let count = usize::try_from(count).unwrap_or(usize::MAX);
                    Ok(pack_ids(state.index.nearest(vicinity, low_bits(mask)).take(count).map(|near| near.id)))
                });
                ids.unwrap_or_default()
            }

            /// The first hit of `iter_ray`, or `null`.
            #[func]
            fn raycast(
                &self,
                origin: $Vector,
                direction: $Vector,
                #[opt(default = f64::INFINITY)] max_distance: f64,
                #[opt(default = ALL_LAYERS)] mask: i64,
                #[opt(default = 0.0)] radius: f32,
                #[opt(default = false)] hit_from_inside: bool,
            ) -> Option<Gd<$Hit>> {
                Self::attempt("raycast", || {
                    let ray = ray(origin.glam(), direction.glam(), max_distance, radius, hit_from_inside)?;
                    let state = self.state.read();
                    Ok(state.index.raycast(ray, low_bits(mask)).map(|hit| Space::hit(hit, state.data(hit.id))))
                })?
            }

            /// The edges of the boxes that group the objects, as pairs of points, for `draw_multiline` or
            /// `Mesh.PRIMITIVE_LINES`.
            #[func]
            fn gen_lines(&self) -> $PackedVectors {
                pack_vectors(self.state.read().index.cells().flat_map(edges).collect())
            }
        }
    };
}

queries!(SpatialIndex2D, Vector2, Rect2, PackedVector2Array, RayHit2D, RayHitIterator2D);
queries!(SpatialIndex3D, Vector3, Aabb, PackedVector3Array, RayHit3D, RayHitIterator3D);
