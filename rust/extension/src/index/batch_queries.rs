//! The index's methods that answer many queries in one call.

use godot::prelude::*;
use quadland_collide::{Groups, Id, Shape, SpatialIndex, Vicinity};

use super::class::{SpatialIndex2D, SpatialIndex3D};
use super::space::{ALL_LAYERS, Space, at_item, cap, low_bits, pack_ids, query_ball, unpack_ids, unpack_vectors};
use super::state::State;
use crate::error::Checked;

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
    pub(super) fn pack(Groups { offsets, ids }: Groups) -> Gd<Self> {
        Gd::from_object(Self { offsets: offsets.into(), ids: pack_ids(&ids) })
    }
}

fn balls<V: Space>(state: &State<V>, centers: &[V], radius: f32, mask: i64) -> Checked<Groups> {
    let radius = query_ball(V::ORIGIN, radius)?.radius();
    let ball = |(number, &center): (usize, &V)| Shape::ball(center, radius).map_err(at_item(number));
    Ok(state.within_many(&centers.iter().enumerate().map(ball).collect::<Checked<Vec<_>>>()?, mask)?)
}

fn neighbors<V: Space>(index: &SpatialIndex<V>, ids: &[Id], radius: f32, max_count: i64, mask: u32) -> Checked<Groups> {
    Ok(index.neighbors_many(ids, query_ball(V::ORIGIN, radius)?.radius(), cap("max_count", max_count)?, mask)?)
}

fn nearest<V: Space>(index: &SpatialIndex<V>, points: &[V], max_distance: f64, mask: u32) -> Checked<Vec<i64>> {
    Vicinity::new(V::ORIGIN, max_distance)?;
    let nearest = |(number, &point): (usize, &V)| {
        let vicinity = Vicinity::new(point, max_distance).map_err(at_item(number))?;
        Ok(index.nearest(vicinity, mask).next().map_or(-1, |near| near.id.into()))
    };
    points.iter().enumerate().map(nearest).collect()
}

macro_rules! batch_queries {
    ($Index:ident, $PackedVectors:ident) => {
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
                Self::read(&this, "query_ball_many", |state| balls(state, &centers, radius, mask))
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

            /// Each pair of touching objects once, as two ids in a row: one from `mask_a`, then one from `mask_b`.
            /// Where either could be first, the lower id is.
            #[func(gd_self)]
            fn overlapping_pairs(
                this: Gd<Self>,
                #[opt(default = ALL_LAYERS)] mask_a: i64,
                #[opt(default = ALL_LAYERS)] mask_b: i64,
            ) -> PackedInt64Array {
                let pairs = Self::read(&this, "overlapping_pairs", |state| {
                    let mut pairs = state.index.pair_list(low_bits(mask_a), low_bits(mask_b))?;
                    if state.sorted {
                        pairs.sort_unstable();
                    }
                    Ok(pairs)
                });
                pack_ids(pairs.unwrap_or_default().as_flattened())
            }
        }
    };
}

batch_queries!(SpatialIndex2D, PackedVector2Array);
batch_queries!(SpatialIndex3D, PackedVector3Array);
