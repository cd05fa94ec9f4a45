//! The patches of one frame: chosen, culled, and listed for the vertex shader.

use quadland_cdlod::{Camera, Cdlod, Frustum, Heightfield, Patch};

/// All that decides the patches, apart from the heights.
#[derive(Clone, PartialEq)]
pub struct View {
    pub cdlod: Cdlod,
    pub camera: Camera,
    /// A patch is seen if any of these sees it, or if there are none.
    pub frusta: Vec<Frustum>,
}

/// A patch as `_cdlod_patch` in the shader reads it: its first column with its level in the top byte, and its first row.
pub type PatchEntry = [[u8; 4]; 2];

#[derive(Default)]
pub struct Plan {
    view: Option<View>,
    patches: Vec<Patch>,
    /// The seen patches, then those that only cast shadows.
    entries: Vec<PatchEntry>,
    unseen: Vec<PatchEntry>,
}

impl Plan {
    /// Chooses the patches anew, unless the view and the heights are those of the last call. Returns whether it did.
    pub fn follow(&mut self, view: &View, field: &Heightfield, heights_changed: bool) -> bool {
        if !heights_changed && self.view.as_ref() == Some(view) {
            return false;
        }
        view.cdlod.select_into(view.camera, &mut self.patches);
        self.entries.clear();
        self.unseen.clear();
        for patch in &self.patches {
            let is_seen = view.frusta.is_empty() || view.frusta.iter().any(|frustum| frustum.may_see(patch, field));
            let list = if is_seen { &mut self.entries } else { &mut self.unseen };
            list.push([(patch.origin.x | patch.level << 24).to_le_bytes(), patch.origin.y.to_le_bytes()]);
        }
        self.entries.extend_from_slice(&self.unseen);
        self.view = Some(view.clone());
        true
    }

    /// Every patch, the seen ones first.
    pub fn entries(&self) -> &[PatchEntry] {
        &self.entries
    }

    pub fn seen_count(&self) -> usize {
        self.entries.len() - self.unseen.len()
    }

    pub fn seen_triangles(&self) -> usize {
        self.view.as_ref().map_or(0, |view| self.seen_count() * 2 * view.cdlod.config().patch_size.pow(2) as usize)
    }
}
