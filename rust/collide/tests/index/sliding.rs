//! Balls that stop at solids, rest on them and slide along them.

use fastrand::Rng;
use glam::{Affine2, DVec3, Vec2, Vec3, vec2};
use quadland_collide::{Convex, Error, Ray, Shape, SpatialIndex, Vector};

use crate::model::vector;
use crate::oracle::{Cloud, World};

/// A ball, or a square of the same reach, that is swept to a wall and left there in single precision.
#[test]
fn a_shape_that_stopped_at_a_wall_is_held_by_it_and_free_to_leave() -> Result<(), Error> {
    let rng = &mut Rng::with_seed(0);
    for trial in 0..3000 {
        let place =
            Affine2::from_angle_translation(if trial % 3 == 0 { 0.0 } else { rng.f32() * 7.0 }, vector(rng, 900.0));
        let (along, outward, middle) = (place.x_axis, place.y_axis, place.translation);
        let mut index = SpatialIndex::new();
        match trial % 3 {
            0 => index.add(Shape::aligned_box(middle - vec2(900.0, 8.0), vec2(1800.0, 16.0))?, 1)?,
            1 => index.add_convex(Convex::oriented_box(place, vec2(1800.0, 16.0))?, 1)?,
            _ => index.add_convex(Convex::capsule(middle - along * 900.0, middle + along * 900.0, 8.0)?, 1)?,
        };
        let sweep = |from: Vec2, motion: Vec2| match trial % 2 {
            0 => {
                Ok(index
                    .raycast(Ray::new(from, motion)?.with_max_distance(motion.length().into())?.with_radius(6.0)?, 1))
            }
            _ => {
                index.cast(&Convex::oriented_box(Affine2::from_translation(from), Vec2::splat(12.0))?, motion, 1, false)
            }
        };
        let (from, motion) = (middle + outward * 200.0, along * (rng.f32() - 0.5) * 900.0 - outward * 400.0);
        let hit = sweep(from, motion)?.unwrap();
        let stop = from + motion.normalize() * hit.distance as f32;

        let again = sweep(stop, motion)?.unwrap_or_else(|| panic!("trial {trial} passed through"));
        assert!(again.distance == 0.0 && again.normal.abs_diff_eq(outward, 1e-4), "trial {trial}: {again:?}");
        assert_eq!(sweep(stop, -motion)?, None, "trial {trial}");
        for along in [motion.reject_from(hit.normal), hit.normal.perp() * 300.0] {
            assert_eq!(sweep(stop, along)?, None, "trial {trial}");
        }
    }
    Ok(())
}

/// Tiles of side 16 with their tops at y = 0, on layer 2.
fn floor(place: Affine2) -> Result<SpatialIndex<Vec2>, Error> {
    let mut index = SpatialIndex::new();
    for corner in (-20..20).flat_map(|x| [0.0, 16.0].map(|y| vec2(x as f32 * 16.0, y))) {
        let id = index.add(Shape::aligned_box(corner, Vec2::splat(16.0))?, 2)?;
        index.set_transform(id, place * index.transform(id)?)?;
    }
    Ok(index)
}

#[test]
fn tiles_are_one_floor() -> Result<(), Error> {
    for place in [Affine2::IDENTITY, Affine2::from_angle_translation(0.6, vec2(300.0, 200.0))] {
        let mut index = floor(place)?;
        let ball = index.add(Shape::ball(Vec2::ZERO, 6.0)?, 1)?;
        for x in [-3.0, -0.5, -0.001, 0.0, 0.001, 0.5, 3.0, 8.0] {
            // Pressed in already, being pressed in, walking while pressed, and buried.
            for (y, motion) in [
                (-4.0, Vec2::ZERO),
                (-6.0, vec2(0.0, 2.0)),
                (-4.0, vec2(40.0, 0.0)),
                (-6.0, vec2(-70.0, 9.0)),
                (3.0, Vec2::ZERO),
            ] {
                let [from, to, end] =
                    [vec2(x, y), vec2(x, y) + motion, vec2(x + motion.x, -6.0)].map(|at| place.transform_point2(at));
                index.move_to(ball, from)?;
                let ends = [
                    index.slide_many(&[from], &[to], 6.0, 2)?,
                    index.move_crowd(&[ball], &[to - from], 2, 1, Vec2::ONE)?,
                ];
                let tolerance = if place == Affine2::IDENTITY { 1e-4 } else { 0.05 };
                assert!(
                    ends.iter().all(|ends| ends[0].distance(end) < tolerance),
                    "{ends:?} from ({x}, {y}) by {motion}"
                );
            }
        }
        let mut at = place.transform_point2(vec2(-300.0, -6.0));
        for _ in 0..2000 {
            at = index.slide_many(&[at], &[at + place.transform_vector2(vec2(0.25, 1.0))], 6.0, 2)?[0];
        }
        assert!(at.distance(place.transform_point2(vec2(200.0, -6.0))) < 0.1, "{at}");
    }
    Ok(())
}

#[test]
fn a_ball_that_does_not_fit_gets_no_deeper_and_can_leave() -> Result<(), Error> {
    let mut index = floor(Affine2::IDENTITY)?;
    index.add(Shape::aligned_box(vec2(-50.0, -11.0), vec2(100.0, 1.0))?, 2)?;
    let mut at = vec2(0.0, -5.0);
    for _ in 0..100 {
        at = index.slide_many(&[at], &[at - Vec2::Y * 20.0], 6.0, 2)?[0];
    }
    assert!(at.distance(vec2(0.0, -5.0)) < 0.01, "{at}");
    assert!(index.slide_many(&[at], &[at + Vec2::X * 90.0], 6.0, 2)?[0].x > 89.0);
    Ok(())
}

/// Short steps, so that the straight line between two ends is near to the way that the ball went.
fn wander<V: Vector>(world: World) {
    let rng = &mut Rng::with_seed(0);
    let (mut blocked, mut index) = (0, SpatialIndex::<V>::new());
    let samples: Vec<_> = (0..if V::AXES == 2 { 14 } else { 60 }).map(|_| world.sample::<V>(rng)).collect();
    samples.iter().for_each(|sample| _ = sample.add_to(&mut index, 1));
    let room = |cloud: &Cloud| samples.iter().map(|sample| sample.cloud.gap(cloud)).fold(f64::MAX, f64::min);
    for _ in 0..25 {
        let (mut at, radius) = (world.point::<V>(rng), 0.5 + rng.f32());
        if world == World::Thin {
            // Its middle is too full to start in.
            at = at * 4.0;
        }
        if room(&Cloud::ball(at.widen(), radius.into())) <= 0.0 {
            continue;
        }
        for _ in 0..5 {
            let goal = world.point::<V>(rng).widen();
            for _ in 0..40 {
                let to = at + V::narrow((goal - at.widen()).clamp_length_max(radius.into()));
                let end = index.slide_many(&[at], &[to], radius, 1).unwrap()[0];
                let way = Cloud::ball(at.widen(), 0.0).swept(DVec3::ZERO, end.widen() - at.widen());
                assert!(room(&way) > 0.0 && room(&Cloud::ball(end.widen(), radius.into())) > -2e-3, "{at:?} to {to:?}");
                assert!((end - at).widen().length() <= (to - at).widen().length() + 2e-3);
                let is_open = room(&Cloud::ball(at.widen(), radius.into()).swept(DVec3::ZERO, (to - at).widen())) > 0.0;
                assert!(!is_open || end == to, "{at:?} to {to:?} ended at {end:?}");
                blocked += usize::from(end != to);
                at = end;
            }
        }
    }
    assert!(blocked > 50, "only {blocked} steps met anything");
}

#[test]
fn a_ball_never_enters_any_kind_of_solid() {
    for world in [World::Even, World::Lattice, World::Thin] {
        wander::<Vec2>(world);
        wander::<Vec3>(world);
    }
}

#[test]
fn no_speed_and_no_size_gets_out_of_a_room_with_walls_of_no_thickness() -> Result<(), Error> {
    let rng = &mut Rng::with_seed(0);
    let corners = [vec2(-90.0, -7.0), vec2(100.0, 3.0), vec2(-80.0, 50.0)];
    let mut index = SpatialIndex::new();
    for side in 0..3 {
        index.add_convex(Convex::capsule(corners[side], corners[(side + 1) % 3], 0.0)?, 1)?;
    }
    for radius in [0.0, 1e-3, 6.0] {
        let (mut at, mut moves) = (vec2(-30.0, 15.0), 0);
        for _ in 0..5000 {
            let speed = 10f32.powf(rng.f32() * 12.0 - 4.0);
            let end = index.slide_many(&[at], &[at + vector::<Vec2>(rng, speed)], radius, 1)?[0];
            let is_inside = |side: usize| {
                let [a, b] = [side, (side + 1) % 3].map(|corner| corners[corner].as_dvec2());
                (b - a).perp_dot(end.as_dvec2() - a) > 0.0
            };
            assert!((0..3).all(is_inside), "radius {radius} got from {at} to {end}");
            moves += usize::from(end != at);
            at = end;
        }
        assert!(moves > 3000, "radius {radius} was stuck, with {moves} moves");
    }
    Ok(())
}
