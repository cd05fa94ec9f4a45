use fastrand::Rng;
use glam::{UVec2, Vec2, Vec3};
use quadland_cdlod::{HeightRange, Heightfield, HeightfieldError, SampleRect};

use crate::maps::{between, random_heights, random_rect, random_size};

fn bits(heights: &[f32]) -> Vec<u32> {
    heights.iter().map(|height| height.to_bits()).collect()
}

fn assert_matches(field: &Heightfield, model: &[f32]) {
    assert_eq!(bits(&field.region(field.rect()).unwrap()), bits(model));
    assert_eq!(field.height_range(), HeightRange::of(model.iter().copied()));
    assert_eq!(field.has_holes(), model.iter().any(|height| height.is_nan()));
    let holes = field.rect().samples().zip(model).filter(|(_, height)| height.is_nan()).map(|(sample, _)| sample);
    assert!(field.holes_in(field.rect()).eq(holes));
    assert!(field.filled_heights().iter().all(|height| height.is_finite()));
    for side in [1, 4, 8, 16, 64, 256] {
        for square in SampleRect::new(UVec2::ZERO, (field.size() - 2) / side + 1).samples() {
            let heights = field.square(square * side, side).samples().map(|sample| field.filled_sample(sample));
            assert_eq!(field.bounds(square * side, side), HeightRange::of(heights));
        }
        assert_eq!(field.bounds(field.size() - 1, side), None);
    }
}

#[test]
fn samples_holes_and_bounds_follow_any_edits() {
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let size = random_size(rng);
        let mut model = random_heights(rng, size);
        let mut field = Heightfield::new(size, model.clone()).unwrap();
        for _ in 0..6 {
            assert_matches(&field, &model);
            let (rect, before) = (random_rect(rng, size), field.clone());
            let heights = random_heights(rng, rect.size());
            let changed = field.set_region(rect, &heights).unwrap();
            rect.samples().zip(heights).for_each(|(at, height)| model[(at.y * size.x + at.x) as usize] = height);

            let moved = field.rect().samples().filter(|&at| field.filled_sample(at) != before.filled_sample(at));
            assert_eq!(moved.fold(changed, |all, at| all.union(SampleRect::new(at, UVec2::ONE))), changed);
            assert!(changed.area() <= rect.grown(2).area());
        }
    }
}

#[test]
fn a_map_large_enough_for_threads_has_the_same_bounds() {
    let size = UVec2::new(1100, 300);
    let heights =
        random_heights(&mut Rng::with_seed(5), size).iter().zip(0..).map(|(h, i)| h + (i % 997) as f32).collect();
    assert_matches(&Heightfield::new(size, Vec::clone(&heights)).unwrap(), &heights);
}

#[test]
fn stand_ins_stay_near_the_ground_round_them() {
    let size = UVec2::splat(64);
    let ramp = |at: UVec2| 3000.0 + at.x as f32;
    let is_hole = |at: UVec2| (2..60).contains(&at.x) && (30..34).contains(&at.y);
    let heights = SampleRect::new(UVec2::ZERO, size).samples().map(|at| if is_hole(at) { f32::NAN } else { ramp(at) });
    let field = Heightfield::new(size, heights.collect()).unwrap();
    assert!(field.rect().samples().all(|at| (field.filled_sample(at) - ramp(at)).abs() < 2.0));
}

#[test]
fn a_map_that_is_all_hole_has_no_range() {
    let field = Heightfield::new(UVec2::splat(20), vec![f32::NAN; 400]).unwrap();
    assert_matches(&field, &[f32::NAN; 400]);
}

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    for size in [UVec2::new(1, 5), UVec2::ZERO, UVec2::MAX, UVec2::splat(100_000)] {
        assert_eq!(Heightfield::new(size, Vec::new()).unwrap_err(), HeightfieldError::Size(size));
    }
    let mut field = Heightfield::new(UVec2::splat(2), vec![1.0; 4]).unwrap();
    let whole = field.rect();
    assert!(matches!(field.set_region(whole, &[0.0; 3]), Err(HeightfieldError::Count { found: 3, .. })));
    assert!(matches!(field.set_region(whole.grown(1), &[0.0; 9]), Err(HeightfieldError::Region { .. })));
    let infinite = [0.0, f32::NAN, f32::NEG_INFINITY, 0.0];
    assert!(matches!(field.set_region(whole, &infinite), Err(HeightfieldError::Height { index: 2, .. })));
    for side in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(field.set_cell_size(Vec2::new(1.0, side)).is_err());
    }
    assert_matches(&field, &[1.0; 4]);
    assert_eq!(field.cell_size(), Vec2::ONE);
}

#[test]
fn the_distance_to_the_bounds_is_that_of_the_nearest_box() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let size = random_size(rng);
        let field = Heightfield::new(size, random_heights(rng, size)).unwrap();
        let point = Vec3::from([(); 3].map(|()| between(rng, -60.0, 150.0)));
        let (scale, side) = (Vec3::new(1.0, between(rng, 0.0, 3.0), between(rng, 0.5, 2.0)), 8 << rng.u32(0..5));
        let distances = SampleRect::new(UVec2::ZERO, (size - 2) / side + 1).samples().map(|square| {
            let (rect, range) = (field.square(square * side, side), field.bounds(square * side, side).unwrap());
            let low = Vec3::new(rect.start.x as f32, range.min, rect.start.y as f32);
            let high = Vec3::new(rect.end.x as f32 - 1.0, range.max, rect.end.y as f32 - 1.0);
            ((point - point.clamp(low, high)) * scale).length()
        });
        assert_eq!(field.distance_to_bounds(point, scale, side), distances.fold(f32::INFINITY, f32::min));
    }
}
