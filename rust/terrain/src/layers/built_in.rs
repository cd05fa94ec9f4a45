//! Grass, rock, snow and soil, placed as `built_in.gdshaderinc` places them.

use glam::{DVec2, Vec3Swizzles};

use super::{Site, TURN, Weights, corners, first_four, wrapped};
use crate::easing::{ease, smoothstep};

pub(super) const COUNT: usize = 4;

/// Maps with less relief than this, in metres, are lowland: a crater must not bring snow to a plain.
const LEAST_RELIEF: f32 = 50.0;

/// The widest octave of the broad noise and of the fine one, in cells.
const NOISE_SIZES: [f64; 2] = [45.0, 2.3];

/// The parameters of the same names in the terrain's material.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BuiltIn {
    /// Ground steeper than this many degrees is rock.
    pub rock_slope: f32,
    /// Where grass gives way to soil, from 0 to 1 within the range.
    pub soil_line: f32,
    /// Where soil gives way to snow.
    pub snow_line: f32,
    /// While the two are equal, the map's own counts.
    pub height_range: [f32; 2],
    /// How far noise and the shape of the ground move the borders.
    pub variation: f32,
}

impl Default for BuiltIn {
    fn default() -> Self {
        Self { rock_slope: 38.0, soil_line: 0.55, snow_line: 0.72, height_range: [0.0; 2], variation: 1.0 }
    }
}

impl BuiltIn {
    pub(super) fn weights(&self, site: &Site, [lowest, highest]: [f32; 2]) -> Weights {
        let is_given = self.height_range[0] != self.height_range[1];
        let range = if is_given { self.height_range } else { [lowest, highest.max(lowest + LEAST_RELIEF)] };
        let [bottom, top] = range.map(f64::from);
        let [rock_slope, soil_line, snow_line, variation] =
            [self.rock_slope, self.soil_line, self.snow_line, self.variation].map(f64::from);

        let point = (site.position.xz() + site.position.y * DVec2::new(0.6, 0.45)) / site.cell_width;
        let [broad, fine] = NOISE_SIZES.map(|size| fractal_noise(point / size));
        let drift = variation * (0.8 * broad + 0.6 * fine);
        let hollow = variation * site.hollow;
        let altitude = (site.height - bottom) / (top - bottom);
        let slope = site.slope - rock_slope + 6.0 * drift - 7.0 * hollow;

        let rock = smoothstep(-3.0, 3.0, slope);
        let snow = smoothstep(-0.02, 0.02, altitude - snow_line + 0.06 * drift + 0.09 * hollow)
            * (1.0 - smoothstep(2.0, 9.0, slope));
        let soil = smoothstep(-0.2, 0.2, altitude - soil_line - 0.15 * drift - 0.2 * hollow)
            .max(0.6 * smoothstep(-12.0, 0.0, slope));
        let soft = (1.0 - rock) * (1.0 - snow);
        first_four([soft * (1.0 - soil), rock * (1.0 - snow), snow, soft * soil])
    }
}

/// What the shader adds in each octave of the two noises, with the node `origin` cell widths from the map's centre.
pub fn octave_shifts(origin: DVec2) -> impl Iterator<Item = DVec2> {
    NOISE_SIZES.into_iter().flat_map(move |size| octaves(origin / size)).map(|shift| wrapped(shift, 65536.0))
}

/// Where a point lies in each of the three octaves.
fn octaves(point: DVec2) -> impl Iterator<Item = DVec2> {
    std::iter::successors(Some(point), |&point| Some(2.6 * TURN.rotate(point))).take(3)
}

fn fractal_noise(point: DVec2) -> f64 {
    octaves(point).zip([0.55, 0.385, 0.2695]).map(|(point, amplitude)| amplitude * value_noise(point)).sum()
}

/// From -1 to 1. It repeats every 65,536.
fn value_noise(point: DVec2) -> f64 {
    let first = point.floor();
    let value_at = |x: i64, z: i64| {
        let bits = (x as i16 as u32).wrapping_mul(1_597_334_677) ^ (z as i16 as u32).wrapping_mul(1_140_071_481);
        f64::from((bits ^ bits >> 15).wrapping_mul(2_146_121_005) >> 9) / f64::from(1 << 22) - 1.0
    };
    let blend = corners((point - first).map(ease)).map(|(corner, share)| {
        let at = (first + corner.as_dvec2()).as_i64vec2();
        share * value_at(at.x, at.y)
    });
    blend.into_iter().sum()
}
