//! What each brush does to the ground.

use fastrand::Rng;
use glam::{Affine3A, DVec2, IVec2, Quat, UVec2, Vec2, Vec3, Vec3Swizzles};
use quadland_cdlod::SampleRect;
use quadland_terrain::edit::{Action, Dab, Profile, Road, Stamp, StampMode};
use quadland_terrain::source::{Refinement, View};
use quadland_terrain::{Channel, Error, Lattice, Map, Placement, Snapshot};
use twox_hash::XxHash3_64;

use crate::maps::*;

const SIZE: UVec2 = UVec2::new(301, 281);

/// Moved, turned, scaled unevenly, and slid under its node.
fn odd_place(map: &Map) -> Placement {
    map.set_cell_size(Vec2::new(0.7, 1.1)).unwrap();
    let (scale, turn) = (Vec3::new(1.3, 0.5, 0.9), Quat::from_rotation_y(0.8));
    let transform = Affine3A::from_scale_rotation_translation(scale, turn, Vec3::new(31.0, -7.0, -12.0));
    Placement { frame: map.snapshot().frame(2.0, IVec2::new(9, -4)), transform }
}

/// Each sample's global position, before and after an edit.
fn moves(map: &Map, placement: &Placement, edit: impl FnOnce()) -> Vec<(Vec3, Vec3)> {
    let positions = || {
        let map = map.snapshot();
        let samples = map.pyramid().rect().samples();
        samples.map(|at| placement.position_of(at.as_dvec2(), map.sample(at))).collect::<Vec<_>>()
    };
    let before = positions();
    edit();
    before.into_iter().zip(positions()).collect()
}

fn paint_at(map: &Map, x: u32, z: u32) -> [u8; 4] {
    marks_of(map, Channel::Paint)[(z * map.snapshot().size().x + x) as usize]
}

#[test]
fn raising_gives_the_released_brushs_ground() {
    let (map, mut random) = (whole(SIZE, holed_hills), Rng::with_seed(1));
    let placement = odd_place(&map);
    for _ in 0..40 {
        let centre = placement.position_of(DVec2::new(random.f64(), random.f64()) * 320.0, 0.0);
        let (radius, amount, before) = (random.f32() * 50.0, random.f32() * 20.0 - 10.0, map.snapshot());
        let released = placement.surface(&before).unwrap().sculpted(centre, radius, amount);
        map.edit(|map| Dab { centre, radius, profile: Profile::Soft }.patch(Action::Raise(amount), map, &placement))
            .unwrap();
        if let Some((rect, expected)) = released {
            assert!(bits(&map.snapshot().region(rect).unwrap().values) == bits(&expected));
        }
    }
}

#[test]
fn flattening_levels_the_inner_half_and_stops_at_the_rim() {
    let map = whole(SIZE, holed_hills);
    let (placement, centre) = (odd_place(&map), Vec3::new(90.0, 12.5, -70.0));
    let dab = Dab { centre, radius: 40.0, profile: Profile::Soft };
    let flatten = || _ = map.edit(|map| dab.patch(Action::Flatten { strength: 1.0 }, map, &placement)).unwrap();
    let mut level = 0;
    for (before, after) in moves(&map, &placement, flatten) {
        let distance = before.xz().distance(centre.xz());
        if before.y.is_nan() {
            assert!(after.y.is_nan());
        } else if distance < 19.99 {
            assert_eq!(after.y, centre.y);
            level += 1;
        } else if distance > 40.01 {
            assert_eq!(after, before);
        } else {
            assert!((before.y.min(centre.y)..=before.y.max(centre.y)).contains(&after.y));
        }
    }
    assert!(level > 1000);
}

#[test]
fn smoothing_takes_bumps_away_and_keeps_slopes_even_at_holes_and_the_rim() {
    let slope = |at: UVec2| if holed_hills(at).is_nan() { f32::NAN } else { at.x as f32 * 0.5 - at.y as f32 * 0.25 };
    let (plane, bumpy) = (whole(SIZE, slope), whole(SIZE, |at| ((at.x + at.y) % 2) as f32));
    let before = all_of(&plane);
    for radius in [3.0, 60.0, 500.0] {
        dab(&plane, [257.0, 0.0, 3.0], radius, Action::Smooth(1.0));
    }
    assert!(all_of(&plane) == before);
    dab(&bumpy, [256.0, 0.0, 128.0], 20.0, Action::Smooth(1.0));
    let middle = bumpy.snapshot().region(SampleRect::new(UVec2::new(250, 122), UVec2::splat(12))).unwrap();
    assert!(middle.values.iter().all(|height| (height - 0.5).abs() < 0.05));
}

#[test]
fn closing_a_hole_brings_back_what_it_took_and_nothing_else() {
    let (kinds, _folder) = every_kind(SIZE, holed_hills);
    for (kind, map) in kinds {
        dab(&map, [250.0, 0.0, 50.0], 30.0, Action::Raise(3.0));
        let before = all_of(&map);
        dab(&map, [255.0, 0.0, 52.0], 9.0, Action::Hole(true));
        dab(&map, [259.0, 0.0, 52.0], 9.0, Action::Hole(true));
        map.set_region(SampleRect::new(UVec2::new(240, 40), UVec2::new(2, 1)), &[f32::NAN; 2]).unwrap();
        let map_now = map.snapshot();
        assert!(map_now.sample(UVec2::new(246, 52)).is_nan() && !map_now.sample(UVec2::new(245, 52)).is_nan());
        dab(&map, [250.0, 0.0, 52.0], 4.0, Action::Paint { layer: Some(1), strength: 1.0 });
        dab(&map, [255.0, 0.0, 52.0], 40.0, Action::Hole(false));
        assert!(all_of(&map) == before && paint_at(&map, 250, 52) == [0; 4], "{kind}");
    }
}

#[test]
fn a_road_is_level_across_at_its_points_heights() {
    let mut random = Rng::with_seed(2);
    for _ in 0..5 {
        let map = whole(SIZE, hills);
        let placement = odd_place(&map);
        let mut spot =
            || placement.position_of(DVec2::new(random.f64(), random.f64()) * 400.0 - 50.0, random.f32() * 50.0);
        let points = [spot(), spot(), spot(), spot()];
        let road = Road { points: &points, width: 7.0, falloff: 5.0, layer: Some(3) };
        let moved = moves(&map, &placement, || _ = map.edit(|map| road.patch(map, &placement)).unwrap());
        for ((before, after), paint) in moved.into_iter().zip(marks_of(&map, Channel::Paint)) {
            let mut nearest: Vec<_> = (points.array_windows())
                .map(|&[from, to]| {
                    let course = (to - from).xz();
                    let on_leg =
                        from.lerp(to, ((before - from).xz().dot(course) / course.length_squared()).clamp(0.0, 1.0));
                    (on_leg.xz().distance(before.xz()), on_leg.y)
                })
                .collect();
            nearest.sort_by(|one, other| one.0.total_cmp(&other.0));
            let (distance, height) = nearest[0];
            if distance < 3.49 && nearest[1].0 > distance + 0.01 {
                assert!((after.y - height).abs() < 1e-3 && paint == [3, 255, 0, 0]);
            } else if distance > 8.51 {
                assert!(after == before && paint == [0; 4]);
            }
        }
    }
}

#[test]
fn the_bank_between_the_legs_of_a_hairpin_has_no_step() {
    let map = whole(SIZE, |_| 0.0);
    let placement = centred(&map.snapshot());
    let points = [[-90.0, 0.0, -8.0], [90.0, 10.0, -8.0], [90.0, 10.0, 8.0], [-90.0, 20.0, 8.0]].map(Vec3::from);
    map.edit(|map| Road { points: &points, width: 4.0, falloff: 30.0, layer: None }.patch(map, &placement)).unwrap();
    let across = map.snapshot().region(SampleRect::new(UVec2::new(70, 132), UVec2::new(1, 17))).unwrap().values;
    assert!(across[16] - across[0] > 18.0 && across.array_windows().all(|[low, high]| (high - low).abs() < 3.5));
}

#[test]
fn a_stamp_stands_where_a_terrain_would() {
    let shape = whole(UVec2::new(41, 21), |at| if at == UVec2::new(20, 10) { f32::NAN } else { at.x as f32 - 20.0 });
    shape.set_cell_size(Vec2::new(1.0, 3.0)).unwrap();
    let (scale, turn) = (Vec3::new(2.0, 0.5, 1.0), Quat::from_rotation_y(2.0));
    let transform = Affine3A::from_scale_rotation_translation(scale, turn, Vec3::new(20.0, 4.0, -9.0));
    for mode in [StampMode::Add, StampMode::Max, StampMode::Min, StampMode::Replace] {
        let map = whole(SIZE, |_| 10.0);
        let (placement, stamp) = (odd_place(&map), Stamp { shape: &shape.snapshot(), transform, mode });
        let mut inside = 0;
        for (before, after) in moves(&map, &placement, || _ = map.edit(|map| stamp.patch(map, &placement)).unwrap()) {
            let local = transform.inverse().transform_point3(before).xz();
            let (part, top) = ((local / Vec2::new(20.0, 30.0)).abs().max_element(), 4.0 + local.x * 0.5);
            let expected = [before.y + local.x * 0.5, before.y.max(top), before.y.min(top), top][mode as usize];
            if !(0.04..=1.001).contains(&part) {
                assert_eq!(after, before);
            } else if (0.11..0.79).contains(&part) {
                assert!((after.y - expected).abs() < 1e-3, "{mode:?}");
                inside += 1;
            }
        }
        assert!(inside > 2000);
    }
}

#[test]
fn a_stamp_under_a_long_thin_map_fetches_few_pages() {
    let (map, shape) = (whole(UVec2::splat(65), |_| 0.0), Snapshot::of_endless_noise(1));
    map.set_cell_size(Vec2::new(500.0, 0.25)).unwrap();
    let placement = centred(&map.snapshot());
    let stamp = Stamp { shape: &shape, transform: Affine3A::IDENTITY, mode: StampMode::Replace };
    map.edit(|map| stamp.patch(map, &placement)).unwrap();
    assert_eq!(map.snapshot().sample(UVec2::splat(32)), shape.sample(shape.size() / 2));
    assert!(shape.cached_bytes() < 12 << 20, "{} bytes", shape.cached_bytes());
}

#[test]
fn gentle_paint_gets_there_and_a_third_layer_leaves_no_edge() {
    let map = whole(UVec2::splat(65), |_| 0.0);
    let paint = |layer, radius, strength| dab(&map, [32.0, 0.0, 32.0], radius, Action::Paint { layer, strength });
    paint(Some(0), 90.0, 0.6);
    paint(Some(31), 90.0, 0.3);
    assert_eq!(paint_at(&map, 32, 32), [0, 107, 31, 78], "0.42 and 0.3 of 255; rounding favours the brush");
    paint(Some(7), 30.0, 1.0);
    let weights = |x| {
        let ([first, weight, second, other], mut all) = (paint_at(&map, x, 32), [0; 32]);
        all[usize::from(second)] = other;
        all[usize::from(first)] = weight;
        all
    };
    assert!((0..64).all(|x| weights(x).iter().zip(weights(x + 1)).all(|(one, other)| one.abs_diff(other) < 45)));
    for (layer, expected) in [(Some(2), [2, 255, 0, 0]), (None, [0; 4])] {
        (0..400).for_each(|_| paint(layer, 4.0, 0.01));
        assert_eq!(paint_at(&map, 32, 32), expected);
    }
    for color in [[255, 128, 0], [255; 3]] {
        (0..300).for_each(|_| dab(&map, [0.0; 3], 4.0, Action::Tint { color, strength: 0.01 }));
        assert_eq!(marks_of(&map, Channel::Tint)[0][..3], color.map(|level| 255 - level));
    }
}

#[test]
fn a_refined_map_blends_its_bases_paint() {
    let base = whole(UVec2::splat(9), |_| 0.0);
    let view = View::Refined(Refinement { factor: 4, roughness: 0.0, seed: 0 });
    let fine = Map::new(Snapshot::of_view(&base, view, no_faults()).unwrap());
    dab(&base, [4.0, 0.0, 4.0], 0.9, Action::Paint { layer: Some(5), strength: 1.0 });
    assert_eq!([12, 14, 16, 19, 20].map(|x| paint_at(&fine, x, 16)[1]), [0, 127, 255, 63, 0]);
    let coarse = Lattice { first: UVec2::ZERO, step: 8, count: UVec2::splat(5) };
    assert_eq!(fine.snapshot().marks(Channel::Paint, coarse).unwrap()[12], [5, 255, 0, 0]);
}

#[test]
fn too_much_is_refused_and_changes_nothing() {
    let map = Map::new(Snapshot::of_endless_noise(1));
    let (placement, ends) = (centred(&map.snapshot()), [Vec3::splat(-3e38), Vec3::splat(3e38)]);
    let dab = |radius, action| {
        map.edit(|map| Dab { centre: Vec3::ZERO, radius, profile: Profile::Soft }.patch(action, map, &placement))
    };
    assert!(matches!(dab(1e5, Action::Smooth(1.0)), Err(Error::Area(..))));
    assert!(matches!(dab(3.0, Action::Raise(1e35)), Err(Error::Height(_))));
    for (points, width) in [(ends, 1.0), ([Vec3::ZERO, Vec3::X], 1e6)] {
        assert!(
            map.edit(|map| Road { points: &points, width, falloff: 0.0, layer: None }.patch(map, &placement)).is_err()
        );
    }
    assert_eq!(map.snapshot().revision(), 0);
}

#[test]
fn a_strip_across_a_world_is_refused_though_it_has_few_samples() {
    let map = Map::new(Snapshot::of_endless_noise(1));
    map.set_cell_size(Vec2::new(1e9, 1.0)).unwrap();
    let (placement, shape) = (centred(&map.snapshot()), Snapshot::of_endless_noise(2));
    let stamp = Stamp { shape: &shape, transform: Affine3A::IDENTITY, mode: StampMode::Add };
    assert!(matches!(map.edit(|map| stamp.patch(map, &placement)), Err(Error::Strip(..))));
    let dab = Dab { centre: Vec3::ZERO, radius: 1e6, profile: Profile::Soft };
    assert!(matches!(map.edit(|map| dab.patch(Action::Raise(1.0), map, &placement)), Err(Error::Strip(..))));
    let row = |length| shape.region(SampleRect::new(UVec2::ZERO, UVec2::new(length, 1)));
    assert_eq!(row(262_144).unwrap().values.len(), 262_144);
    assert!(matches!(row(262_145), Err(Error::Strip(..))));
}

/// Saved games and peers rely on these bits, on every platform.
#[test]
fn brushes_give_the_same_bits_on_every_kind_of_map() {
    let ground = |at: UVec2| ((at.x * at.x * 3 + at.y * 17) % 101) as f32 / 8.0 + at.x as f32 / 4.0;
    let (kinds, _folder) = every_kind(SIZE, ground);
    for (kind, map) in kinds {
        map.set_budget(LEAST_BUDGET);
        let mut random = Rng::with_seed(3);
        (0..150).for_each(|_| random_edit(&map, &mut random, SampleRect::new(UVec2::splat(180), UVec2::splat(130))));
        let (heights, marks) = state_of(&map);
        let bytes: Vec<_> = heights.into_iter().map(u32::to_le_bytes).chain(marks.concat()).flatten().collect();
        assert_eq!(XxHash3_64::oneshot(&bytes), 10_700_459_163_508_632_643, "{kind}");
    }
}
