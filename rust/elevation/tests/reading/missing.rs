//! Which samples are missing, and how they are filled.

use glam::UVec2;
use quadland_elevation::{ByteOrder, Elevation, Options, SampleType, from_pixels};

use crate::{assert_heights, assert_refused, hills, options, read, with_holes, write};

fn load(columns: usize, values: &[f64], options: &Options) -> Elevation {
    let size = UVec2::new(columns as u32, (values.len() / columns) as u32);
    from_pixels(&write::raw(values, SampleType::F64, ByteOrder::Little), size, SampleType::F64, 1, options).unwrap()
}

fn steepest_step(map: &Elevation) -> f32 {
    let columns = map.size.x as usize;
    let across = map.heights.chunks(columns).flat_map(|row| row.windows(2).map(|pair| pair[0] - pair[1]));
    let down = map.heights.iter().zip(&map.heights[columns..]).map(|(upper, lower)| upper - lower);
    across.chain(down).map(f32::abs).fold(0.0, f32::max)
}

#[test]
fn what_counts_as_missing() {
    let missing = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1.1e30, -3.4e38, 1e300, -32_768.0, 42.0];
    let valid = [-32_767.0, -9999.0, 0.0, 32_768.0, 9e29, -11_000.0, 41.99, 1e-40];
    let mut options = with_holes();
    options.nodata_value = Some(42.0);
    assert_heights(&load(8, &[missing, valid].concat(), &options), &[[f64::NAN; 8], valid].concat(), 0.0);
}

#[test]
fn the_option_names_a_stored_value_and_adds_to_the_files_marker() {
    let mut zero =
        options(|options| (options.nodata_value, options.height_range) = (Some(0.0), [-100.0, 155.0].into()));
    zero.nodata = with_holes().nodata;
    let picture = write::png((2, 2), png::ColorType::Grayscale, png::BitDepth::Eight, &[0.0, 100.0, 101.0, 255.0]);
    assert_heights(&read(picture, "a.png", &zero), &[f64::NAN, 0.0, 1.0, 155.0], 1e-5);
    let grid = write::ascii((2, 2), &[0.0, -9999.0, 1.0, 2.0]);
    assert_heights(&read(grid, "a.asc", &zero), &[f64::NAN, f64::NAN, 1.0, 2.0], 0.0);
}

#[test]
fn filling_keeps_the_known_heights_and_their_range() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..400 {
        let (columns, rows, share) = (random.usize(2..70), random.usize(2..40), random.f64());
        let (low, spread) = (random.f64() * 2000.0 - 1000.0, [0.0, 1e-3, 500.0, 1e29][random.usize(..4)]);
        let mut values: Vec<f64> = (0..columns * rows)
            .map(|_| if random.f64() < share { f64::NAN } else { low + spread * random.f64() })
            .collect();
        values[random.usize(..columns * rows)] = low;
        let highest = values.iter().copied().fold(low, f64::max);
        for (height, value) in load(columns, &values, &Options::default()).heights.into_iter().zip(values) {
            assert!((low as f32..=highest as f32).contains(&height) && (value.is_nan() || height == value as f32));
        }
    }
}

#[test]
fn a_gap_in_a_slope_is_bridged_with_no_step_at_its_rim() {
    let slope: Vec<f64> = (0..200 * 150).map(|index| f64::from(index % 200 + index / 200)).collect();
    for (radius, tolerance) in [(0.5, 1e-3), (4.0, 0.5), (50.0, 5.0)] {
        let mut values = slope.clone();
        let in_gap = |index: &usize| ((index % 200) as f64 - 93.0).hypot((index / 200) as f64 - 71.0) < radius;
        (0..values.len()).filter(in_gap).for_each(|index| values[index] = f64::NAN);
        let map = load(200, &values, &Options::default());
        assert_heights(&map, &slope, tolerance);
        assert!(steepest_step(&map) < 1.6, "radius {radius}: {}", steepest_step(&map));
    }
}

#[test]
fn a_map_that_is_nine_tenths_missing_has_no_spike() {
    let (ground, mut random) = (hills(500, 400, 0.0, 1000.0), fastrand::Rng::with_seed(2));
    let steepest = steepest_step(&load(500, &ground, &Options::default()));
    let scattered: Vec<f64> = ground.iter().map(|&height| if random.f64() < 0.9 { f64::NAN } else { height }).collect();
    let one_corner: Vec<f64> = (0..ground.len())
        .map(|index| if index % 500 < 160 && index / 500 < 125 { ground[index] } else { f64::NAN })
        .collect();
    for values in [scattered, one_corner] {
        let step = steepest_step(&load(500, &values, &Options::default()));
        assert!(step < 5.0 * steepest, "a step of {step} on ground whose steepest is {steepest}");
    }
}

#[test]
fn a_map_with_no_height_cannot_be_filled() {
    let void = write::ascii((3, 2), &[-9999.0; 6]);
    assert_refused(&void, "void.asc", &Options::default(), &["every sample is missing"]);
    assert_heights(&read(&void, "void.asc", &with_holes()), &[f64::NAN; 6], 0.0);
}
