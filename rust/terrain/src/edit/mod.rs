//! Brushes. Each works out a [`Patch`] for [`Map::edit`](crate::Map::edit).
//!
//! They use only the operations that IEEE 754 rounds exactly, so they give the same bits on every platform.

mod canvas;
pub(crate) mod colors;
mod dab;
mod path;
mod stamp;

use glam::UVec2;
use quadland_cdlod::SampleRect;

#[cfg(doc)]
use crate::Patch;
pub use dab::{Action, Dab, Profile};
pub use path::Road;
pub use stamp::{Stamp, StampMode};

use crate::PAGE_SIDE;
use crate::store::BLOCK_SIDE;

/// Cuts a rectangle into pieces that stay in the processor's cache, along the borders of blocks.
pub(crate) fn tiles(rect: SampleRect) -> impl Iterator<Item = SampleRect> {
    let (first, side) = (rect.start / BLOCK_SIDE * BLOCK_SIDE, UVec2::splat(PAGE_SIDE));
    let count = if rect.is_empty() { UVec2::ZERO } else { (rect.end - first + side - 1) / side };
    let indices = SampleRect::new(UVec2::ZERO, count).samples();
    indices.map(move |index| SampleRect::new(first + index * side, side).intersection(rect))
}

/// 0 up to 0, 1 from 1, and smooth between.
#[inline]
fn ease(part: f64) -> f64 {
    let part = part.clamp(0.0, 1.0);
    part * part * (3.0 - 2.0 * part)
}

/// It is exactly `to` at 1.
#[inline]
fn mix(from: f64, to: f64, part: f64) -> f64 {
    from * (1.0 - part) + to * part
}
