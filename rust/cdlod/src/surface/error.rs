//! Why heights were refused.

use glam::{UVec2, Vec2};

use super::{Heightfield, SampleRect};

/// Why a [`Heightfield`] could not be made or changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum HeightfieldError {
    /// The map has fewer than two samples on a side, or is too large.
    #[error(
        "size is {} x {}; a map has from 2 to {} samples a side, and at most {} in all",
        .0.x, .0.y, Heightfield::MAX_SIDE, Heightfield::MAX_SAMPLES
    )]
    Size(UVec2),
    /// The number of heights does not match the size.
    #[error("heights has {found} values; {} x {} samples need {}", .size.x, .size.y, .size.as_u64vec2().element_product())]
    Count {
        /// The size of the map or region.
        size: UVec2,
        /// How many heights were given.
        found: usize,
    },
    /// A height is infinite, or too large to compute with.
    #[error("heights[{index}] is {value:e}; a height is within ±{:e}, or NAN for a hole", Heightfield::MAX_HEIGHT)]
    Height {
        /// Its place among the heights that were given.
        index: usize,
        /// The height.
        value: f32,
    },
    /// The cell size is out of range.
    #[error("cell_size is ({:?}, {:?}); both sides must be from 1e-6 to 1e9", .0.x, .0.y)]
    CellSize(Vec2),
    /// A region reaches outside the map.
    #[error(
        "rect is {} x {} at ({}, {}); it must lie inside the map of {} x {} samples",
        .rect.size().x, .rect.size().y, .rect.start.x, .rect.start.y, .size.x, .size.y
    )]
    Region {
        /// The region.
        rect: SampleRect,
        /// The size of the map.
        size: UVec2,
    },
}
