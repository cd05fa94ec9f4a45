//! Level of detail: which squares to draw for a camera, and how their vertices morph.
//!
//! Everything here is measured in cells, from the map's first sample. `x` counts columns and `y` counts rows.

mod camera;
mod config;
mod frustum;
mod mesh;
mod select;
mod tiles;

use glam::{UVec2, Vec2};

use crate::Heightfield;
pub use camera::{Camera, Viewer};
pub use config::CdlodConfig;
pub use frustum::Frustum;
pub use mesh::{PatchMesh, grid_indices};
pub use select::Patch;
pub use tiles::{TileLayout, marked_height};

/// The rectangle of cells that a [`Cdlod`] covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    cells: UVec2,
}

impl Region {
    /// A region of `cells` columns and rows, brought within the sides that a [`Heightfield`] can have.
    pub fn new(cells: UVec2) -> Self {
        Self { cells: cells.clamp(UVec2::ONE, UVec2::splat(Heightfield::MAX_SIDE - 1)) }
    }

    /// A region of up to 2^24 cells a side, for a map in pages.
    #[doc(hidden)]
    pub fn vast(cells: UVec2) -> Self {
        Self { cells: cells.clamp(UVec2::ONE, UVec2::splat(1 << 24)) }
    }

    /// The whole of a heightfield.
    pub fn of(elevation: &Heightfield) -> Self {
        Self::new(elevation.size() - 1)
    }

    /// Columns and rows of cells.
    pub fn cells(self) -> UVec2 {
        self.cells
    }
}

/// The quadtree of squares over a region. It is implicit, so it costs nothing to make, copy or keep.
///
/// Level 0 is the finest. Each level's squares are twice as wide, and reach twice as far, as those of the one before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cdlod {
    region: Region,
    config: CdlodConfig,
}

impl Cdlod {
    /// Sets up the tree. Settings that would crack are adjusted: see [`Self::config`].
    pub fn new(region: Region, config: CdlodConfig) -> Self {
        Self { region, config: config.made_safe(region) }
    }

    /// The cells that the tree covers.
    pub fn region(&self) -> Region {
        self.region
    }

    /// The settings in use, after any adjustment.
    pub fn config(&self) -> CdlodConfig {
        self.config
    }

    /// The level at which one square covers the region.
    pub fn top_level(&self) -> u32 {
        self.region.cells.max_element().div_ceil(self.config.patch_size).next_power_of_two().ilog2()
    }

    /// The distances, in cells, at which the vertices of `level` start and finish morphing into the next level.
    pub fn morph_range(&self, level: u32) -> Vec2 {
        let end = self.range(level);
        let band = if level == 0 { end } else { end / 2.0 };
        Vec2::new(end - band * self.config.morph_ratio, end)
    }

    /// How far from the camera `level` reaches.
    fn range(&self, level: u32) -> f32 {
        self.config.detail_range * (1u64 << level.min(63)) as f32
    }
}

/// How far a vertex at `distance` has morphed, from 0 to 1. `cdlod_morph` in the shader is its twin.
fn morph_at(distance: f32, range: Vec2) -> f32 {
    ((distance - range.x) / (range.y - range.x)).clamp(0.0, 1.0)
}
