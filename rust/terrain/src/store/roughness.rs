//! How far each level of a map strays from the full-detail ground.

use glam::UVec2;
use quadland_cdlod::SampleRect;

use super::source::assemble;
use crate::{PAGE_SIDE, PageKey, Snapshot};

/// The pages that are measured on each level: those over the roughest quarters of the level above.
const PAGES_A_LEVEL: usize = 2;

/// The errors of two levels seldom peak at one place, so only this part of the finer one's is added.
const CARRIED_ERROR: f32 = 0.5;

impl Snapshot {
    /// The greatest error of any level, in heights, over the distance at which that level starts, in detail ranges.
    pub(crate) fn roughness(&self) -> f32 {
        // Measured outside the cell, so that no thread waits there for another's pages.
        self.roughness.get().copied().unwrap_or_else(|| {
            let roughness = measure(self);
            *self.roughness.get_or_init(|| roughness)
        })
    }
}

/// An estimate from the map's roughest ground, so that it holds for most views.
fn measure(map: &Snapshot) -> f32 {
    let (pyramid, top) = (map.pyramid(), map.pyramid().top_level());
    // How far the samples of each level lie from the triangles of the next, from the coarsest down.
    let mut strays = Vec::new();
    let mut keys = vec![PageKey { level: top, index: UVec2::ZERO }];
    for level in (0..=top).rev() {
        let mut quarters = Vec::new();
        for key in keys {
            let (heights, held) = (assemble(pyramid, key, |lattice| map.read(lattice)).values, pyramid.window(key));
            let stray = |part: SampleRect, step| stray_in(&heights, held, part.intersection(held), step);
            if level == top {
                strays.extend((1..PAGE_SIDE.ilog2()).rev().map(|shift| stray(held, 1 << shift)));
            }
            for index in SampleRect::new(key.index * 2, UVec2::splat(2)).samples() {
                let part = SampleRect::new(index * PAGE_SIDE / 2, UVec2::splat(PAGE_SIDE / 2 + 1));
                quarters.push((stray(part, 1), index));
            }
        }
        quarters.sort_by(|one, other| other.0.total_cmp(&one.0));
        strays.push(quarters[0].0);
        let finer = level.saturating_sub(1);
        let on_map = quarters.into_iter().filter(|(_, index)| index.cmplt(pyramid.pages_at(finer)).all());
        keys = on_map.take(PAGES_A_LEVEL).map(|(_, index)| PageKey { level: finer, index }).collect();
    }

    let (mut error, mut steepest) = (0.0, 0.0f32);
    for (level, stray) in strays.into_iter().rev().enumerate() {
        error = stray + CARRIED_ERROR * error;
        steepest = steepest.max(error / (1u32 << level) as f32);
    }
    steepest
}

/// How far 99% of every `step`th sample of `part` are from the triangles through every second one of them.
fn stray_in(heights: &[f32], held: SampleRect, part: SampleRect, step: u32) -> f32 {
    let height = |at: UVec2| {
        let is_held = at.cmpge(held.start).all() && at.cmplt(held.end).all();
        if is_held { heights[(at - held.start).dot(UVec2::new(1, held.size().x)) as usize] } else { f32::NAN }
    };
    let places = SampleRect { start: (part.start + step - 1) / step, end: (part.end + step - 1) / step }.samples();
    let strays = places.map(|place| {
        let (at, slide) = (place * step, place % 2 * step);
        let ends =
            height(UVec2::new(at.x - slide.x, at.y + slide.y)) + height(UVec2::new(at.x + slide.x, at.y - slide.y));
        (height(at) - ends / 2.0).abs()
    });
    let mut strays: Vec<_> = strays.filter(|stray| stray.is_finite()).collect();
    let rank = strays.len() * 99 / 100;
    if strays.is_empty() { 0.0 } else { *strays.select_nth_unstable_by(rank, f32::total_cmp).1 }
}
