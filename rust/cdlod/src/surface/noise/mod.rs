//! Procedural mountains: noise says how fast the land rises, and rivers carve it.
//!
//! Only the four operations and square roots are used, so every platform gets the same bits.

mod grid;
mod rivers;

use fastnoise_lite::{FastNoiseLite, FractalType};
use glam::{IVec2, UVec2, Vec2};
use grid::Grid;
use rivers::Land;

use super::{Heightfield, HeightfieldError};

/// The height of the highest peak over the lowest valley, as a part of the map's span.
const RELIEF: f32 = 0.125;

/// Points along the span on which the trunk rivers are laid out.
const COARSEST_POINTS: f32 = 24.0;

/// The most points on which rivers are carved. Finer detail is plain noise.
const MAX_CARVED_POINTS: u64 = 1_200_000;

impl Heightfield {
    /// A mountain range of `size` samples, with sharp ridges and branching valleys. The same size and seed always give
    /// the same heights.
    ///
    /// The range fills the map whatever its size: heights run from 0 to an eighth of a square map's side.
    pub fn from_noise(size: UVec2, seed: u64) -> Result<Self, HeightfieldError> {
        Self::check_size(size)?;
        let noise = Noise::new(size, seed);
        let points_at = |spacing: u32| (size - 2) / spacing + 2;
        let mut finest = 2;
        while points_at(finest).as_u64vec2().element_product() > MAX_CARVED_POINTS {
            finest *= 2;
        }
        let mut spacing = finest.max(((noise.span / COARSEST_POINTS) as u32).next_power_of_two());

        let mut catchments = Grid::from_fn(points_at(spacing), |_| 0.0);
        let mut heights = loop {
            let land = noise.land(points_at(spacing), spacing);
            let heights = land.carve(&mut catchments, if spacing == finest { 2 } else { 4 });
            if spacing == finest {
                break heights;
            }
            spacing /= 2;
            // Bending the rivers at every spacing hides the grid's eight directions.
            let straight = catchments.doubled(points_at(spacing));
            catchments = Grid::from_fn(straight.size, |point| straight.at(noise.bend(point, spacing)));
        };

        heights.stretch_to(noise.span * RELIEF);
        while spacing > 1 {
            spacing /= 2;
            let smooth = heights.doubled(points_at(spacing));
            heights = Grid::from_fn(smooth.size, |point| {
                let slope = smooth.slope(point.as_ivec2()) / spacing as f32;
                smooth.at(point.as_ivec2()) + noise.crag(point, spacing, slope)
            });
        }
        heights.stretch_to(noise.span * RELIEF);
        Self::new(size, heights.values)
    }
}

/// The random fields from which the land is made.
struct Noise {
    /// The width of the range, in samples. A long strip holds several.
    span: f32,
    size: Vec2,
    massifs: FastNoiseLite,
    rock: FastNoiseLite,
    bends: FastNoiseLite,
    crags: FastNoiseLite,
}

impl Noise {
    fn new(size: UVec2, seed: u64) -> Self {
        let span = (size.max_element() as f32).min(2.0 * size.as_vec2().element_product().sqrt());
        let mixed = (seed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as i32;
        let layer = |salt: i32, frequency: f32, octaves: i32, gain: f32| {
            let mut noise = FastNoiseLite::with_seed(mixed.wrapping_add(salt));
            noise.set_frequency(Some(frequency));
            noise.set_fractal_type(Some(FractalType::FBm));
            noise.set_fractal_octaves(Some(octaves));
            noise.set_fractal_gain(Some(gain));
            noise
        };
        Self {
            span,
            size: size.as_vec2(),
            massifs: layer(0, 1.8 / span, 2, 0.5),
            rock: layer(16, 0.06, 3, 0.6),
            bends: layer(48, 0.055, 1, 0.0),
            crags: layer(32, 0.17, 1, 0.0),
        }
    }

    fn land(&self, points: UVec2, spacing: u32) -> Land {
        let step = spacing as f32 / self.span;
        // The land sinks towards the border, so that the great peaks stand whole.
        let massif = |point: UVec2| {
            let sample = (point * spacing).as_vec2();
            let from_centre = (2.0 * sample / self.size - 1.0) * (self.size / self.span).min(Vec2::ONE);
            (0.7 + 0.35 * at(&self.massifs, sample + self.span) - 0.25 * from_centre.length_squared()).max(0.0)
        };
        // Each spacing sees other rock. It varies least on the finest grids, or every ridge would be a saw.
        let hardness = (0.4 + 60.0 * step).min(0.8);
        let rock = |point: UVec2| at(&self.rock, point.as_vec2() + 97.0 * spacing as f32);
        Land {
            step,
            steepness: Grid::from_fn(points, |point| {
                let massif = massif(point);
                (0.3 + 1.6 * massif * massif) * (1.0 + hardness * rock(point))
            }),
            outlets: Grid::from_fn(points, |point| {
                let is_border = point.min_element() == 0 || point.cmpeq(points - 1).any();
                if is_border { 0.12 * massif(point) * massif(point) } else { f32::INFINITY }
            }),
        }
    }

    /// A point near `point`, and near to where its neighbours go.
    fn bend(&self, point: UVec2, spacing: u32) -> IVec2 {
        let offset = [43.0, -71.0].map(|shift| at(&self.bends, point.as_vec2() + shift * spacing as f32));
        point.as_ivec2() + (Vec2::from(offset) * 2.4).round().as_ivec2()
    }

    /// Bumps of about six points, as high as the ground is steep, so that valley floors stay smooth.
    fn crag(&self, point: UVec2, spacing: u32, slope: f32) -> f32 {
        let bump = at(&self.crags, point.as_vec2() + 61.0 * spacing as f32);
        bump * spacing as f32 * 0.16 * slope.min(1.2)
    }
}

fn at(noise: &FastNoiseLite, point: Vec2) -> f32 {
    noise.get_noise_2d(point.x, point.y)
}
