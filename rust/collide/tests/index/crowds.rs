//! Crowds over many steps.

use allocation_counter::measure;
use fastrand::Rng;
use glam::{Affine2, Vec2, Vec3, vec2, vec3};
use quadland_collide::{Convex, Error, Id, Shape, SpatialIndex, Vector};

use crate::model::vector;

const CROWD: u32 = 1;
const SOLID: u32 = 2;

struct Crowd<V: Vector> {
    index: SpatialIndex<V>,
    ids: Vec<Id>,
    centers: Vec<V>,
    axes: V,
}

impl<V: Vector> Crowd<V> {
    fn new(centers: Vec<V>, radii: &[f32]) -> Self {
        let mut index = SpatialIndex::new();
        Self { ids: index.add_balls(&centers, radii, CROWD).unwrap(), index, centers, axes: V::from_fn(|_| 1.0) }
    }

    fn scattered(count: usize, reach: f32) -> Self {
        let rng = &mut Rng::with_seed(0);
        Self::new((0..count).map(|_| vector(rng, reach)).collect(), &[6.0])
    }

    /// Returns how far each member went in the last step.
    fn run(&mut self, steps: usize, motion: impl Fn(usize, V) -> V) -> Vec<f64> {
        let mut before = Vec::new();
        for _ in 0..steps {
            let motions: Vec<V> = self.centers.iter().enumerate().map(|(i, &center)| motion(i, center)).collect();
            let centers = self.index.move_crowd(&self.ids, &motions, SOLID, CROWD, self.axes).unwrap();
            before = std::mem::replace(&mut self.centers, centers);
        }
        before.iter().zip(&self.centers).map(|(before, after)| before.widen().distance(after.widen())).collect()
    }

    fn deepest_overlap(&self) -> f64 {
        let ball = |id: Id| (self.index.center(id).unwrap().widen(), f64::from(self.index.radius(id).unwrap()));
        let depth = |(a, b): (Id, Id)| ball(a).1 + ball(b).1 - ball(a).0.distance(ball(b).0);
        self.index.pairs(CROWD, CROWD).map(depth).fold(0.0, f64::max)
    }
}

fn assert_gathers_and_rests<V: Vector>(count: usize, reach: f32, speed: f64, steps: usize) {
    let mut crowd = Crowd::<V>::scattered(count, reach);
    let moves = crowd.run(steps, |_, center| V::narrow(-center.widen().clamp_length_max(speed)));
    let (mean, most) = (moves.iter().sum::<f64>() / count as f64, moves.into_iter().fold(0.0, f64::max));
    let overlap = crowd.deepest_overlap();
    assert!(
        mean < speed * 0.05 && most < speed * 0.4 && overlap < 0.5 + 2.0 * speed,
        "{mean}, at most {most}; {overlap} deep"
    );
}

#[test]
fn a_crowd_that_gathers_comes_to_rest_uncrushed() {
    assert_gathers_and_rests::<Vec2>(1000, 200.0, 0.5, 1200);
    assert_gathers_and_rests::<Vec2>(3000, 400.0, 2.0, 600);
    assert_gathers_and_rests::<Vec3>(500, 80.0, 0.5, 800);
}

#[test]
fn nobody_is_pressed_through_a_wall() -> Result<(), Error> {
    for (thickness, speed, angle) in [(16.0, 0.5, 0.0), (0.0, 5.0, 0.4), (1.0, 400.0, 2.0)] {
        let (mut crowd, place) = (Crowd::<Vec2>::scattered(1000, 140.0), Affine2::from_angle(angle));
        for tile in -200..200 {
            let middle = Affine2::from_translation(vec2(210.0 + thickness / 2.0, tile as f32 * 16.0));
            crowd.index.add_convex(Convex::oriented_box(place * middle, vec2(thickness, 16.0))?, SOLID)?;
        }
        crowd.index.set_mass(crowd.ids[0], f32::INFINITY)?;
        let goal = place.transform_point2(Vec2::X * 700.0);
        crowd.run((300.0 / speed) as usize + 60, |_, center| (goal - center).clamp_length_max(speed));
        let front = crowd.centers.iter().map(|center| center.dot(place.x_axis)).fold(f32::MIN, f32::max);
        assert!((front - 204.0).abs() < 0.01, "the front is at {front}, at {speed} a step");
    }
    Ok(())
}

#[test]
fn balls_give_way_by_mass() -> Result<(), Error> {
    let part = |radii: [f32; 2], masses: &[f32]| {
        let mut pair = Crowd::new(vec![Vec2::ZERO, Vec2::X * (radii[0] + radii[1] - 1.0)], &radii);
        masses.iter().zip(&pair.ids).for_each(|(&mass, &id)| pair.index.set_mass(id, mass).unwrap());
        let moves = pair.run(1, |_, _| Vec2::ZERO);
        vec2(moves[0] as f32, moves[1] as f32)
    };
    assert!(part([6.0, 6.0], &[]).abs_diff_eq(vec2(0.5, 0.5), 1e-5));
    assert!(part([6.0, 3.0], &[]).abs_diff_eq(vec2(0.2, 0.8), 1e-5));
    assert!(part([6.0, 3.0], &[1.0, 9.0]).abs_diff_eq(vec2(0.9, 0.1), 1e-5));
    assert_eq!(part([6.0, 6.0], &[f32::INFINITY]), vec2(0.0, 1.0));
    assert_eq!(part([6.0, 6.0], &[f32::INFINITY; 2]), Vec2::ZERO);

    let plough = |mass: f32| {
        let mut crowd = Crowd::<Vec2>::scattered(400, 110.0);
        crowd.centers[0] = Vec2::X * -200.0;
        crowd.index.move_to(crowd.ids[0], crowd.centers[0]).and(crowd.index.set_mass(crowd.ids[0], mass)).unwrap();
        crowd.run(200, |i, center| if i == 0 { Vec2::X } else { -center.clamp_length_max(1.0) });
        crowd.centers[0]
    };
    assert_eq!(plough(f32::INFINITY), Vec2::ZERO);
    assert!(plough(10_000.0).x > -60.0 && plough(100.0).x < -90.0, "{} and {}", plough(10_000.0), plough(100.0));
    Ok(())
}

#[test]
fn an_unlisted_object_of_the_crowd_pushes_and_stays() -> Result<(), Error> {
    for others in [0, 1000] {
        let mut crowd = Crowd::new(vec![Vec2::X * 5.0], &[6.0]);
        let player = crowd.index.add(Shape::ball(Vec2::ZERO, 10.0)?, CROWD)?;
        crowd.index.add_balls(&vec![Vec2::Y * 900.0; others], &[1.0], 4)?;
        crowd.run(1, |_, _| Vec2::ZERO);
        assert_eq!((crowd.centers[0], crowd.index.center(player)?), (Vec2::X * 16.0, Vec2::ZERO));
    }
    Ok(())
}

#[test]
fn a_level_crowd_stays_level_but_still_falls() -> Result<(), Error> {
    let rng = &mut Rng::with_seed(0);
    let start: Vec<Vec3> =
        (0..300).map(|_| vector::<Vec3>(rng, 1.0) * vec3(30.0, 2.0, 30.0) + Vec3::X * 90.0).collect();
    let mut crowd = Crowd { axes: vec3(1.0, 0.0, 1.0), ..Crowd::new(start.clone(), &[3.0]) };
    crowd.index.add(Shape::ball(vec3(0.0, -10.0, 0.0), 20.0)?, SOLID)?;
    crowd.index.add(Shape::aligned_box(vec3(-500.0, -20.0, -500.0), vec3(1000.0, 10.0, 1000.0))?, SOLID)?;
    crowd.run(400, |_, center| -center.with_y(0.0).clamp_length_max(0.5));
    assert!(
        crowd.centers.iter().zip(&start).all(|(center, start)| center.y == start.y) && crowd.deepest_overlap() < 1.5
    );
    crowd.run(100, |_, _| -Vec3::Y);
    assert!(crowd.centers.iter().filter(|center| center.y == -7.0).count() > 290);
    Ok(())
}

#[test]
fn a_heap_at_one_point_spreads_out_in_linear_memory() {
    let mut heap = Crowd::new(vec![Vec2::ONE; 10_000], &[6.0]);
    assert!(measure(|| drop(heap.run(1, |_, _| Vec2::ZERO))).bytes_max < 2000 * 10_000);
    let mut heap = Crowd::new(vec![Vec2::ONE; 500], &[6.0]);
    heap.run(200, |_, _| Vec2::ZERO);
    assert!(heap.deepest_overlap() < 0.5, "{}", heap.deepest_overlap());
}
