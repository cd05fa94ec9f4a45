//! How many pages the GPU holds, and which of them it always does.

use glam::UVec2;
use quadland_cdlod::{Region, TileLayout};

use crate::{PAGE_SIDE, Snapshot};

/// The most layers that the page table can name. Some drivers report far more than they allow.
const MOST_LAYERS: u32 = 2048;

/// The most pages that the first picture of a stored map waits for. A computed one waits for one.
const FIRST_STORED_PAGES: usize = 16;

/// What a terrain may take on the GPU.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextureLimits {
    /// The user's budget. It is passed only where the ground would otherwise lose its shape.
    pub bytes: u64,
    /// The layers that the device allows in a texture array.
    pub layers: u32,
}

/// Two texture arrays, with a page in each layer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextureLayout {
    /// The pictures of one layer.
    pub tile: TileLayout,
    /// The number of layers.
    pub capacity: usize,
    /// The level that is always there whole. Where it is 0, nothing streams.
    pub base_level: u32,
    /// The most that the capacity can grow to.
    pub(super) most: usize,
}

impl TextureLayout {
    /// `least` is a capacity that the budget has proved too small for.
    pub(super) fn new(map: &Snapshot, limits: TextureLimits, least: usize) -> Self {
        let pyramid = map.pyramid();
        let tile = TileLayout::new(Region::new((map.size() - 1).min(UVec2::splat(PAGE_SIDE))), MOST_LAYERS);
        let layers = limits.layers.clamp(1, MOST_LAYERS) as usize;
        let affordable = (limits.bytes as usize / (tile.height_bytes() + tile.slope_bytes())).min(layers);

        let pages_on = |level| pyramid.pages(level).area();
        let at_once = if map.nature().is_computed { 1 } else { FIRST_STORED_PAGES.min(affordable / 4).max(1) };
        let base_level = match map.is_whole() && pages_on(0) <= affordable {
            true => 0,
            false => (0..pyramid.top_level()).find(|&level| pages_on(level) <= at_once).unwrap_or(pyramid.top_level()),
        };
        let most = (0..=base_level).map(pages_on).sum::<usize>().min(layers);
        Self { tile, capacity: affordable.max(least).max(pages_on(base_level)).min(most), base_level, most }
    }

    /// The bytes of one layer.
    pub fn layer_bytes(&self) -> usize {
        self.tile.height_bytes() + self.tile.slope_bytes()
    }
}
