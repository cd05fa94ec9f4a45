//! Headerless samples, whose size and byte order must be given or worked out.

use std::io::{Read, Seek};

use glam::UVec2;

use super::Input;
use crate::error::{Error, Result};
use crate::grid::Grid;
use crate::options::Options;
use crate::pixels::{Converter, Layout, Units};
use crate::sample::{ByteOrder, SampleType};

/// Below this side, too many lengths are square by chance for nameless data to be taken as RAW.
const SMALLEST_LIKELY_SIDE: u64 = 33;

pub(super) fn read(input: &mut Input, length: u64, usual_type: SampleType, options: &Options) -> Result<Grid> {
    let sample_type = options.sample_type.unwrap_or(usual_type);
    let mut grid = grid_of_length(length, sample_type, options.size)?;
    let order = match options.byte_order {
        Some(order) => order,
        None if sample_type.bytes() == 1 => ByteOrder::Little,
        None => smoother_order(input, &grid, sample_type)?,
    };
    input.rewind()?;
    let layout = Layout::picture(sample_type, order, 1);
    Converter::new(layout, Units::usual_for(sample_type), None, options)?.read_rows(input, &mut grid)?;
    Ok(grid)
}

/// The type that makes a fair-sized square of `length` bytes. No length is square in both.
pub(super) fn likely_sample_type(length: u64) -> Option<SampleType> {
    let is_likely = |side| side >= SMALLEST_LIKELY_SIDE;
    [SampleType::U16, SampleType::F32].into_iter().find(|&kind| square_side(length, kind).is_some_and(is_likely))
}

/// An empty grid that `length` bytes fill exactly: of `size`, or else square.
pub(super) fn grid_of_length(length: u64, sample_type: SampleType, size: Option<UVec2>) -> Result<Grid> {
    let found = format!("the file has {length} bytes");
    let (bytes, name) = (sample_type.bytes() as u64, name_of(sample_type));
    let mismatch = match (size.map(|size| size.as_u64vec2()), square_side(length, sample_type)) {
        (None, Some(side)) => return Grid::new(side, side),
        (None, None) => {
            format!("{found}, which is not a square of {name} samples: it is cut off, or needs the option `size`")
        }
        (Some(size), _) => {
            Grid::check_size(size.x, size.y)?;
            let needed = size.x * size.y * bytes;
            if needed == length {
                return Grid::new(size.x, size.y);
            }
            format!("{found}, but {} x {} {name} samples need {needed}", size.x, size.y)
        }
    };
    Err(Error::WrongLength(format!("{mismatch}. {}", sizes_that_fit(length, sample_type))))
}

fn square_side(length: u64, sample_type: SampleType) -> Option<u64> {
    let bytes = sample_type.bytes() as u64;
    let side = (length / bytes).isqrt();
    (side * side * bytes == length).then_some(side)
}

fn name_of(sample_type: SampleType) -> String {
    format!("{sample_type:?}").to_lowercase()
}

/// Advice on what a file of `length` bytes could be, or could have been before it was cut off.
fn sizes_that_fit(length: u64, sample_type: SampleType) -> String {
    let bytes = sample_type.bytes() as u64;
    let (count, side) = (length / bytes, (length / bytes).isqrt());
    let divides = |rows: &u64| length.is_multiple_of(rows * bytes);
    let mut fits: Vec<String> =
        (2..=side).rev().filter(divides).take(6).map(|rows| format!("{} x {rows}", count / rows)).collect();
    for other in [SampleType::U8, SampleType::U16, SampleType::F32].into_iter().filter(|&other| other != sample_type) {
        let square = square_side(length, other).filter(|&side| side >= 2);
        fits.extend(square.map(|side| format!("{side} x {side} with `sample_type` \"{}\"", name_of(other))));
    }
    let square = |side: u64| format!("{side} x {side} ({} bytes)", side * side * bytes);
    let squares = format!("The nearest squares are {} and {}", square(side.max(2)), square(side.max(2) + 1));
    if fits.is_empty() { squares } else { format!("Sizes that fit, either way round: {}. {squares}", fits.join(", ")) }
}

/// How unlike ground the samples are in one byte order. Less is smoother.
#[derive(Default, PartialEq, PartialOrd)]
struct Roughness {
    /// Floats in the wrong order are mostly vast or minute, and minute ones would pass for a smooth plain.
    absurd_values: u64,
    /// The root of each step, summed, so that a few cliffs and voids count for less than noise everywhere.
    steps: f64,
}

fn smoother_order(input: &mut Input, grid: &Grid, sample_type: SampleType) -> Result<ByteOrder> {
    let mut tallies = [ByteOrder::Little, ByteOrder::Big].map(|order| (order, Roughness::default(), 0.0));
    let (mut bytes, mut values) = (vec![0; grid.columns * sample_type.bytes()], Vec::new());
    let mut is_widened_u8 = sample_type == SampleType::U16;
    for _ in 0..grid.rows {
        input.read_exact(&mut bytes)?;
        is_widened_u8 = is_widened_u8 && bytes.iter().step_by(2).all(|&low_byte| low_byte == 0);
        for (order, roughness, previous) in &mut tallies {
            sample_type.decode(&bytes, *order, &mut values);
            for &value in &values {
                if value == 0.0 || (1e-20..1e12).contains(&value.abs()) {
                    roughness.steps += (value - *previous).abs().sqrt();
                    *previous = value;
                } else {
                    roughness.absurd_values += 1;
                }
            }
        }
    }
    // Eight bits widened to sixteen have the same shape in both orders, and the wrong one only flattens it.
    let [(_, little, _), (_, big, _)] = tallies;
    Ok(if big < little && !is_widened_u8 { ByteOrder::Big } else { ByteOrder::Little })
}
