//! Squares and cubes of lattice points. The points of a brick, 8 x 8 or 4 x 4 x 4, are the bits of one word.

use std::array;

use super::Point;
use crate::cell::axis_bit;

/// A square or cube of `2^level` lattice points a side, aligned as a cell is.
#[derive(Clone, Copy)]
pub struct Block<const D: usize> {
    pub min: [i32; D],
    pub level: u8,
}

impl<const D: usize> Block<D> {
    pub fn side(self) -> i32 {
        1 << self.level
    }

    pub fn center(self) -> Point<D> {
        self.min.map(|min| f64::from(min) + f64::from(self.side()) / 2.0)
    }

    /// The lowest and the highest of its points.
    pub fn corners(self) -> [Point<D>; 2] {
        [self.min, self.min.map(|min| min + self.side() - 1)].map(place_of)
    }

    pub fn contains(self, point: [i32; D]) -> bool {
        (0..D).all(|axis| (point[axis] ^ self.min[axis]) >> self.level == 0)
    }

    pub fn child(self, slot: usize) -> Self {
        let level = self.level - 1;
        Self { min: array::from_fn(|axis| self.min[axis] | i32::from(slot & axis_bit::<D>(axis) != 0) << level), level }
    }

    /// Its points within its brick, or all for a larger block.
    pub fn bits(self) -> u64 {
        let first = self.min.map(|min| min % Brick::<D>::SIDE);
        Brick::<D>::between(first, first.map(|first| first + self.side()))
    }
}

/// Where a lattice point is.
pub fn place_of<const D: usize>(point: [i32; D]) -> Point<D> {
    point.map(|along| f64::from(along) + 0.5)
}

/// Operations on the bits of a brick, in which x counts fastest.
pub struct Brick<const D: usize>;

impl<const D: usize> Brick<D> {
    pub const LEVEL: u8 = 6 / D as u8;
    pub const SIDE: i32 = 1 << Self::LEVEL;

    /// For each axis and count, the points of that many layers from the lowest.
    const LAYERS: [[u64; 9]; D] = {
        let mut layers = [[0; 9]; D];
        let mut index = 0;
        while index < D * 9 * 64 {
            let (axis, count, bit) = (index / (9 * 64), index / 64 % 9, index % 64);
            if bit / Self::stride(axis) % (Self::SIDE as usize) < count {
                layers[axis][count] |= 1 << bit;
            }
            index += 1;
        }
        layers
    };

    /// How many bits apart two neighbours along the axis are.
    pub const fn stride(axis: usize) -> usize {
        1 << (Self::LEVEL as usize * axis)
    }

    /// The coordinates of a bit within its brick.
    pub fn coordinates(bit: u32) -> [i32; D] {
        array::from_fn(|axis| (bit as usize / Self::stride(axis)) as i32 % Self::SIDE)
    }

    /// The points from `first` up to `end`, either of which may be outside the brick.
    pub fn between(first: [i32; D], end: [i32; D]) -> u64 {
        (0..D).fold(u64::MAX, |bits, axis| bits & Self::layers(axis, first[axis], end[axis]))
    }

    pub fn layers(axis: usize, first: i32, end: i32) -> u64 {
        let below = |count: i32| Self::LAYERS[axis][count.clamp(0, Self::SIDE) as usize];
        below(end) & !below(first)
    }

    /// Each point moved one step up the axis, within the brick or else into the next one.
    pub fn step_up(bits: u64, axis: usize, into_next: bool) -> u64 {
        let last = Self::layers(axis, Self::SIDE - 1, Self::SIDE);
        if into_next {
            (bits & last) >> (Self::stride(axis) * (Self::SIDE as usize - 1))
        } else {
            (bits & !last) << Self::stride(axis)
        }
    }

    /// A corner of the block such that the box between it and any free point is all free, if there is one.
    pub fn lookout(block: Block<D>, free: u64) -> Option<[i32; D]> {
        let blocked = block.bits() & !free;
        let mut corner = block.min;
        for (axis, along) in corner.iter_mut().enumerate() {
            if Self::step_up(blocked, axis, false) & free != 0 {
                if Self::step_up(free, axis, false) & blocked != 0 {
                    return None;
                }
                *along += block.side() - 1;
            }
        }
        Some(corner)
    }
}
