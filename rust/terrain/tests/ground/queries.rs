//! With the least budget, every kind of map answers as one plain array does.

use std::sync::atomic::Ordering;

use fastrand::Rng;
use glam::{Affine3A, IVec2, Quat, UVec2, Vec2, Vec3};
use quadland_cdlod::{Heightfield, SampleRect, Surface};
use quadland_terrain::collision::{Physics, Recipe};
use quadland_terrain::{Lattice, Map, Placement, Pyramid};

use crate::maps::*;

const SIZES: [UVec2; 3] = [UVec2::new(771, 530), UVec2::new(513, 257), UVec2::new(258, 3)];

/// Runs `check` on each kind of map and on an array, all with the same random edits.
fn compare(check: impl Fn(&str, &Map, &Heightfield, &mut Rng)) {
    for (seed, size) in (0..).zip(SIZES) {
        let (kinds, _folder) = every_kind(size, holed_hills);
        let mut field = Heightfield::new(size, heights_of(size, holed_hills)).unwrap();
        let mut random = Rng::with_seed(seed);
        kinds.iter().for_each(|(_, map)| map.set_budget(LEAST_BUDGET));
        for round in 0..2 {
            for (kind, map) in &kinds {
                check(&format!("{kind} of {size}, round {round}"), map, &field, &mut Rng::with_seed(seed));
            }
            for _ in 0..12 {
                let rect = random_rect(&mut random, size, 90);
                let new = |_| if random.u8(..40) == 0 { f32::NAN } else { random.f32() * 300.0 - 100.0 };
                let heights: Vec<_> = rect.samples().map(new).collect();
                field.set_region(rect, &heights).unwrap();
                kinds.iter().for_each(|(_, map)| map.set_region(rect, &heights).unwrap());
            }
        }
    }
}

/// A position over the map or just off it. One in four is on a line of the grid, often the border of a page.
fn position(random: &mut Rng, size: UVec2) -> Vec3 {
    let mut along = |cells: u32| match random.u8(..8) {
        0 => (random.u32(..4) * 256).min(cells) as f32,
        1 => random.u32(..=cells) as f32,
        _ => random.f32() * (cells + 2) as f32 - 1.0,
    } - cells as f32 / 2.0;
    Vec3::new(along(size.x - 1), 0.0, along(size.y - 1)).with_y(random.f32() * 260.0 - 60.0)
}

#[test]
fn samples_regions_and_lattices() {
    compare(|name, map, field, random| {
        let map = map.snapshot();
        assert_eq!(
            bits(&map.region(field.rect()).unwrap().values),
            bits(&field.region(field.rect()).unwrap()),
            "{name}"
        );
        for _ in 0..40 {
            let (rect, step) = (random_rect(random, field.size(), 600), 1 << random.u32(..10));
            let first = if random.bool() { rect.start } else { rect.start / step * step };
            let lattice = Lattice { first, step, count: (rect.end - 1 - first) / step + 1 };
            let expected: Vec<_> = lattice.samples().map(|at| field.sample(at)).collect();
            assert_eq!(bits(&map.read(lattice).values), bits(&expected), "{name}: {lattice:?}");
            assert_eq!(bits(&[map.sample(rect.end)]), bits(&[field.sample(rect.end)]), "{name}");
        }
        if !map.nature().is_computed {
            assert_eq!(map.height_range(), field.height_range(), "{name}");
        }
    });
}

#[test]
fn heights_and_normals() {
    compare(|name, map, field, random| {
        let map = map.snapshot();
        let (ours, plain) =
            (centred(&map).surface(&map).unwrap(), Surface::new(field, 1.0, Affine3A::IDENTITY).unwrap());
        let positions: Vec<_> = (0..3000).map(|_| position(random, field.size())).collect();
        let expected: Vec<_> = positions.iter().map(|&at| plain.height_at(at).unwrap_or(f32::NAN)).collect();
        let mut heights = vec![0.0; positions.len()];
        ours.heights_at(positions.iter().copied(), &mut heights);
        assert_eq!(bits(&heights), bits(&expected), "{name}");
        for &at in &positions[..60] {
            assert_eq!(
                (ours.height_at(at), ours.normal_at(at)),
                (plain.height_at(at), plain.normal_at(at)),
                "{name}: {at}"
            );
        }
        assert!(map.cached_bytes() <= LEAST_BUDGET, "{name}");
    });
}

#[test]
fn rays() {
    let turned =
        Affine3A::from_scale_rotation_translation(Vec3::new(1.5, 0.7, 0.8), Quat::from_rotation_y(0.6), Vec3::X);
    compare(|name, map, field, random| {
        let (map, held_whole) = (map.snapshot(), whole(field.size(), |at| field.sample(at)).snapshot());
        for (transform, height_scale) in [(Affine3A::IDENTITY, 1.0), (turned, -0.5)] {
            let placement = Placement { frame: map.frame(height_scale, IVec2::ZERO), transform };
            let (ours, plain) =
                (placement.surface(&map).unwrap(), Surface::new(field, height_scale, transform).unwrap());
            let mut hits = 0;
            for ray in 0..60 {
                let (from, to) = (position(random, field.size()), position(random, field.size()));
                let to = [to, from.with_y(-to.y), to.with_x(from.x)][ray % 3];
                let [from, to] = [from, to].map(|end| transform.transform_point3(end.with_y(end.y * height_scale)));
                let (hit, expected) = (ours.segment_cast(from, to), plain.segment_cast(from, to));
                assert_eq!(
                    hit,
                    placement.surface(&held_whole).unwrap().segment_cast(from, to),
                    "{name}: {from} to {to}"
                );
                let distance = |hit: Option<quadland_cdlod::SurfaceHit>| hit.map_or(-1.0, |hit| hit.distance);
                assert!(
                    (distance(hit) - distance(expected)).abs() < 1e-6,
                    "{name}: {from} to {to}: {hit:?}, {expected:?}"
                );
                hits += usize::from(hit.is_some());
            }
            assert!(hits > 5, "{name}");
        }
    });
}

#[test]
fn faces() {
    compare(|name, map, field, random| {
        let map = map.snapshot();
        let (ours, plain) =
            (centred(&map).surface(&map).unwrap(), Surface::new(field, 1.0, Affine3A::IDENTITY).unwrap());
        let sorted = |faces: &mut dyn Iterator<Item = [Vec3; 3]>| {
            let mut faces: Vec<_> = faces.map(|face| face.map(|corner| corner.to_array().map(f32::to_bits))).collect();
            faces.sort_unstable();
            faces
        };
        for _ in 0..8 {
            let (middle, half) = (position(random, field.size()), Vec3::new(20.0, 90.0, 12.0));
            let (min, max) = (middle - half, middle + half);
            assert_eq!(sorted(&mut ours.faces(min, max)), sorted(&mut plain.faces(min, max)), "{name}");
        }
    });
}

#[test]
fn collision_shapes() {
    compare(|name, map, field, random| {
        let (map, held_whole) = (map.snapshot(), whole(field.size(), |at| field.sample(at)).snapshot());
        for physics in [Physics::Godot, Physics::Jolt] {
            let recipe = Recipe::new(physics, map.frame(2.0, IVec2::ZERO), 1.0);
            for _ in 0..15 {
                let tile = random_rect(random, field.size() - 1, 2).start / recipe.tile_side();
                assert_eq!(recipe.shape(&map, tile).0, recipe.shape(&held_whole, tile).0, "{name}: {tile}");
            }
        }
    });
}

#[test]
fn ground_is_as_precise_at_the_far_corner_of_the_greatest_map() {
    let size = UVec2::splat(Pyramid::MAX_SIDE);
    let (map, asked) = generated(size, hills);
    map.set_cell_size(Vec2::new(0.3, 0.7)).unwrap();
    let map = map.snapshot();
    let corner = SampleRect { start: size - 301, end: size };
    let mut field = Heightfield::new(corner.size(), corner.samples().map(hills).collect()).unwrap();
    field.set_cell_size(map.cell_size()).unwrap();
    let origin_cell = (size / 2 - 150).as_ivec2();
    let far = Placement { frame: map.frame(1.0, origin_cell), transform: Affine3A::IDENTITY }.surface(&map).unwrap();
    let near = Surface::new(&field, 1.0, Affine3A::IDENTITY).unwrap();

    let mut random = Rng::with_seed(1);
    for _ in 0..200 {
        let at = Vec3::new(random.f32() * 89.0 - 44.5, 200.0, random.f32() * 200.0 - 100.0);
        assert!((far.height_at(at).unwrap() - near.height_at(at).unwrap()).abs() < 1e-4, "{at}");
        let [one, other] = [far.raycast(at, -at, 1e3), near.raycast(at, -at, 1e3)].map(|hit| hit.unwrap().distance);
        assert!((one - other).abs() < 1e-4, "{at}");
    }
    let edge = Vec3::new(150.0 * 0.3, 200.0, 150.0 * 0.7);
    assert!((far.raycast(edge, Vec3::NEG_Y, 1e3).unwrap().position.y - hills(size - 1)).abs() < 1e-4);
    assert!(asked.load(Ordering::Relaxed) < 6 * 259 * 259);
}

#[test]
fn stray_heights_on_a_generated_world_fetch_no_page() {
    let (map, asked) = generated(UVec2::splat(1 << 20), hills);
    let (map, mut random) = (map.snapshot(), Rng::with_seed(2));
    let mut heights = vec![0.0; 2000];
    let positions: Vec<_> = heights.iter().map(|_| (Vec3::new(random.f32(), 0.0, random.f32()) - 0.5) * 1e6).collect();
    centred(&map).surface(&map).unwrap().heights_at(positions, &mut heights);
    assert!(heights.iter().all(|height| height.is_finite()));
    assert_eq!(asked.load(Ordering::Relaxed), 4 * heights.len());
}

#[test]
fn a_ray_on_a_generated_world_stops_at_its_reach() {
    let wall_far_away = |at: UVec2| if at.x > 70_000 { 100.0 } else { 0.0 };
    let map = generated(UVec2::new(100_001, 3), wall_far_away).0.snapshot();
    let cast_from = |x| centred(&map).surface(&map).unwrap().raycast(Vec3::new(x, 50.0, 0.2), Vec3::X, f32::INFINITY);
    assert_eq!(cast_from(-50_000.0), None);
    assert_eq!(cast_from(-45_000.0).unwrap().distance, 65_000.5);
}
