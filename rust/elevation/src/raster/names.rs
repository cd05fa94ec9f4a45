//! Places tiles that have no coordinates by the `_x0_y0` in their names.
//!
//! Exporters differ in whether neighbours share a row, and in whether `y0` is north or south. The tiles' edges tell.

use std::collections::BTreeMap;

use glam::{DVec2, I64Vec2, UVec2};

use super::tiles::Tiles;
use crate::error::{Error, Result};
use crate::files::file_name;
use crate::place::Frame;
use crate::window::Window;

/// The pairs of neighbours that are looked at, along each axis, to find one that is not level where they meet.
const MOST_PAIRS: usize = 6;

/// The rows run from south to north if the tiles then meet this many times better.
const PLAINLY_BETTER: f64 = 8.0;

/// The column and the row in a name such as `island_x2_y10.png`.
pub(super) fn position(path: &str) -> Option<I64Vec2> {
    fn number(text: &str) -> Option<(i64, &str)> {
        let rest = text.strip_prefix('-').unwrap_or(text).trim_start_matches(|letter: char| letter.is_ascii_digit());
        Some((text[..text.len() - rest.len()].parse::<i32>().ok()?.into(), rest))
    }
    let name = file_name(path).to_ascii_lowercase();
    name.rmatch_indices('x').find_map(|(at, _)| {
        let (x, rest) = number(&name[at + 1..])?;
        Some(I64Vec2::new(x, number(rest.trim_start_matches(['_', '-', ' ']).strip_prefix('y')?)?.0))
    })
}

/// A frame for each tile, or none unless there are several and every name has a position.
pub(super) fn slots(tiles: &Tiles) -> Result<Option<Vec<Frame>>> {
    let positions: Option<Vec<I64Vec2>> = tiles.all.iter().map(|tile| position(&tile.path)).collect();
    let Some(mut positions) = positions.filter(|positions| positions.len() > 1) else { return Ok(None) };
    let full_size = tiles.all.iter().fold(UVec2::ZERO, |size, tile| size.max(tile.dataset.size));
    let at: BTreeMap<[i64; 2], usize> = positions.iter().map(I64Vec2::to_array).zip(0..).collect();
    let pairs = |step: I64Vec2| -> Vec<(usize, usize)> {
        let next =
            |(&here, &tile): (&[i64; 2], &usize)| Some((tile, *at.get(&(I64Vec2::from(here) + step).to_array())?));
        let all: Vec<_> = at.iter().filter_map(next).collect();
        all.iter().copied().step_by(all.len().div_ceil(MOST_PAIRS).max(1)).collect()
    };

    let rising: Vec<_> = pairs(I64Vec2::Y).into_iter().map(|(a, b)| (b, a)).collect();
    let (falling, rising) = (mismatch(tiles, &pairs(I64Vec2::Y), 1)?, mismatch(tiles, &rising, 1)?);
    let is_rising = falling.zip(rising).is_some_and(|(falling, rising)| rising * PLAINLY_BETTER < falling);
    let down = if is_rising { rising } else { falling };
    let is_shared = match mismatch(tiles, &pairs(I64Vec2::X), 0)?.into_iter().chain(down).reduce(f64::min) {
        Some(mismatch) => mismatch == 0.0,
        // Sides of a power of two and one are made to be shared.
        None => full_size.to_array().iter().all(|side| !side.is_multiple_of(2)),
    };

    let last = positions.iter().fold(I64Vec2::MIN, |last, &position| last.max(position));
    let pitch = (full_size - u32::from(is_shared)).as_dvec2();
    let mut slots = Vec::new();
    for (tile, position) in tiles.all.iter().zip(&mut positions) {
        let size = tile.dataset.size;
        if let Some(axis) = (0..2).find(|&axis| size[axis] != full_size[axis] && position[axis] != last[axis]) {
            let full = tiles.all.iter().find(|other| other.dataset.size[axis] == full_size[axis]).unwrap_or(tile);
            return Err(Error::Unjoinable(format!(
                "\"{}\" and \"{}\" differ in size; of tiles that are placed by name, only the last column and row may \
                 be smaller",
                tile.path, full.path
            )));
        }
        let mut first = position.as_dvec2() * pitch;
        if is_rising {
            first.y = -first.y - f64::from(size.y);
        }
        slots.push(Frame::PIXELS.resampled(first, DVec2::ONE));
    }
    Ok(Some(slots))
}

/// How far the last line of one tile is from the first of the next, on average, for the first of `pairs` that has relief
/// in both lines.
fn mismatch(tiles: &Tiles, pairs: &[(usize, usize)], axis: usize) -> Result<Option<f64>> {
    let line = |tile: usize, is_last: bool| {
        let (mut first, mut end) = (UVec2::ZERO, tiles.all[tile].dataset.size);
        first[axis] = if is_last { end[axis] - 1 } else { 0 };
        end[axis] = first[axis] + 1;
        tiles.read(tile, &Window::rect(first, end))
    };
    let has_relief = |line: &[f32]| line.windows(2).any(|pair| (pair[0] - pair[1]).abs() > 0.0);
    for &(before, after) in pairs {
        let (last, first) = (line(before, true)?, line(after, false)?);
        if has_relief(&last) && has_relief(&first) {
            let steps = last.iter().zip(&first).map(|(a, b)| f64::from(a - b).abs()).filter(|step| !step.is_nan());
            return Ok(Some(steps.sum::<f64>() / last.len() as f64));
        }
    }
    Ok(None)
}
