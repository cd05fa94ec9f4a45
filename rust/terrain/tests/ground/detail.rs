//! Detail for each kind of lens.

use glam::{Affine3A, DVec4, IVec2, UVec2, Vec3};
use quadland_cdlod::Heightfield;
use quadland_terrain::draw::{Detail, Eye, FetchedBounds, Lens, Plan, Projection, View, build_meshes};
use quadland_terrain::{Ground, Map, Placement, Snapshot};

use crate::gpu::assert_watertight;
use crate::maps::*;

const PIXELS: f32 = 1080.0;

fn eye(position: Vec3, forward: Vec3, projection: Projection) -> Eye {
    Eye { position, lens: Some(Lens { forward: forward.normalize(), projection, pixels: PIXELS, far: 1e5 }) }
}

fn degrees(angle: f32) -> Projection {
    Projection::Perspective((angle.to_radians() / 2.0).tan())
}

fn view(map: &Snapshot, placement: &Placement, detail: Detail, eye: Eye) -> View {
    let cdlod = detail.cdlod(map, placement, &[eye]);
    let camera =
        detail.camera(&cdlod, &FetchedBounds { map, patch_size: cdlod.config().patch_size }, placement, &[eye]);
    let Some(Lens { forward, projection: Projection::Perspective(spread), .. }) = eye.lens else {
        return View { cdlod, camera, frusta: Vec::new() };
    };
    let right = forward.cross(Vec3::Y).normalize();
    let sides = [(right, spread * 16.0 / 9.0), (right.cross(forward), spread)];
    let normals =
        sides.into_iter().flat_map(|(side, spread)| [side, -side].map(|side| (side - forward * spread).normalize()));
    let planes = normals.map(|normal| DVec4::from(normal.extend(normal.dot(eye.position))));
    View { cdlod, camera, frusta: vec![placement.frustum(planes)] }
}

fn level_at(view: &View, cell: UVec2) -> u32 {
    let patches = view.cdlod.select(view.camera);
    patches
        .iter()
        .find(|patch| cell.cmpge(patch.origin).all() && cell.cmplt(patch.origin + patch.size).all())
        .unwrap()
        .level
}

#[test]
fn an_orthographic_camera_has_the_detail_of_its_size_where_it_looks() {
    let map = whole(UVec2::splat(2049), |_| 300.0).snapshot();
    let (aim, cell) = (Vec3::new(500.0, 300.0, -400.0), UVec2::new(1524, 624));
    for forward in [Vec3::NEG_Y, Vec3::new(1.0, -0.8, 1.0).normalize()] {
        for (size, level) in [(40.0, 0), (1000.0, 3)] {
            for distance in [50.0, 4000.0] {
                let eye = eye(aim - forward * distance, forward, Projection::Orthogonal(size));
                assert_eq!(level_at(&view(&map, &centred(&map), Detail::default(), eye), cell), level, "{eye:?}");
            }
        }
    }
}

#[test]
fn zoom_refines_what_is_looked_at_within_four_times_the_triangles() {
    let map = generated(UVec2::splat(16_385), |at| hills(at / 8) / 4.0).0.snapshot();
    let (placement, detail) = (centred(&map), Detail { follow_zoom: true, ..Detail::default() });
    for (height, forward) in [(40.0, Vec3::new(1.0, -0.02, 0.3)), (700.0, Vec3::new(-0.5, -0.4, 1.0))] {
        let seen = |detail, angle| view(&map, &placement, detail, eye(Vec3::Y * height, forward, degrees(angle)));
        let triangles = |view: &View| {
            let mut plan = Plan::default();
            plan.follow(view, None, &FetchedBounds { map: &map, patch_size: 16 });
            [plan.seen_count(), plan.count()]
        };
        let (usual, aim) = (seen(detail, 75.0), placement.point_under(forward * height / -forward.y).as_uvec2());
        assert_eq!(usual.camera, seen(Detail::default(), 10.0).camera, "it is off by default, and at 75°");
        for angle in [50.0, 25.0, 10.0, 2.0] {
            let zoomed = seen(detail, angle);
            assert!(
                triangles(&zoomed).into_iter().zip(triangles(&usual)).all(|(zoomed, usual)| zoomed <= 4 * usual),
                "{angle}°"
            );
            assert!(level_at(&zoomed, aim) < level_at(&usual, aim) || angle > 30.0, "{angle}°");
        }
    }
}

#[test]
fn a_horizon_spares_far_patches_and_none_that_is_seen() {
    let map = generated(UVec2::splat(1 << 22), |_| 0.0).0.snapshot();
    let view = view(&map, &centred(&map), Detail::default(), eye(Vec3::Y * 2.0, Vec3::X, degrees(75.0)));
    let [all, near] = [None, Some((2000.0, map.range()))].map(|horizon| {
        let mut plan = Plan::default();
        plan.set_horizon(horizon);
        plan.follow(&view, None, &FetchedBounds { map: &map, patch_size: 16 });
        (plan.count(), plan.words()[..2 * plan.seen_count()].to_vec())
    });
    assert!(near.0 < all.0 * 2 / 3 && near.1 == all.1, "{} of {}", near.0, all.0);
}

#[test]
fn zoom_opens_no_crack() {
    let map = whole(UVec2::new(700, 555), hills).snapshot();
    let (placement, mut detail) = (centred(&map), Detail { follow_zoom: true, ..Detail::default() });
    (detail.config.patch_size, detail.config.detail_range) = (4, 0.0);
    let mut random = fastrand::Rng::with_seed(8);
    for _ in 0..25 {
        let mut vector = || Vec3::new(random.f32(), random.f32(), random.f32()) - 0.5;
        let eye = eye(vector() * 500.0, vector(), degrees(5.0 + vector().x.abs() * 130.0));
        let View { cdlod, camera, .. } = view(&map, &placement, detail, eye);
        assert_watertight(&build_meshes(&map, &placement.frame, &cdlod, &camera, &cdlod.select(camera)));
    }
}

#[test]
fn pixel_error_holds_for_99_percent_of_the_ground() {
    let field = Heightfield::from_noise(UVec2::splat(1025), 3).unwrap();
    let maps = [Snapshot::of_heights(field.size(), field.filled_heights()).unwrap(), Snapshot::of_endless_noise(0)];
    for (map, height_scale) in maps.map(|map| Map::new(map).snapshot()).into_iter().zip([0.5, 1.0]) {
        let placement = Placement { frame: map.frame(height_scale, IVec2::ZERO), transform: Affine3A::IDENTITY };
        let (surface, mut counts) = (placement.surface(&map).unwrap(), Vec::new());
        for (pixel_error, clearance) in [(6.0, 2.0), (3.0, 2.0), (3.0, 200.0)] {
            let position = Vec3::Y * (surface.height_at(Vec3::ZERO).unwrap() + clearance);
            let detail = Detail { pixel_error, ..Detail::default() };
            let View { cdlod, camera, .. } = view(&map, &placement, detail, eye(position, Vec3::X, degrees(75.0)));
            let mut patches = cdlod.select(camera);
            counts.push(patches.len());
            patches.retain(|patch| patch.level < 7);
            let patches: Vec<_> = patches.iter().copied().step_by(patches.len() / 150 + 1).collect();

            // A triangle covers about as many pixels as any other, so each has one say.
            let mut errors = Vec::new();
            for mesh in build_meshes(&map, &placement.frame, &cdlod, &camera, &patches) {
                for corners in mesh.indices.as_chunks::<3>().0.iter().step_by(23) {
                    let point = corners.iter().map(|&vertex| mesh.positions[vertex as usize]).sum::<Vec3>() / 3.0;
                    let error = (point.y - surface.height_at(point).unwrap()).abs();
                    errors.push(error / point.distance(position) * PIXELS / (2.0 * 37.5f32.to_radians().tan()));
                }
            }
            errors.sort_by(f32::total_cmp);
            let worst = errors[errors.len() * 99 / 100];
            assert!(
                worst <= pixel_error && worst > pixel_error / 8.0,
                "{worst} px for {pixel_error}, on {}",
                map.size()
            );
        }
        assert!(counts[0] < counts[1], "{counts:?}");
    }
}
