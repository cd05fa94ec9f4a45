//! The index's methods for rays, segments and swept balls.

use glam::{Vec2, Vec3};
use godot::prelude::*;
use quadland_collide::{Error, Id, Ray, Shape, SpatialIndex, Vector};

use super::class::{SpatialIndex2D, SpatialIndex3D};
use super::iterators::{LazyQuery, RayHitIterator2D, RayHitIterator3D};
use super::space::{ALL_LAYERS, Space, at_item, cap, check_lengths, low_bits, unpack_ids, unpack_vectors};
use super::state::Shared;
use crate::convert::ToGlam;
use crate::error::{Checked, require};
use crate::hits::{BatchHit, RayBatch2D, RayBatch3D, RayHit2D, RayHit3D};

/// Hits can number the rays times the objects. This many take about a second to find, so more are refused.
const MAX_HITS: usize = 1 << 22;

fn ray<V: Vector>(origin: V, direction: V, max_distance: f64, radius: f32, inside: bool) -> Result<Ray<V>, Error> {
    Ok(Ray::new(origin, direction)?.with_max_distance(max_distance)?.with_radius(radius)?.with_hit_from_inside(inside))
}

fn lazy_hits<V: Space>(shared: &Shared<V>, ray: Ray<V>, mask: i64) -> LazyQuery {
    LazyQuery::ordered(shared, ray, low_bits(mask), |hit, state| Space::hit(hit, state.data(hit.id)).to_variant())
}

/// Segments that are alike but for their ends.
struct Volley<'a> {
    mask: i64,
    radius: f32,
    hit_from_inside: bool,
    hits_each: usize,
    /// The object that each segment leaves out, if they have any.
    shooters: &'a [Id],
}

impl Volley<'_> {
    fn first_hits(mask: i64, radius: f32, hit_from_inside: bool) -> Self {
        Self { mask, radius, hit_from_inside, hits_each: 1, shooters: &[] }
    }

    fn cast<V: Space>(&self, index: &SpatialIndex<V>, from: &[V], to: &[V]) -> Checked<Hits<V>> {
        check_lengths(("from", from.len()), ("to", to.len()))?;
        Shape::ball(V::ORIGIN, self.radius)?;
        let (mut hits, mut found) = (Hits::new(MAX_HITS.max(from.len())), Vec::new());
        let wanted = self.hits_each.saturating_add(usize::from(!self.shooters.is_empty()));
        for (number, (&from, &to)) in from.iter().zip(to).enumerate() {
            let segment = Ray::segment(from, to).map_err(at_item(number))?.with_radius(self.radius)?;
            index.first_hits(
                segment.with_hit_from_inside(self.hit_from_inside),
                low_bits(self.mask),
                wanted,
                &mut found,
            );
            let others = found.drain(..).filter(|hit| self.shooters.get(number) != Some(&hit.id));
            hits.extend(number, others.take(self.hits_each))?;
        }
        Ok(hits)
    }
}

struct Hits<V: Space> {
    hits: Vec<BatchHit<V::Engine>>,
    exits: Vec<f32>,
    limit: usize,
}

impl<V: Space> Hits<V> {
    fn new(limit: usize) -> Self {
        Self { hits: Vec::new(), exits: Vec::new(), limit }
    }

    fn extend(&mut self, ray: usize, hits: impl Iterator<Item = quadland_collide::RayHit<V>>) -> Checked<()> {
        for hit in hits {
            require!(
                self.hits.len() < self.limit,
                "the answer has more than {} hits; ask for less at a time",
                self.limit
            );
            let (position, normal) = (hit.position.engine(), hit.normal.engine());
            self.hits.push(BatchHit { ray, id: hit.id.into(), distance: hit.distance as f32, position, normal });
            self.exits.push(hit.exit_distance as f32);
        }
        Ok(())
    }
}

macro_rules! rays {
    ($Index:ident, $Glam:ident, $Vector:ident, $PackedVectors:ident, $Hit:ident, $HitIterator:ident, $Batch:ident) => {
        impl Hits<$Glam> {
            fn pack(self) -> Gd<$Batch> {
                $Batch::pack_with_exits(&self.hits, self.exits.into_iter())
            }
        }

        #[godot_api(secondary)]
        impl $Index {
            /// For a `for` loop: the hits along a ray, nearest first. Ties go by id.
            ///
            /// `direction` may have any length but zero. A `radius` sweeps a ball along the ray. An object that the
            /// ray or the ball starts in is passed over, unless `hit_from_inside` is set: then it is hit at distance 0,
            /// with a zero normal. A ball that starts against a surface hits it at 0 if it heads into it, and is
            /// otherwise free of it.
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
                    Ok(lazy_hits(Self::shared(&this), ray, mask))
                }))
            }

            /// For a `for` loop: the hits of a ray on the boxes round the objects, as `get_box` gives them, by the
            /// distance at which it enters them. A box that it starts in is hit at 0.
            ///
            /// Use it for an exact test of your own, and stop once `distance` is past your best hit.
            #[func(gd_self)]
            fn iter_ray_bounds(
                this: Gd<Self>,
                origin: $Vector,
                direction: $Vector,
                #[opt(default = f64::INFINITY)] max_distance: f64,
                #[opt(default = ALL_LAYERS)] mask: i64,
            ) -> Gd<$HitIterator> {
                $HitIterator::over(Self::attempt("iter_ray_bounds", || {
                    let ray = ray(origin.glam(), direction.glam(), max_distance, 0.0, true)?;
                    Ok(lazy_hits(Self::shared(&this), ray.against_bounds(), mask))
                }))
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

            /// Every hit of `iter_ray`, in order, as one batch. It is `null` for bad input.
            #[func(gd_self)]
            fn raycast_all(
                this: Gd<Self>,
                origin: $Vector,
                direction: $Vector,
                #[opt(default = f64::INFINITY)] max_distance: f64,
                #[opt(default = ALL_LAYERS)] mask: i64,
                #[opt(default = 0.0)] radius: f32,
                #[opt(default = false)] hit_from_inside: bool,
            ) -> Option<Gd<$Batch>> {
                let hits = Self::read(&this, "raycast_all", |state| {
                    let ray = ray(origin.glam(), direction.glam(), max_distance, radius, hit_from_inside)?;
                    let mut hits = Hits::new(MAX_HITS);
                    hits.extend(0, state.index.ray_hits(ray, low_bits(mask)))?;
                    Ok(hits)
                });
                hits.map(|hits| hits.pack())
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
                let [from, to] = [&from, &to].map(unpack_vectors);
                let volley = Volley::first_hits(mask, radius, hit_from_inside);
                Self::read(&this, "raycast_many", |state| volley.cast(&state.index, &from, &to)).map(|hits| hits.pack())
            }

            /// As `raycast_many`, but with the first `max_hits` hits of each segment, in order; 0 is no cap. It is for
            /// bullets that go through.
            #[func(gd_self)]
            fn pierce_many(
                this: Gd<Self>,
                from: $PackedVectors,
                to: $PackedVectors,
                max_hits: i64,
                #[opt(default = ALL_LAYERS)] mask: i64,
                #[opt(default = 0.0)] radius: f32,
                #[opt(default = true)] hit_from_inside: bool,
            ) -> Option<Gd<$Batch>> {
                let [from, to] = [&from, &to].map(unpack_vectors);
                let volley = Volley::first_hits(mask, radius, hit_from_inside);
                let hits = Self::read(&this, "pierce_many", |state| {
                    Volley { hits_each: cap("max_hits", max_hits)?, ..volley }.cast(&state.index, &from, &to)
                });
                hits.map(|hits| hits.pack())
            }

            /// As `raycast_many`, from the centre of each listed object, which its own segment leaves out. It is for lines
            /// of sight.
            #[func(gd_self)]
            fn raycast_from_many(
                this: Gd<Self>,
                ids: PackedInt64Array,
                to: $PackedVectors,
                #[opt(default = ALL_LAYERS)] mask: i64,
                #[opt(default = 0.0)] radius: f32,
                #[opt(default = true)] hit_from_inside: bool,
            ) -> Option<Gd<$Batch>> {
                let (ids, to) = (unpack_ids(&ids), unpack_vectors(&to));
                let volley = Volley { shooters: &ids, ..Volley::first_hits(mask, radius, hit_from_inside) };
                let hits = Self::read(&this, "raycast_from_many", |state| {
                    check_lengths(("to", to.len()), ("ids", ids.len()))?;
                    let from = ids.iter().map(|&id| state.index.center(id)).collect::<Result<Vec<_>, _>>()?;
                    volley.cast(&state.index, &from, &to)
                });
                hits.map(|hits| hits.pack())
            }
        }
    };
}

rays!(SpatialIndex2D, Vec2, Vector2, PackedVector2Array, RayHit2D, RayHitIterator2D, RayBatch2D);
rays!(SpatialIndex3D, Vec3, Vector3, PackedVector3Array, RayHit3D, RayHitIterator3D, RayBatch3D);
