//! The heights that have been written over a source. They are kept apart from its pages, which can then be dropped.

use glam::UVec2;
use quadland_cdlod::{HeightRange, SampleRect};

use super::Channel;
use super::sheet::Sheet;
use crate::Lattice;

/// A sparse set of heights.
#[derive(Clone, Default)]
pub struct Edits {
    pub(super) sheet: Sheet,
    /// Holds every height that has ever been written.
    pub(super) range: Option<HeightRange>,
}

impl Edits {
    pub(super) fn overlay(&mut self, top: &Sheet) {
        self.sheet.overlay(top);
        self.range = super::joined(self.range, HeightRange::of(top.words().map(f32::from_bits)));
    }

    pub(super) fn write(&mut self, rect: SampleRect, heights: &[f32]) {
        self.sheet.write(rect, |sample| Some(Channel::word_of(heights[crate::lattice::index_in(rect, sample)])));
        self.range = super::joined(self.range, HeightRange::of(heights.iter().copied()));
    }

    /// Puts its heights among those of a lattice.
    pub(super) fn lay_over(&self, lattice: Lattice, heights: &mut [f32]) {
        self.sheet.visit(lattice, |at, word| heights[at] = f32::from_bits(word));
    }

    /// Its blocks, one after another.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.sheet.write_to(&mut bytes).expect("a vector takes every byte");
        bytes
    }

    /// `None` if the bytes are malformed, or reach outside a map of `size`.
    pub fn from_bytes(mut bytes: &[u8], size: UVec2) -> Option<Self> {
        let (mut sheet, mut edits) = (Sheet::default(), Self::default());
        while !bytes.is_empty() {
            sheet.read_block(&mut bytes, size)?;
        }
        sheet.words().all(|word| Channel::Height.admits(word)).then(|| edits.overlay(&sheet))?;
        Some(edits)
    }
}
