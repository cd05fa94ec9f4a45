//! Paints tiles into the grid that they share.

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

use glam::{BVec2, UVec2};

use super::tiles::Tiles;
use crate::error::Result;
use crate::grid::Grid;
use crate::window::Window;

pub(super) struct Mosaic {
    pub size: UVec2,
    /// A sample is that of the first patch that has a height for it.
    pub patches: Vec<Patch>,
}

/// A rectangle of the mosaic that one tile covers.
pub(super) struct Patch {
    pub tile: usize,
    /// Along the columns and along the rows.
    pub spans: [Span; 2],
}

/// How a tile lies along one axis.
#[derive(Clone)]
pub(super) struct Span {
    /// The mosaic's samples that it covers.
    pub covered: RangeInclusive<u32>,
    /// The tile's sample `i` is at `origin + scale * i` in the mosaic.
    pub origin: f64,
    pub scale: f64,
}

/// The tile's samples that make some of the mosaic's, along one axis.
struct Taps {
    /// Ascending.
    indices: Vec<u32>,
    /// For each of the mosaic's: the slots in `indices` of the nearest and of the next nearest, and the latter's weight.
    blends: Vec<(usize, usize, f64)>,
}

impl Mosaic {
    /// If the mosaic is nothing but all of the first tile, which of that tile's axes it reverses.
    pub fn as_one_whole_tile(&self, tiles: &Tiles) -> Option<BVec2> {
        let ([Patch { spans, .. }], [tile]) = (self.patches.as_slice(), tiles.all.as_slice()) else { return None };
        let is_whole = tile.dataset.size == self.size && spans.iter().all(|span| span.scale.abs() == 1.0);
        is_whole.then(|| spans.each_ref().map(|span| span.scale < 0.0).into())
    }

    /// Missing samples are NaN.
    pub fn read(&self, tiles: &Tiles, window: &Window, gap_height: f32) -> Result<Vec<f32>> {
        let (mut heights, width) = (Grid::for_window(window)?.into_heights(), window.columns.len());
        for (patch, columns, rows) in self.patches_in(window) {
            // A tile that is hidden need not be decoded.
            if !rows.clone().any(|row| heights[row * width..][columns.clone()].iter().any(|height| height.is_nan())) {
                continue;
            }
            let size = tiles.all[patch.tile].dataset.size;
            let across = Taps::new(&patch.spans[0], &window.columns[columns.clone()], size.x);
            let down = Taps::new(&patch.spans[1], &window.rows[rows.clone()], size.y);
            let stored_width = across.indices.len();
            let stored = tiles.read(patch.tile, &Window { columns: across.indices, rows: down.indices })?;
            for (row, &(near, far, down_weight)) in rows.zip(&down.blends) {
                let lines = [near, far].map(|slot| &stored[slot * stored_width..][..stored_width]);
                let places = heights[row * width..][columns.clone()].iter_mut().zip(&across.blends);
                for (place, &across) in places.filter(|(place, _)| place.is_nan()) {
                    *place = blend(lines, across, down_weight);
                }
            }
        }
        if !gap_height.is_nan() {
            let gaps = heights.iter_mut().zip(self.coverage(window)).filter(|(_, is_covered)| !is_covered);
            gaps.for_each(|(height, _)| *height = gap_height);
        }
        Ok(heights)
    }

    /// For each of the window's samples, whether there is a tile.
    pub fn coverage(&self, window: &Window) -> Vec<bool> {
        let mut is_covered = vec![false; window.len()];
        for (_, columns, rows) in self.patches_in(window) {
            rows.for_each(|row| is_covered[row * window.columns.len()..][columns.clone()].fill(true));
        }
        is_covered
    }

    /// The tiles that have a part in the window.
    pub fn tiles_in(&self, window: &Window) -> Vec<usize> {
        Vec::from_iter(BTreeSet::from_iter(self.patches_in(window).map(|(patch, ..)| patch.tile)))
    }

    /// Each with the window's slots that it covers.
    fn patches_in(&self, window: &Window) -> impl Iterator<Item = (&Patch, Range<usize>, Range<usize>)> {
        self.patches.iter().filter_map(|patch| {
            Some((patch, patch.spans[0].slots_in(&window.columns)?, patch.spans[1].slots_in(&window.rows)?))
        })
    }
}

impl Span {
    fn slots_in(&self, indices: &[u32]) -> Option<Range<usize>> {
        let (first, last) = (self.covered.start(), self.covered.end());
        if last < indices.first()? || first > indices.last()? {
            return None;
        }
        let slots = indices.partition_point(|index| index < first)..indices.partition_point(|index| index <= last);
        (!slots.is_empty()).then_some(slots)
    }
}

impl Taps {
    fn new(span: &Span, wanted: &[u32], tile_side: u32) -> Self {
        let neighbours = |&index: &u32| {
            let place = ((f64::from(index) - span.origin) / span.scale).clamp(0.0, f64::from(tile_side - 1));
            let near = place.round();
            let far = if place < near { near - 1.0 } else { place.ceil() };
            (near as u32, far as u32, (place - near).abs())
        };
        let neighbours: Vec<_> = wanted.iter().map(neighbours).collect();
        let mut indices: Vec<u32> = neighbours.iter().flat_map(|&(near, far, _)| [near, far]).collect();
        indices.sort_unstable();
        indices.dedup();
        let slot = |wanted: u32| indices.partition_point(|&index| index < wanted);
        let blends = neighbours.into_iter().map(|(near, far, weight)| (slot(near), slot(far), weight)).collect();
        Self { indices, blends }
    }
}

/// Bilinear, among the samples that are not missing. Where the nearest one is, so is the result.
#[inline]
fn blend([near_line, far_line]: [&[f32]; 2], (near, far, across): (usize, usize, f64), down: f64) -> f32 {
    if (across == 0.0 && down == 0.0) || near_line[near].is_nan() {
        return near_line[near];
    }
    let corners = [
        (near_line[near], (1.0 - across) * (1.0 - down)),
        (near_line[far], across * (1.0 - down)),
        (far_line[near], (1.0 - across) * down),
        (far_line[far], across * down),
    ];
    let known = corners.into_iter().filter(|(height, _)| !height.is_nan());
    let (sum, total) =
        known.fold((0.0, 0.0), |(sum, total), (height, weight)| (sum + f64::from(height) * weight, total + weight));
    (sum / total) as f32
}
