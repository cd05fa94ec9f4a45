//! One scale of noise: random values at the corners of a grid of triangles, blended between them.

use glam::{DVec2, UVec2, Vec2};

use crate::easing::single::at_least;
use crate::split_mix;

/// Columns and rows count this many parts of a cell, so that noise can be read between samples.
pub const PARTS: u32 = 128;

/// Adding this to a small number rounds it to a whole one, which not every processor has an instruction for.
pub(super) const ROUNDER: f32 = (3 << 22) as f32;

/// The height of a triangle whose sides are 1.
const ALTITUDE: f64 = 0.866_025_403_784_438_6;

/// A grid of equilateral triangles, turned and shifted at random, so that no two octaves line up.
#[derive(Clone, Copy, Debug)]
pub struct Octave {
    /// The side of a triangle, in cells.
    pub spacing: f32,
    /// Two sides of a triangle, 120° apart, of length 1.
    sides: [Vec2; 2],
    /// What a column and a row add to each grid coordinate, in units of 2⁻³². Columns take from the second.
    rates: [UVec2; 2],
    shifts: [u64; 2],
}

/// A corner of the triangle round a point.
#[derive(Clone, Copy)]
struct Corner {
    /// From the corner to the point, in sides.
    offset: Vec2,
    /// Falls to 0 at the far side of the triangle.
    nearness: f32,
    random: u32,
}

impl Octave {
    /// Takes its numbers from `seeds`, which it advances.
    pub fn new(seeds: &mut u64, spacing: f32) -> Self {
        // A turn of up to 60° covers every direction of such a grid, and keeps the signs of the rates fixed.
        let rise = (split_mix::next(seeds) >> 40) as f64 / f64::from(1 << 24) * 2.0 * ALTITUDE;
        let first = DVec2::new(1.0, rise) / (1.0 + rise * rise).sqrt();
        let second = first.perp() * ALTITUDE - first * 0.5;
        let rate = |side: DVec2| {
            (side.perp().abs() * (1_u64 << 32) as f64 / (ALTITUDE * f64::from(spacing * PARTS as f32))).as_uvec2()
        };
        Self {
            spacing,
            sides: [first.as_vec2(), second.as_vec2()],
            rates: [rate(second), rate(first)],
            shifts: [split_mix::next(seeds), split_mix::next(seeds)],
        }
    }

    /// Rolling noise from about -1 to 1, and its slope for each cell.
    #[inline(always)]
    pub fn hills(&self, column: u32, row: u32) -> (f32, Vec2) {
        const GAIN: f32 = 14.0;
        let (mut height, mut slope) = (0.0, Vec2::ZERO);
        self.for_corners(column, row, |Corner { offset, nearness, random }| {
            let tilt = Vec2::new(signed_fraction(random), signed_fraction(random << 12));
            let (rise, cube) = (tilt.dot(offset), nearness * nearness * nearness);
            height += cube * nearness * rise;
            slope += (tilt * nearness - offset * (8.0 * rise)) * cube;
        });
        (height * GAIN, slope * (GAIN / self.spacing))
    }

    /// The cosine and sine of a wave that makes `across` turns in a side, and the most that their length could be. Each
    /// corner has a phase of its own, so the stripes fork and end between corners, and there the wave fades.
    #[inline(always)]
    pub fn stripes(&self, column: u32, row: u32, across: Vec2) -> (Vec2, f32) {
        let (mut wave, mut total) = (Vec2::ZERO, 0.0);
        self.for_corners(column, row, |Corner { offset, nearness, random }| {
            let phase = offset.dot(across) + signed_fraction(random);
            let turn = phase - (phase + ROUNDER - ROUNDER);
            let ramp = 1.0 - 4.0 * turn.abs();
            let weight = nearness * nearness;
            wave += Vec2::new(ramp * (1.5 - 0.5 * ramp * ramp), 4.0 * turn * (1.0 + ramp)) * weight;
            total += weight;
        });
        (wave, total)
    }

    #[inline(always)]
    fn for_corners(&self, column: u32, row: u32, mut visit: impl FnMut(Corner)) {
        const STRIDES: [u32; 2] = [0x9E37_79B1, 0x85EB_CA77];

        // Whole numbers until the place within a triangle is known, so that distance costs no precision.
        let times = |index: u32, rate: u32| u64::from(index).wrapping_mul(u64::from(rate));
        let [along_u, along_v] = self.rates;
        let u = self.shifts[0].wrapping_add(times(row, along_u.y)).wrapping_add(times(column, along_u.x));
        let v = self.shifts[1].wrapping_add(times(row, along_v.y)).wrapping_sub(times(column, along_v.x));
        let fraction = |fixed: u64| (fixed as u32 >> 8) as i32 as f32 / (1 << 24) as f32;
        let key = |fixed: u64, stride: u32| ((fixed >> 32) as u32).wrapping_mul(stride);
        let (key_u, key_v) = (key(u, STRIDES[0]), key(v, STRIDES[1]));
        let (next_u, next_v) = (key_u.wrapping_add(STRIDES[0]), key_v.wrapping_add(STRIDES[1]));
        let (u, v) = (fraction(u), fraction(v));

        let mut corner = |offset: Vec2, key: u32| {
            let nearness = at_least(0.75 - offset.length_squared(), 0.0);
            visit(Corner { offset, nearness, random: (key ^ key >> 15).wrapping_mul(0x2C1B_3C6D) });
        };
        let [side_u, side_v] = self.sides;
        let offset = side_u * u + side_v * v;
        let (side, side_key) = if u > v { (side_u, next_u ^ key_v) } else { (side_v, key_u ^ next_v) };
        corner(offset, key_u ^ key_v);
        corner(offset - side, side_key);
        corner(offset - (side_u + side_v), next_u ^ next_v);
    }
}

/// From -1 to 1.
#[inline(always)]
fn signed_fraction(random: u32) -> f32 {
    random as i32 as f32 / (1_u32 << 31) as f32
}
