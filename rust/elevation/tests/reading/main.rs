//! Every format and form, on small files that the tests write.

mod archives;
mod ascii;
mod beside;
mod export;
mod folder;
mod geo;
mod headerless;
mod joins;
mod location;
mod memory;
mod missing;
mod mutation;
mod pictures;
mod tiffs;
mod unpacking;
mod windows;
mod write;
mod xyz;

use std::io::Cursor;

use glam::Vec2;
use quadland_elevation::{Elevation, Error, Missing, Options};

/// The default options, after `change`.
fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

fn with_holes() -> Options {
    options(|options| options.nodata = Missing::Hole)
}

fn try_read(file: impl AsRef<[u8]>, name: &str, options: &Options) -> Result<Elevation, Error> {
    quadland_elevation::read(&mut Cursor::new(file), name, options)
}

#[track_caller]
fn read(file: impl AsRef<[u8]>, name: &str, options: &Options) -> Elevation {
    match try_read(file, name, options) {
        Ok(map) => map,
        Err(error) => panic!("{name}: {error}"),
    }
}

/// Checks that the file is refused with a message that has each of `parts`.
#[track_caller]
fn assert_refused(file: impl AsRef<[u8]>, name: &str, options: &Options, parts: &[&str]) {
    let Err(error) = try_read(file, name, options) else { panic!("{name} was read, but should fail with {parts:?}") };
    assert!(parts.iter().all(|part| error.to_string().contains(part)), "{name}: \"{error}\" lacks some of {parts:?}");
}

/// NaN matches NaN.
#[track_caller]
fn assert_heights(map: &Elevation, expected: &[f64], tolerance: f64) {
    assert_eq!(map.heights.len(), expected.len());
    for (index, (&height, &expected)) in map.heights.iter().zip(expected).enumerate() {
        let matches = (height.is_nan() && expected.is_nan()) || f64::from(height - expected as f32).abs() <= tolerance;
        assert!(matches, "sample {index} is {height}, not {expected}");
    }
}

#[track_caller]
fn assert_cell_size(map: &Elevation, width: f32, depth: f32) {
    let ratio = map.cell_size.expect("the file has a cell size") / Vec2::new(width, depth);
    assert!(ratio.abs_diff_eq(Vec2::ONE, 1e-3), "cells are {:?}, not {width} x {depth}", map.cell_size);
}

/// Smooth ground within `low..=high`, row by row, that no flip or transposition leaves the same.
fn hills(columns: usize, rows: usize, low: f64, high: f64) -> Vec<f64> {
    let height = |x: usize, z: usize| 0.5 + 0.3 * (x as f64 / 11.0 + 1.0).sin() + 0.2 * (z as f64 / 7.0).cos();
    (0..columns * rows).map(|index| low + (high - low) * height(index % columns, index / columns)).collect()
}

fn whole_hills(columns: usize, rows: usize, low: f64, high: f64) -> Vec<f64> {
    hills(columns, rows, low, high).into_iter().map(f64::round).collect()
}

fn scaled(values: &[f64], factor: f64) -> Vec<f64> {
    values.iter().map(|value| value * factor).collect()
}

/// Each value, followed by the other bands of its pixel.
fn with_bands<const N: usize>(values: &[f64], pixel: impl Fn(f64) -> [f64; N]) -> Vec<f64> {
    values.iter().flat_map(|&value| pixel(value)).collect()
}
