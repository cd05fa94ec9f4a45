use fastrand::Rng;
use glam::{Affine3A, DVec3, Quat, UVec2, Vec2, Vec3};

use crate::maps::{Scene, between, brute_force_hit};

#[test]
fn rays_hit_what_brute_force_hits() {
    let (mut hits, mut misses) = (0, 0);
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let scene = Scene::random(rng);
        let (surface, triangles) = (scene.surface(), scene.triangles());
        for _ in 0..80 {
            let mut origin = scene.random_point(rng);
            let direction = match rng.u8(0..8) {
                0 => [Vec3::Y, Vec3::NEG_Y, Vec3::X, Vec3::NEG_Z][rng.usize(0..4)],
                1 => (scene.random_point(rng) - origin).with_y(0.0),
                _ => scene.random_point(rng) - origin,
            };
            if rng.u8(0..6) == 0 {
                origin -= direction.normalize() * 3000.0;
            }
            let reach = if rng.bool() { f32::INFINITY } else { between(rng, 0.0, 80.0) };
            let expected = brute_force_hit(&triangles, origin.as_dvec3(), direction.as_dvec3().normalize());
            match (surface.raycast(origin, direction, reach), expected.filter(|hit| hit.0 <= reach.into())) {
                (None, None) => misses += 1,
                (Some(hit), Some((distance, normal))) => {
                    assert!((hit.distance - distance).abs() < 1e-5, "seed {seed}: {hit:?}, not {distance}");
                    assert!(hit.normal.distance(normal.as_vec3()) < 1e-5, "seed {seed}: {hit:?}, not {normal}");
                    assert!(hit.position.distance(origin + direction.normalize() * distance as f32) < 2e-3);
                    hits += 1;
                }
                (found, expected) => panic!("seed {seed}: {origin} along {direction}: {found:?}, not {expected:?}"),
            }
        }
    }
    assert!(hits > 5000 && misses > 5000, "{hits} hits and {misses} misses");
}

#[test]
fn heights_and_normals_are_those_of_the_triangles() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let scene = Scene::random(rng);
        let (surface, triangles) = (scene.surface(), scene.triangles());
        for _ in 0..30 {
            let point = scene.random_point(rng);
            let expected = brute_force_hit(&triangles, point.with_y(1e4).as_dvec3(), DVec3::NEG_Y);
            assert_eq!(surface.height_at(point).is_some(), expected.is_some(), "seed {seed}");
            if let Some((distance, normal)) = expected {
                assert!((f64::from(surface.height_at(point).unwrap()) - (1e4 - distance)).abs() < 1e-4, "seed {seed}");
                assert!(surface.normal_at(point).unwrap().distance(normal.as_vec3()) < 1e-5, "seed {seed}");
            }
        }
    }
}

#[test]
fn batches_of_any_size_agree_with_single_queries() {
    for (seed, count) in (0..40).zip([0, 1, 128, 300, 2500].into_iter().cycle()) {
        let rng = &mut Rng::with_seed(seed);
        let scene = Scene::random(rng);
        let (surface, mut heights) = (scene.surface(), vec![0.0; count]);
        let ends: Vec<_> = (0..count).map(|_| [scene.random_point(rng), scene.random_point(rng)]).collect();
        surface.heights_at(ends.iter().map(|ends| ends[0]), &mut heights);
        let hits = surface.segment_casts(count, |segment| ends[segment]);
        for (segment, &[from, to]) in ends.iter().enumerate() {
            assert_eq!(Some(heights[segment]).filter(|height| !height.is_nan()), surface.height_at(from));
            assert_eq!(hits[segment], surface.segment_cast(from, to));
        }
    }
}

/// Long, thin maps reach every level of the march, along both axes and in both directions.
#[test]
fn long_grazing_rays_hit_what_brute_force_hits() {
    let mut hits = 0;
    for (seed, size) in (0..).zip([[131_073, 2], [3, 70_001], [9000, 11], [20, 1100], [300, 300]]) {
        let (rng, size) = (&mut Rng::with_seed(seed), UVec2::from(size));
        let spikes = size.max_element() / 3;
        let heights = (0..size.element_product()).map(|_| if rng.u32(..spikes) == 0 { 9.0 } else { rng.f32() });
        let scene = Scene::plain(size, heights.collect());
        let (surface, triangles) = (scene.surface(), scene.triangles());
        for _ in 0..60 {
            let [from, to] = [(); 2].map(|()| {
                let point = Vec2::new(rng.f32(), rng.f32()) * (size - 1).as_vec2();
                scene.place(point, between(rng, 0.8, 3.0)).as_vec3()
            });
            let expected = brute_force_hit(&triangles, from.as_dvec3(), (to - from).as_dvec3().normalize());
            let found = surface.raycast(from, to - from, f32::INFINITY);
            assert_eq!(found.is_some(), expected.is_some(), "{size}: {from} to {to}");
            assert!(found.zip(expected).is_none_or(|(hit, (distance, _))| (hit.distance - distance).abs() < 1e-5));
            hits += usize::from(found.is_some());
        }
    }
    assert!((100..290).contains(&hits), "{hits} hits");
}

/// Whole and half coordinates put rays exactly on edges and corners, the border and the rims of holes among them.
#[test]
fn no_ray_slips_between_triangles() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let size = UVec2::new(rng.u32(2..40), rng.u32(2..40));
        let mut height = |_| if seed % 2 == 0 && rng.u8(0..12) == 0 { f32::NAN } else { rng.i8(0..3).into() };
        let scene = Scene::plain(size, (0..size.x * size.y).map(&mut height).collect());
        let (surface, triangles) = (scene.surface(), scene.triangles());
        for _ in 0..100 {
            let point = Vec2::new(rng.u32(0..size.x * 2 - 1) as f32, rng.u32(0..size.y * 2 - 1) as f32) / 2.0;
            let target = scene.place(point, 1.0).as_vec3();
            // Steeper than any triangle, so that it crosses the surface once.
            let direction =
                Vec3::new(rng.i8(-1..=1).into(), if rng.bool() { 8.0 } else { -8.0 }, rng.i8(-1..=1).into());
            let origin = target - direction * 4.0;
            let expected = brute_force_hit(&triangles, origin.as_dvec3(), direction.as_dvec3().normalize());
            let found = surface.raycast(origin, direction, f32::INFINITY);
            assert_eq!(found.is_some(), expected.is_some(), "seed {seed}: {origin} along {direction}");
            let column = brute_force_hit(&triangles, target.with_y(9.0).as_dvec3(), DVec3::NEG_Y);
            assert_eq!(surface.height_at(target), column.map(|hit| 9.0 - hit.0 as f32), "seed {seed}");
        }
    }
}

#[test]
fn the_corners_are_on_the_map_wherever_it_is() {
    for (size, offset) in [([2, 2], 0.0), ([100, 37], 1e5), ([3001, 501], -777.7), ([16385, 3], 12.3)] {
        let size = UVec2::from(size);
        let mut scene = Scene::plain(size, vec![5.0; size.element_product() as usize]);
        scene.transform =
            Affine3A::from_rotation_translation(Quat::from_rotation_y(0.7), Vec3::new(offset, 0.0, offset));
        let surface = scene.surface();
        for corner in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
            let point = corner * (size - 1).as_vec2();
            let [on, off] = [point, point + (corner - 0.5) * 0.2].map(|point| scene.place(point, 9.0).as_vec3());
            assert_eq!((surface.height_at(on), surface.height_at(off)), (Some(5.0), None));
            assert_eq!(surface.raycast(on, Vec3::NEG_Y, 9.0).map(|hit| hit.distance), Some(4.0));
            assert_eq!(surface.raycast(off, Vec3::NEG_Y, 9.0), None);
        }
    }
}

#[test]
fn a_segment_ends_where_it_is_told_to() {
    let scene = Scene::plain(UVec2::splat(4), vec![1.0; 16]);
    let cast = |from: f32, to: f32| scene.surface().segment_cast(Vec3::Y * from, Vec3::Y * to).map(|hit| hit.distance);
    assert_eq!([cast(3.0, 1.0), cast(1.0, 5.0), cast(-2.0, 9.0)], [Some(2.0), Some(0.0), Some(3.0)]);
    assert_eq!([cast(3.0, 1.001), cast(1.0, 1.0), cast(f32::NAN, 0.0)], [None; 3]);
}

#[test]
fn wild_numbers_neither_panic_nor_hang() {
    let wild = [0.0, -0.0, 1e-45, 1.0, -7.5, 1e9, -1e20, f32::MAX, f32::MIN, f32::INFINITY, f32::NAN];
    let rng = &mut Rng::with_seed(1);
    for _ in 0..50 {
        let scene = Scene::random(rng);
        for _ in 0..500 {
            let [origin, direction] = [(); 2].map(|()| Vec3::from([(); 3].map(|()| wild[rng.usize(0..wild.len())])));
            assert!(scene.surface().height_at(origin).is_none_or(f32::is_finite));
            assert!(scene.surface().raycast(origin, direction, f32::INFINITY).is_none_or(|hit| hit.distance >= 0.0));
        }
    }
}

#[test]
fn a_batch_that_is_sorted_by_place_answers_in_its_own_order() {
    let (rng, size) = (&mut Rng::with_seed(1), UVec2::new(2100, 1000));
    let scene = Scene::plain(size, (0..size.element_product()).map(|_| rng.f32() * 4.0).collect());
    let mut end = || Vec3::new(between(rng, -1200.0, 1200.0), between(rng, -9.0, 20.0), between(rng, -600.0, 600.0));
    let mut segments: Vec<_> = (0..1500).map(|_| [end(), end()]).collect();
    segments[0][0] = Vec3::NAN;
    let surface = scene.surface();
    let hits = surface.segment_casts(segments.len(), |segment| segments[segment]);
    assert!(hits.iter().copied().eq(segments.iter().map(|&[from, to]| surface.segment_cast(from, to))));
    assert!((300..1200).contains(&hits.iter().flatten().count()));
}
