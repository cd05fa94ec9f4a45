//! Every query against brute force, over seeded sequences of changes.

use fastrand::Rng;
use glam::{DVec3, Vec2, Vec3};
use quadland_collide::{Id, Ray, Shape, SpatialIndex, Vector, Vicinity};

use crate::model::{Model, Spread, assert_first_hits_lead, least, signed_distance, touch, vector, whole};

/// How near to a graze or to a ray's end the searches below cannot decide.
const DOUBT: f64 = 1e-7;

struct Trial<V: Vector> {
    index: SpatialIndex<V>,
    model: Model<V>,
    spread: Spread,
    rng: Rng,
    ray_hits: usize,
}

impl<V: Vector> Trial<V> {
    fn mask(&mut self) -> u32 {
        if self.rng.bool() { u32::MAX } else { self.rng.u32(..8) }
    }

    fn in_mask(&self, mask: u32) -> impl Iterator<Item = (Id, Shape<V>)> + use<'_, V> {
        self.model.iter().filter(move |(_, (_, layers))| layers & mask != 0).map(|(&id, &(shape, _))| (id, shape))
    }

    fn change_one(&mut self) {
        let Self { index, model, spread, rng, .. } = self;
        let (shape, layers) = (spread.shape(rng), rng.u32(..8));
        let Some(id) = rng.choice(model.keys().copied()).filter(|_| rng.u8(..3) > 0) else {
            assert!(model.insert(index.add(shape, layers).unwrap(), (shape, layers)).is_none());
            return;
        };
        let object = model.get_mut(&id).unwrap();
        match rng.u8(..6) {
            0 => {
                object.0 = shape;
                index.set_shape(id, shape).unwrap();
            }
            1 => {
                object.1 = layers;
                index.set_layers(id, layers).unwrap();
            }
            roll @ (2 | 3) => {
                let center = if roll == 2 { shape.center() } else { object.0.center() + whole(vector(rng, 1.0)) };
                object.0 = object.0.moved_to(center).unwrap();
                index.move_to(id, center).unwrap();
            }
            _ => {
                model.remove(&id);
                assert!(index.remove(id) && !index.remove(id) && !index.contains(id));
            }
        }
    }

    fn change_many(&mut self) {
        let Self { index, model, spread, rng, .. } = self;
        let count = if rng.bool() { rng.usize(..8) } else { rng.usize(..700) };
        let centers: Vec<V> = (0..count).map(|_| spread.point(rng)).collect();
        let radii: Vec<f32> = (0..count).map(|_| spread.length(rng)).collect();
        let balls = centers.iter().zip(&radii).map(|(&center, &radius)| (Shape::ball(center, radius).unwrap(), 3));
        match rng.u8(..12) {
            0 => {
                index.clear();
                model.clear();
            }
            1 | 2 => {
                index.set_balls(&centers, &radii, 3).unwrap();
                *model = (0..).map(Id::from).zip(balls).collect();
            }
            3..=5 => model.extend(index.add_balls(&centers, &radii, 3).unwrap().into_iter().zip(balls)),
            roll => {
                let moves = model.iter_mut().zip(&centers).map(|((&id, (shape, _)), &far)| {
                    let center = if roll == 6 { far } else { shape.center() + whole(vector(rng, 1.0)) };
                    *shape = shape.moved_to(center).unwrap();
                    (id, center)
                });
                let (ids, centers): (Vec<_>, Vec<_>) = moves.unzip();
                index.move_many(&ids, &centers).unwrap();
            }
        }
    }

    fn check_contents(&self) {
        let stored = |id| (id, (self.index.shape(id).unwrap(), self.index.layers(id).unwrap()));
        assert_eq!(self.index.ids().map(stored).collect::<Model<V>>(), self.model);
        assert_eq!(self.index.len(), self.model.len());
    }

    fn check_overlap(&mut self) {
        let (probe, mask) = (self.spread.shape(&mut self.rng), self.mask());
        let mut found: Vec<_> = self.index.overlapping(probe, mask).collect();
        found.sort();
        let expected = self.in_mask(mask).filter(|(_, shape)| touch(shape, &probe));
        assert_eq!(found, expected.map(|(id, _)| id).collect::<Vec<_>>());
    }

    fn check_nearest(&mut self) {
        let (point, mask) = (self.spread.point::<V>(&mut self.rng), self.mask());
        let reach = if self.rng.bool() { f64::INFINITY } else { (self.spread.length(&mut self.rng) * 3.0).into() };
        let found = self.index.nearest(Vicinity::new(point, reach).unwrap(), mask).map(|near| (near.distance, near.id));
        let all = self.in_mask(mask).map(|(id, shape)| (signed_distance(&shape, point.widen()).max(0.0), id));
        let mut expected: Vec<_> = all.filter(|&(distance, _)| distance <= reach).collect();
        expected.sort_by(|a, b| a.partial_cmp(b).unwrap());
        assert_eq!(found.collect::<Vec<_>>(), expected);
    }

    fn check_ray(&mut self) {
        let mask = self.mask();
        let Self { model, spread, rng, .. } = self;
        let origin: V = spread.point(rng);
        let direction = match rng.choice(model.values()).filter(|_| rng.u8(..3) > 0) {
            Some((target, _)) => target.center() + whole(vector(rng, 1.0)) - origin,
            None => whole(vector(rng, 1.4)),
        };
        let Ok(ray) = Ray::new(origin, direction) else { return };
        let (radius, from_inside) = (if rng.bool() { spread.length(rng) } else { 0.0 }, rng.bool());
        let length = if rng.bool() { f64::INFINITY } else { (spread.length(rng) * 10.0).into() };
        let ray = ray.with_max_distance(length).unwrap().with_radius(radius).unwrap().with_hit_from_inside(from_inside);

        let hits: Vec<_> = self.index.ray_hits(ray, mask).collect();
        assert_first_hits_lead(&self.index, ray, mask, &hits);
        assert!(hits.is_sorted_by(|a, b| (a.distance, a.id) < (b.distance, b.id)));
        assert!(hits.iter().all(|hit| self.model[&hit.id].1 & mask != 0));
        self.ray_hits += hits.len();

        let at = |distance: f64| origin.widen() + direction.widen().normalize() * distance;
        for (id, shape) in self.in_mask(mask) {
            let clearance = |distance: f64| signed_distance(&shape, at(distance)) - f64::from(radius);
            // A ball that starts against the shape has rules, and tests, of its own.
            if radius > 0.0 && clearance(0.0).abs() <= f64::from(radius) / 4096.0 + origin.widen().length() * 5e-7 {
                continue;
            }
            let Some(hit) = hits.iter().find(|hit| hit.id == id) else {
                let is_passed_over = !from_inside && clearance(0.0) < DOUBT;
                assert!(is_passed_over || least(clearance, 0.0, length.min(1e4)) > -DOUBT, "{ray:?} missed {shape:?}");
                continue;
            };
            assert!(hit.distance <= length && hit.distance <= hit.exit_distance);
            assert!(clearance(hit.exit_distance).abs() < DOUBT && clearance(hit.exit_distance + 1e-3) > 0.0);
            if hit.normal == V::ORIGIN {
                assert!(from_inside && hit.distance == 0.0 && hit.position == origin && clearance(0.0) < DOUBT);
                continue;
            }
            assert!(clearance(hit.distance).abs() < DOUBT && clearance(hit.distance - 1e-3) > 0.0);
            let (position, normal) = (hit.position.widen(), hit.normal.widen());
            assert!((position + normal * f64::from(radius)).distance(at(hit.distance)) < 1e-3);
            assert!((signed_distance(&shape, position + normal) - 1.0).abs() < 1e-3, "{hit:?} on {shape:?}");
        }
    }

    fn check_pairs(&mut self) {
        let (mask_a, mask_b) = (self.mask(), self.mask());
        let mut found: Vec<_> = self.index.pairs(mask_a, mask_b).collect();
        found.sort();
        let (seconds, mut expected) = (self.in_mask(mask_b).collect::<Vec<_>>(), Vec::new());
        for (a, shape) in self.in_mask(mask_a) {
            let either_way = |b: &Id| self.model[&a].1 & mask_b != 0 && self.model[b].1 & mask_a != 0;
            let partners = seconds.iter().filter(|(b, other)| touch(&shape, other) && (a < *b || !either_way(b)));
            expected.extend(partners.map(|&(b, _)| (a, b)));
        }
        assert_eq!(found, expected);
    }

    /// Sums each push from the depth of the overlap and the slope of the obstacle's distance.
    fn check_separation(&mut self) {
        let mask = self.mask();
        let balls = self.model.iter().filter(|(_, (shape, _))| !shape.is_box());
        let ids: Vec<Id> = balls.map(|(&id, _)| id).step_by(2).take(40).collect();
        for (id, push) in ids.iter().zip(self.index.separation(&ids, mask).unwrap()) {
            let (ball, mut expected, mut is_smooth) = (self.model[id].0, DVec3::ZERO, true);
            for (other, shape) in self.in_mask(mask).filter(|(other, shape)| other != id && touch(shape, &ball)) {
                let distance = |offset: DVec3| signed_distance(&shape, ball.center().widen() + offset);
                let slope = DVec3::from_array(DVec3::AXES.map(|axis| distance(axis * 1e-7) - distance(axis * -1e-7)));
                is_smooth &= (slope.length() / 2e-7 - 1.0).abs() < 1e-3;
                let depth = f64::from(ball.radius()) - distance(DVec3::ZERO);
                expected += slope / 2e-7 * depth * if ids.contains(&other) { 0.5 } else { 1.0 };
            }
            assert!(!is_smooth || push.widen().distance(expected) < 1e-2, "{push:?} is not {expected}");
        }
    }
}

fn run<V: Vector>(spread: Spread) {
    for seed in 0..4 {
        let (index, model, rng) = (SpatialIndex::<V>::new(), Model::new(), Rng::with_seed(seed));
        let mut trial = Trial { index, model, spread, rng, ray_hits: 0 };
        for _ in 0..20 {
            trial.change_many();
            for _ in 0..4 {
                trial.check_overlap();
                trial.check_overlap();
                trial.check_nearest();
                trial.check_ray();
                trial.check_ray();
                (0..trial.rng.u32(..60)).for_each(|_| trial.change_one());
            }
            trial.check_contents();
            trial.check_pairs();
            trial.check_separation();
        }
        assert!(trial.ray_hits > 20, "the rays hit too little to test anything");
    }
}

fn run_in_both_dimensions(spread: Spread) {
    run::<Vec2>(spread);
    run::<Vec3>(spread);
}

#[test]
fn even() {
    run_in_both_dimensions(Spread::Even);
}

#[test]
fn clustered() {
    run_in_both_dimensions(Spread::Clustered);
}

#[test]
fn mixed_sizes() {
    run_in_both_dimensions(Spread::MixedSizes);
}

#[test]
fn exact_touches_and_ties() {
    run_in_both_dimensions(Spread::Lattice);
}

#[test]
fn piles() {
    run_in_both_dimensions(Spread::Piled);
}
