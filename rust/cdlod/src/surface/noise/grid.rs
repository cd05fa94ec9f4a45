//! A plain grid of numbers, at one of the resolutions on which mountains are made.

use glam::{IVec2, UVec2, Vec2};
use rayon::prelude::*;

use crate::with_workers;

/// Numbers, row by row.
pub struct Grid {
    pub size: UVec2,
    pub values: Vec<f32>,
}

impl Grid {
    pub fn from_fn(size: UVec2, value_at: impl Fn(UVec2) -> f32 + Sync) -> Self {
        let mut values = vec![0.0; size.x as usize * size.y as usize];
        let rows = values.par_chunks_mut(size.x as usize).enumerate().with_min_len(32);
        with_workers(|| {
            rows.for_each(|(z, row)| {
                row.iter_mut().zip(0..).for_each(|(value, x)| *value = value_at(UVec2::new(x, z as u32)));
            })
        });
        Self { size, values }
    }

    /// The value at the nearest point of the grid.
    #[inline]
    pub fn at(&self, point: IVec2) -> f32 {
        let point = point.max(IVec2::ZERO).as_uvec2().min(self.size - 1);
        self.values[point.y as usize * self.size.x as usize + point.x as usize]
    }

    /// The rise a point, by central differences.
    #[inline]
    pub fn slope(&self, point: IVec2) -> f32 {
        Vec2::from(IVec2::AXES.map(|axis| self.at(point + axis) - self.at(point - axis))).length() / 2.0
    }

    /// The grid at half the spacing, cut to `size`, by cubic B-spline weights, which never overshoot.
    pub fn doubled(&self, size: UVec2) -> Self {
        self.doubled_along(IVec2::X, self.size.with_x(size.x)).doubled_along(IVec2::Y, size)
    }

    /// Moves and scales the values to run from 0 to `top`.
    pub fn stretch_to(&mut self, top: f32) {
        let low = self.values.iter().copied().fold(f32::INFINITY, f32::min);
        let high = self.values.iter().copied().fold(low, f32::max);
        let scale = if high > low { top / (high - low) } else { 0.0 };
        self.values.iter_mut().for_each(|value| *value = (*value - low) * scale);
    }

    fn doubled_along(&self, axis: IVec2, size: UVec2) -> Self {
        Self::from_fn(size, |point| {
            let point = point.as_ivec2();
            let before = point >> axis;
            let (here, next) = (self.at(before), self.at(before + axis));
            if point.dot(axis) % 2 == 1 {
                (here + next) / 2.0
            } else {
                0.75 * here + (self.at(before - axis) + next) / 8.0
            }
        })
    }
}
