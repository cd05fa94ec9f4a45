//! Which samples have been edited since when, for saved games, peers and undo.

use std::sync::OnceLock;

use glam::UVec2;
use quadland_cdlod::SampleRect;
use twox_hash::XxHash3_64;

use super::patch::Addressee;
use super::source::assemble;
use super::{Channel, Patch, Snapshot};
use crate::error::require;
use crate::{Error, Lattice, PageKey};

#[derive(Clone, Default)]
pub(super) struct History {
    /// How many edits there have been.
    revision: u64,
    /// For each edited sample, the revision of its last edit. Past four billion, that is the greatest word.
    pub revisions: Patch,
    pub identity: OnceLock<u64>,
}

impl History {
    /// Counts an edit, and gives the word for its samples.
    pub fn advance(&mut self) -> u32 {
        self.revision += 1;
        self.revision.try_into().unwrap_or(u32::MAX)
    }

    fn since(&self, revision: u64) -> Patch {
        Patch::from_fn(|channel| {
            self.revisions[channel].filtered(|word| u64::from(word) > revision || word == u32::MAX)
        })
    }
}

impl Snapshot {
    /// How many edits there have been since the map was made or loaded.
    pub fn revision(&self) -> u64 {
        self.history.revision
    }

    /// Stands for the ground that the map began as, and stays through edits. It is a hash of the coarsest level, which is
    /// the same whether the ground is in memory or in a file.
    pub fn identity(&self) -> u64 {
        if let Some(&identity) = self.history.identity.get() {
            return identity;
        }
        if let Some(identity) = self.source().and_then(|source| source.identity()) {
            return identity;
        }
        let top = PageKey { level: self.pyramid.top_level(), index: UVec2::ZERO };
        let heights = match self.source() {
            Some(source) => source.read_page(top),
            None => assemble(self.pyramid, top, |lattice| self.read(lattice)),
        };
        let bytes: Vec<_> = heights.values.iter().flat_map(|&height| Channel::word_of(height).to_le_bytes()).collect();
        let identity = XxHash3_64::oneshot(&bytes);
        if heights.fault.is_some() { identity } else { *self.history.identity.get_or_init(|| identity) }
    }

    /// The contents with the [`Self::identity`] that they were saved with.
    pub fn with_identity(mut self, identity: u64) -> Self {
        self.history.identity = identity.into();
        self
    }

    /// The samples that have been edited after `revision`, as they are now, for [`Map::apply_edits`](super::Map::apply_edits).
    pub fn edits_since(&self, revision: u64) -> Result<Vec<u8>, Error> {
        let edited = self.history.since(revision);
        Patch::check_blocks(edited.block_count(), Patch::MOST_BLOCKS)?;
        let now = Patch::from_fn(|channel| {
            edited[channel].with_words(|rect| {
                let (own, mut is_undone) = (self.own_words(channel, rect), false);
                edited[channel].visit(Lattice::over(rect), |at, _| is_undone |= own[at] == Patch::UNSET);
                // Pages are fetched only where they must be.
                if is_undone { self.words(channel, rect) } else { own }
            })
        });
        Ok(now.to_bytes(self.addressee()))
    }

    /// The bytes that undo, and those that redo, all that has been done since `before`, an earlier snapshot of this map.
    /// `None` if that is nothing.
    pub fn undo_step(&self, before: &Self) -> Option<(Vec<u8>, Vec<u8>)> {
        let is_same_map = before.version().lineage == self.version().lineage;
        let edited = Some(self.history.since(before.revision())).filter(|edited| is_same_map && !edited.is_empty())?;
        let state_of = |map: &Self| {
            let patch = Patch::from_fn(|channel| edited[channel].with_words(|rect| map.own_words(channel, rect)));
            // A reimport changes the identity, and must not break the undo history.
            patch.to_bytes(Addressee { size: self.size(), identity: 0 })
        };
        Some((state_of(before), state_of(self)))
    }

    /// Checks the bytes of [`Self::edits_since`] or [`Self::undo_step`].
    pub(super) fn read_edits(&self, bytes: &[u8]) -> Result<Patch, Error> {
        let patch = Patch::from_bytes(bytes, self.addressee(), Patch::MOST_BLOCKS)?;
        let needs_a_source = self.is_whole() && patch[Channel::Height].words().any(|word| word == Patch::UNSET);
        require!(!needs_a_source, "the edits are an undo step of another map");
        Ok(patch)
    }

    fn addressee(&self) -> Addressee {
        Addressee { size: self.size(), identity: self.identity() }
    }

    /// The words of `rect`, with [`Patch::UNSET`] for those that come from the source.
    fn own_words(&self, channel: Channel, rect: SampleRect) -> Vec<u32> {
        let sheet = match (channel, self.edits()) {
            (Channel::Height, None) => return self.words(channel, rect),
            (Channel::Height, Some(edits)) => &edits.sheet,
            _ => &self.marks[channel],
        };
        let mut words = vec![Patch::UNSET; rect.area()];
        sheet.visit(Lattice::over(rect), |at, word| words[at] = word);
        words
    }
}
