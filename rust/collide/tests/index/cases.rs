//! Inputs at the edges of floating point, and bad ones.

use fastrand::Rng;
use glam::{Vec2, Vec3, vec2, vec3};
use quadland_collide::{ALL_LAYERS, Error, Id, Ray, RayHit, Shape, SpatialIndex, Vector, Vicinity};

use crate::model::{touch, vector};

fn cast<V: Vector>(shape: Shape<V>, ray: Ray<V>) -> Option<RayHit<V>> {
    let mut index = SpatialIndex::new();
    index.add(shape, 1).unwrap();
    index.raycast(ray, ALL_LAYERS)
}

#[test]
fn a_swept_ball_meets_a_box_at_its_rounded_corners_and_edges() -> Result<(), Error> {
    let cube = Shape::aligned_box(Vec3::ZERO, Vec3::ONE)?;
    let sweep = |y: f32, z: f32| cast(cube, Ray::new(vec3(-10.0, y, z), Vec3::X).unwrap().with_radius(7.0).unwrap());
    let corner = sweep(3.0, 4.0).unwrap();
    assert_eq!((corner.distance, corner.exit_distance, corner.position), (4.0, 17.0, vec3(0.0, 1.0, 1.0)));
    assert!(corner.normal.abs_diff_eq(vec3(-6.0, 2.0, 3.0) / 7.0, 1e-6));
    assert_eq!(sweep(8.0, 0.5).map(|graze| graze.distance), Some(10.0));
    assert_eq!(sweep(6.0, 6.0), None);
    Ok(())
}

#[test]
fn a_ray_from_the_surface_hits_going_in_and_counts_as_inside_going_out() -> Result<(), Error> {
    for shape in [Shape::ball(Vec2::ZERO, 1.0)?, Shape::aligned_box(-Vec2::ONE, Vec2::splat(2.0))?] {
        let (inward, outward) = (Ray::new(Vec2::X, -Vec2::X)?, Ray::new(Vec2::X, Vec2::X)?);
        assert_eq!(cast(shape, inward).map(|hit| (hit.distance, hit.normal)), Some((0.0, Vec2::X)));
        assert_eq!(cast(shape, outward), None);
        assert_eq!(cast(shape, outward.with_hit_from_inside(true)).map(|hit| hit.normal), Some(Vec2::ZERO));
    }
    Ok(())
}

#[test]
fn rays_that_only_touch_are_hits() -> Result<(), Error> {
    let square = Shape::aligned_box(Vec2::ZERO, Vec2::ONE)?;
    assert!(cast(square, Ray::new(vec2(-1.0, -2.0), vec2(1.0, 3.0))?).is_some(), "through a corner");
    assert!(cast(square, Ray::segment(vec2(-49.0, 1.0), vec2(0.0, 1.0))?).is_some(), "ending on a corner");
    assert!(cast(Shape::ball(vec2(7.0, 21.0), 0.0)?, Ray::new(Vec2::ZERO, vec2(1.0, 3.0))?).is_some(), "a point");
    assert!(cast(Shape::ball(vec2(-1.0, 7.0), 5.0)?, Ray::new(Vec2::ZERO, vec2(3.0, 4.0))?).is_some(), "a tangent");
    Ok(())
}

#[test]
fn segments_that_end_on_an_object_hit_it() -> Result<(), Error> {
    let rng = &mut Rng::with_seed(0);
    for _ in 0..1000 {
        let (from, to) = (vector::<Vec3>(rng, 100.0), vector(rng, 100.0));
        assert!(cast(Shape::ball(to, 0.0)?, Ray::segment(from, to)?).is_some());
        assert!(cast(Shape::aligned_box(to, Vec3::ONE)?, Ray::segment(from, to)?.with_hit_from_inside(true)).is_some());
    }
    Ok(())
}

#[test]
fn queries_are_exact_at_every_scale() -> Result<(), Error> {
    let rng = &mut Rng::with_seed(0);
    for scale in [1e-42, 1e-30, 1e-20, 1e-3, 1e19, 1e30, 3e38] {
        let mut index = SpatialIndex::<Vec2>::new();
        let mut ball = || Shape::ball(vector::<Vec2>(rng, scale), rng.f32() * scale * 0.1).unwrap();
        let balls: Vec<_> = (0..300).map(|_| ball()).collect();
        balls.iter().try_for_each(|&ball| index.add(ball, 1).map(drop))?;
        for probe in (0..30).map(|_| ball()) {
            let touching = balls.iter().filter(|ball| touch(ball, &probe));
            assert_eq!(index.overlapping(probe, 1).count(), touching.count(), "at {scale}");

            let nearest: Vec<_> = index.nearest(Vicinity::new(probe.center(), f64::INFINITY)?, 1).collect();
            assert!(nearest.len() == balls.len() && nearest.is_sorted_by_key(|near| near.distance), "at {scale}");

            let ray = Ray::new(probe.center(), vec2(1.0, 2.0))?;
            let hits: Vec<_> = index.ray_hits(ray, 1).collect();
            assert!(hits.is_sorted_by_key(|hit| hit.distance), "at {scale}");
            let alone = balls.iter().filter(|ball| {
                let offset = ball.center().as_dvec2() - probe.center().as_dvec2();
                let (unit, radius) = (glam::dvec2(1.0, 2.0).normalize(), f64::from(ball.radius()));
                offset.length() >= radius && offset.dot(unit) > 0.0 && offset.perp_dot(unit).abs() <= radius
            });
            assert_eq!(hits.len(), alone.count(), "at {scale}");
        }
    }
    Ok(())
}

#[test]
fn a_box_keeps_its_size_however_far_it_moves() -> Result<(), Error> {
    let mut index = SpatialIndex::new();
    let id = index.add(Shape::aligned_box(Vec2::ZERO, vec2(0.1, -0.3))?, 1)?;
    index.move_to(id, Vec2::splat(1e9))?;
    index.move_to(id, Vec2::ZERO)?;
    assert_eq!(index.shape(id)?.bounding_box(), (vec2(-0.05, -0.15), vec2(0.1, 0.3)));
    Ok(())
}

#[test]
fn a_refused_batch_names_the_item_and_changes_nothing() -> Result<(), Error> {
    let mut index = SpatialIndex::new();
    let ids = index.add_balls(&[Vec2::ZERO, Vec2::X], &[1.0], 1)?;
    let (good, bad) = ([Vec2::Y; 2], [Vec2::Y, vec2(f32::NAN, 0.0)]);
    let refusals = [
        (index.set_balls(&bad, &[1.0], 1), "centers[1] is (NaN, 0.0); it must be finite"),
        (index.set_balls(&good, &[1.0, -1.0], 1), "radii[1] is -1; it must be finite and not negative"),
        (index.add_balls(&good, &[], 1).map(drop), "the number of radii is 0 for 2 centers"),
        (index.move_all(&bad), "centers[1]"),
        (index.move_all(&[Vec2::Y; 3]), "id 2 is not in the index"),
        (index.move_many(&ids[..1], &good), "the number of centers is 2 for 1 ids"),
        (index.move_many(&[ids[0], Id::from(-1)], &good), "id -1 is not in the index"),
    ];
    for (result, text) in refusals {
        assert!(result.as_ref().is_err_and(|error| error.to_string().starts_with(text)), "{result:?}");
    }
    assert_eq!(index.ids().map(|id| index.shape(id).unwrap().center()).collect::<Vec<_>>(), [Vec2::ZERO, Vec2::X]);
    Ok(())
}

#[test]
fn equal_centres_part_in_opposite_level_directions() -> Result<(), Error> {
    let mut index = SpatialIndex::new();
    let ids = index.add_balls(&[Vec3::ONE; 2], &[1.5], 1)?;
    let pushes = index.separation(&ids, ALL_LAYERS)?;
    assert!(pushes[0] == -pushes[1] && pushes[0].y == 0.0 && (pushes[0].length() - 1.5).abs() < 1e-6);
    Ok(())
}
