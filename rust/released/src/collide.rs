//! The released items of `quadland-collide`.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::iter::FusedIterator;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use quadland_collide::*;

const _: u32 = ALL_LAYERS;

functions! {
    [Q: Query<V>, V: Vector] Cursor::new(index: &SpatialIndex<V>, query: Q, mask: u32) -> Cursor<Q>;
    [Q: Query<V>, V: Vector] Cursor::next(this: &mut Cursor<Q>, index: &SpatialIndex<V>) -> Option<Q::Item>;
    Id::slot(this: Id) -> usize;
    ['a, V: Vector] Nearest::visits(this: &Nearest<'a, V>) -> usize;
    ['a, V: Vector] Overlapping::visits(this: &Overlapping<'a, V>) -> usize;
    [V: Vector] Ray::new(origin: V, direction: V) -> Result<Ray<V>, Error>;
    [V: Vector] Ray::segment(from: V, to: V) -> Result<Ray<V>, Error>;
    [V: Vector] Ray::with_max_distance(this: Ray<V>, max_distance: f64) -> Result<Ray<V>, Error>;
    [V: Vector] Ray::with_radius(this: Ray<V>, radius: f32) -> Result<Ray<V>, Error>;
    [V: Vector] Ray::with_hit_from_inside(this: Ray<V>, hit_from_inside: bool) -> Ray<V>;
    ['a, V: Vector] RayHits::visits(this: &RayHits<'a, V>) -> usize;
    [V: Vector] Shape::ball(center: V, radius: f32) -> Result<Shape<V>, Error>;
    [V: Vector] Shape::aligned_box(corner: V, size: V) -> Result<Shape<V>, Error>;
    [V: Vector] Shape::moved_to(this: Shape<V>, center: V) -> Result<Shape<V>, Error>;
    [V: Vector] Shape::center(this: &Shape<V>) -> V;
    [V: Vector] Shape::radius(this: &Shape<V>) -> f32;
    [V: Vector] Shape::is_box(this: &Shape<V>) -> bool;
    [V: Vector] Shape::bounding_box(this: &Shape<V>) -> (V, V);
    [V: Vector] SpatialIndex::set_balls(this: &mut SpatialIndex<V>, centers: &[V], radii: &[f32], layers: u32)
        -> Result<(), Error>;
    [V: Vector] SpatialIndex::add_balls(this: &mut SpatialIndex<V>, centers: &[V], radii: &[f32], layers: u32)
        -> Result<Vec<Id>, Error>;
    [V: Vector] SpatialIndex::move_many(this: &mut SpatialIndex<V>, ids: &[Id], centers: &[V]) -> Result<(), Error>;
    [V: Vector] SpatialIndex::move_all(this: &mut SpatialIndex<V>, centers: &[V]) -> Result<(), Error>;
    [V: Vector] SpatialIndex::separation(this: &SpatialIndex<V>, ids: &[Id], mask: u32) -> Result<Vec<V>, Error>;
    [V: Vector] SpatialIndex::new() -> SpatialIndex<V>;
    [V: Vector] SpatialIndex::len(this: &SpatialIndex<V>) -> usize;
    [V: Vector] SpatialIndex::is_empty(this: &SpatialIndex<V>) -> bool;
    [V: Vector] SpatialIndex::contains(this: &SpatialIndex<V>, id: Id) -> bool;
    [V: Vector] SpatialIndex::ids(this: &SpatialIndex<V>) -> impl Iterator<Item = Id>;
    [V: Vector] SpatialIndex::shape(this: &SpatialIndex<V>, id: Id) -> Result<Shape<V>, Error>;
    [V: Vector] SpatialIndex::layers(this: &SpatialIndex<V>, id: Id) -> Result<u32, Error>;
    [V: Vector] SpatialIndex::add(this: &mut SpatialIndex<V>, shape: Shape<V>, layers: u32) -> Result<Id, Error>;
    [V: Vector] SpatialIndex::move_to(this: &mut SpatialIndex<V>, id: Id, center: V) -> Result<(), Error>;
    [V: Vector] SpatialIndex::set_shape(this: &mut SpatialIndex<V>, id: Id, shape: Shape<V>) -> Result<(), Error>;
    [V: Vector] SpatialIndex::set_layers(this: &mut SpatialIndex<V>, id: Id, layers: u32) -> Result<(), Error>;
    [V: Vector] SpatialIndex::remove(this: &mut SpatialIndex<V>, id: Id) -> bool;
    [V: Vector] SpatialIndex::clear(this: &mut SpatialIndex<V>);
    [V: Vector] SpatialIndex::overlapping(this: &SpatialIndex<V>, shape: Shape<V>, mask: u32) -> Overlapping<'_, V>;
    [V: Vector] SpatialIndex::nearest(this: &SpatialIndex<V>, vicinity: Vicinity<V>, mask: u32) -> Nearest<'_, V>;
    [V: Vector] SpatialIndex::ray_hits(this: &SpatialIndex<V>, ray: Ray<V>, mask: u32) -> RayHits<'_, V>;
    [V: Vector] SpatialIndex::raycast(this: &SpatialIndex<V>, ray: Ray<V>, mask: u32) -> Option<RayHit<V>>;
    [V: Vector] SpatialIndex::pairs(this: &SpatialIndex<V>, mask_a: u32, mask_b: u32) -> Pairs<'_, V>;
    [V: Vector] SpatialIndex::cells(this: &SpatialIndex<V>) -> impl Iterator<Item = (V, V)>;
    [V: Vector] SpatialIndex::heap_bytes(this: &SpatialIndex<V>) -> usize;
    [V: Vector] Vicinity::new(point: V, max_distance: f64) -> Result<Vicinity<V>, Error>;
}

traits! {
    [] Cursor<Ray<Vec2>> => [Clone + Debug + Send + Sync];
    [] Error => [Clone + Debug + Display + PartialEq + Send + Sync + std::error::Error];
    [] i64 => [From<Id>];
    []
        Id => [Clone + Copy + Debug + Display + Eq + From<i64> + Hash + Ord + PartialEq + PartialOrd + Pod + Send + Sync + Zeroable];
    [] Nearest<'static, Vec2> => [FusedIterator + Iterator<Item = Neighbor> + Send + Sync];
    [] Nearest<'static, Vec3> => [FusedIterator + Iterator<Item = Neighbor> + Send + Sync];
    [] Neighbor => [Clone + Copy + Debug + PartialEq + Send + Sync];
    [] Overlapping<'static, Vec2> => [FusedIterator + Iterator<Item = Id> + Send + Sync];
    [] Overlapping<'static, Vec3> => [FusedIterator + Iterator<Item = Id> + Send + Sync];
    [] Pairs<'static, Vec2> => [FusedIterator + Iterator<Item = (Id, Id)> + Send + Sync];
    [] Pairs<'static, Vec3> => [FusedIterator + Iterator<Item = (Id, Id)> + Send + Sync];
    [V: Vector] Shape<V> => [Query<V, Item = Id>];
    [V: Vector] Vicinity<V> => [Query<V, Item = Neighbor>];
    [V: Vector] Ray<V> => [Query<V, Item = RayHit<V>>];
    [] Ray<Vec2> => [Clone + Copy + Debug + PartialEq + Send + Sync];
    [] Ray<Vec3> => [Clone + Copy + Debug + PartialEq + Send + Sync];
    [] RayHit<Vec2> => [Clone + Copy + Debug + PartialEq + Send + Sync];
    [] RayHit<Vec3> => [Clone + Copy + Debug + PartialEq + Send + Sync];
    [] RayHits<'static, Vec2> => [FusedIterator + Iterator<Item = RayHit<Vec2>> + Send + Sync];
    [] RayHits<'static, Vec3> => [FusedIterator + Iterator<Item = RayHit<Vec3>> + Send + Sync];
    [] Shape<Vec2> => [Clone + Copy + Debug + PartialEq + Send + Sync];
    [] Shape<Vec3> => [Clone + Copy + Debug + PartialEq + Send + Sync];
    [] SpatialIndex<Vec2> => [Clone + Debug + Default + Send + Sync];
    [] SpatialIndex<Vec3> => [Clone + Debug + Default + Send + Sync];
    [] Vec2 => [Vector];
    [] Vec3 => [Vector];
    [] Vicinity<Vec2> => [Clone + Copy + Debug + PartialEq + Send + Sync];
    [] Vicinity<Vec3> => [Clone + Copy + Debug + PartialEq + Send + Sync];
}

fields! {
    [] Error => Error::Invalid { name, value, rule, .. } => (name: String, value: String, rule: &'static str);
    [] Error => Error::UnknownId(value) => (value: Id);
    [] Error => Error::NotABall(value) => (value: Id);
    [] Error => Error::Full(value) => (value: usize);
    [] Neighbor => Neighbor { id, distance, .. } => (id: Id, distance: f64);
    [V] RayHit<V> => RayHit { id, distance, exit_distance, position, normal, .. } => (id: Id, distance: f64,
        exit_distance: f64, position: V, normal: V);
}
