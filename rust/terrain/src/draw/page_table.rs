//! How the shader finds the finest page that the GPU has over a cell. `_cdlod_entry` in the shader reads this.
//!
//! A vertex takes its height from that page whichever patch asks, so patches agree whatever is missing.

use glam::UVec2;
use quadland_cdlod::SampleRect;

use crate::{PageKey, Pyramid};

/// A node cuts its square into two to this power parts a side.
const NODE_SHIFT: u32 = 4;
const NODE_SIDE: u32 = 1 << NODE_SHIFT;
const NODE_WORDS: usize = (NODE_SIDE * NODE_SIDE) as usize;

/// The level of an entry that leads to a node.
const BRANCH: u32 = 31;

/// A page that the GPU has.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub key: PageKey,
    pub layer: u32,
    /// The frames for which the coarser ground still shows through it.
    pub easing: u32,
    /// The layer of that ground.
    pub under: u32,
}

/// Words of 32 bits: an entry for each layer, and then a tree of nodes whose root comes first.
///
/// An entry holds 11 bits of layer, 5 of level, 5 of easing, and 11 of the layer under it. If its level is 31, its upper
/// half is the number of a node.
#[derive(Default)]
pub struct PageTable {
    /// The entries.
    pub words: Vec<u32>,
    /// Where the root starts.
    pub root: u32,
    /// A full-detail page's column and row are shifted by this to find their entry in the root.
    pub root_shift: u32,
    /// Where the words start that give each layer's paint and tint. They come last, and this is 0 if there are none.
    pub marks: u32,
}

impl PageTable {
    /// `rows` run from coarse to fine, and the first level of them covers the map.
    pub(super) fn new(pyramid: Pyramid, capacity: usize, rows: &[Row], marks: impl Iterator<Item = u32>) -> Self {
        let root_shift = pyramid.top_level().saturating_sub(1) / NODE_SHIFT * NODE_SHIFT;
        let mut table = Self { words: vec![0; capacity + NODE_WORDS], root: capacity as u32, root_shift, marks: 0 };
        rows.iter().for_each(|row| table.insert(row));
        let end = table.words.len();
        table.words.extend(marks);
        table.marks = if table.words.len() > end { end as u32 } else { 0 };
        table
    }

    fn insert(&mut self, &Row { key, layer, easing, under }: &Row) {
        let entry = layer | key.level << 11 | easing << 16 | under << 21;
        self.words[layer as usize] = entry;

        let first = key.index << key.level;
        let (mut node, mut shift) = (self.root as usize, self.root_shift);
        while shift > key.level {
            let slot = (first >> shift) % NODE_SIDE;
            let place = node + (slot.y * NODE_SIDE + slot.x) as usize;
            let coarser = self.words[place];
            if coarser >> 11 & 31 != BRANCH {
                let number = (self.words.len() - self.root as usize) / NODE_WORDS;
                self.words[place] = BRANCH << 11 | (number as u32) << 16;
                self.words.extend([coarser; NODE_WORDS]);
            }
            node = self.root as usize + (self.words[place] >> 16) as usize * NODE_WORDS;
            shift -= NODE_SHIFT;
        }
        let slots = SampleRect::new((first >> shift) % NODE_SIDE, UVec2::splat(1 << (key.level - shift)));
        slots.rows(NODE_SIDE).for_each(|row| self.words[node..][row].fill(entry));
    }
}
