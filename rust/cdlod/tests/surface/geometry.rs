use fastrand::Rng;
use glam::{Affine3A, UVec2, Vec2, Vec3, Vec3Swizzles};

use crate::maps::{Scene, between};

#[test]
fn faces_are_the_triangles_that_reach_into_the_box() {
    let mut total = 0;
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let scene = Scene::random(rng);
        let (one, other) = (scene.random_point(rng), scene.random_point(rng));
        let (min, max) = (one.min(other), one.max(other));
        let found: Vec<_> = scene.surface().faces(min, max).collect();
        let is_found =
            |corners: [Vec3; 3]| found.iter().any(|face| (0..3).all(|i| face[i].distance(corners[i]) < 1e-3));
        let all = scene.triangles().into_iter().map(|corners| corners.map(|corner| corner.as_vec3()));
        let is_inside = |point: Vec3| point.cmpge(min).all() && point.cmple(max).all();
        let inside = all.filter(|&[a, b, c]| [a, b, c, (a + b + c) / 3.0].into_iter().any(is_inside));
        assert!(inside.step_by(7).all(is_found), "seed {seed}");
        assert!(found.iter().all(|&[a, b, c]| a.min(b).min(c).cmple(max).all() && a.max(b).max(c).cmpge(min).all()));
        total += found.len();
    }
    assert!(total > 10_000);
}

#[test]
fn a_mirrored_map_still_faces_up() {
    let mut scene = Scene::plain(UVec2::splat(3), vec![0.0; 9]);
    scene.transform = Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0));
    let faces: Vec<_> = scene.surface().faces(Vec3::splat(-9.0), Vec3::splat(9.0)).collect();
    assert_eq!(faces.iter().filter(|&&[a, b, c]| (c - a).cross(b - a).y > 0.0).count(), 8);
    assert_eq!(scene.surface().normal_at(Vec3::ZERO), Some(Vec3::Y));
}

#[test]
fn the_brush_is_round_and_smooth_in_the_world() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let mut scene = Scene::random(rng);
        if scene.height_scale == 0.0 || scene.transform.y_axis.xz() != Vec2::ZERO {
            continue;
        }
        let (centre, radius, amount) = (scene.random_point(rng), between(rng, 0.1, 40.0), between(rng, -9.0, 9.0));
        let before = scene.field.clone();
        if let Some((rect, heights)) = scene.surface().sculpted(centre, radius, amount) {
            scene.field.set_region(rect, &heights).unwrap();
        }
        for sample in before.rect().samples() {
            assert_eq!(scene.field.is_hole(sample), before.is_hole(sample));
            if !before.is_hole(sample) {
                let [old, new] = [&before, &scene.field].map(|at| scene.place(sample.as_vec2(), at.sample(sample)));
                let along = old.as_vec3().xz().distance(centre.xz()) / radius;
                let lift = if along < 1.0 { amount * (1.0 - along * along).powi(2) } else { 0.0 };
                assert!(((new.y - old.y) as f32 - lift).abs() < 5e-3, "seed {seed}");
            }
        }
    }
}

#[test]
fn the_finest_bake_is_the_surface() {
    for seed in 0..50 {
        let mut scene = Scene::random(&mut Rng::with_seed(seed));
        scene.transform = Affine3A::IDENTITY;
        let (mesh, corners) = (scene.field.bake(0, scene.height_scale), scene.triangles().concat());
        assert_eq!(mesh.indices.len(), corners.len());
        assert!(
            mesh.indices.iter().zip(corners).all(|(&i, at)| mesh.positions[i as usize].distance(at.as_vec3()) < 1e-4)
        );
    }
}

#[test]
fn a_coarse_bake_keeps_the_extent_and_the_slope() {
    let size = UVec2::new(100, 37);
    let scene = Scene::plain(size, (0..3700).map(|index| (index % 100) as f32).collect());
    for (level, quads) in [(1, 50 * 18), (3, 13 * 5), (7, 1), (u32::MAX, 1)] {
        let mesh = scene.field.bake(level, 1.0);
        assert_eq!(mesh.indices.len(), quads * 6);
        assert_eq!(mesh.positions[0], Vec3::new(-49.5, 0.0, -18.0));
        assert_eq!((mesh.positions.last(), mesh.uvs.last()), (Some(&Vec3::new(49.5, 99.0, 18.0)), Some(&Vec2::ONE)));
        assert!(mesh.normals.iter().all(|normal| normal.distance(Vec3::new(-1.0, 1.0, 0.0).normalize()) < 1e-6));
    }
}
