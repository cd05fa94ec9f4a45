//! Conversions between the engine's arguments and the index's, in both dimensions.

use glam::{Vec2, Vec3};
use godot::meta::PackedElement;
use godot::prelude::*;
use quadland_collide::{Error, Id, RayHit, Shape, Vector};

use crate::convert::{ToEngine, ToGlam};
use crate::error::{Checked, Refusal, require};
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

/// The most results that a script wants.
pub fn cap(name: &str, count: i64) -> Checked<usize> {
    require!(count >= 0, "{name} is {count}; it must be positive, or zero for no cap");
    Ok(usize::try_from(count).ok().filter(|&cap| cap > 0).unwrap_or(usize::MAX))
}

/// Two arrays that go together item by item.
pub fn check_lengths((name, len): (&str, usize), (other, other_len): (&str, usize)) -> Checked<()> {
    require!(len == other_len, "{name} has {len} points and {other} has {other_len}; they must be equal");
    Ok(())
}

/// Says which item of a batch is bad.
pub fn at_item(number: usize) -> impl Fn(Error) -> Refusal {
    move |error| format_args!("item {number}: {error}").into()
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

pub fn pack_ids(ids: &[Id]) -> PackedInt64Array {
    bytemuck::cast_slice::<_, i64>(ids).into()
}
