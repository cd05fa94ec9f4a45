//! Capsules and turned boxes against parry's `Bvh` and exact tests, on one thread.

use glam::{Mat3, Quat, Vec3};
use quadland_bench::{Table, best_of, is_wanted};
use quadland_collide::{ALL_LAYERS, Convex, Shape, SpatialIndex, Vector};

use crate::scene::{Point, QUERY_RADIUS, RAY_LENGTH, Ray, Scene, Spread};

const COUNT: usize = 100_000;
const CAPSULE_RADIUS: f32 = 2.0;
const CAPSULE_HALF_SHAFT: f32 = 4.0;
const BOX_HALF_SIZE: [f32; 3] = [5.0, 2.0, 3.0];

/// Every other one is a capsule, which lies along its own x axis.
struct Piece<const D: usize> {
    center: Point<D>,
    turn: Quat,
    is_capsule: bool,
}

trait Contender<const D: usize> {
    /// How many objects touch the query ball.
    fn overlap(&self, point: Point<D>) -> f64;

    /// The distance to the first hit, which is zero from inside and for a miss.
    fn raycast(&self, ray: &Ray<D>) -> f64;
}

impl<V: Vector + From<Point<D>>, const D: usize> Contender<D> for SpatialIndex<V> {
    fn overlap(&self, point: Point<D>) -> f64 {
        self.overlapping(Shape::ball(point.into(), QUERY_RADIUS).unwrap(), ALL_LAYERS).count() as f64
    }

    fn raycast(&self, ray: &Ray<D>) -> f64 {
        let ray = quadland_collide::Ray::new(ray.origin.into(), ray.direction.into()).unwrap();
        let ray = ray.with_max_distance(RAY_LENGTH.into()).unwrap().with_hit_from_inside(true);
        std::hint::black_box(SpatialIndex::raycast(self, ray, ALL_LAYERS)).map_or(0.0, |hit| hit.distance)
    }
}

fn ours<V: Vector + From<Point<D>>, const D: usize>(pieces: &[Piece<D>]) -> SpatialIndex<V> {
    let mut index = SpatialIndex::new();
    for piece in pieces {
        let transform = V::join(Mat3::from_quat(piece.turn), piece.center.into());
        let end = V::from_fn(|axis| if axis == 0 { CAPSULE_HALF_SHAFT } else { 0.0 });
        let convex = match piece.is_capsule {
            true => Convex::transformed_hull(transform, &[end * -1.0, end], CAPSULE_RADIUS),
            false => Convex::oriented_box(transform, V::from_fn(|axis| BOX_HALF_SIZE[axis] * 2.0)),
        };
        index.add_convex(convex.unwrap(), 1).unwrap();
    }
    index
}

// parry gets its quickest means: shapes in an enum, with no dynamic dispatch, and a ball as a distance from a point.
macro_rules! rival {
    ($module:ident, $D:literal, $parry:ident, |$turn:ident| $rotation:expr) => {
        mod $module {
            use $parry::bounding_volume::Aabb;
            use $parry::math::{Pose, Rotation, Vector};
            use $parry::partitioning::{Bvh, BvhBuildStrategy};
            use $parry::query::{PointQuery, RayCast};
            use $parry::shape::{Capsule, Cuboid};

            use super::*;

            enum Form {
                Capsule(Capsule),
                Cuboid(Cuboid),
            }

            pub struct Parry(Bvh, Vec<(Pose, Form)>);

            pub fn contenders(pieces: &[Piece<$D>]) -> [Parry; 2] {
                let object = |&Piece { center, turn: $turn, is_capsule }: &Piece<$D>| {
                    let form = match is_capsule {
                        true => Form::Capsule(Capsule::new_x(CAPSULE_HALF_SHAFT, CAPSULE_RADIUS)),
                        false => Form::Cuboid(Cuboid::new(Vector::from_slice(&BOX_HALF_SIZE))),
                    };
                    (Pose::from_parts(center.into(), $rotation), form)
                };
                let bounds = |(pose, form): &(Pose, Form)| match form {
                    Form::Capsule(capsule) => capsule.aabb(pose),
                    Form::Cuboid(cuboid) => cuboid.aabb(pose),
                };
                [BvhBuildStrategy::Binned, BvhBuildStrategy::Ploc].map(|strategy| {
                    let objects: Vec<_> = pieces.iter().map(object).collect();
                    Parry(Bvh::from_iter(strategy, objects.iter().map(bounds).enumerate()), objects)
                })
            }

            impl Contender<$D> for Parry {
                fn overlap(&self, point: Point<$D>) -> f64 {
                    let touches = |&i: &u32| match &self.1[i as usize] {
                                (pose, Form::Capsule(shape)) => shape.distance_to_point(pose, point.into(), true),
                                (pose, Form::Cuboid(shape)) => shape.distance_to_point(pose, point.into(), true),
                            } <= QUERY_RADIUS;
                    let area = Aabb::from_half_extents(point.into(), Vector::splat(QUERY_RADIUS));
                    self.0.intersect_aabb(&area).filter(touches).count() as f64
                }

                fn raycast(&self, ray: &Ray<$D>) -> f64 {
                    let ray = $parry::query::Ray::new(ray.origin.into(), ray.direction.into());
                    let exact = |i: u32, best: f32| match &self.1[i as usize] {
                        (pose, Form::Capsule(shape)) => shape.cast_ray_and_get_normal(pose, &ray, best, true),
                        (pose, Form::Cuboid(shape)) => shape.cast_ray_and_get_normal(pose, &ray, best, true),
                    };
                    let hit = self.0.cast_ray(&ray, RAY_LENGTH, |i, best| exact(i, best).map(|hit| hit.time_of_impact));
                    hit.map_or(0.0, |(_, distance)| distance.into())
                }
            }
        }
    };
}

rival!(plane, 2, parry2d, |turn| Rotation::from_angle(turn.to_scaled_axis().z));
rival!(space, 3, parry3d, |turn| Rotation::from_array(turn.to_array()));

pub fn show() {
    compare::<glam::Vec2, 2, _>("Index: 100,000 capsules and turned boxes, in 2D", plane::contenders);
    compare::<Vec3, 3, _>("Index: 100,000 capsules and turned boxes, in 3D", space::contenders);
}

fn compare<V, const D: usize, Rival: Contender<D>>(title: &str, rivals: fn(&[Piece<D>]) -> [Rival; 2])
where
    V: Vector + From<Point<D>>,
{
    if !is_wanted(title) {
        return;
    }
    let (scene, rng) = (Scene::<D>::new(COUNT, Spread::Even), &mut fastrand::Rng::with_seed(2));
    let piece = |(number, &center): (usize, &Point<D>)| {
        let axis = if D == 2 { Vec3::Z } else { (Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 0.5).normalize() };
        Piece { center, turn: Quat::from_axis_angle(axis, rng.f32() * 3.0), is_capsule: number % 2 == 0 }
    };
    let pieces: Vec<_> = scene.centers.iter().enumerate().map(piece).collect();
    let (index, [binned, ploc]) = (ours::<V, D>(&pieces), rivals(&pieces));
    let contenders: [&dyn Contender<D>; 3] = [&index, &binned, &ploc];

    let mut table = Table::new(title);
    let mut race = |job: &str, query: fn(&dyn Contender<D>, &Ray<D>) -> f64| {
        let answer = |contender| scene.rays.iter().map(|ray| query(contender, ray)).sum::<f64>();
        // parry works in single precision, so it may differ on a few grazes.
        assert!(contenders.iter().all(|&other| (answer(other) / answer(&index) - 1.0).abs() < 1e-3), "{job}");
        let mut best = [f64::INFINITY; 3];
        for turn in 0..45 {
            best[turn % 3] = best[turn % 3].min(best_of(3, || answer(contenders[turn % 3])) / scene.rays.len() as f64);
        }
        table.compare(job, best[0], &[("parry", best[1].min(best[2]))]);
    };
    race("Overlap with radius 30", |contender, ray| contender.overlap(ray.origin));
    race("First ray hit within 1,000", |contender, ray| contender.raycast(ray));
}
