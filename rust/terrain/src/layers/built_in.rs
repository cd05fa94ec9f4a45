//! Grass, rock, snow and soil, placed as `built_in.gdshaderinc` places them.

use glam::{DMat2, DVec2, Vec3Swizzles};

use super::{Site, Weights, corners, first_four};

pub(super) const COUNT: usize = 4;

/// Maps with less relief than this, in metres, are lowland: a crater must not bring snow to a plain.
const LEAST_RELIEF: f32 = 50.0;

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
        let drift = variation * (0.8 * fractal_noise(point / 45.0) + 0.6 * fractal_noise(point / 2.3));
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

fn smoothstep(from: f64, to: f64, value: f64) -> f64 {
    ease(((value - from) / (to - from)).clamp(0.0, 1.0))
}

fn ease(share: f64) -> f64 {
    share * share * (3.0 - 2.0 * share)
}

fn fractal_noise(mut point: DVec2) -> f64 {
    let turn = DMat2::from_cols_array(&[0.8, 0.6, -0.6, 0.8]) * 2.6;
    let (mut sum, mut amplitude) = (0.0, 0.55);
    for _ in 0..3 {
        sum += amplitude * value_noise(point);
        (point, amplitude) = (turn * point, amplitude * 0.7);
    }
    sum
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
