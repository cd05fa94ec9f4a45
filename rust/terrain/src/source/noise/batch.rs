//! Samples that are shaped together, an octave at a time, in loops that the compiler turns into vector code.

use fearless_simd::{Level, dispatch};
use glam::Vec2;

use super::octave::{Octave, PARTS, ROUNDER};
use crate::Lattice;
use crate::easing::single::at_most;

/// The samples in a batch. Three batches just hold a row of a page.
pub const LANES: usize = 96;

/// A number for each sample of a batch.
pub type Lanes<T = f32> = [T; LANES];

pub const ZEROS: Lanes = [0.0; LANES];

/// What `work` gives for each lane, compiled for the widest vectors that the processor has. Rust never fuses or
/// reorders arithmetic, so all give the same bits. `work` must be inlined, or it is compiled for the narrowest.
#[inline(always)]
pub fn each_lane<T: Copy + Default, const N: usize>(work: impl Fn(usize) -> [T; N]) -> [Lanes<T>; N] {
    dispatch!(Level::new(), _ => {
        let mut results = [[T::default(); LANES]; N];
        for lane in 0..LANES {
            for (results, result) in results.iter_mut().zip(work(lane)) {
                results[lane] = result;
            }
        }
        results
    })
}

/// Where the samples are, in [`PARTS`] of a cell.
#[derive(Clone, Copy)]
pub struct Places {
    pub columns: Lanes<u32>,
    pub rows: Lanes<u32>,
}

impl Places {
    /// What `shape` makes of each sample, a batch at a time.
    pub fn shape_all(lattice: Lattice, mut shape: impl FnMut(Self) -> Lanes) -> Vec<f32> {
        let mut heights = Vec::with_capacity(lattice.area());
        let (mut places, mut filled) = (Self { columns: [0; LANES], rows: [0; LANES] }, 0);
        lattice.samples().for_each(|sample| {
            (places.columns[filled], places.rows[filled]) = (sample.x * PARTS, sample.y * PARTS);
            filled += 1;
            if filled == LANES {
                heights.extend(shape(places));
                filled = 0;
            }
        });
        heights.extend(&shape(places)[..filled]);
        heights
    }

    /// Moves each place by up to about `distance` cells, in eddies, which makes smooth curves crooked.
    pub fn stir(&mut self, octave: &Octave, distance: f32) {
        let scale = distance * octave.spacing * (PARTS as f32 / 4.0);
        // The low bits hold the rounded shift plus a constant, which keeps places at the map's edge above 0.
        let shift = |slope: f32| (slope * scale + ROUNDER).to_bits() & 0x7F_FFFF;
        [self.columns, self.rows] = each_lane(
            #[inline(always)]
            |lane| {
                let (column, row) = (self.columns[lane], self.rows[lane]);
                let eddy = octave.hills(column, row).1.perp();
                [column.wrapping_add(shift(eddy.x)), row.wrapping_add(shift(eddy.y))]
            },
        );
    }
}

/// Ground in the making.
pub struct Ground {
    pub height: Lanes,
    pub slope_x: Lanes,
    pub slope_y: Lanes,
}

impl Ground {
    pub const FLAT: Self = Self { height: ZEROS, slope_x: ZEROS, slope_y: ZEROS };

    /// Adds rolling noise that is up to about `amplitude` high and deep.
    pub fn add_hills(&mut self, places: &Places, octave: &Octave, amplitude: f32) {
        [self.height, self.slope_x, self.slope_y] = each_lane(
            #[inline(always)]
            |lane| {
                let (height, slope) = octave.hills(places.columns[lane], places.rows[lane]);
                let slope = self.slope(lane) + slope * amplitude;
                [self.height[lane] + height * amplitude, slope.x, slope.y]
            },
        );
    }

    /// Adds heights alone, for noise that no gully follows.
    pub fn add_bumps(&mut self, places: &Places, octave: &Octave, amplitude: f32) {
        [self.height] = each_lane(
            #[inline(always)]
            |lane| [self.height[lane] + octave.hills(places.columns[lane], places.rows[lane]).0 * amplitude],
        );
    }

    #[inline(always)]
    pub fn slope(&self, lane: usize) -> Vec2 {
        Vec2::new(self.slope_x[lane], self.slope_y[lane])
    }
}

/// Cuts gullies that run down the slope, and then smaller ones down their walls, so that they branch.
///
/// The idea is that of the erosion filters by Clay John and Rune Skovbo Johansen.
pub struct Erosion {
    /// How freely the next gullies form, from 0 to 1. It is 0 along crests and beds, where downhill flips.
    pub freedom: Lanes,
    /// What stands in for gullies where they are not free: 1 on a crest and -1 in a bed, which sharpens both.
    pub crest: Lanes,
}

impl Erosion {
    /// Adds ridges and gullies about an octave's spacing apart, and up to `depth` high and deep.
    pub fn carve(&mut self, ground: &mut Ground, places: &Places, octave: &Octave, depth: f32) {
        /// Stripes across one of the octave's triangles.
        const TURNS: f32 = 0.95;
        let wall_slope = depth * 5.0 / octave.spacing;
        // Three short loops overlap better in the processor than one long one.
        let [across_x, across_y] = each_lane(
            #[inline(always)]
            |lane| {
                // Stripes widen where the ground is level, or they would whirl round every summit.
                let slope = ground.slope(lane);
                (slope.perp() * (TURNS / (slope.length_squared() + 0.4 * wall_slope * wall_slope).sqrt())).to_array()
            },
        );
        let across = |lane: usize| Vec2::new(across_x[lane], across_y[lane]);
        let [cosine, sine, fullest] = each_lane(
            #[inline(always)]
            |lane| {
                let (wave, fullest) = octave.stripes(places.columns[lane], places.rows[lane], across(lane));
                [wave.x, wave.y, fullest]
            },
        );
        [ground.height, ground.slope_x, ground.slope_y, self.crest, self.freedom] = each_lane(
            #[inline(always)]
            |lane| {
                let (slope, freedom, wave) =
                    (ground.slope(lane), self.freedom[lane], Vec2::new(cosine[lane], sine[lane]));
                let wave = wave * (1.0 / (wave.length_squared() + 0.25 * fullest[lane] * fullest[lane]).sqrt());
                let crest = self.crest[lane] + (wave.x - self.crest[lane]) * freedom;
                let slope = slope - across(lane) * (wall_slope.copysign(wave.y) * freedom);
                // Freedom recovers a little each time, so that small gullies come closer to a crest than large ones.
                let freedom = freedom * (1.7 - 0.7 * freedom) * onset(wave.y.abs() * 1.3);
                [ground.height[lane] + crest * depth, slope.x, slope.y, crest, at_most(freedom, 1.0)]
            },
        );
    }
}

/// Rises from 0 at 0 to 1 at about 1. Its start is a corner, slightly rounded, which gives a crest its edge.
#[inline(always)]
pub(super) fn onset(share: f32) -> f32 {
    let share = at_most(share * share / (share + 0.12), 1.0);
    share * (2.0 - share)
}
