//! The gullies and bumps that refining adds, as a share of the local relief.

use std::array;

use crate::easing::single::ease;
use crate::source::noise::batch::{Erosion, Ground, Lanes, Places, ZEROS};
use crate::source::noise::octave::Octave;

// Each octave's spacing in original cells, and its amplitude.
const GULLIES: [(f32, f32); 2] = [(1.7, 0.1), (0.71, 0.028)];
const BUMPS: [(f32, f32); 5] = [(1.1, 0.08), (0.53, 0.045), (0.26, 0.022), (0.127, 0.01), (0.053, 0.004)];

pub(super) struct Detail {
    gullies: Vec<(Octave, f32)>,
    bumps: Vec<(Octave, f32)>,
}

impl Detail {
    /// Leaves out the octaves that are too fine for `factor` to show.
    pub fn new(seed: u64, factor: u32) -> Self {
        let mut seeds = seed;
        let mut octaves = |table: &[(f32, f32)]| {
            let all = table.iter().map(|&(spacing, amplitude)| (Octave::new(&mut seeds, spacing), amplitude));
            all.filter(|(octave, _)| octave.spacing * factor as f32 >= 2.0).collect()
        };
        Self { gullies: octaves(&GULLIES), bumps: octaves(&BUMPS) }
    }

    /// The detail at `places`, where the land lies towards `uphill_x` and `uphill_y`.
    pub fn at(&self, places: &Places, uphill_x: Lanes, uphill_y: Lanes) -> Lanes {
        let mut ground = Ground { height: ZEROS, slope_x: uphill_x, slope_y: uphill_y };
        let mut erosion = Erosion { freedom: array::from_fn(|lane| ease(ground.slope(lane).length())), crest: ZEROS };
        for (octave, depth) in &self.gullies {
            erosion.carve(&mut ground, places, octave, *depth);
        }
        for (octave, amplitude) in &self.bumps {
            ground.add_bumps(places, octave, *amplitude);
        }
        ground.height
    }
}
