//! Endless mountains, valleys and plains.
//!
//! Saved games depend on every bit of these heights. So they use only arithmetic that IEEE 754 fixes, and no constant
//! or order of operations here may change.

pub(super) mod batch;
pub(super) mod octave;
#[cfg(test)]
pub(super) mod tests;

use quadland_cdlod::HeightRange;

use self::batch::{Erosion, Ground, Lanes, Places, ZEROS, each_lane, onset};
use self::octave::Octave;
use crate::Lattice;
use crate::easing::single::{at_least, at_most, ease};

/// The spacing of the noise that says where ranges stand and where plains lie.
const UPLIFT_SPACING: f32 = 41_000.0;

// Each octave's spacing and amplitude, in metres.

/// How far the ground is pushed aside.
const EDDIES: [(f32, f32); 3] = [(930.0, 50.0), (230.0, 13.0), (59.0, 3.2)];
/// The great valleys run where this is 0, and the land rises on both sides. Its amplitudes are shares.
const BASINS: [(f32, f32); 3] = [(13_000.0, 1.0), (5_900.0, 0.6), (2_700.0, 0.14)];
/// Side valleys first, and gullies last.
const GULLIES: [(f32, f32); 6] =
    [(2_100.0, 135.0), (930.0, 60.0), (410.0, 26.0), (181.0, 10.8), (79.0, 4.1), (34.0, 1.4)];
/// What a walker sees. Valley floors have a sixth of it, and the highest crests twice as much.
const BUMPS: [(f32, f32); 3] = [(140.0, 6.5), (15.3, 1.0), (4.3, 0.25)];

/// Ground of 1 m cells that follows from a seed alone.
#[derive(Clone, Debug)]
pub struct EndlessNoise {
    uplift: Octave,
    eddies: [(Octave, f32); EDDIES.len()],
    basins: [(Octave, f32); BASINS.len()],
    gullies: [(Octave, f32); GULLIES.len()],
    bumps: [(Octave, f32); BUMPS.len()],
}

impl EndlessNoise {
    /// No height lies outside it.
    pub const RANGE: HeightRange = HeightRange { min: 0.0, max: 1800.0 };

    /// Every seed gives other ground.
    pub fn new(seed: u64) -> Self {
        // The constant puts the centre of seed 0 on a valley floor, with snowy peaks towards row 0.
        let mut seeds = seed ^ 720;
        let uplift = Octave::new(&mut seeds, UPLIFT_SPACING);
        let mut octave = |(spacing, amplitude)| (Octave::new(&mut seeds, spacing), amplitude);
        Self {
            uplift,
            eddies: EDDIES.map(&mut octave),
            basins: BASINS.map(&mut octave),
            gullies: GULLIES.map(&mut octave),
            bumps: BUMPS.map(&mut octave),
        }
    }

    /// The heights of a lattice, row by row.
    pub fn read(&self, lattice: Lattice) -> Vec<f32> {
        Places::shape_all(lattice, |places| self.heights(places))
    }

    fn heights(&self, mut places: Places) -> Lanes {
        let [mut bumps, mut uplift, mut ground] = [Ground::FLAT; 3];
        for (octave, amplitude) in &self.bumps {
            bumps.add_bumps(&places, octave, *amplitude);
        }
        for (octave, distance) in &self.eddies {
            places.stir(octave, *distance);
        }
        uplift.add_bumps(&places, &self.uplift, 1.0);
        for (octave, amplitude) in &self.basins {
            ground.add_hills(&places, octave, *amplitude);
        }
        let (massifs, mut erosion) = raise_massifs(&mut ground);
        for (octave, depth) in &self.gullies {
            erosion.carve(&mut ground, &places, octave, *depth);
        }
        let [heights] = each_lane(
            #[inline(always)]
            |lane| {
                // High ground is the most deeply cut.
                let eroded = massifs[lane] + ground.height[lane] * (0.85 + massifs[lane] / 1700.0);
                [settle(eroded, uplift.height[lane], bumps.height[lane])]
            },
        );
        heights
    }
}

/// Folds the basins' noise at 0, which leaves winding valleys there, and rounded mountains between them. Returns
/// their heights, and leaves only their slopes in `ground`, for gullies to follow.
fn raise_massifs(ground: &mut Ground) -> (Lanes, Erosion) {
    const RISE: f32 = 1380.0;
    let (heights, freedom, crest);
    [heights, ground.slope_x, ground.slope_y, freedom, crest] = each_lane(
        #[inline(always)]
        |lane| {
            let side = ground.height[lane];
            let inland = side.abs();
            let height = RISE * inland * inland / ((inland + 0.12) * (1.0 + 0.55 * inland * inland).sqrt());
            let slope = ground.slope(lane) * RISE.copysign(side);
            // The slope flips at the fold, so gullies fade out there. They fade partly at summits, to make peaks.
            let freedom = ease(inland * 7.0) * (0.4 + 0.6 * onset(slope.length() * 2.5));
            [height, slope.x, slope.y, freedom, 1.8 * ease(inland * 1.1) - 0.5]
        },
    );
    ground.height = ZEROS;
    (heights, Erosion { freedom, crest })
}

/// The final height. Eroded ground sinks into a nearly level floor, the further the less its uplift.
#[inline(always)]
fn settle(eroded: f32, uplift: f32, bumps: f32) -> f32 {
    /// Above this, summits are pressed ever harder, so that none is cut off flat at the top of the range.
    const SHOULDER: f32 = 1550.0;
    const HEADROOM: f32 = EndlessNoise::RANGE.max - SHOULDER;

    let ruggedness = ease(uplift + 0.75);
    let rise = (eroded - 260.0 + 330.0 * ruggedness) * (0.15 + 0.95 * ruggedness);
    let above_floor = 0.5 * (rise + (rise * rise + 50.0 * 50.0).sqrt());
    // Feet are gentler than flanks, as where scree gathers.
    let above_floor = above_floor * (above_floor + 50.0) / (above_floor + 150.0);
    let rockiness = 0.17 + above_floor / 800.0;
    let height = 130.0 + 100.0 * uplift + above_floor + bumps * rockiness;
    let excess = at_least(height - SHOULDER, 0.0);
    let pressed = at_most(height, SHOULDER) + HEADROOM * excess / (HEADROOM * HEADROOM + excess * excess).sqrt();
    at_least(pressed, EndlessNoise::RANGE.min)
}
