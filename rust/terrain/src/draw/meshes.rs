//! Ordinary meshes of any map.

use std::cell::RefCell;

use foldhash::HashMap;
use glam::UVec2;
use quadland_cdlod::internal::{self, Frame, Samples};
use quadland_cdlod::{BakedMesh, Camera, Cdlod, Heightfield, Patch, PatchMesh};

use crate::store::PageRef;
use crate::{PAGE_SIDE, PageKey, Snapshot};

/// A fetched map of up to so many pages is read at full detail, as a whole one is.
const MOST_FULL_DETAIL_PAGES: usize = 256;

/// The mesh of each patch, in local space, morphed as the shader morphs it.
pub fn build_meshes(
    map: &Snapshot,
    frame: &Frame,
    cdlod: &Cdlod,
    camera: &Camera,
    patches: &[Patch],
) -> Vec<PatchMesh> {
    let mut levels = HashMap::default();
    let mesh_of = |&patch: &Patch| {
        let level = level_to_read(map, patch.level);
        let samples = levels.entry(level).or_insert_with(|| LevelSamples::new(map, level));
        cdlod.build_mesh(patch, camera, samples, frame.local_anchor(), frame.scale())
    };
    patches.iter().map(mesh_of).collect()
}

/// The whole map as one mesh in local space, through every 2^`level`th sample.
pub fn bake(map: &Snapshot, frame: &Frame, level: u32) -> BakedMesh {
    internal::bake(&LevelSamples::new(map, level_to_read(map, level)), frame, level)
}

/// Normals are best from full detail, but on a large map each coarse vertex would fetch a page of its own.
fn level_to_read(map: &Snapshot, level: u32) -> u32 {
    let is_small =
        map.is_whole() || map.pyramid().pages(0).area() <= MOST_FULL_DETAIL_PAGES && !map.nature().is_computed;
    if is_small { 0 } else { level.min(map.pyramid().top_level()) }
}

/// One level of a map. It keeps the pages that it has met, so each is fetched once whatever the budget.
struct LevelSamples<'a> {
    map: &'a Snapshot,
    level: u32,
    pages: RefCell<HashMap<UVec2, PageRef<'a>>>,
}

impl<'a> LevelSamples<'a> {
    fn new(map: &'a Snapshot, level: u32) -> Self {
        Self { map, level, pages: RefCell::default() }
    }

    #[inline]
    fn ask<T>(&self, sample: UVec2, question: fn(&Heightfield, UVec2) -> T) -> T {
        let pyramid = self.map.pyramid();
        let at = ((sample + (1 << self.level) - 1) >> self.level).min(pyramid.cells_at(self.level));
        let key = PageKey { level: self.level, index: (at / PAGE_SIDE).min(pyramid.pages_at(self.level) - 1) };
        let within = at - key.index * PAGE_SIDE;
        if self.map.is_whole() {
            return question(&self.map.page_at(key), within);
        }
        question(self.pages.borrow_mut().entry(key.index).or_insert_with(|| self.map.page_at(key)), within)
    }
}

impl Samples for LevelSamples<'_> {
    fn size(&self) -> UVec2 {
        self.map.size()
    }

    fn filled_sample(&self, sample: UVec2) -> f32 {
        self.ask(sample, Heightfield::filled_sample)
    }

    fn is_hole(&self, sample: UVec2) -> bool {
        self.ask(sample, Heightfield::is_hole)
    }

    fn spacing(&self) -> u32 {
        1 << self.level
    }
}
