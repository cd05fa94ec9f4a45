//! The index's methods that answer many queries in one call.

use godot::prelude::*;
use quadland_collide::{Error, Groups, Id, Ray, Shape, SpatialIndex, Vicinity};

use super::class::{SpatialIndex2D, SpatialIndex3D};
use super::space::{ALL_LAYERS, Space, low_bits, pack_vectors, query_ball, unpack_ids, unpack_vectors};
use crate::error::{Checked, Refusal, require};
use crate::hits::{BatchHit, RayBatch2D, RayBatch3D};

/// The ids that many queries found, as two packed arrays.
///
/// Query `i` owns the ids from `offsets[i]` up to, but not including, `offsets[i + 1]`. Read each property into a
/// variable once, before a loop.
#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
pub struct NeighborBatch {
    /// Where each query's ids start, and last the number of all ids.
    #[var(no_set)]
    offsets: PackedInt32Array,
    /// The ids of the first query, then those of the second, and so on.
    #[var(no_set)]
    ids: PackedInt64Array,
}

impl NeighborBatch {
    fn pack(Groups { offsets, ids }: Groups) -> Gd<Self> {
        Gd::from_object(Self { offsets: offsets.into(), ids: bytemuck::cast_slice::<_, i64>(&ids).into() })
    }
}

/// Says which item of a batch is bad.
fn at_item(number: usize) -> impl Fn(Error) -> Refusal {
    move |error| format_args!("item {number}: {error}").into()
}

fn balls<V: Space>(index: &SpatialIndex<V>, centers: &[V], radius: f32, mask: u32) -> Checked<Groups> {
    let radius = query_ball(V::ORIGIN, radius)?.radius();
    let ball = |(number, &center): (usize, &V)| Shape::ball(center, radius).map_err(at_item(number));
    Ok(index.overlapping_many(&centers.iter().enumerate().map(ball).collect::<Checked<Vec<_>>>()?, mask)?)
}

fn neighbors<V: Space>(index: &SpatialIndex<V>, ids: &[Id], radius: f32, max_count: i64, mask: u32) -> Checked<Groups> {
    Ok(index.neighbors_many(ids, query_ball(V::ORIGIN, radius)?.radius(), cap("max_count", max_count)?, mask)?)
}

fn cap(name: &str, count: i64) -> Checked<usize> {
    require!(count >= 0, "{name} is {count}; it must be positive, or zero for no cap");
    Ok(usize::try_from(count).ok().filter(|&cap| cap > 0).unwrap_or(usize::MAX))
}

fn nearest<V: Space>(index: &SpatialIndex<V>, points: &[V], max_distance: f64, mask: u32) -> Checked<Vec<i64>> {
    Vicinity::new(V::ORIGIN, max_distance)?;
    let nearest = |(number, &point): (usize, &V)| {
        let vicinity = Vicinity::new(point, max_distance).map_err(at_item(number))?;
        Ok(index.nearest(vicinity, mask).next().map_or(-1, |near| near.id.into()))
    };
    points.iter().enumerate().map(nearest).collect()
}

fn raycasts<V: Space>(
    index: &SpatialIndex<V>,
    [from, to]: [Vec<V>; 2],
    mask: u32,
    radius: f32,
    hit_from_inside: bool,
) -> Checked<Vec<BatchHit<V::Engine>>> {
    require!(from.len() == to.len(), "from has {} points and to has {}; they must be equal", from.len(), to.len());
    Shape::ball(V::ORIGIN, radius)?;
    let mut hits = Vec::new();
    for (ray, (from, to)) in from.into_iter().zip(to).enumerate() {
        let segment = Ray::segment(from, to).map_err(at_item(ray))?.with_radius(radius)?;
        hits.extend(index.raycast(segment.with_hit_from_inside(hit_from_inside), mask).map(|hit| BatchHit {
            ray,
            id: hit.id.into(),
            distance: hit.distance as f32,
            position: hit.position.engine(),
            normal: hit.normal.engine(),
        }));
    }
    Ok(hits)
}

macro_rules! batch_queries {
    ($Index:ident, $PackedVectors:ident, $Batch:ident) => {
        #[godot_api(secondary)]
        impl $Index {
            /// `query_ball` round each centre. It is `null` for bad input.
            #[func(gd_self)]
            fn query_ball_many(
                this: Gd<Self>,
                centers: $PackedVectors,
                radius: f32,
                #[opt(default = ALL_LAYERS)] mask: i64,
            ) -> Option<Gd<NeighborBatch>> {
                let centers = unpack_vectors(&centers);
                Self::read(&this, "query_ball_many", |state| balls(&state.index, &centers, radius, low_bits(mask)))
                    .map(NeighborBatch::pack)
            }

            /// For each listed object, the others whose surfaces are within `radius` of its centre, nearest first, and
            /// at most `max_count` of them; 0 is no cap. It is `null` for bad input.
            #[func(gd_self)]
            fn neighbors_many(
                this: Gd<Self>,
                ids: PackedInt64Array,
                radius: f32,
                #[opt(default = 0)] max_count: i64,
                #[opt(default = ALL_LAYERS)] mask: i64,
            ) -> Option<Gd<NeighborBatch>> {
                let (ids, mask) = (unpack_ids(&ids), low_bits(mask));
                Self::read(&this, "neighbors_many", |state| neighbors(&state.index, &ids, radius, max_count, mask))
                    .map(NeighborBatch::pack)
            }

            /// The id of the object whose surface is nearest to each point, or -1 where none is within `max_distance`.
            #[func(gd_self)]
            fn nearest_many(
                this: Gd<Self>,
                points: $PackedVectors,
                #[opt(default = f64::INFINITY)] max_distance: f64,
                #[opt(default = ALL_LAYERS)] mask: i64,
            ) -> PackedInt64Array {
                let points = unpack_vectors(&points);
                Self::read(&this, "nearest_many", |state| nearest(&state.index, &points, max_distance, low_bits(mask)))
                    .unwrap_or_default()
                    .into()
            }

            /// The first hit of each segment, such as a frame's bullets. It is `null` for bad input.
            ///
            /// Unlike in `raycast`, `hit_from_inside` is on by default, so that a target cannot step over a bullet
            /// between frames. A segment of no length hits only what it is in.
            #[func(gd_self)]
            fn raycast_many(
                this: Gd<Self>,
                from: $PackedVectors,
                to: $PackedVectors,
                #[opt(default = ALL_LAYERS)] mask: i64,
                #[opt(default = 0.0)] radius: f32,
                #[opt(default = true)] hit_from_inside: bool,
            ) -> Option<Gd<$Batch>> {
                let (ends, mask) = ([&from, &to].map(unpack_vectors), low_bits(mask));
                Self::read(&this, "raycast_many", |state| raycasts(&state.index, ends, mask, radius, hit_from_inside))
                    .map(|hits| $Batch::pack(&hits))
            }

            /// Each pair of touching objects once, as two ids in a row: one from `mask_a`, then one from `mask_b`.
            /// Where either could be first, the lower id is.
            #[func(gd_self)]
            fn overlapping_pairs(
                this: Gd<Self>,
                #[opt(default = ALL_LAYERS)] mask_a: i64,
                #[opt(default = ALL_LAYERS)] mask_b: i64,
            ) -> PackedInt64Array {
                let pairs = Self::read(&this, "overlapping_pairs", |state| {
                    Ok(state.index.pair_list(low_bits(mask_a), low_bits(mask_b))?)
                });
                bytemuck::cast_slice::<_, i64>(&pairs.unwrap_or_default()).into()
            }

            /// For each listed ball, the sum of its pushes out of the objects in `mask` that it overlaps. Add them to
            /// the centres to part a crowd.
            ///
            /// Two listed balls share their overlap equally; anything else pushes by the whole of it. Balls with equal
            /// centres part in opposite directions that depend only on their ids. Listing a box is an error.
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

batch_queries!(SpatialIndex2D, PackedVector2Array, RayBatch2D);
batch_queries!(SpatialIndex3D, PackedVector3Array, RayBatch3D);
