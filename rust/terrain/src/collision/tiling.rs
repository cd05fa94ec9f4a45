//! Which tiles exist, and keeping them in step with the map.

use foldhash::HashSet;
use glam::UVec2;

use super::{Coverage, Recipe};
use crate::{Change, PAGE_SIDE, Snapshot, Version};

/// How far past the radius a tile is kept, in tiles, so that a target pacing over the limit builds nothing.
const KEEP_MARGIN: f64 = 0.25;

/// What to do to the physics server, in this order. Tiles come page by page, and in the same order on every run.
#[derive(Debug, Default, PartialEq)]
pub struct Steps {
    /// Whether to free every tile.
    pub starts_over: bool,
    /// Tiles to free.
    pub dropped: Vec<UVec2>,
    /// Tiles to make again.
    pub edited: Vec<UVec2>,
    /// Tiles to make.
    pub added: Vec<UVec2>,
}

/// The solid tiles of one terrain.
pub struct Tiling {
    recipe: Recipe,
    tiles: HashSet<UVec2>,
    seen: Option<Version>,
    covered: Option<Coverage>,
}

impl Tiling {
    /// One with no tiles.
    pub fn new(recipe: Recipe) -> Self {
        Self { recipe, tiles: HashSet::default(), seen: None, covered: None }
    }

    /// The steps that bring the tiles up to date with the map's edits and with `coverage`.
    pub fn update(&mut self, map: &Snapshot, recipe: Recipe, coverage: Coverage) -> Steps {
        let change = map.reshaping_since(self.seen);
        let mut steps =
            Steps { starts_over: change == Change::Everything || !self.recipe.suits(&recipe), ..Steps::default() };
        if steps.starts_over {
            *self = Self::new(recipe);
        }
        self.seen = Some(map.version());

        let is_moved = self.covered.as_ref() != Some(&coverage);
        if is_moved && coverage != Coverage::WholeMap {
            let kept: HashSet<_> = coverage.tiles(&recipe, KEEP_MARGIN).into_iter().collect();
            steps.dropped = self.tiles.extract_if(|tile| !kept.contains(tile)).collect();
        }
        if let Change::Regions(regions) = change {
            for touched in regions.iter().map(|region| region.touched_squares(recipe.tile_side())) {
                if touched.area() < self.tiles.len() {
                    steps.edited.extend(touched.samples().filter(|tile| self.tiles.contains(tile)));
                } else {
                    let is_touched = |tile: &&UVec2| tile.cmpge(touched.start).all() && tile.cmplt(touched.end).all();
                    steps.edited.extend(self.tiles.iter().filter(is_touched));
                }
            }
        }
        if is_moved {
            steps.added = coverage.tiles(&recipe, 0.0);
            steps.added.retain(|&tile| self.tiles.insert(tile));
            self.covered = Some(coverage);
        }

        let tiles_a_page = PAGE_SIDE / recipe.tile_side();
        for tiles in [&mut steps.dropped, &mut steps.edited, &mut steps.added] {
            tiles.sort_unstable_by_key(|tile| [tile.y / tiles_a_page, tile.x / tiles_a_page, tile.y, tile.x]);
            tiles.dedup();
        }
        steps
    }
}
