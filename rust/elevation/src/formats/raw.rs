//! Headerless samples, whose size and byte order must be given or worked out.

use std::io::{Read, Seek, SeekFrom};

use glam::UVec2;

use super::flat::Flat;
use super::{Context, Header, Input, Values};
use crate::description::Description;
use crate::error::{Error, Result};
use crate::grid::Grid;
use crate::pixels::require_grey;
use crate::sample::{ByteOrder, SampleType};
use crate::window::Window;

/// Below this side, too many lengths are square by chance for nameless data to be taken as RAW.
const SMALLEST_LIKELY_SIDE: u64 = 33;

/// The rows that are looked at to guess how a file is stored, and the samples in each.
const GLANCE: UVec2 = UVec2::new(4096, 32);

/// `named_type` is the one that the file's extension promises.
pub(super) fn open(
    input: &mut Input,
    length: u64,
    named_type: Option<SampleType>,
    context: &Context,
) -> Result<Header> {
    let options = context.options;
    require_grey(options.encoding)?;
    let sample_type = match (options.sample_type.or(named_type), options.size) {
        (Some(sample_type), _) => sample_type,
        (None, Some(size)) if size.as_u64vec2().element_product() == length => SampleType::U8,
        (None, None) if is_square_of_bytes(input, length)? => SampleType::U8,
        (None, _) => SampleType::U16,
    };
    let size = size_of_length(length, sample_type, options.size, context)?;
    let mut flat = Flat::packed(sample_type, ByteOrder::Little, size.x);
    flat.order = options.byte_order.map_or_else(|| smoother_order(input, &flat, size), Ok)?;
    Ok(Header::new(size, Values::usual_for(sample_type), Description::default(), flat))
}

/// The type that makes a fair-sized square of `length` bytes. No length is square in both `U16` and `F32`.
pub(super) fn likely_sample_type(input: &mut Input, length: u64) -> Result<Option<SampleType>> {
    let is_likely = |kind| square_side(length, kind).is_some_and(|side| side >= SMALLEST_LIKELY_SIDE);
    let wider = [SampleType::U16, SampleType::F32].into_iter().find(|&kind| is_likely(kind));
    let is_bytes = wider.is_none() && is_likely(SampleType::U8) && is_square_of_bytes(input, length)?;
    Ok(wider.or(is_bytes.then_some(SampleType::U8)))
}

/// An even square of bytes is also a square of floats, or an oblong of words. But in those, a byte is more like the one
/// a sample away than like its neighbour.
fn is_square_of_bytes(input: &mut Input, length: u64) -> Result<bool> {
    let Some(side) = square_side(length, SampleType::U8) else { return Ok(false) };
    let (mut unlikeness, mut bytes) = ([0u64; 2], vec![0; side.min(GLANCE.x.into()) as usize]);
    for row in (0..side).step_by(side.div_ceil(GLANCE.y.into()) as usize) {
        input.seek(SeekFrom::Start(row * side + (side - bytes.len() as u64) / 2))?;
        input.read_exact(&mut bytes)?;
        for run in bytes.windows(5) {
            unlikeness[0] += u64::from(run[0].abs_diff(run[1]));
            unlikeness[1] += u64::from(run[0].abs_diff(run[4]));
        }
    }
    Ok(!side.is_multiple_of(2) || unlikeness[0] * 10 <= unlikeness[1] * 11)
}

/// The size that `length` bytes fill exactly: `size`, or else a square.
pub(super) fn size_of_length(
    length: u64,
    sample_type: SampleType,
    size: Option<UVec2>,
    context: &Context,
) -> Result<UVec2> {
    let found = format!("the file has {length} bytes");
    let (bytes, name) = (sample_type.bytes() as u64, name_of(sample_type));
    let mismatch = match (size.map(|size| size.as_u64vec2()), square_side(length, sample_type)) {
        (None, Some(side)) => return context.check_size(side, side),
        (None, None) => {
            format!("{found}, which is not a square of {name} samples: it is cut off, or needs the option `size`")
        }
        (Some(size), _) => {
            let checked = context.check_size(size.x, size.y)?;
            let needed = size.x * size.y * bytes;
            if needed == length {
                return Ok(checked);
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

/// The byte order in which the samples of `flat` are more like ground. A glance settles it for all but the plainest files.
pub(super) fn smoother_order(input: &mut Input, flat: &Flat, size: UVec2) -> Result<ByteOrder> {
    if flat.sample_type.bytes() == 1 {
        return Ok(ByteOrder::Little);
    }
    let margin = size.x.saturating_sub(GLANCE.x) / 2;
    let rows = (0..size.y).step_by(size.y.div_ceil(GLANCE.y) as usize).collect();
    let (order, is_clear) =
        compare_orders(input, flat, &Window { columns: (margin..size.x - margin).collect(), rows })?;
    if is_clear || Grid::check_size(size.x.into(), size.y.into()).is_err() {
        return Ok(order);
    }
    Ok(compare_orders(input, flat, &Window::rect(UVec2::ZERO, size))?.0)
}

/// The smoother order in a window, and whether it is far smoother.
fn compare_orders(input: &mut Input, flat: &Flat, window: &Window) -> Result<(ByteOrder, bool)> {
    let mut tallies = [ByteOrder::Little, ByteOrder::Big].map(|order| (order, Roughness::default(), 0.0));
    let (mut values, mut changes) = (Vec::new(), 0);
    let mut is_widened_u8 = flat.sample_type == SampleType::U16;
    flat.read(input, window, |_, bytes| {
        is_widened_u8 = is_widened_u8 && bytes.iter().step_by(2).all(|&low_byte| low_byte == 0);
        for (order, roughness, previous) in &mut tallies {
            flat.sample_type.decode(bytes, *order, &mut values);
            for &value in &values {
                if value == 0.0 || (1e-20..1e12).contains(&value.abs()) {
                    roughness.steps += (value - *previous).abs().sqrt();
                    *previous = value;
                } else {
                    roughness.absurd_values += 1;
                }
            }
        }
        changes += values.windows(2).filter(|pair| pair[0] != pair[1]).count();
        Ok(())
    })?;
    // Eight bits widened to sixteen have the same shape in both orders, and the wrong one only flattens it.
    let [(_, little, _), (_, big, _)] = tallies;
    let (order, best, other) =
        if big < little && !is_widened_u8 { (ByteOrder::Big, big, little) } else { (ByteOrder::Little, little, big) };
    let is_far_smoother = other.absurd_values > 2 * best.absurd_values + 100 || other.steps > 2.0 * best.steps;
    Ok((order, is_far_smoother && changes > 1000))
}
