//! The shapes that the stamp tool lays: maps that rise from 0 to about 1, so that one height scales any of them.

use glam::{UVec2, Vec2};
use quadland_cdlod::Heightfield;

use crate::easing::smoothstep;
use crate::{Lattice, Snapshot};

const SIDE: u32 = 257;
const SEED: u64 = 3;

/// A finer map is thinned to so many cells, which is the most that a brush is wide.
const MOST_CELLS: u32 = 1024;

/// A built-in shape. Each is 0 along its map's rim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landform {
    /// A rough peak.
    Mountain,
    /// A smooth dome.
    Hill,
    /// A flat top on ragged cliffs.
    Mesa,
    /// A bowl in a raised ring.
    Crater,
}

impl Landform {
    /// Its heights.
    pub fn shape(self) -> Snapshot {
        let noise = Heightfield::from_noise(UVec2::splat(SIDE), SEED).expect("the size is within the limits");
        let height = |(sample, noise): (UVec2, f32)| {
            let distance = (2.0 * sample.as_vec2() / (SIDE - 1) as f32).distance(Vec2::ONE);
            self.height(distance.into(), noise.into()) as f32
        };
        let heights = Vec::from_iter(noise.rect().samples().zip(from_0_to_1(noise.filled_heights())).map(height));
        Snapshot::of_heights(noise.size(), heights).expect("each sample has a finite height")
    }

    /// The distance from the middle is 1 at the rim, and the noise is from 0 to 1.
    fn height(self, distance: f64, noise: f64) -> f64 {
        match self {
            Self::Mountain => (1.0 - distance).max(0.0).powf(1.2) * (0.5 + 0.9 * noise),
            Self::Hill => 0.6 * smoothstep(1.0, 0.0, distance),
            Self::Mesa => 0.5 * smoothstep(0.9, 0.65, distance + 0.3 * noise),
            Self::Crater => 0.2 * smoothstep(1.0, 0.55, distance) - 0.7 * smoothstep(0.62, 0.1, distance),
        }
    }
}

/// Any map as a shape. Holes stay holes, and flat ground is 0.
pub fn shape_of(map: &Snapshot) -> Snapshot {
    let cells = map.size() - 1;
    let step = cells.max_element().div_ceil(MOST_CELLS).next_power_of_two().min(1 << cells.min_element().ilog2());
    let count = (cells / step).min(UVec2::splat(MOST_CELLS)) + 1;
    let heights = map.read(Lattice { first: UVec2::ZERO, step, count }).values;
    Snapshot::of_heights(count, Vec::from_iter(from_0_to_1(&heights))).expect("it has a cell, and no infinite height")
}

fn from_0_to_1(heights: &[f32]) -> impl Iterator<Item = f32> {
    let [min, max] = [f32::min, f32::max].map(|pick| f64::from(heights.iter().copied().fold(f32::NAN, pick)));
    heights.iter().map(move |&height| ((f64::from(height) - min) / (max - min).max(f64::MIN_POSITIVE)) as f32)
}
