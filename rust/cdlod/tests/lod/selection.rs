//! Which squares are chosen.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use proptest::prelude::*;
use quadland_cdlod::{Camera, Cdlod, CdlodConfig, Heightfield, Patch, Region, SampleRect, Viewer};

use crate::scenes::{cases, config, rough_map, scenes};

/// The level over each cell, row by row. Panics on a gap or an overlap.
fn levels(cdlod: &Cdlod, camera: Camera) -> Vec<u32> {
    let cells = cdlod.region().cells();
    let mut levels = vec![None; cells.element_product() as usize];
    for patch in cdlod.select(camera) {
        assert!((patch.origin + patch.size).cmple(cells).all() && patch.size.min_element() > 0, "{patch:?}");
        for cell in SampleRect::new(patch.origin, patch.size).samples() {
            assert_eq!(levels[(cell.y * cells.x + cell.x) as usize].replace(patch.level), None, "overlap at {cell}");
        }
    }
    levels.into_iter().map(|level| level.expect("a gap")).collect()
}

fn patch_over(cdlod: &Cdlod, camera: Camera, cell: UVec2) -> Patch {
    let holds = |patch: &Patch| cell.cmpge(patch.origin).all() && cell.cmplt(patch.origin + patch.size).all();
    cdlod.select(camera).into_iter().find(holds).unwrap()
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn squares_cover_the_map_once_and_neighbours_differ_by_one_level_at_most(scene in scenes()) {
        let levels = levels(&scene.cdlod, scene.camera());
        let width = scene.cdlod.region().cells().x as usize;
        let beside = levels.chunks(width).flat_map(|row| row.iter().zip(&row[1..]));
        let below = levels.iter().zip(&levels[width..]);
        prop_assert!(beside.chain(below).all(|(a, b)| a.abs_diff(*b) <= 1));
    }

    #[test]
    fn the_same_camera_gives_the_same_squares(scene in scenes()) {
        let first = scene.cdlod.select(scene.camera());
        let mut reused = scene.cdlod.select(scene.camera_at(Vec3::ZERO));
        scene.cdlod.select_into(scene.camera(), &mut reused);
        prop_assert_eq!(first, reused);
    }

    #[test]
    fn coming_down_over_a_point_never_gives_fewer_squares(scene in scenes()) {
        let over = scene.positions[0];
        let ground = scene.field.filled_sample((over.xz() / scene.field.cell_size()).round().as_uvec2());
        let count_at = |altitude: f32| scene.cdlod.select(scene.camera_at(over.with_y(ground + altitude))).len();
        let counts: Vec<_> = (0..60).map(|step| count_at(1e5 * 0.8f32.powi(step))).collect();
        prop_assert!(counts.is_sorted(), "{counts:?}");
        prop_assert_eq!(counts[0], 1);
    }

    #[test]
    fn nearing_a_point_never_coarsens_the_square_over_it(scene in scenes(), x in 0.0f32..1.0, z in 0.0f32..1.0) {
        let cells = scene.cdlod.region().cells();
        let cell = (Vec2::new(x, z) * cells.as_vec2()).as_uvec2().min(cells - 1);
        let start = scene.camera().viewers()[0];
        let level_at = |left: f32| {
            let viewer = Viewer::new((cell.as_vec2() + 0.5).lerp(start.cell(), left), start.clearance() * left);
            patch_over(&scene.cdlod, viewer.into(), cell).level
        };
        let outwards: Vec<_> = (0..=30).map(|step| level_at(step as f32 / 10.0)).collect();
        prop_assert!(outwards.is_sorted(), "{outwards:?}");
        prop_assert_eq!(outwards[0], 0);
    }

    #[test]
    fn each_viewer_gets_at_least_the_detail_that_it_would_get_alone(scene in scenes()) {
        let together = levels(&scene.cdlod, scene.camera());
        for &viewer in scene.camera().viewers() {
            prop_assert!(together.iter().zip(levels(&scene.cdlod, viewer.into())).all(|(&shared, alone)| shared <= alone));
        }
    }

    #[test]
    fn the_morph_runs_continuously_from_0_to_1_before_a_square_gives_way(scene in scenes()) {
        let cdlod = scene.cdlod;
        let centre = patch_over(&cdlod, Viewer::new(Vec2::ZERO, 0.0).into(), UVec2::ZERO).size.as_vec2() / 2.0;
        let rising_by = |clearance| patch_over(&cdlod, Viewer::new(centre, clearance).into(), UVec2::ZERO);
        let range = cdlod.morph_range(0);

        prop_assert_eq!((rising_by(0.0).morph, rising_by(range.x * 0.999).morph), (0.0, 0.0));
        for step in 0..=20 {
            let share = step as f32 / 20.0;
            let patch = rising_by(range.x + (range.y - range.x) * share);
            prop_assert_eq!((patch.level, patch.morph_range), (0, range));
            prop_assert!((patch.morph - share).abs() < 1e-3);
        }
        let beyond = rising_by(range.y * 1.001);
        prop_assert_eq!(beyond.level, cdlod.top_level().min(1));
        prop_assert_eq!(beyond.morph, 1.0 - beyond.level as f32);
    }

    #[test]
    fn a_small_move_changes_the_clearance_by_little(scene in scenes(), step in prop::array::uniform3(-0.1f32..0.1)) {
        let clearance = |position| scene.camera_at(position).viewers()[0].clearance();
        let change = clearance(scene.positions[0] + Vec3::from(step)) - clearance(scene.positions[0]);
        prop_assert!(change.abs() <= Vec3::from(step).length() / scene.field.cell_size().min_element() + 1e-3);
    }
}

#[test]
fn a_closer_camera_gives_more_squares() {
    let cdlod = Cdlod::new(Region::new(UVec2::splat(4096)), CdlodConfig::default());
    let count_at = |clearance| cdlod.select(Viewer::new(Vec2::splat(2000.0), clearance).into()).len();
    let counts = [20_000.0, 2500.0, 600.0, 150.0, 2.0].map(count_at);
    assert!(counts.is_sorted_by(|far, near| far < near), "{counts:?}");
}

#[test]
fn settings_that_would_crack_are_adjusted_and_the_defaults_are_not() {
    let used = |config| Cdlod::new(Region::new(UVec2::splat(500)), config).config();
    assert_eq!(used(CdlodConfig::default()), CdlodConfig::default());
    assert_eq!([0, 3, 24, u32::MAX].map(|size| used(config(size, 96.0, 0.3)).patch_size), [2, 4, 32, 256]);
    for range in [f32::NAN, -1.0, 10.0] {
        assert!((used(config(16, range, 0.3)).detail_range - 64.7).abs() < 0.1);
    }
    assert_eq!([-1.0, 1.0, f32::NAN].map(|ratio| used(config(16, 96.0, ratio)).morph_ratio), [0.01, 0.95, 0.3]);
}

#[test]
fn no_settings_select_without_bound() {
    let cdlod = Cdlod::new(Region::new(UVec2::splat(16_384)), config(2, f32::INFINITY, 0.3));
    assert!(cdlod.select(Viewer::new(Vec2::splat(8000.0), 0.0).into()).len() < 1_000_000);
}

#[test]
fn a_camera_that_is_nowhere_gets_one_square() {
    let field = rough_map(UVec2::splat(100), 0);
    let cdlod = Cdlod::new(Region::of(&field), CdlodConfig::default());
    for position in [Vec3::NAN, Vec3::INFINITY, Vec3::MAX, Vec3::Y * f32::NAN] {
        let patches = cdlod.select(cdlod.camera_at(position, &field, Vec3::ZERO, 1.0));
        assert_eq!((patches.len(), patches[0].morph), (1, 1.0), "{position}");
    }
}

#[test]
fn clearance_follows_the_origin_the_cell_size_and_any_vertical_scale() {
    let mut field = Heightfield::new(UVec2::splat(3), vec![10.0; 9]).unwrap();
    field.set_cell_size(Vec2::new(1.0, 4.0)).unwrap();
    let cdlod = Cdlod::new(Region::of(&field), CdlodConfig::default());
    for scale in [1.0, 3.0, 0.0, -2.0] {
        let viewer = cdlod.viewer_at(Vec3::new(6.0, 10.0 * scale + 13.0, 9.0), &field, Vec3::splat(5.0), scale);
        assert_eq!(viewer.cell(), Vec2::ONE);
        assert!((viewer.clearance() - 4.0).abs() < 1e-5, "{viewer:?} at a scale of {scale}");
    }
}

#[test]
fn a_camera_has_from_one_to_four_viewers() {
    let counts = [0, 1, 4, 5].map(|count| Camera::from_viewers(&vec![Viewer::new(Vec2::ZERO, 0.0); count]));
    assert_eq!(counts.map(|camera| camera.map(|camera| camera.viewers().len())), [None, Some(1), Some(4), None]);
}
