//! Brushes. Each works out a [`Patch`] for [`Map::edit`](crate::Map::edit).
//!
//! They use only the operations that IEEE 754 rounds exactly, so they give the same bits on every platform.

mod canvas;
pub(crate) mod colors;
mod dab;
mod path;
mod stamp;

#[cfg(doc)]
use crate::Patch;
pub use dab::{Action, Dab, Profile};
pub use path::Road;
pub use stamp::{Stamp, StampMode};

use crate::store::tiles;

/// It is exactly `to` at 1.
#[inline]
fn mix(from: f64, to: f64, part: f64) -> f64 {
    from * (1.0 - part) + to * part
}
