//! The ground under an instance: as it is, and as it is drawn from afar.

use std::hint::select_unpredictable;

use glam::{DVec2, UVec2, Vec2};
use quadland_cdlod::{Camera, Cdlod};

use crate::{Ground, PAGE_SIDE, PageKey, PageRef, Snapshot};

/// Reads the full-detail triangles under points that mostly share a page.
pub struct TrueGround<'a> {
    map: &'a Snapshot,
    held: Option<(PageRef<'a>, UVec2)>,
}

impl<'a> TrueGround<'a> {
    pub fn new(map: &'a Snapshot) -> Self {
        Self { map, held: None }
    }

    /// The unscaled height at a column and a row, and its rise a column and a row. `None` over a hole.
    #[inline]
    pub fn under(&mut self, point: DVec2) -> Option<(f32, Vec2)> {
        let cell = self.map.cell_at(point);
        self.held.take_if(|(page, first)| !cell.wrapping_sub(*first).cmplt(page.size() - 1).all());
        let (page, first) = self.held.get_or_insert_with(|| self.map.ground_at(cell));
        on_triangle((point - cell.as_dvec2()).as_vec2(), |corner| page.sample(cell - *first + corner))
    }
}

/// Works out what `cdlod_vertex` makes of the ground.
pub struct DrawnGround<'a> {
    map: &'a Snapshot,
    camera: Camera,
    morph_ranges: Vec<Vec2>,
    held: Option<(PageKey, PageRef<'a>)>,
}

impl<'a> DrawnGround<'a> {
    pub fn new(map: &'a Snapshot, cdlod: &Cdlod, camera: Camera) -> Self {
        let morph_ranges = (0..=cdlod.top_level()).map(|level| cdlod.morph_range(level)).collect();
        Self { map, camera, morph_ranges, held: None }
    }

    /// How many cells from the viewers a column and a row are.
    #[inline]
    pub fn distance_to(&self, point: DVec2) -> f32 {
        self.camera.distance_to(point.as_vec2())
    }

    /// Within this distance the true ground is drawn.
    pub fn true_range(&self) -> f32 {
        self.morph_ranges[0].x
    }

    /// The unscaled height that is drawn at a column and a row so far away, and the length of the morph there. `None`
    /// beside a hole.
    pub fn under(&mut self, point: DVec2, distance: f32) -> Option<(f32, f32)> {
        let level = self.morph_ranges.partition_point(|range| range.y <= distance).min(self.morph_ranges.len() - 1);
        let (range, level) = (self.morph_ranges[level], level as u32);
        let morph = ((distance - range.x) / (range.y - range.x)).clamp(0.0, 1.0);

        // In a block of 2 x 2 quads, the middle column slides to the first, and the middle row to the last.
        let block = self.map.cell_at(point) >> (level + 1) << (level + 1);
        let last = self.map.size() - 1;
        let start = |vertex: UVec2| (block + (vertex << level)).min(last);
        let target = |vertex: UVec2| start(UVec2::new(vertex.x & 2, (vertex.y + 1) & 2));
        let offset = |vertex: UVec2| (start(vertex) - block).as_vec2().lerp((target(vertex) - block).as_vec2(), morph);
        let at = (point - block.as_dvec2()).as_vec2();
        let quad = UVec2::from(at.cmpge(offset(UVec2::ONE)));
        let within = (at - offset(quad)) / (offset(quad + 1) - offset(quad));

        // A map that is all in memory has no coarse pages.
        let page_level = if self.map.is_whole() { 0 } else { level.min(self.map.pyramid().top_level()) };
        let mut sample = |sample: UVec2| {
            let key = PageKey::over(sample.min(last - 1), page_level);
            self.held.take_if(|(held, _)| *held != key);
            let (_, page) = self.held.get_or_insert_with(|| (key, self.map.page_at(key)));
            page.sample(((sample + (1 << page_level) - 1) >> page_level) - key.index * PAGE_SIDE)
        };
        let (height, _) = on_triangle(within, |corner| {
            let from = sample(start(quad + corner));
            if morph == 0.0 { from } else { from + (sample(target(quad + corner)) - from) * morph }
        })?;
        Some((height, range.y - range.x))
    }
}

/// The height within a quad whose corners have these heights, and its rise along each side. `None` if it is no number.
#[inline]
fn on_triangle(within: Vec2, mut height_at: impl FnMut(UVec2) -> f32) -> Option<(f32, Vec2)> {
    let is_far = within.x + within.y > 1.0;
    let right_angle = UVec2::splat(is_far.into());
    let (corner, east, south) = (height_at(right_angle), height_at(UVec2::X), height_at(UVec2::Y));
    let rise = select_unpredictable(is_far, corner - Vec2::new(south, east), Vec2::new(east, south) - corner);
    let height = corner + rise.dot(within - right_angle.as_vec2());
    height.is_finite().then_some((height, rise))
}
