//! The cells of a complete tree that stores none, named by their place on the Z curve of their level.

use std::array;

use crate::neighbors::step;
use crate::{Bounds, Cell};

/// A cell of a complete tree. Bit `D * k + axis` of its code is bit `k` of its coordinate along `axis`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ZCell<const D: usize> {
    code: u64,
    depth: u8,
}

impl<const D: usize> ZCell<D> {
    /// The greatest depth.
    pub const DEPTH_LIMIT: u8 = if D == 2 { 27 } else { 19 };

    /// `None` if there is no such level, or the level has no such code.
    pub fn new(code: u64, depth: u8) -> Option<Self> {
        (depth <= Self::DEPTH_LIMIT && code < Self::count_at(depth)).then_some(Self { code, depth })
    }

    /// How many cells a level has. `depth` must be within the limit.
    pub fn count_at(depth: u8) -> u64 {
        1 << (D * usize::from(depth))
    }

    /// The cells of a level, by code. `depth` must be within the limit.
    pub fn level(depth: u8) -> impl Iterator<Item = Self> {
        (0..Self::count_at(depth)).map(move |code| Self { code, depth })
    }

    /// How many whole lines of a level's grid run along one axis. `depth` must be within the limit.
    pub fn line_count_at(depth: u8) -> u64 {
        ((1_u64 << depth) + 1).pow(D as u32 - 1)
    }

    /// The two ends of each whole line of a level's grid that runs along the first of `axes`. Of the others, the first
    /// counts fastest. `depth` must be within the limit.
    pub fn lines(root: Bounds<D>, depth: u8, axes: [usize; D]) -> impl Iterator<Item = [[f32; D]; 2]> {
        let cells = 1_u64 << depth;
        let end = move |line: u64, along: u64| {
            let mut steps = [along; D];
            for (place, &axis) in (0..).zip(&axes[1..]) {
                steps[axis] = line / (cells + 1).pow(place) % (cells + 1);
            }
            array::from_fn(|axis| {
                let from_center = 2.0 * steps[axis] as f64 / cells as f64 - 1.0;
                (f64::from(root.center[axis]) + from_center * f64::from(root.span)) as f32
            })
        };
        (0..Self::line_count_at(depth)).map(move |line| [end(line, 0), end(line, cells)])
    }

    /// The cell of a level that holds the point, or `None` outside the root. A point on an inner border belongs to the
    /// upper cell. `depth` must be within the limit.
    pub fn at(root: &Bounds<D>, point: [f32; D], depth: u8) -> Option<Self> {
        let side = 1u32 << depth;
        let coordinate = |axis: usize| {
            let from_center = (f64::from(point[axis]) - f64::from(root.center[axis])) / f64::from(root.span);
            // Rounded down before the half is added, which would swallow a tiny offset from the centre.
            let halves = (from_center * f64::from(side)).floor() + f64::from(side);
            (halves as u32 / 2).min(side - 1)
        };
        root.region.contains(point).then(|| Self::encode(array::from_fn(coordinate), depth))
    }

    /// The cell's place on the curve of its level.
    pub fn code(self) -> u64 {
        self.code
    }

    /// The number of splits between the root and this cell.
    pub fn depth(self) -> u8 {
        self.depth
    }

    /// The middle of the cell, under this root.
    pub fn center(self, root: &Bounds<D>) -> [f32; D] {
        root.of(self.decode()).center
    }

    /// `None` for the root.
    pub fn parent(self) -> Option<Self> {
        Some(Self { code: self.code >> D, depth: self.depth.checked_sub(1)? })
    }

    /// The children by code, or none at the depth limit.
    pub fn children(self) -> impl Iterator<Item = Self> {
        (0..1 << D).filter_map(move |child| Self::new(self.code << D | child, self.depth + 1))
    }

    /// The cell of the same depth that is one step away along each axis, or `None` off the grid.
    pub fn neighbor(self, direction: [i8; D]) -> Option<Self> {
        Some(Self::encode(step(self.decode(), direction)?, self.depth))
    }

    fn encode(coordinates: [u32; D], depth: u8) -> Self {
        let bits = (0..D * usize::from(depth)).map(|bit| u64::from(coordinates[bit % D] >> (bit / D) & 1) << bit);
        Self { code: bits.sum(), depth }
    }

    fn decode(self) -> Cell<D> {
        let coordinate = |axis| (0..self.depth).map(move |k| (self.code >> (D * usize::from(k) + axis) & 1) << k);
        Cell::unstored(self.depth, array::from_fn(|axis| coordinate(axis).sum::<u64>() as u32))
    }
}
