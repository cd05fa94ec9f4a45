//! The index's methods that answer many queries in one call.

use godot::prelude::*;
use quadland_collide::{Error, Id, Ray, Shape, SpatialIndex, Vicinity};

use super::class::{SpatialIndex2D, SpatialIndex3D};
use super::hits::{BatchHit, RayBatch2D, RayBatch3D};
use super::space::{ALL_LAYERS, Space, low_bits, pack_vectors, query_ball, unpack_ids, unpack_vectors};
use crate::error::{Checked, Refusal, require};

/// An answer can grow with the square of the objects. One of more than 2 GiB is refused before memory runs out.
const MAX_IDS: usize = 1 << 28;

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
    /// Runs `count` queries. Each appends its ids.
    fn gather(count: usize, query: impl Fn(usize, &mut Vec<i64>) -> Checked<()>) -> Checked<Gd<Self>> {
        let (mut offsets, mut ids) = (vec![0], Vec::new());
        for number in 0..count {
            query(number, &mut ids)?;
            check_size(&ids)?;
            offsets.push(ids.len() as i32);
        }
        Ok(Gd::from_object(Self { offsets: offsets.into(), ids: ids.into() }))
    }
}

fn check_size(ids: &[i64]) -> Checked<()> {
    require!(ids.len() <= MAX_IDS, "the answer has more than {MAX_IDS} ids; ask for less at a time");
    Ok(())
}

/// Says which item of a batch is bad.
fn at_item(number: usize) -> impl Fn(Error) -> Refusal {
    move |error| format_args!("item {number}: {error}").into()
}

fn balls<V: Space>(index: &SpatialIndex<V>, centers: &[V], radius: f32, mask: u32) -> Checked<Gd<NeighborBatch>> {
    let radius = query_ball(V::ORIGIN, radius)?.radius();
    NeighborBatch::gather(centers.len(), |number, found| {
        let ball = Shape::ball(centers[number], radius).map_err(at_item(number))?;
        found.extend(index.overlapping(ball, mask).map(i64::from));
        Ok(())
    })
}

fn neighbors<V: Space>(
    index: &SpatialIndex<V>,
    ids: &[Id],
    radius: f32,
    max_count: i64,
    mask: u32,
) -> Checked<Gd<NeighborBatch>> {
    let radius = query_ball(V::ORIGIN, radius)?.radius();
    require!(max_count >= 0, "max_count is {max_count}; it must be positive, or zero for no cap");
    let cap = usize::try_from(max_count).ok().filter(|&cap| cap > 0).unwrap_or(usize::MAX);
    NeighborBatch::gather(ids.len(), |number, found| {
        let vicinity = Vicinity::new(index.shape(ids[number])?.center(), radius.into())?;
        let others = index.nearest(vicinity, mask).map(|near| near.id).filter(|&id| id != ids[number]);
        found.extend(others.take(cap).map(i64::from));
        Ok(())
    })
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

fn pairs<V: Space>(index: &SpatialIndex<V>, mask_a: u32, mask_b: u32) -> Checked<Vec<i64>> {
    let mut ids = Vec::new();
    for (a, b) in index.pairs(mask_a, mask_b) {
        ids.extend([a, b].map(i64::from));
        check_size(&ids)?;
    }
    Ok(ids)
}

macro_rules! batch_queries {
    ($Index:ident, $PackedVectors:ident, $Batch:ident) => {
        #[godot_api(secondary)]
        impl $Index {
            /// `query_ball` round each centre. It is `null` for bad input.
            #[func]
            fn query_ball_many(
                &self,
                centers: $PackedVectors,
                radius: f32,
                #[opt(default = ALL_LAYERS)] mask: i64,
            ) -> Option<Gd<NeighborBatch>> {
                let centers = unpack_vectors(&centers);
                Self::attempt("query_ball_many", || balls(&self.state.read().index, &centers, radius, low_bits(mask)))
            }

            /// For each listed object, the others whose surfaces are within `radius` of its centre, nearest first, and
            /// at most `max_count` of them; 0 is no cap. It is `null` for bad input.
            #[func]
            fn neighbors_many(
                &self,
                ids: PackedInt64Array,
                radius: f32,
                #[opt(default = 0)] max_count: i64,
                #[opt(default = ALL_LAYERS)] mask: i64,
            ) -> Option<Gd<NeighborBatch>> {
                Self::attempt("neighbors_many", || {
                    neighbors(&self.state.read().index, &unpack_ids(&ids), radius, max_count, low_bits(mask))
                })
            }

            /// The id of the object whose surface is nearest to each point, or -1 where none is within `max_distance`.
            #[func]
            fn nearest_many(
                &self,
                points: $PackedVectors,
                #[opt(default = f64::INFINITY)] max_distance: f64,
                #[opt(default = ALL_LAYERS)] mask: i64,
            ) -> PackedInt64Array {
                let find = || nearest(&self.state.read().index, &unpack_vectors(&points), max_distance, low_bits(mask));
                Self::attempt("nearest_many", find).unwrap_or_default().into()
            }

            /// The first hit of each segment, such as a frame's bullets. It is `null` for bad input.
            ///
            /// Unlike in `raycast`, `hit_from_inside` is on by default, so that a target cannot step over a bullet
            /// between frames. A segment of no length hits only what it is in.
            #[func]
            fn raycast_many(
                &self,
                from: $PackedVectors,
                to: $PackedVectors,
                #[opt(default = ALL_LAYERS)] mask: i64,
                #[opt(default = 0.0)] radius: f32,
                #[opt(default = true)] hit_from_inside: bool,
            ) -> Option<Gd<$Batch>> {
                let ends = [&from, &to].map(unpack_vectors);
                let cast = || raycasts(&self.state.read().index, ends, low_bits(mask), radius, hit_from_inside);
                Self::attempt("raycast_many", cast).map(|hits| $Batch::pack(&hits))
            }

            /// Each pair of touching objects once, as two ids in a row: one from `mask_a`, then one from `mask_b`.
            /// Where either could be first, the lower id is.
            #[func]
            fn overlapping_pairs(
                &self,
                #[opt(default = ALL_LAYERS)] mask_a: i64,
                #[opt(default = ALL_LAYERS)] mask_b: i64,
            ) -> PackedInt64Array {
                let find = || pairs(&self.state.read().index, low_bits(mask_a), low_bits(mask_b));
                Self::attempt("overlapping_pairs", find).unwrap_or_default().into()
            }

            /// For each listed ball, the sum of its pushes out of the objects in `mask` that it overlaps. Add them to
            /// the centres to part a crowd.
            ///
            /// Two listed balls share their overlap equally; anything else pushes by the whole of it. Balls with equal
            /// centres part in opposite directions that depend only on their ids. Listing a box is an error.
            #[func]
            fn separation(&self, ids: PackedInt64Array, #[opt(default = ALL_LAYERS)] mask: i64) -> $PackedVectors {
                let find = || Ok(self.state.read().index.separation(&unpack_ids(&ids), low_bits(mask))?);
                Self::attempt("separation", find).map(pack_vectors).unwrap_or_default()
            }
        }
    };
}

batch_queries!(SpatialIndex2D, PackedVector2Array, RayBatch2D);
batch_queries!(SpatialIndex3D, PackedVector3Array, RayBatch3D);
