//! Every query on every pair of shapes, against parry's distances.

use std::collections::BTreeMap;

use fastrand::Rng;
use glam::{Affine2, DVec3, Vec2, Vec3, vec2};
use quadland_collide::{Cone, Convex, Cursor, Error, Id, Planes, Ray, RayHit, Shape, SpatialIndex, Vector, Vicinity};

use crate::model::assert_first_hits_lead;
use crate::oracle::{Cloud, Form, World};

/// Shapes with no more gap than this must touch, and those with more than `APART` must not.
const TOUCHING: f64 = 1e-9;
const APART: f64 = 1e-6;

struct Trial<V: Vector> {
    index: SpatialIndex<V>,
    clouds: BTreeMap<Id, Cloud>,
    world: World,
    rng: Rng,
    /// How many touches and hits there have been.
    findings: usize,
}

impl<V: Vector> Trial<V> {
    /// How far single precision may move a point of this world.
    fn rounding(&self) -> f64 {
        if self.world == World::Far { 0.15 } else { 1e-4 }
    }

    fn expect(&mut self, is_found: bool, gap: f64, what: impl Fn() -> String) {
        assert!(if is_found { gap <= APART } else { gap > TOUCHING }, "found: {is_found}, gap {gap}: {}", what());
        self.findings += usize::from(is_found);
    }

    /// Removes, adds and moves some objects, one at a time and all at once.
    fn change(&mut self) {
        let Self { index, clouds, world, rng, .. } = self;
        clouds.retain(|&id, _| rng.u8(..4) > 0 || !index.remove(id));
        while clouds.len() < 48 {
            let sample = world.sample::<V>(rng);
            clouds.insert(sample.add_to(index, 1), sample.cloud);
        }
        let ids: Vec<Id> = index.ids().filter(|&id| index.convex(id).unwrap().is_some() && rng.bool()).collect();
        let origin = |index: &SpatialIndex<V>, id: Id| V::split(index.transform(id).unwrap()).1;
        let before: Vec<V> = ids.iter().map(|&id| origin(index, id)).collect();
        let steps = ids.iter().map(|_| world.offset::<V>(rng, 4.0)).collect::<Vec<_>>();
        if rng.bool() || *world == World::Lattice {
            for ((&id, &before), &step) in ids.iter().zip(&before).zip(&steps) {
                let (basis, _) = V::split(index.transform(id).unwrap());
                index.set_transform(id, V::join(basis, before + step)).unwrap();
            }
        } else {
            let centers: Vec<V> = ids.iter().zip(&steps).map(|(&id, &step)| index.center(id).unwrap() + step).collect();
            index.move_many(&ids, &centers).unwrap();
            assert!(ids.iter().zip(centers).all(|(&id, center)| index.center(id) == Ok(center)));
        }
        for (id, before) in ids.into_iter().zip(before) {
            clouds.insert(id, clouds[&id].shifted(origin(index, id).widen() - before.widen()));
        }
    }

    fn check_overlap(&mut self) {
        let probe = self.world.sample::<V>(&mut self.rng);
        let found: Vec<Id> = match &probe.form {
            Form::Plain(shape) => self.index.overlapping(*shape, 1).collect(),
            Form::Convex(convex) => {
                let mut cursor = Cursor::new(&self.index, convex.clone(), 1);
                assert!(std::iter::from_fn(|| cursor.next(&self.index)).eq(self.index.within(convex.clone(), 1)));
                self.index.within(convex.clone(), 1).collect()
            }
        };
        for (id, cloud) in self.clouds.clone() {
            self.expect(found.contains(&id), cloud.gap(&probe.cloud), || format!("{probe:?} and {cloud:?}"));
        }
    }

    fn check_pairs(&mut self) {
        let (found, clouds): (Vec<_>, _) = (self.index.pairs(1, 1).collect(), self.clouds.clone());
        for ((&a, first), (&b, second)) in clouds.iter().flat_map(|a| clouds.range(..a.0).map(move |b| (b, a))) {
            self.expect(found.contains(&(a, b)), first.gap(second), || format!("{first:?} and {second:?}"));
        }
    }

    fn check_nearest(&mut self) {
        let point = self.world.point::<V>(&mut self.rng);
        let found: Vec<_> = self.index.nearest(Vicinity::new(point, f64::INFINITY).unwrap(), 1).collect();
        assert!(found.len() == self.clouds.len() && found.is_sorted_by_key(|near| (near.distance, near.id)));
        for near in found {
            let expected = self.clouds[&near.id].gap(&Cloud::ball(point.widen(), 0.0)).max(0.0);
            assert!((near.distance - expected).abs() < 1e-5, "{near:?} is not at {expected}");
        }
    }

    /// Whether a mover starts too near to an object for its sweep to be judged by the gap alone.
    fn starts_at(&self, mover: &Cloud, cloud: &Cloud) -> bool {
        mover.gap(cloud) < if self.world == World::Far { 1.0 } else { 0.01 }
    }

    fn check_hit(&self, mover: &Cloud, unit: DVec3, hit: RayHit<V>) {
        let cloud = &self.clouds[&hit.id];
        let gap = |from: f64, to: f64| mover.swept(unit * from, unit * to).gap(cloud);
        let (distance, exit) = (hit.distance, hit.exit_distance);
        let what = format!("{hit:?} of {mover:?} along {unit} on {cloud:?}");
        assert!(gap(distance, distance).abs() <= APART && gap(exit, exit).abs() <= APART, "{what}");
        assert!(gap(-1.0, distance - 0.005) > 0.0 && gap(exit + 0.005, exit + 50.0) > 0.0, "{what}");
        let (position, normal, moved) = (hit.position.widen(), hit.normal.widen(), mover.shifted(unit * distance));
        assert!((normal.length() - 1.0).abs() < 1e-6, "{what}");
        assert!(cloud.reach(position, normal) + moved.reach(position, -normal) < 1e-3, "the normal parts them: {what}");
        assert!([cloud, &moved].iter().all(|on| on.gap(&Cloud::ball(position, 0.0)) < self.rounding()), "{what}");
    }

    fn check_ray(&mut self) {
        let Self { world, rng, .. } = self;
        let (from, to, radius) = (world.point::<V>(rng), world.point::<V>(rng), world.radius(rng));
        let ray = Ray::segment(from, to).unwrap().with_radius(radius).unwrap();
        let (mover, motion) = (Cloud::ball(from.widen(), radius.into()), to.widen() - from.widen());
        let hits: Vec<_> = self.index.ray_hits(ray, 1).collect();
        let inner: Vec<_> = self.index.ray_hits(ray.with_hit_from_inside(true), 1).collect();
        assert!(hits.is_sorted_by_key(|hit| (hit.distance, hit.id)));
        assert_first_hits_lead(&self.index, ray, 1, &hits);
        assert_first_hits_lead(&self.index, ray.with_hit_from_inside(true), 1, &inner);
        for (id, cloud) in self.clouds.clone() {
            let hit = hits.iter().find(|hit| hit.id == id);
            if !self.starts_at(&mover, &cloud) {
                let gap = mover.swept(DVec3::ZERO, motion).gap(&cloud);
                self.expect(hit.is_some(), gap, || format!("{ray:?} on {cloud:?}"));
                hit.inspect(|&&hit| self.check_hit(&mover, motion.normalize(), hit));
            } else if mover.gap(&cloud) < -1.0 {
                assert!(hit.is_none() && inner.iter().any(|hit| hit.id == id && hit.normal == V::ORIGIN));
            }
        }
    }

    fn check_bounds_ray(&mut self) {
        let (from, to) = (self.world.point::<V>(&mut self.rng), self.world.point::<V>(&mut self.rng));
        let ray = Ray::segment(from, to).unwrap().with_hit_from_inside(true);
        let boxes: Vec<_> = self.index.ray_hits(ray.against_bounds(), 1).collect();
        assert!(boxes.is_sorted_by_key(|hit| (hit.distance, hit.id)));
        for hit in self.index.ray_hits(ray, 1) {
            assert!(boxes.iter().any(|bounds| bounds.id == hit.id && bounds.distance <= hit.distance + 1e-5));
        }
        for hit in boxes.iter().filter(|hit| hit.normal != V::ORIGIN) {
            let reach = self.clouds[&hit.id].reach(hit.position.widen(), hit.normal.widen());
            assert!(reach.abs() < self.rounding(), "the face that is hit touches the object");
        }
    }

    fn check_cast(&mut self) {
        let (sample, motion) = (self.world.sample::<V>(&mut self.rng), self.world.offset::<V>(&mut self.rng, 30.0));
        let (Form::Convex(shape), mover) = (&sample.form, &sample.cloud) else { return };
        let mut others = self.index.clone();
        let mut clouds = self.clouds.clone();
        clouds.retain(|&id, cloud| !self.starts_at(mover, cloud) || !others.remove(id));
        // Taking each hit away shows the next.
        let mut reached = 0.0;
        while let Some(hit) = others.cast(shape, motion, 1, false).unwrap() {
            assert!(hit.distance >= reached && hit.distance <= motion.widen().length());
            self.check_hit(mover, motion.widen().normalize(), hit);
            reached = hit.distance;
            others.remove(hit.id);
            clouds.remove(&hit.id);
            self.findings += 1;
        }
        for cloud in clouds.into_values() {
            let gap = mover.swept(DVec3::ZERO, motion.widen()).gap(&cloud);
            self.expect(false, gap, || format!("{sample:?} by {motion:?} on {cloud:?}"));
        }
    }

    fn check_planes_and_cone(&mut self) {
        let Self { index, clouds, world, rng, .. } = self;
        let (apex, direction) = (world.point::<V>(rng), world.offset::<V>(rng, 3.0));
        let normals = [(); 3].map(|()| world.offset::<V>(rng, 3.0));
        let planes = normals.map(|normal| (normal, normal.widen().dot(world.point::<V>(rng).widen()) as f32));
        let (half_angle, reach) = (rng.f64() * 3.5, rng.f64() * 40.0);
        let (Ok(inside), Ok(cone)) = (Planes::new(&planes), Cone::new(apex, direction, half_angle, reach)) else {
            return;
        };
        let (within, seen): (Vec<_>, Vec<_>) = (index.within(inside, 1).collect(), index.within(cone, 1).collect());
        for (id, cloud) in clouds.iter() {
            let height = |(normal, offset): (V, f32)| {
                -cloud.reach(DVec3::ZERO, -normal.widen().normalize()) - f64::from(offset) / normal.widen().length()
            };
            let height = planes.map(height).into_iter().fold(f64::MIN, f64::max);
            assert!(if within.contains(id) { height < APART } else { height > 1e-12 }, "{planes:?} and {cloud:?}");
            let offset = index.center(*id).unwrap().widen() - apex.widen();
            let is_ahead = offset == DVec3::ZERO || offset.angle_between(direction.widen()) <= half_angle;
            assert_eq!(seen.contains(id), offset.length() <= reach && is_ahead, "{cone:?} and {offset}");
        }
    }

    /// The push takes a ball just out of an object, and no shorter one would.
    fn check_separation(&mut self) {
        let sample = self.world.sample::<V>(&mut self.rng);
        let center = V::narrow(sample.cloud.points[0].lerp(*sample.cloud.points.last().unwrap(), 0.3));
        let center = center + self.world.offset(&mut self.rng, 1.0);
        let mut index = SpatialIndex::new();
        sample.add_to(&mut index, 1);
        let ball = index.add(Shape::ball(center, 2.0).unwrap(), 1).unwrap();
        let push = index.separation(&[ball], 1).unwrap()[0].widen();
        let gap = |push: DVec3| Cloud::ball(center.widen() + push, 2.0).gap(&sample.cloud);
        assert!(gap(push).abs() < 1e-4, "{push} from {center:?} out of {sample:?}");
        for _ in 0..30 {
            let direction = crate::model::vector::<V>(&mut self.rng, 1.0).widen().normalize();
            assert!(gap(direction * push.length() * 0.999) <= APART, "{push} from {center:?} out of {sample:?}");
        }
    }
}

fn run<V: Vector>(world: World) {
    let (index, clouds, rng) = (SpatialIndex::<V>::new(), BTreeMap::new(), Rng::with_seed(V::AXES as u64));
    let mut trial = Trial { index, clouds, world, rng, findings: 0 };
    for _ in 0..30 {
        trial.change();
        trial.check_pairs();
        for _ in 0..10 {
            trial.check_overlap();
            trial.check_nearest();
            trial.check_ray();
            trial.check_bounds_ray();
            trial.check_cast();
            trial.check_planes_and_cone();
            trial.check_separation();
        }
    }
    assert!(trial.findings > 100, "too little touched to test anything");
}

fn run_in_both_dimensions(world: World) {
    run::<Vec2>(world);
    run::<Vec3>(world);
}

#[test]
fn even() {
    run_in_both_dimensions(World::Even);
}

#[test]
fn touching_and_degenerate() {
    run_in_both_dimensions(World::Lattice);
}

#[test]
fn thin() {
    run_in_both_dimensions(World::Thin);
}

#[test]
fn far_away() {
    run_in_both_dimensions(World::Far);
}

#[test]
fn any_object_takes_a_transform() -> Result<(), Error> {
    let mut index = SpatialIndex::new();
    let ball = index.add(Shape::ball(Vec2::ZERO, 1.0)?, 1)?;
    let bar = index.add(Shape::aligned_box(vec2(-4.0, -1.0), vec2(8.0, 2.0))?, 1)?;
    let turn = Affine2::from_cols(Vec2::Y * 2.0, Vec2::X * -2.0, Vec2::X * 10.0);
    for id in [ball, bar] {
        index.set_transform(id, turn)?;
        assert_eq!(index.transform(id)?, turn);
    }
    assert_eq!(index.shape(ball)?, Shape::ball(Vec2::X * 10.0, 2.0)?);
    assert_eq!(index.shape(bar)?, Shape::aligned_box(vec2(8.0, -8.0), vec2(4.0, 16.0))?);
    assert_eq!(index.move_crowd(&[ball], &[Vec2::X], 0, 0, Vec2::ONE)?, [Vec2::X * 11.0]);
    assert_eq!(index.transform(ball)?, Affine2 { translation: Vec2::X * 11.0, ..turn });

    let squashed = Affine2::from_scale(vec2(1.0, 2.0));
    assert!(index.set_transform(ball, squashed).is_err() && index.set_transform(bar, squashed).is_ok());
    assert!(Convex::hull(&[Vec2::ZERO; 65], 0.0).is_err() && Convex::<Vec2>::hull(&[], 0.0).is_err());
    Ok(())
}
