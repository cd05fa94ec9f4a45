//! Finds the cells in which a ray may meet the ground, in order.
//!
//! The ray goes faster along one axis than the other, so it passes at most two squares of each strip across that axis.
//! A run of strips is tested against the min/max tree with no branch between them, which lets their loads overlap.
//! Each strip that the ray may touch is then cut into eight, down to single cells.

use std::hint::black_box;

use glam::{DVec2, UVec2};

use super::bounds::LEAF_SIDE;
use super::{HeightRange, Heightfield};

/// A strip is cut into two to this power. The narrowest that the tree knows is one cut above cells.
const CUT_SHIFT: u32 = LEAF_SIDE.ilog2();

/// The most strips in the first run.
const FIRST_RUN: u32 = 16;

/// Bits after the point in a place across the ray. Over the widest map, rounding adds up to 1e-8 cells.
const FRACTION_BITS: u32 = 42;

/// Mirroring in a power of two keeps strips aligned with the tree's squares.
const MIRROR: u32 = (Heightfield::MAX_SIDE - 1).next_power_of_two();

/// A stretch of a ray over a map, in columns, rows and unscaled heights. It is a cell long or more.
pub struct Stretch {
    pub ends: [DVec2; 2],
    pub heights: [f64; 2],
    /// How far rounding may have put the heights out.
    pub padding: f64,
}

/// A stretch, by the grid lines that it crosses. They are numbered in the order of crossing.
pub struct March<'a> {
    field: &'a Heightfield,
    is_along_z: bool,
    /// Turns a strip's number into its column or row, by exclusive or.
    flip: u32,
    first: u32,
    last: u32,
    last_across: i64,
    /// At the line `first`, and from one line to the next.
    across: [i64; 2],
    height: [f64; 2],
    padding: f64,
}

impl<'a> March<'a> {
    #[inline]
    pub fn new(field: &'a Heightfield, Stretch { ends, heights, padding }: Stretch) -> Self {
        let travel = (ends[1] - ends[0]).abs();
        let is_along_z = travel.y > travel.x;
        let turned = |point: DVec2| if is_along_z { DVec2::new(point.y, point.x) } else { point };
        let (from, to, last_cell) = (turned(ends[0]), turned(ends[1]), turned((field.size() - 2).as_dvec2()));
        let is_forward = to.x > from.x;
        let flip = if is_forward { 0 } else { MIRROR - 1 };
        let [first, last] = [from, to].map(|end| end.x.min(last_cell.x) as u32 ^ flip);

        let start = if is_forward { from.x } else { f64::from(MIRROR) - from.x };
        let line = |from: f64, to: f64| {
            let slope = (to - from) / travel.max_element();
            [from + slope * (f64::from(first) - start), slope]
        };
        let height = line(heights[0], heights[1]);
        Self {
            field,
            is_along_z,
            flip,
            first,
            last,
            last_across: last_cell.y as i64,
            across: line(from.y, to.y).map(|cells| (cells * (1u64 << FRACTION_BITS) as f64) as i64),
            height,
            padding: padding + 1e-4 * (1.0 + height[1].abs()),
        }
    }

    /// The first answer that `test` gives.
    #[inline]
    pub fn find<T>(&self, test: impl Fn(UVec2) -> Option<T>) -> Option<T> {
        let cuts = (2 * (self.last - self.first) / FIRST_RUN + 1).ilog2().div_ceil(CUT_SHIFT);
        let cuts = cuts.min(self.field.tree.top() as u32 / CUT_SHIFT + 1);
        self.find_between(self.first, self.last, cuts * CUT_SHIFT, &test)
    }

    /// Searches from one strip of cells to another, in strips that are `1 << shift` wide.
    fn find_between<T>(&self, first: u32, last: u32, shift: u32, test: &impl Fn(UVec2) -> Option<T>) -> Option<T> {
        let mut touched = if shift == 0 {
            self.fetch_cells(first, last);
            self.touched_strips(first, last, 0, |strip, across| self.range_of_cells(strip, across))
        } else {
            let level = &self.field.tree.levels[(shift - CUT_SHIFT) as usize];
            self.touched_strips(first, last, shift, |strip, [a, b]| {
                level.range(self.square(strip, a)).union(level.range(self.square(strip, b)))
            })
        };
        while touched != 0 {
            let strip = (first >> shift) + touched.trailing_zeros();
            touched &= touched - 1;
            let found = if shift == 0 {
                let [a, b] = [strip, strip + 1].map(|line| self.square(strip ^ self.flip, self.across_at(line)));
                test(a).or_else(|| if a == b { None } else { test(b) })
            } else {
                let (start, end) = (strip << shift, (strip + 1) << shift);
                self.find_between(start.max(first), (end - 1).min(last), shift - CUT_SHIFT, test)
            };
            if found.is_some() {
                return found;
            }
        }
        None
    }

    /// A bit for each strip whose ground reaches the ray's heights there.
    #[inline(always)]
    fn touched_strips(&self, first: u32, last: u32, shift: u32, ground: impl Fn(u32, [u32; 2]) -> HeightRange) -> u32 {
        let mut touched = 0;
        let (mut entry_across, mut entry_height) = (self.across_at(first) >> shift, self.height_at(first));
        for (bit, strip) in (first >> shift..(last >> shift) + 1).enumerate() {
            let exit = ((strip + 1) << shift).min(last + 1);
            let (across, height) = (self.across_at(exit) >> shift, self.height_at(exit));
            let range = ground(strip ^ self.flip >> shift, [entry_across, across]);
            let (floor, ceiling) = (f64::from(range.min) - self.padding, f64::from(range.max) + self.padding);
            let is_clear = (entry_height > ceiling) & (height > ceiling) | (entry_height < floor) & (height < floor);
            touched |= u32::from(!is_clear) << bit;
            (entry_across, entry_height) = (across, height);
        }
        touched
    }

    /// The range of one cell, or of two side by side in a strip.
    #[inline(always)]
    fn range_of_cells(&self, strip: u32, [a, b]: [u32; 2]) -> HeightRange {
        let edge =
            |across| HeightRange::at(self.sample(strip, across)).union(HeightRange::at(self.sample(strip + 1, across)));
        edge(a.min(b)).union(edge(a.max(b))).union(edge(a.max(b) + 1))
    }

    /// Brings the heights under the ray into the cache. The loop is short, so all of its loads are under way at once.
    #[inline(always)]
    fn fetch_cells(&self, first: u32, last: u32) {
        let under =
            |line| self.sample(if self.flip == 0 { line } else { MIRROR - line }, self.across_at(line)).to_bits();
        black_box((first..last + 2).fold(0, |bits, line| bits ^ under(line)));
    }

    #[inline(always)]
    fn sample(&self, along: u32, across: u32) -> f32 {
        self.field.heights[self.field.index_of(self.square(along, across))]
    }

    #[inline(always)]
    fn square(&self, along: u32, across: u32) -> UVec2 {
        if self.is_along_z { UVec2::new(across, along) } else { UVec2::new(along, across) }
    }

    #[inline(always)]
    fn across_at(&self, line: u32) -> u32 {
        let place = self.across[0] + self.across[1] * i64::from(line - self.first);
        (place >> FRACTION_BITS).min(self.last_across).max(0) as u32
    }

    #[inline(always)]
    fn height_at(&self, line: u32) -> f64 {
        self.height[0] + self.height[1] * f64::from(line - self.first)
    }
}
