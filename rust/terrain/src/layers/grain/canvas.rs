//! A square that wraps round, and the patterns that fill it.

use glam::{IVec2, Vec2};

use super::{Picture, SIDE};
use crate::easing::single::ease;

/// A number for each texel, row by row.
pub type Field = Vec<f32>;

pub fn index(at: IVec2) -> usize {
    let at = at.rem_euclid(IVec2::splat(SIDE as i32));
    at.y as usize * SIDE + at.x as usize
}

pub fn texels() -> impl Iterator<Item = IVec2> {
    (0..SIDE * SIDE).map(|index| IVec2::new((index % SIDE) as i32, (index / SIDE) as i32))
}

/// Numbers that are the same in every version of every library.
pub struct Dice(pub u32);

impl Dice {
    /// From 0 to 1.
    pub fn share(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9E37_79B9);
        let bits = (self.0 ^ self.0 >> 16).wrapping_mul(0x21F0_AAAD);
        ((bits ^ bits >> 15).wrapping_mul(0x735A_2D97) >> 8) as f32 / (1 << 24) as f32
    }

    /// From -1 to 1.
    pub fn signed(&mut self) -> f32 {
        2.0 * self.share() - 1.0
    }

    /// From 0 to 1 in both parts.
    pub fn point(&mut self) -> Vec2 {
        Vec2::new(self.share(), self.share())
    }

    /// From -1 to 1 in both parts.
    pub fn vector(&mut self) -> Vec2 {
        2.0 * self.point() - 1.0
    }
}

/// Gradient noise: for each octave, its cells along a side and its strength.
pub fn noise(dice: &mut Dice, octaves: &[(usize, f32)]) -> Field {
    let mut field = vec![0.0; SIDE * SIDE];
    for &(cells, strength) in octaves {
        let tilts: Vec<_> = (0..cells * cells).map(|_| dice.vector() * strength).collect();
        // Each octave is shifted, or all would be zero at the same corners.
        let [columns, rows] = [dice.share(), dice.share()].map(|shift| {
            Vec::from_iter((0..SIDE).map(|texel| {
                let place = (texel * cells) as f32 / SIDE as f32 + shift;
                let (cell, within) = (place as usize, place.fract());
                ([cell % cells, (cell + 1) % cells], within, ease(within))
            }))
        });
        for (row, &(lines, z, down)) in field.chunks_exact_mut(SIDE).zip(&rows) {
            for (value, &([left, right], x, across)) in row.iter_mut().zip(&columns) {
                let along = |line: usize, z: f32| {
                    let first = tilts[line * cells + left].dot(Vec2::new(x, z));
                    first + (tilts[line * cells + right].dot(Vec2::new(x - 1.0, z)) - first) * across
                };
                let upper = along(lines[0], z);
                *value += upper + (along(lines[1], z - 1.0) - upper) * down;
            }
        }
    }
    field
}

/// A surface on which things are heaped: whatever is highest at a texel shows.
pub struct Heap {
    pub heights: Field,
    pub brightness: Field,
    pub second: Field,
}

impl Heap {
    /// Lays a thing that reaches `reach` texels from `centre`. Given the way from there, `shape` gives a height and a
    /// brightness, or `None` outside the thing.
    pub fn lay(&mut self, centre: Vec2, reach: Vec2, second: f32, shape: impl Fn(Vec2) -> Option<(f32, f32)>) {
        let (first, last) = ((centre - reach).ceil().as_ivec2(), (centre + reach).floor().as_ivec2());
        for at in (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| IVec2::new(x, z))) {
            let Some((height, brightness)) = shape(at.as_vec2() - centre) else { continue };
            let index = index(at);
            if height > self.heights[index] {
                (self.heights[index], self.brightness[index], self.second[index]) = (height, brightness, second);
            }
        }
    }

    /// Every channel gets a mean of none, so that a picture fades into the distance without a trace.
    pub fn picture(&self) -> Picture {
        let slopes = IVec2::AXES.map(|axis| {
            Field::from_iter(texels().map(|at| self.heights[index(at + axis)] - self.heights[index(at - axis)]))
        });
        let channels = [&slopes[0], &slopes[1], &self.brightness, &self.second].map(|field| bytes(field));
        (0..SIDE * SIDE).map(|index| channels.each_ref().map(|channel| channel[index])).collect()
    }
}

/// Three standard deviations fill a byte.
fn bytes(field: &[f32]) -> Vec<u8> {
    let mean = field.iter().sum::<f32>() / field.len() as f32;
    let variance = field.iter().map(|value| (value - mean) * (value - mean)).sum::<f32>() / field.len() as f32;
    let gain = 127.5 / (3.0 * variance.sqrt());
    field.iter().map(|value| ((value - mean) * gain + 128.0) as u8).collect()
}
