//! The samples that have been written over a source. They are kept apart from its pages, which can then be dropped.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::UVec2;
use quadland_cdlod::{HeightRange, Heightfield, SampleRect};

use crate::Lattice;

const BLOCK_SIDE: u32 = 32;
const BLOCK_AREA: usize = (BLOCK_SIDE * BLOCK_SIDE) as usize;

#[derive(Clone)]
struct Block {
    /// A bit for each sample that has been written, a row to a word.
    written: [u32; BLOCK_SIDE as usize],
    heights: [f32; BLOCK_AREA],
}

impl Block {
    const BLANK: Self = Self { written: [0; BLOCK_SIDE as usize], heights: [0.0; BLOCK_AREA] };

    fn get(&self, within: UVec2) -> Option<f32> {
        let is_written = self.written[within.y as usize] >> within.x & 1 == 1;
        is_written.then(|| self.heights[(within.y * BLOCK_SIDE + within.x) as usize])
    }

    fn set(&mut self, within: UVec2, height: f32) {
        self.written[within.y as usize] |= 1 << within.x;
        self.heights[(within.y * BLOCK_SIDE + within.x) as usize] = height;
    }
}

/// A sparse set of heights.
#[derive(Clone, Default)]
pub struct Edits {
    /// By row, and then column.
    blocks: BTreeMap<[u32; 2], Arc<Block>>,
    /// Holds every height that has ever been written.
    range: Option<HeightRange>,
}

impl Edits {
    pub(super) fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    pub(super) fn range(&self) -> Option<HeightRange> {
        self.range
    }

    pub(super) fn write(&mut self, rect: SampleRect, heights: &[f32]) {
        for index in blocks_under(rect).samples() {
            let block = Arc::make_mut(self.blocks.entry([index.y, index.x]).or_insert_with(|| Arc::new(Block::BLANK)));
            let share = rect.intersection(samples_of(index));
            for (sample, at) in share.samples().zip(share.relative_to(rect.start).rows(rect.size().x).flatten()) {
                block.set(sample % BLOCK_SIDE, heights[at]);
            }
        }
        self.widen_range(heights);
    }

    /// Whether any edit may lie in `rect`.
    pub(super) fn touch(&self, rect: SampleRect) -> bool {
        self.blocks_in(rect).next().is_some()
    }

    /// Hands over each edited sample of a lattice, with its place.
    pub(super) fn visit(&self, lattice: Lattice, mut take: impl FnMut(UVec2, f32)) {
        for (index, block) in self.blocks_in(SampleRect { start: lattice.first, end: lattice.last() + 1 }) {
            for place in lattice.places_in(samples_of(index)).samples() {
                if let Some(height) = block.get(lattice.at(place) % BLOCK_SIDE) {
                    take(place, height);
                }
            }
        }
    }

    /// Little-endian words: for each block its column and row, the bits of its 32 rows, and the heights that they name.
    pub fn to_bytes(&self) -> Vec<u8> {
        let words = self.blocks.iter().flat_map(|(&[row, column], block)| {
            let heights = samples_of(UVec2::ZERO).samples().filter_map(|within| block.get(within));
            [column, row].into_iter().chain(block.written).chain(heights.map(f32::to_bits))
        });
        words.flat_map(u32::to_le_bytes).collect()
    }

    /// `None` if the bytes are malformed, or reach outside a map of `size`.
    pub fn from_bytes(bytes: &[u8], size: UVec2) -> Option<Self> {
        let (words, []) = bytes.as_chunks() else { return None };
        let mut words = words.iter().copied().map(u32::from_le_bytes);
        let mut edits = Self::default();
        while let Some(column) = words.next() {
            let index = UVec2::new(column, words.next()?);
            let mut block = Block::BLANK;
            block.written.iter_mut().try_for_each(|row| words.next().map(|bits| *row = bits))?;
            for within in samples_of(UVec2::ZERO).samples() {
                if block.get(within).is_some() {
                    let height = f32::from_bits(words.next()?);
                    let is_inside = (index.saturating_mul(UVec2::splat(BLOCK_SIDE)) | within).cmplt(size).all();
                    (is_inside && Heightfield::check_heights(UVec2::ONE, &[height]).is_ok()).then_some(())?;
                    block.set(within, height);
                    edits.widen_range(&[height]);
                }
            }
            if block.written != Block::BLANK.written {
                edits.blocks.insert([index.y, index.x], Arc::new(block));
            }
        }
        Some(edits)
    }

    fn blocks_in(&self, rect: SampleRect) -> impl Iterator<Item = (UVec2, &Block)> {
        let SampleRect { start, end } = blocks_under(rect);
        let rows = self.blocks.range([start.y, start.x]..[end.y - 1, end.x]);
        let blocks = rows.map(|(&[row, column], block)| (UVec2::new(column, row), &**block));
        blocks.filter(move |(index, _)| (start.x..end.x).contains(&index.x))
    }

    fn widen_range(&mut self, heights: &[f32]) {
        self.range = super::joined(self.range, super::range_of(heights));
    }
}

/// The blocks under a rectangle that is not empty.
fn blocks_under(rect: SampleRect) -> SampleRect {
    SampleRect { start: rect.start / BLOCK_SIDE, end: (rect.end - 1) / BLOCK_SIDE + 1 }
}

fn samples_of(index: UVec2) -> SampleRect {
    SampleRect::new(index * BLOCK_SIDE, UVec2::splat(BLOCK_SIDE))
}
