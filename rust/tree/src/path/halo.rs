//! Which lattice points are too near a solid, in whole steps.
//!
//! Solids are made of the lattice's own cells, so the distance to one is least at a corner of any box of lattice
//! points. Such a box is therefore clear throughout if its points are free.

use std::array;

use super::brick::{Block, Brick};

/// The points round a solid that are within the clearance.
pub struct Halo<const D: usize> {
    /// The most steps that it reaches along an axis.
    pub reach: i32,
    /// For the steps along y and z, each up to `reach`, the most along x. It is negative where there are none.
    widths: Vec<i32>,
}

impl<const D: usize> Halo<D> {
    pub fn new(clearance: f64) -> Self {
        // The first point outside a solid is half a step from it.
        let steps_within = |distance: f64| (distance + 0.5).ceil() as i32 - 1;
        let reach = steps_within(clearance).max(0);
        let width = |row: i32| {
            let gaps = [row % (reach + 1), row / (reach + 1)].map(|steps| (f64::from(steps) - 0.5).max(0.0));
            let left = clearance * clearance - gaps[0] * gaps[0] - gaps[1] * gaps[1];
            if left > 0.0 { steps_within(left.sqrt()) } else { -1 }
        };
        Self { reach, widths: (0..(reach + 1).pow(D as u32 - 1)).map(width).collect() }
    }

    /// Whether any point of a block, grown by `spare` steps, is in the halo of `solid`.
    #[inline]
    pub fn touches(&self, solid: Block<D>, block: Block<D>, spare: i32) -> bool {
        let steps: [i32; D] = array::from_fn(|axis| {
            let (ahead, behind) = (solid.min[axis] - block.min[axis], block.min[axis] - solid.min[axis]);
            ((ahead - block.side()).max(behind - solid.side()) + 1 - spare).max(0)
        });
        steps.iter().all(|&steps| steps <= self.reach) && steps[0] <= self.width(|axis| steps[axis])
    }

    /// Those of a brick's `points` that are in the halo of `solid`.
    #[inline]
    pub fn covered(&self, solid: Block<D>, brick: Block<D>, points: u64) -> u64 {
        let first: [i32; D] = array::from_fn(|axis| solid.min[axis] - brick.min[axis]);
        let end = first.map(|first| first + solid.side());
        let boxed = points & Brick::<D>::between(first.map(|at| at - self.reach), end.map(|at| at + self.reach));
        if self.reach == 0 {
            return boxed;
        }
        let (mut covered, mut rest) = (0, boxed);
        while rest != 0 {
            let row_start = rest.trailing_zeros() & !(Brick::<D>::SIDE as u32 - 1);
            let (row, at) = (((1 << Brick::<D>::SIDE) - 1) << row_start, Brick::<D>::coordinates(row_start));
            let width = self.width(|axis| (first[axis] - at[axis]).max(at[axis] + 1 - end[axis]).max(0));
            covered |= if width < 0 { 0 } else { row & Brick::<D>::layers(0, first[0] - width, end[0] + width) };
            rest &= !row;
        }
        covered & boxed
    }

    #[inline]
    fn width(&self, steps: impl Fn(usize) -> i32) -> i32 {
        self.widths[(1..D).rev().fold(0, |row, axis| row * (self.reach + 1) + steps(axis)) as usize]
    }
}
