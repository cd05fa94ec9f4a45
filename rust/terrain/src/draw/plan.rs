//! The patches of one frame: chosen, culled, and listed for the vertex shader.

use quadland_cdlod::internal::Bounds;
use quadland_cdlod::{Camera, Cdlod, Frustum, Patch};

/// All that decides the patches, apart from the heights.
#[derive(Clone, PartialEq)]
pub struct View {
    /// The tree of squares.
    pub cdlod: Cdlod,
    /// The viewers.
    pub camera: Camera,
    /// A patch is seen if any of these sees it, or if there are none.
    pub frusta: Vec<Frustum>,
}

/// A patch as `_cdlod_patch` in the shader reads it: its first column with its level in the top byte, and its first row.
type Entry = [u32; 2];

/// The patches for the last view.
#[derive(Default)]
pub struct Plan {
    view: Option<View>,
    patches: Vec<Patch>,
    /// The seen patches, then those that only cast shadows.
    entries: Vec<Entry>,
    unseen: Vec<Entry>,
}

impl Plan {
    /// Chooses the patches anew, unless the view and the heights are those of the last call. Returns whether it did.
    pub fn follow(&mut self, view: &View, heights_changed: bool, bounds: &dyn Bounds) -> bool {
        if !heights_changed && self.view.as_ref() == Some(view) {
            return false;
        }
        view.cdlod.select_into(view.camera, &mut self.patches);
        self.entries.clear();
        self.unseen.clear();
        let (patch_size, anchor) = (view.cdlod.config().patch_size, view.camera.anchor());
        for patch in &self.patches {
            let is_seen = view.frusta.is_empty() || {
                let heights = bounds.square_range(patch.origin, patch_size << patch.level);
                view.frusta.iter().any(|frustum| frustum.may_see_at(patch, heights, anchor))
            };
            let list = if is_seen { &mut self.entries } else { &mut self.unseen };
            list.push([patch.origin.x | patch.level << 24, patch.origin.y]);
        }
        self.entries.extend_from_slice(&self.unseen);
        self.view = Some(view.clone());
        true
    }

    /// Two words for every patch, the seen ones first.
    pub fn words(&self) -> &[u32] {
        self.entries.as_flattened()
    }

    /// The number of patches.
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// The number that are not culled.
    pub fn seen_count(&self) -> usize {
        self.entries.len() - self.unseen.len()
    }

    /// The triangles of those.
    pub fn seen_triangles(&self) -> usize {
        self.view.as_ref().map_or(0, |view| self.seen_count() * 2 * view.cdlod.config().patch_size.pow(2) as usize)
    }
}
