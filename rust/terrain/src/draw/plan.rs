//! The patches of one frame: chosen, culled, and listed for the vertex shader.

use quadland_cdlod::internal::Bounds;
use quadland_cdlod::{HeightRange, Patch, SampleRect};

use super::shadows::{ShadowBatch, Shadows};
use super::view::{Entry, View, entry_of};

/// The patches for the last view.
#[derive(Default)]
pub struct Plan {
    view: Option<View>,
    patches: Vec<Patch>,
    heights: Vec<HeightRange>,
    seen_count: usize,
    entries: Vec<Entry>,
    unseen: Vec<Entry>,
    shadows: Option<Shadows>,
    words: Vec<u32>,
    horizon: Option<(f32, HeightRange)>,
}

impl Plan {
    /// Sets whether the next [`Self::follow`] makes batches for shadows. At first it does not.
    pub fn batch_shadows(&mut self, is_on: bool) {
        if is_on != self.shadows.is_some() {
            (self.shadows, self.view) = (is_on.then(Shadows::default), None);
        }
    }

    /// Has [`Self::follow`] leave out the unseen patches of levels that start more than so many cells away, on a map that
    /// spans these heights. On the widest map they are half of all patches, and too far away even to cast a shadow.
    pub fn set_horizon(&mut self, horizon: Option<(f32, HeightRange)>) {
        if std::mem::replace(&mut self.horizon, horizon) != horizon {
            self.view = None;
        }
    }

    /// What the patches were last chosen for.
    pub fn view(&self) -> Option<&View> {
        self.view.as_ref()
    }

    /// Brings the patches up to date with a view, and with the ground that has `moved` since the last call. Returns whether
    /// it chose them anew.
    pub fn follow(&mut self, view: &View, moved: Option<SampleRect>, bounds: &dyn Bounds) -> bool {
        if self.view.as_ref() == Some(view) && moved.is_none_or(|moved| self.stretch_over(view, moved, bounds)) {
            return false;
        }
        view.cdlod.select_into(view.camera, &mut self.patches);
        if let Some((horizon, heights)) = self.horizon.filter(|_| !view.frusta.is_empty()) {
            let is_seen = |patch: &Patch| view.sees(patch, heights);
            self.patches.retain(|patch| patch.level == 0 || patch.morph_range.y / 2.0 <= horizon || is_seen(patch));
        }
        self.heights.clear();
        if self.shadows.is_some() || !view.frusta.is_empty() {
            self.heights.extend(self.patches.iter().map(|patch| view.heights_of(patch, bounds)));
        }

        self.entries.clear();
        self.unseen.clear();
        for (index, patch) in self.patches.iter().enumerate() {
            let is_seen = view.frusta.is_empty() || view.sees(patch, self.heights[index]);
            let list = if is_seen { &mut self.entries } else { &mut self.unseen };
            list.push(entry_of(patch));
        }
        self.seen_count = self.entries.len();
        match &mut self.shadows {
            Some(shadows) => shadows.arrange(view, &self.patches, &self.heights, &mut self.entries),
            None => self.entries.extend_from_slice(&self.unseen),
        }
        self.entries.as_flattened().clone_into(&mut self.words);
        self.words.extend(self.shadows.iter().flat_map(|shadows| &shadows.starts));
        self.view = Some(view.clone());
        true
    }

    /// Two words for each seen patch, and then for each other one. With shadow batches, the seen patches are followed by
    /// all of them, batch by batch, and then by a word for each batch: the number of patches listed before its own.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The word of the first batch.
    pub fn first_batch_word(&self) -> usize {
        self.entries.as_flattened().len()
    }

    /// Each patch is in one of these, if they were asked for.
    pub fn shadow_batches(&self) -> &[ShadowBatch] {
        self.shadows.as_ref().map_or(&[], |shadows| &shadows.batches)
    }

    /// The number of patches.
    pub fn count(&self) -> usize {
        self.patches.len()
    }

    /// The number that are not culled.
    pub fn seen_count(&self) -> usize {
        self.seen_count
    }

    /// The triangles of those.
    pub fn seen_triangles(&self) -> usize {
        self.view.as_ref().map_or(0, |view| self.seen_count * 2 * view.cdlod.config().patch_size.pow(2) as usize)
    }

    /// Gives the patches over `moved` their new heights. Returns false if that brings one into sight or out of it.
    fn stretch_over(&mut self, view: &View, moved: SampleRect, bounds: &dyn Bounds) -> bool {
        let is_over = |patch: &Patch| !SampleRect::new(patch.origin, patch.size + 1).intersection(moved).is_empty();
        for (patch, heights) in self.patches.iter().zip(&mut self.heights).filter(|(patch, _)| is_over(patch)) {
            let before = std::mem::replace(heights, view.heights_of(patch, bounds));
            if before == *heights {
                continue;
            }
            if view.sees(patch, before) != view.sees(patch, *heights) {
                return false;
            }
            if let Some(shadows) = &mut self.shadows {
                shadows.stretch(view, patch, *heights);
            }
        }
        true
    }
}
