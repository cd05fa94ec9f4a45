//! The patches in small batches with tight bounds, so that a light draws only those that it can reach.

use foldhash::HashMap;
use glam::{UVec2, Vec2};
use quadland_cdlod::{HeightRange, Patch};

use super::view::{Entry, View, entry_of};

/// The blocks between a viewer and the end of a level's range, at most. More would cost more draws than they save.
const BLOCKS_IN_RANGE: f32 = 3.0;

/// Shadows seldom reach this level, so from here on each has four batches, one on each side of the first viewer.
const FAR_LEVEL: u32 = 5;

/// Patches of one level whose shadows are drawn together, or not at all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShadowBatch {
    /// How many. A batch that is out of use has none.
    pub count: usize,
    /// Their first column and row.
    pub start: UVec2,
    /// Their last.
    pub end: UVec2,
    /// The heights that they span.
    pub heights: HeightRange,
}

impl ShadowBatch {
    const EMPTY: Self = Self { count: 0, start: UVec2::MAX, end: UVec2::ZERO, heights: HeightRange::EMPTY };

    fn add(&mut self, patch: &Patch, heights: HeightRange) {
        self.count += 1;
        self.start = self.start.min(patch.origin);
        self.end = self.end.max(patch.origin + patch.size);
        self.heights = self.heights.union(heights);
    }
}

/// A level, and a block or a side on it.
type Key = (u32, UVec2);

struct Group {
    batch: ShadowBatch,
    number: Option<usize>,
    /// Where its next entry goes.
    next: Option<usize>,
}

/// A batch keeps its number for as long as it has patches, so that a step of the viewer changes few.
#[derive(Default)]
pub(super) struct Shadows {
    pub batches: Vec<ShadowBatch>,
    /// The first entry of each batch.
    pub starts: Vec<u32>,
    groups: HashMap<Key, Group>,
    free_numbers: Vec<usize>,
}

impl Shadows {
    /// Adds the patches to `entries`, batch by batch. Each spans the heights at its index.
    pub fn arrange(&mut self, view: &View, patches: &[Patch], heights: &[HeightRange], entries: &mut Vec<Entry>) {
        let key_of = keys_for(view);
        for group in self.groups.values_mut() {
            (group.batch, group.next) = (ShadowBatch::EMPTY, None);
        }
        for (patch, &heights) in patches.iter().zip(heights) {
            let new = Group { batch: ShadowBatch::EMPTY, number: None, next: None };
            self.groups.entry(key_of(patch)).or_insert(new).batch.add(patch, heights);
        }
        self.free_numbers
            .extend(self.groups.extract_if(|_, group| group.batch.count == 0).filter_map(|(_, group)| group.number));

        let count = self.batches.len().max(self.groups.len());
        self.free_numbers.extend((self.batches.len()..count).rev());
        self.batches.clear();
        self.batches.resize(count, ShadowBatch::EMPTY);
        self.starts.resize(count, 0);
        for patch in patches {
            let group = self.groups.get_mut(&key_of(patch)).expect("every patch was added");
            let next = group.next.get_or_insert_with(|| {
                let free = || self.free_numbers.pop().expect("there are as many numbers as groups");
                let (number, start) = (*group.number.get_or_insert_with(free), entries.len());
                (self.batches[number], self.starts[number]) = (group.batch, start as u32);
                entries.resize(start + group.batch.count, Entry::default());
                start
            });
            entries[*next] = entry_of(patch);
            *next += 1;
        }
    }

    /// Makes an arranged patch's batch span these heights too.
    pub fn stretch(&mut self, view: &View, patch: &Patch, heights: HeightRange) {
        let number = self.groups[&keys_for(view)(patch)].number.expect("arranging numbers every group");
        self.batches[number].heights = self.batches[number].heights.union(heights);
    }
}

fn keys_for(view: &View) -> impl Fn(&Patch) -> Key {
    let patch_size = view.cdlod.config().patch_size;
    let block = (view.cdlod.morph_range(0).y / BLOCKS_IN_RANGE).ceil() as u32;
    let block_shift = block.max(2 * patch_size).min(1 << 24).next_power_of_two().ilog2();
    let viewer = view.camera.viewers()[0].cell() + view.camera.anchor();
    move |patch| {
        if patch.level < FAR_LEVEL {
            return (patch.level, patch.origin >> (block_shift + patch.level));
        }
        let Vec2 { x, y } = (patch.origin + patch.size / 2).as_vec2() - viewer;
        (patch.level, UVec2::new(u32::from(x > y), u32::from(x > -y)))
    }
}
