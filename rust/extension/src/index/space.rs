//! Conversions between the engine's arguments and the index's, in both dimensions.

use glam::{Vec2, Vec3};
use godot::meta::PackedElement;
use godot::prelude::*;
use quadland_collide::{Error, Id, RayHit, Shape, Vector};

use crate::convert::{ToEngine, ToGlam};
use crate::hits::{Hit, RayHit2D, RayHit3D};

/// The default mask.
pub const ALL_LAYERS: i64 = quadland_collide::ALL_LAYERS as i64;

/// A dimension, with the engine types that belong to it.
pub trait Space: Vector + ToEngine<Engine: PackedElement + ToGlam<Glam = Self>> {
    type Hit: GodotClass;

    fn hit(hit: RayHit<Self>, data: Variant) -> Gd<Self::Hit>;
}

macro_rules! impl_space {
    ($Glam:ident, $Hit:ident) => {
        impl Space for $Glam {
            type Hit = $Hit;

            fn hit(hit: RayHit<Self>, data: Variant) -> Gd<$Hit> {
                let RayHit { distance, exit_distance, .. } = hit;
                let (position, normal) = (hit.position.engine(), hit.normal.engine());
                $Hit::create(Hit { id: hit.id.into(), data, distance, exit_distance, position, normal })
            }
        }
    };
}

impl_space!(Vec2, RayHit2D);
impl_space!(Vec3, RayHit3D);

/// Only the low 32 bits of layers and masks count, so that `~2` is a fine mask.
pub fn low_bits(layers: i64) -> u32 {
    layers as u32
}

/// A ball to query with. Unlike an object, it may be endless.
pub fn query_ball<V: Vector>(center: V, radius: f32) -> Result<Shape<V>, Error> {
    Shape::ball(center, if radius == f32::INFINITY { f32::MAX } else { radius })
}

pub fn unpack_vectors<V: Space>(vectors: &PackedArray<V::Engine>) -> Vec<V> {
    vectors.as_slice().iter().map(|vector| vector.glam()).collect()
}

pub fn pack_vectors<V: Space>(vectors: Vec<V>) -> PackedArray<V::Engine> {
    vectors.into_iter().map(V::engine).collect::<Vec<_>>().into()
}

pub fn unpack_ids(ids: &PackedInt64Array) -> Vec<Id> {
    ids.as_slice().iter().map(|&id| id.into()).collect()
}

pub fn pack_ids(ids: impl IntoIterator<Item = Id>) -> PackedInt64Array {
    // Growing a packed array is a call to the engine, so it is filled in one go.
    let mut numbers = Vec::with_capacity(64);
    numbers.extend(ids.into_iter().map(i64::from));
    numbers.as_slice().into()
}
