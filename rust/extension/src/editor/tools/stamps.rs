//! The shapes that the stamp tool lays, and where it lays them.

use glam::{Affine3A, Quat, UVec2, Vec2, Vec3};
use godot::prelude::*;
use quadland_cdlod::Heightfield;
use quadland_terrain::{Lattice, Snapshot, Version};

use crate::convert::ToEngine;
use crate::heightmap::CdlodHeightmap;

/// A height from -1 to 1, by the distance from the middle, which is 1 at the rim, and by noise from 0 to 1.
type Shape = fn(f32, f32) -> f32;

pub const SHAPES: [(&str, Shape); 4] = [
    ("Mountain", |distance, noise| (1.0 - distance).max(0.0).powf(1.2) * (0.5 + 0.9 * noise)),
    ("Hill", |distance, _| 0.6 * fade(distance, 0.0, 1.0)),
    ("Mesa", |distance, noise| 0.5 * fade(distance + 0.3 * noise, 0.65, 0.9)),
    ("Crater", |distance, _| 0.2 * fade(distance, 0.55, 1.0) - 0.7 * fade(distance, 0.1, 0.62)),
];

/// In the order of the terrain's `STAMP_` constants.
pub const MODES: [&str; 4] = ["Add", "Max", "Min", "Replace"];

const SIDE: u32 = 257;
/// A finer map is thinned to so many cells, which is the most that a brush is wide.
const MOST_CELLS: u32 = 1024;

pub struct Stamp {
    /// The user's own shape, which takes the place of a built-in one.
    pub map: Option<Gd<CdlodHeightmap>>,
    pub shape: usize,
    pub mode: usize,
    /// In radians, about y.
    pub turn: f32,
}

/// The shape that was last used, as a map that rises from 0 to about 1.
#[derive(Default)]
pub struct ShapeCache(Option<(Origin, Gd<CdlodHeightmap>)>);

#[derive(PartialEq)]
enum Origin {
    BuiltIn(usize),
    Map(Version),
}

impl Stamp {
    pub fn adds(&self) -> bool {
        self.mode == 0
    }

    /// The shape, and the transform that has it reach `radius` each way and `height` up, with its foot at `place`.
    pub fn placed(
        &self,
        cache: &mut ShapeCache,
        place: Vec3,
        radius: f32,
        height: f32,
    ) -> Option<(Gd<CdlodHeightmap>, Affine3A)> {
        let own = self.map.as_ref().map(|map| map.bind().map().snapshot());
        let origin = own.as_ref().map_or(Origin::BuiltIn(self.shape), |own| Origin::Map(own.version()));
        if cache.0.as_ref().is_none_or(|(made_of, _)| *made_of != origin) {
            cache.0 = Some((origin, own.map_or_else(|| map_of(SHAPES[self.shape].1), |own| normalized(&own))?));
        }
        let map = cache.0.as_ref()?.1.clone();
        let across = 2.0 * radius / (map.bind().map().snapshot().size() - 1).max_element() as f32;
        let (scale, turn) = (Vec3::new(across, height, across), Quat::from_rotation_y(self.turn));
        Some((map, Affine3A::from_scale_rotation_translation(scale, turn, place)))
    }
}

fn map_of(shape: Shape) -> Option<Gd<CdlodHeightmap>> {
    let field = Heightfield::from_noise(UVec2::splat(SIDE), 3).ok()?;
    let heights = field
        .rect()
        .samples()
        .zip(from_0_to_1(field.filled_heights()))
        .map(|(sample, noise)| shape((2.0 * sample.as_vec2() / (SIDE - 1) as f32).distance(Vec2::ONE), noise));
    CdlodHeightmap::from_heights(Vector2i::splat(SIDE as i32), heights.collect())
}

fn normalized(map: &Snapshot) -> Option<Gd<CdlodHeightmap>> {
    let cells = map.size() - 1;
    let step = cells.max_element().div_ceil(MOST_CELLS).next_power_of_two().min(1 << cells.min_element().ilog2());
    let count = (cells / step).min(UVec2::splat(MOST_CELLS)) + 1;
    let heights = map.read(Lattice { first: UVec2::ZERO, step, count }).values;
    CdlodHeightmap::from_heights(count.as_ivec2().engine(), from_0_to_1(&heights).collect())
}

/// Holes stay holes, and flat ground is 0.
fn from_0_to_1(heights: &[f32]) -> impl Iterator<Item = f32> {
    let [min, max] = [f32::min, f32::max].map(|pick| heights.iter().copied().fold(f32::NAN, pick));
    heights.iter().map(move |height| (height - min) / (max - min).max(f32::MIN_POSITIVE))
}

/// 1 up to `start`, and smoothly down to 0 at `end`.
fn fade(distance: f32, start: f32, end: f32) -> f32 {
    let part = ((end - distance) / (end - start)).clamp(0.0, 1.0);
    part * part * (3.0 - 2.0 * part)
}
