//! Packs a page's heights without loss.
//!
//! Each height of the ground becomes a whole number. What is stored is how far that lies from the plane through three
//! earlier neighbours, which is little on any real ground.

mod list;
mod numbering;

use std::io;

use glam::UVec2;
use quadland_cdlod::Heightfield;
use zerocopy::IntoBytes;

use self::numbering::Numbering;

/// Twice what the worst page takes.
pub const MAX_PAGE_BYTES: usize = 1 << 20;

/// The first byte of a page that is one height throughout, or all holes. Any other names a [`Numbering`].
const FLAT: u8 = 0;

/// Takes `size` valid heights, row by row. Every NaN comes back as `f32::NAN`.
pub fn encode(heights: &[f32], size: UVec2) -> io::Result<Vec<u8>> {
    let is_flat = heights[1..].as_bytes() == heights[..heights.len() - 1].as_bytes();
    if is_flat || heights.iter().all(|height| height.is_nan()) {
        let height = if heights[0].is_nan() { f32::NAN } else { heights[0] };
        return Ok([&[FLAT][..], &height.to_le_bytes()].concat());
    }
    let is_hole: Vec<bool> = heights.iter().map(|height| height.is_nan()).collect();
    let runs = runs_of(&is_hole);
    let mut ground = heights.to_vec();
    ground.retain(|height| !height.is_nan());

    let encode_with = |numbering: Numbering| {
        let mut numbers = numbering.numbers_of(&ground);
        predict(&mut numbers, &is_hole, size, |number, guess| std::mem::replace(number, number.wrapping_sub(guess)));
        let mut bytes = Vec::new();
        numbering.write(&mut bytes)?;
        list::write(&runs, &mut bytes)?;
        list::write(&numbers, &mut bytes)?;
        Ok(bytes)
    };
    let encodings: io::Result<Vec<_>> = Numbering::candidates(&ground).map(encode_with).collect();
    Ok(encodings?.into_iter().min_by_key(Vec::len).expect("some numbering suits any ground"))
}

/// `None` unless the bytes hold `size` valid heights.
pub fn decode(mut bytes: &[u8], size: UVec2) -> Option<Vec<f32>> {
    let area = size.element_product() as usize;
    let is_valid = |height: f32| height.abs() <= Heightfield::MAX_HEIGHT;
    if let [FLAT, height @ ..] = bytes {
        let height = f32::from_le_bytes(height.try_into().ok()?);
        return (height.is_nan() || is_valid(height)).then(|| vec![height; area]);
    }
    let numbering = Numbering::read(&mut bytes, area)?;
    let is_hole = holes_of(&list::read(&mut bytes, area + 1)?, area)?;
    let mut numbers = list::read(&mut bytes, area)?;
    if !bytes.is_empty() || numbers.len() != is_hole.iter().filter(|&&is_hole| !is_hole).count() {
        return None;
    }
    predict(&mut numbers, &is_hole, size, |number, guess| {
        *number = number.wrapping_add(guess);
        *number
    });
    let ground = numbering.heights_of(&numbers);
    if !ground.iter().fold(true, |all, &height| all & is_valid(height)) {
        return None;
    }
    if ground.len() == area {
        return Some(ground);
    }
    let mut ground = ground.into_iter();
    is_hole.iter().map(|&is_hole| if is_hole { Some(f32::NAN) } else { ground.next() }).collect()
}

/// Calls `visit` with the item and the guess for each sample of ground, and takes the sample's number from it. A hole
/// takes its guess, which carries the slope across it.
fn predict(items: &mut [i32], is_hole: &[bool], size: UVec2, visit: impl Fn(&mut i32, i32) -> i32) {
    let mut items = items.iter_mut();
    let mut last_row = vec![0_i32; size.x as usize];
    for row in is_hole.chunks(size.x as usize) {
        // How far the sample to the left lies above its own neighbour in the last row.
        let mut rise = 0;
        for (above, &is_hole) in last_row.iter_mut().zip(row) {
            let guess = above.wrapping_add(rise);
            let item = if is_hole { None } else { items.next() };
            let number = item.map_or(guess, |item| visit(item, guess));
            rise = number.wrapping_sub(*above);
            *above = number;
        }
    }
}

/// The lengths of the runs of ground and of holes, by turns and starting with ground. Empty if there are no holes.
fn runs_of(is_hole: &[bool]) -> Vec<i32> {
    if !is_hole.contains(&true) {
        return Vec::new();
    }
    let runs = is_hole.chunk_by(|a, b| a == b).map(|run| run.len() as i32);
    is_hole[0].then_some(0).into_iter().chain(runs).collect()
}

fn holes_of(runs: &[i32], area: usize) -> Option<Vec<bool>> {
    let mut is_hole = vec![false; area];
    let mut rest = &mut is_hole[..];
    for (turn, &run) in runs.iter().enumerate() {
        rest.split_off_mut(..usize::try_from(run).ok()?)?.fill(turn % 2 == 1);
    }
    (runs.is_empty() || rest.is_empty()).then_some(is_hole)
}
