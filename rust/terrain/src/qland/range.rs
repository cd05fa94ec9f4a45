//! The lowest and highest ground, which is `None` where there are only holes.

use quadland_cdlod::{HeightRange, Heightfield};
use zerocopy::little_endian::F32;

use crate::{PageKey, Pyramid};

/// Every valid height.
pub const ANY_HEIGHT: HeightRange = HeightRange { min: -Heightfield::MAX_HEIGHT, max: Heightfield::MAX_HEIGHT };

/// The range of a page's corners, given the heights of its window.
pub fn of_corners(pyramid: Pyramid, key: PageKey, heights: &[f32]) -> Option<HeightRange> {
    let (window, corners) = (pyramid.window(key), pyramid.corners(key));
    let (first, count) = ((corners.start - window.start).as_usizevec2(), corners.size().as_usizevec2());
    // A range for each column lets the compiler take several samples at once.
    let mut columns = vec![HeightRange::EMPTY; count.x];
    for row in heights.chunks(window.size().x as usize).skip(first.y).take(count.y) {
        for (range, &height) in columns.iter_mut().zip(&row[first.x..]) {
            *range = widened(*range, HeightRange { min: height, max: height });
        }
    }
    union(columns)
}

pub fn union(ranges: impl IntoIterator<Item = HeightRange>) -> Option<HeightRange> {
    Some(ranges.into_iter().fold(HeightRange::EMPTY, widened)).filter(|&range| range != HeightRange::EMPTY)
}

/// Passes over NaN. Unlike `f32::min`, it chooses between 0.0 and -0.0 alike on every machine.
fn widened(range: HeightRange, other: HeightRange) -> HeightRange {
    HeightRange {
        min: if other.min < range.min { other.min } else { range.min },
        max: if other.max > range.max { other.max } else { range.max },
    }
}

/// Whether `inner` is a true range, and lies inside `outer`.
pub fn is_within(inner: Option<HeightRange>, outer: Option<HeightRange>) -> bool {
    inner.is_none_or(|inner| outer.is_some_and(|outer| [outer.min, inner.min, inner.max, outer.max].is_sorted()))
}

pub fn to_stored(range: Option<HeightRange>) -> [F32; 2] {
    let HeightRange { min, max } = range.unwrap_or(HeightRange::EMPTY);
    [min.into(), max.into()]
}

pub fn from_stored([min, max]: [F32; 2]) -> Option<HeightRange> {
    Some(HeightRange { min: min.get(), max: max.get() }).filter(|&range| range != HeightRange::EMPTY)
}
