//! Choosing the squares: cut what is near, keep what is far.

use glam::{UVec2, Vec2};

use super::{Camera, Cdlod, morph_at};

/// Squares are cut a hair beyond their range, so that rounding on a GPU cannot leave a vertex short of its full morph
/// beside an uncut neighbour.
const CUT_MARGIN: f32 = 1.000_02;

/// One square to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Patch {
    /// Its first cell, a multiple of `patch_size << level`.
    pub origin: UVec2,
    /// Its columns and rows of cells: `patch_size << level`, clipped to the region.
    pub size: UVec2,
    /// 0 is the finest. A quad spans `1 << level` cells.
    pub level: u32,
    /// How far its centre has morphed into the next level, from 0 to 1. Each vertex has a morph of its own, since one
    /// number for a whole patch would crack against the next patch of the same level.
    pub morph: f32,
    /// The distances, in cells, over which its vertices morph.
    pub morph_range: Vec2,
}

impl Cdlod {
    /// The squares to draw, roughly nearest first. They cover the region once, and neighbours differ by at most one
    /// level. Takes time in proportion to their number.
    pub fn select(&self, camera: Camera) -> Vec<Patch> {
        let mut patches = Vec::new();
        self.select_into(camera, &mut patches);
        patches
    }

    /// [`Self::select`] into a list that is kept from frame to frame. Replaces what the list holds.
    pub fn select_into(&self, camera: Camera, patches: &mut Vec<Patch>) {
        patches.clear();
        self.select_within(UVec2::ZERO, self.top_level(), &camera, patches);
    }

    fn select_within(&self, origin: UVec2, level: u32, camera: &Camera, patches: &mut Vec<Patch>) {
        let side = self.config.patch_size << level;
        let end = (origin + side).min(self.region.cells());
        let (low, high) = (origin.as_vec2(), end.as_vec2());

        let is_near = |finer| camera.distance_squared_to_rect(low, high) < (self.range(finer) * CUT_MARGIN).powi(2);
        if !level.checked_sub(1).is_some_and(is_near) {
            let morph_range = self.morph_range(level);
            let morph = morph_at(camera.distance_to_middle(low, high), morph_range);
            patches.push(Patch { origin, size: end - origin, level, morph, morph_range });
            return;
        }

        // Near ground drawn first hides far ground before it is shaded.
        let nearest = camera.viewers()[0].cell().cmpge((origin + side / 2).as_vec2() - camera.anchor).bitmask();
        for quarter in (0..4).map(|turn| turn ^ nearest) {
            let child = origin + UVec2::new(quarter & 1, quarter >> 1) * (side / 2);
            if child.cmplt(end).all() {
                self.select_within(child, level - 1, camera, patches);
            }
        }
    }
}
