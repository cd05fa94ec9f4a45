//! Blends missing samples from their surroundings, in linear time.
//!
//! The known heights are averaged into a map of half the size, which is filled in the same way. Each missing sample
//! starts from that coarser map, and then relaxes towards its neighbours, which joins the patch to the rim of its gap.
//! Every step takes a weighted mean, so no height leaves the range of the known ones.

mod by_window;

pub(crate) use self::by_window::Filler;
use crate::error::{Error, Result};

/// Relaxation passes at each level. The coarser levels have done the long-range work, so a few are enough.
const SWEEPS: usize = 8;

/// Replaces every NaN in `heights`, which has rows of `columns`.
pub(crate) fn fill_missing(heights: &mut [f32], columns: usize) -> Result<()> {
    if !has_missing(heights) {
        return Ok(());
    }
    if heights.len() == 1 {
        return Err(Error::AllMissing);
    }
    let mut coarse = halve(heights, columns);
    fill_missing(&mut coarse, columns.div_ceil(2))?;
    fill_from(&coarse, heights, columns);
    Ok(())
}

fn has_missing(heights: &[f32]) -> bool {
    heights.iter().any(|height| height.is_nan())
}

/// Replaces every NaN in `heights`, given the filled map of half the size.
fn fill_from(coarse: &[f32], heights: &mut [f32], columns: usize) {
    let missing: Vec<bool> = heights.iter().map(|height| height.is_nan()).collect();
    let coarse_columns = columns.div_ceil(2);
    let (rows, coarse_rows) = (heights.len() / columns, coarse.len() / coarse_columns);
    for_each_missing(&missing, columns, |x, z| {
        let ([near_x, far_x], [near_z, far_z]) = (covering(x, coarse_columns), covering(z, coarse_rows));
        let at = |x, z| f64::from(coarse[z * coarse_columns + x]);
        let sum = 9.0 * at(near_x, near_z) + 3.0 * (at(far_x, near_z) + at(near_x, far_z)) + at(far_x, far_z);
        heights[z * columns + x] = (sum / 16.0) as f32;
    });
    for _ in 0..SWEEPS {
        for_each_missing(&missing, columns, |x, z| {
            let at = |x, z| f64::from(heights[z * columns + x]);
            let beside = at(x.saturating_sub(1), z) + at((x + 1).min(columns - 1), z);
            let above_and_below = at(x, z.saturating_sub(1)) + at(x, (z + 1).min(rows - 1));
            heights[z * columns + x] = ((beside + above_and_below) / 4.0) as f32;
        });
    }
}

/// The mean of the known heights in each block of 2 x 2, or NaN where there is none.
fn halve(heights: &[f32], columns: usize) -> Vec<f32> {
    let mut coarse = Vec::with_capacity(columns.div_ceil(2) * (heights.len() / columns).div_ceil(2));
    for pair in heights.chunks(2 * columns) {
        // A last, odd row stands in for its own partner.
        let (upper, lower) = (&pair[..columns], &pair[pair.len() - columns..]);
        coarse.extend(upper.chunks(2).zip(lower.chunks(2)).map(|(upper, lower)| {
            let known = upper.iter().chain(lower).filter(|height| !height.is_nan());
            let (sum, count) = known.fold((0.0, 0.0), |(sum, count), &height| (sum + f64::from(height), count + 1.0));
            (sum / count) as f32
        }));
    }
    coarse
}

/// Along one axis, the coarse sample that covers a fine one, and the next nearest.
fn covering(fine: usize, coarse_count: usize) -> [usize; 2] {
    let near = fine / 2;
    [near, if fine.is_multiple_of(2) { near.saturating_sub(1) } else { (near + 1).min(coarse_count - 1) }]
}

/// Visits in chequerboard order, so that relaxing a sample never waits for the one before it, nor drifts one way.
fn for_each_missing(missing: &[bool], columns: usize, mut visit: impl FnMut(usize, usize)) {
    for parity in 0..2 {
        for (z, row) in missing.chunks_exact(columns).enumerate().filter(|(_, row)| row.contains(&true)) {
            ((z + parity) % 2..columns).step_by(2).filter(|&x| row[x]).for_each(|x| visit(x, z));
        }
    }
}
