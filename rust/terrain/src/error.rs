//! Why a map could not be made or changed.

use glam::UVec2;
use quadland_cdlod::{Heightfield, HeightfieldError};

use crate::Pyramid;

/// Why a map could not be made or changed. Each message names the value and the rule.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Heights, a region or a cell size break the rules of every map.
    #[error(transparent)]
    Heights(#[from] HeightfieldError),
    /// The map would have this size.
    #[error("size is {} x {}; a map has from 2 to {} samples a side", .0.x, .0.y, Pyramid::MAX_SIDE)]
    Size(UVec2),
    /// One call would read or write a region of this size, and may take only so many samples.
    #[error("it covers {} x {} samples; on this map one call takes at most {}", .0.x, .0.y, .1)]
    Area(UVec2, usize),
    /// One call would read or write a region of this size, and its sides may be only so long.
    #[error("it covers {} x {} samples; on this map one call takes at most {} along a side", .0.x, .0.y, .1)]
    Strip(UVec2, u32),
    /// A brush would move the ground to this height.
    #[error("a height would be {0:e}; each must be within ±{most:e}", most = Heightfield::MAX_HEIGHT)]
    Height(f64),
    /// Any other rule, or the fault of a source.
    #[error("{0}")]
    Other(String),
}

/// Returns [`Error::Other`] with the formatted cause unless the condition holds.
macro_rules! require {
    ($condition:expr, $($cause:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::Other(format!($($cause)+)));
        }
    };
}
pub(crate) use require;
