//! What a map holds for each sample: its height, and the *marks* on it.

use quadland_cdlod::{Heightfield, SampleRect};

use super::sheet::{BLOCK_SIDE, blocks_under};
use super::{Patch, Snapshot};
use crate::error::require;
use crate::lattice::{index_in, paste};
use crate::{Error, Lattice, PageKey};

/// How many layers can be painted.
pub const MOST_LAYERS: usize = 32;

/// Each is one word a sample. In all but the first, 0 is no mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// The bits of the height.
    Height,
    /// The height that a hole has taken away, as its bits with NaN's flipped.
    Buried,
    /// The bytes are a layer and its weight, then a weaker layer and its weight. The automatic layers get the rest of 255.
    Paint,
    /// The bytes are 255 less red, green and blue in sRGB, and 0.
    Tint,
}

impl Channel {
    pub(crate) const ALL: [Self; 4] = [Self::Height, Self::Buried, Self::Paint, Self::Tint];
    pub(crate) const MARKS: [Self; 3] = [Self::Buried, Self::Paint, Self::Tint];

    /// The word of every hole, whichever NaN the processor or the script made.
    pub(crate) const HOLE: u32 = 0x7FC0_0000;

    #[inline]
    pub(crate) fn word_of(height: f32) -> u32 {
        if height.is_nan() { Self::HOLE } else { height.to_bits() }
    }

    #[inline]
    pub(crate) fn admits(self, word: u32) -> bool {
        let [first, weight, second, other_weight] = word.to_le_bytes();
        match self {
            Self::Height => word == Self::HOLE || f32::from_bits(word).abs() <= Heightfield::MAX_HEIGHT,
            Self::Buried => Self::Height.admits(word ^ Self::HOLE),
            Self::Paint => usize::from(first.max(second)) < MOST_LAYERS && weight.checked_add(other_weight).is_some(),
            Self::Tint => other_weight == 0,
        }
    }
}

impl Snapshot {
    /// Whether a channel of marks may have any, anywhere.
    pub(crate) fn has_marks(&self, channel: Channel) -> bool {
        !self.marks[channel].is_empty() || self.source().is_some_and(|source| source.has_marks(channel))
    }

    /// The marks on a lattice inside the map, row by row. `None` where there are none, which is quickly found.
    pub fn marks(&self, channel: Channel, lattice: Lattice) -> Option<Vec<[u8; 4]>> {
        Some(self.mark_words(channel, lattice)?.into_iter().map(u32::to_le_bytes).collect())
    }

    /// [`Self::marks`] for a page's window.
    pub fn marks_window(&self, channel: Channel, key: PageKey) -> Option<Vec<[u8; 4]>> {
        let (window, mut marks) = (self.pyramid.window(key), None);
        for (lattice, places) in self.pyramid.lattices(key) {
            if let Some(part) = self.marks(channel, lattice) {
                paste(marks.get_or_insert_with(|| vec![[0; 4]; window.area()]), window.size().x, places, &part);
            }
        }
        marks
    }

    /// The marks that it has of its own, and not from its source.
    pub fn own_marks(&self) -> &Patch {
        &self.marks
    }

    /// Its own marks over those of its source.
    pub fn all_marks(&self) -> Result<Patch, Error> {
        let mut all = Patch::default();
        for channel in Channel::MARKS {
            let areas = self.source().map_or(Vec::new(), |source| source.marked_areas(channel));
            let (blocks, most) =
                (areas.iter().map(|&area| blocks_under(area).area()).sum::<usize>(), Patch::MOST_BLOCKS);
            require!(
                blocks <= most,
                "its paint comes from another map, and covers {blocks} squares of {BLOCK_SIDE} x {BLOCK_SIDE} samples; at \
                 most {most} can be saved"
            );
            for area in areas {
                let words = self.words(channel, area);
                all[channel].write(area, |sample| Some(words[index_in(area, sample)]).filter(|&word| word != 0));
            }
            all[channel].overlay(&self.marks[channel].filtered(|word| word != 0));
        }
        Ok(all)
    }

    /// The words of a rectangle inside the map, row by row.
    pub(crate) fn words(&self, channel: Channel, rect: SampleRect) -> Vec<u32> {
        match channel {
            Channel::Height => self.read(Lattice::over(rect)).values.into_iter().map(Channel::word_of).collect(),
            _ => self.mark_words(channel, Lattice::over(rect)).unwrap_or_else(|| vec![0; rect.area()]),
        }
    }

    pub(crate) fn mark_words(&self, channel: Channel, lattice: Lattice) -> Option<Vec<u32>> {
        self.marks.lay_over(channel, lattice, self.source().and_then(|source| source.marks(channel, lattice)))
    }

    /// Rectangles that hold all of a channel's marks. They may overlap.
    pub(crate) fn marked_areas(&self, channel: Channel) -> Vec<SampleRect> {
        let mut areas = self.marks[channel].areas();
        areas.extend(self.source().into_iter().flat_map(|source| source.marked_areas(channel)));
        areas
    }
}
