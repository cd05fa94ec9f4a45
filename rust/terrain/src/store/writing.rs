//! Every change to a map's samples.

use quadland_cdlod::{Heightfield, SampleRect};

use super::journal::Effect;
use super::snapshot::Pages;
use super::{Change, Channel, Map, Patch, Snapshot, Version};
use crate::lattice::index_in;
use crate::{Error, Lattice};

impl Map {
    /// Overwrites `rect` with `heights`, row by row, in time that follows its area. An error changes nothing.
    pub fn set_region(&self, rect: SampleRect, heights: &[f32]) -> Result<(), Error> {
        // A loop that cannot stop early vectorises.
        let has_holes = heights.iter().fold(false, |found, height| found | height.is_nan());
        let burial = if has_holes { Some(self.snapshot().burial(rect, heights)?) } else { None };
        self.change(|latest| {
            latest.check_write(rect, heights)?;
            if !rect.is_empty() {
                let revision = latest.begin_edit();
                latest.write_region(rect, heights, revision);
                burial.inspect(|burial| latest.write_patch(burial, revision));
            }
            Ok(())
        })
    }

    /// Applies the patch that `work` makes from the ground as it is. Returns the samples that it covers, if any.
    ///
    /// No lock is held meanwhile, since pages may have to be fetched. If another thread edits the same ground first,
    /// `work` runs again, so neither edit is lost.
    pub fn edit(&self, work: impl Fn(&Snapshot) -> Result<Patch, Error>) -> Result<Option<SampleRect>, Error> {
        loop {
            let before = self.snapshot();
            let (seen, patch) = (before.version(), work(&before)?);
            let Some(bounds) = patch.bounds() else { return Ok(None) };
            drop(before);
            if self.change(|latest| latest.apply_unless_disturbed(&patch, bounds, seen)) {
                return Ok(Some(bounds));
            }
        }
    }

    /// Applies the bytes of [`Snapshot::edits_since`] or [`Snapshot::undo_step`], as one edit.
    pub fn apply_edits(&self, bytes: &[u8]) -> Result<Option<SampleRect>, Error> {
        self.edit(|map| map.read_edits(bytes))
    }
}

impl Snapshot {
    fn check_write(&self, rect: SampleRect, heights: &[f32]) -> Result<(), Error> {
        self.check_region(rect)?;
        Ok(Heightfield::check_heights(rect.size(), heights)?)
    }

    /// The patch that keeps the ground which `heights` would make holes of.
    fn burial(&self, rect: SampleRect, heights: &[f32]) -> Result<Patch, Error> {
        self.check_write(rect, heights)?;
        let mut patch = Patch::default();
        let is_opened = |sample| heights[index_in(rect, sample)].is_nan();
        for tile in super::tiles(rect).filter(|tile| tile.samples().any(is_opened)) {
            let ground = self.words(Channel::Height, tile);
            patch[Channel::Buried].write(tile, |sample| {
                Some(ground[index_in(tile, sample)] ^ Channel::HOLE).filter(|&buried| buried != 0 && is_opened(sample))
            });
        }
        Ok(patch)
    }

    fn apply_unless_disturbed(&mut self, patch: &Patch, bounds: SampleRect, seen: Version) -> bool {
        let is_undisturbed = match self.change_since(Some(seen)) {
            Change::Nothing => true,
            Change::Regions(regions) => regions.iter().all(|other| other.intersection(bounds).is_empty()),
            Change::Everything => false,
        };
        if is_undisturbed {
            self.original_range = Some(self.original_range());
            let revision = self.begin_edit();
            self.write_patch(patch, revision);
        }
        is_undisturbed
    }

    fn begin_edit(&mut self) -> u32 {
        if self.is_whole() {
            // It is of the heights before any edit, and those are about to be overwritten.
            self.identity();
        }
        self.history.advance()
    }

    fn write_region(&mut self, rect: SampleRect, heights: &[f32], revision: u32) {
        self.history.revisions[Channel::Height].fill(rect, revision);
        self.count_moved(rect);
        match &mut self.pages {
            Pages::Whole(pages) => self.journal.record(self.pyramid, pages.set_region(rect, heights), Effect::Shape),
            Pages::Fetched(pages) => pages.set_region(rect, heights, &mut self.journal),
        }
    }

    fn write_patch(&mut self, patch: &Patch, revision: u32) {
        for channel in Channel::ALL {
            self.history.revisions[channel].fill_through(&patch[channel], revision);
        }
        let (heights, moved) = (&patch[Channel::Height], patch[Channel::Height].areas());
        moved.iter().for_each(|&rect| self.count_moved(rect));
        match &mut self.pages {
            Pages::Fetched(pages) => pages.overlay(heights, &moved, &mut self.journal),
            Pages::Whole(pages) => {
                for rect in moved {
                    let mut merged = pages.read_with_holes(Lattice::over(rect));
                    heights.visit(Lattice::over(rect), |at, word| merged[at] = f32::from_bits(word));
                    self.journal.record(self.pyramid, pages.set_region(rect, &merged), Effect::Shape);
                }
            }
        }
        for channel in Channel::MARKS {
            self.marks[channel].overlay(&patch[channel]);
            self.marks[channel].erase_through(&patch[channel].filtered(|word| word == Patch::UNSET));
        }
        for rect in [Channel::Paint, Channel::Tint].into_iter().flat_map(|channel| patch[channel].areas()) {
            match &mut self.pages {
                Pages::Whole(_) => self.journal.record(self.pyramid, rect, Effect::Look),
                Pages::Fetched(pages) => pages.record(rect, Effect::Look, &mut self.journal, |_, _| {}),
            }
        }
    }

    fn count_moved(&mut self, rect: SampleRect) {
        self.samples_edited += rect.area();
        if self.samples_edited > (self.pyramid.rect().area() / 16).min(1 << 18) {
            (self.roughness, self.samples_edited) = Default::default();
        }
    }
}
