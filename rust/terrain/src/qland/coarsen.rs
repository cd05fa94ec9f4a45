//! Makes coarse pages from the level below, which is read back from the file: no level need fit in memory.

use std::collections::{HashMap, HashSet};

use glam::UVec2;
use quadland_cdlod::{HeightRange, SampleRect, with_workers};
use rayon::prelude::*;

use super::{Error, PagedFile, range};
use crate::lattice::index_in;
use crate::{PAGE_SIDE, PageKey, Pyramid};

/// Holds the finer pages that a batch of coarse ones draws on.
pub struct Coarsener {
    written: PagedFile,
    pyramid: Pyramid,
    finer: HashMap<PageKey, Vec<f32>>,
}

impl Coarsener {
    pub fn new(written: PagedFile) -> Self {
        Self { pyramid: written.description().pyramid, written, finer: HashMap::new() }
    }

    /// Gets ready for these pages. An apron reaches into the neighbours, so a page draws on up to 16 finer ones; those
    /// that the last batch also needed are kept.
    pub fn prepare(&mut self, batch: &[PageKey]) -> Result<(), Error> {
        let needed: HashSet<PageKey> = batch.iter().flat_map(|&key| self.sources_of(key)).collect();
        self.finer.retain(|key, _| needed.contains(key));
        let missing = needed.into_par_iter().filter(|key| !self.finer.contains_key(key));
        let pages: Result<Vec<_>, Error> =
            with_workers(|| missing.map(|key| Ok((key, self.written.read_page(key)?))).collect());
        self.finer.extend(pages?);
        Ok(())
    }

    /// The window of a page in the prepared batch.
    pub fn heights(&self, key: PageKey) -> Vec<f32> {
        let window = self.pyramid.window(key);
        let mut heights = Vec::with_capacity(window.area());
        for row in window.start.y..window.end.y {
            let mut column = window.start.x;
            while column < window.end.x {
                let (source, at) = self.source_of(key.level, UVec2::new(column, row));
                let held = self.pyramid.window(source);
                let count = (held.end.x - at.x).div_ceil(2).min(window.end.x - column);
                heights.extend(self.finer[&source][index_in(held, at)..].iter().step_by(2).take(count as usize));
                column += count;
            }
        }
        heights
    }

    /// The range of the full-detail ground under a page.
    pub fn range(&self, key: PageKey) -> Result<Option<HeightRange>, Error> {
        let ranges: Result<Vec<_>, Error> =
            self.pyramid.children(key).map(|child| self.written.range_under(child)).collect();
        Ok(range::union(ranges?.into_iter().flatten()))
    }

    fn sources_of(&self, key: PageKey) -> impl Iterator<Item = PageKey> {
        let window = self.pyramid.window(key);
        let [first, last] = [window.start, window.end - 1].map(|at| self.source_of(key.level, at).0);
        SampleRect { start: first.index, end: last.index + 1 }.samples().map(move |index| PageKey { index, ..first })
    }

    /// The page of the level below that holds a sample, and the sample's column and row on that level.
    fn source_of(&self, level: u32, at: UVec2) -> (PageKey, UVec2) {
        let level = level - 1;
        let at = (at * 2).min(self.pyramid.cells_at(level));
        (PageKey { level, index: (at / PAGE_SIDE).min(self.pyramid.pages_at(level) - 1) }, at)
    }
}
