//! Collision, short of the engine: which square tiles should be solid, and the shape of each.

mod coverage;
mod recipe;
mod tiling;

pub use coverage::{Coverage, radius_for};
pub use recipe::{Physics, Recipe, Shape};
pub use tiling::{Steps, Tiling};
