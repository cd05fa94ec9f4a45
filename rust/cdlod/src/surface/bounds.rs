//! The min/max tree: the height range of every aligned power-of-two square of cells.

use glam::UVec2;
use rayon::prelude::*;

use super::SampleRect;
use crate::with_workers;

/// Cells along the side of a leaf. The whole tree then takes a sixth of a byte a sample.
pub(super) const LEAF_SIDE: u32 = 8;

/// Leaves below which a refresh is not worth handing to other threads.
const PARALLEL_LEAVES: usize = 4096;

/// The lowest and the highest of some heights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HeightRange {
    /// The lowest.
    pub min: f32,
    /// The highest.
    pub max: f32,
}

impl HeightRange {
    #[doc(hidden)]
    pub const EMPTY: Self = Self { min: f32::INFINITY, max: f32::NEG_INFINITY };

    #[doc(hidden)]
    #[inline]
    pub fn at(height: f32) -> Self {
        Self { min: height, max: height }
    }

    /// That of the heights which are not holes, if there are any.
    #[doc(hidden)]
    pub fn of(heights: impl IntoIterator<Item = f32>) -> Option<Self> {
        // A comparison with NaN is false, which keeps the range as it is.
        let range = heights.into_iter().fold(Self::EMPTY, |range, height| Self::at(height).union(range));
        (range.min <= range.max).then_some(range)
    }

    #[doc(hidden)]
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: lesser(self.min, other.min), max: greater(self.max, other.max) }
    }
}

// `f32::min` and `f32::max` spend instructions on NaN, which the stored heights never are.
#[inline]
fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline]
fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// The ranges of all squares of one size, row by row.
#[derive(Clone)]
pub(super) struct Level {
    pub size: UVec2,
    ranges: Vec<HeightRange>,
}

impl Level {
    fn new(size: UVec2) -> Self {
        Self { size, ranges: vec![HeightRange::EMPTY; size.x as usize * size.y as usize] }
    }

    #[inline]
    pub fn range(&self, square: UVec2) -> HeightRange {
        self.ranges[square.y as usize * self.size.x as usize + square.x as usize]
    }

    fn set(&mut self, square: UVec2, range: HeightRange) {
        self.ranges[square.y as usize * self.size.x as usize + square.x as usize] = range;
    }

    fn clip(&self, squares: SampleRect) -> SampleRect {
        squares.intersection(SampleRect::new(UVec2::ZERO, self.size))
    }

    /// The squares of this level that make up `parent`, a square of the next.
    pub fn children_of(&self, parent: UVec2) -> impl Iterator<Item = UVec2> + use<> {
        self.clip(SampleRect::new(parent * 2, UVec2::splat(2))).samples()
    }
}

/// Level 0 holds the leaves, and the last level one square over the whole map.
#[derive(Clone)]
pub struct BoundsTree {
    pub(super) levels: Vec<Level>,
}

impl BoundsTree {
    /// Cells along the side of a leaf, in a tree that [`Self::new`] made.
    pub const LEAF_SIDE: u32 = LEAF_SIDE;

    /// The tree over finite `heights`, given row by row.
    pub fn new(size: UVec2, heights: &[f32]) -> Self {
        Self::within(heights, size.x, SampleRect::new(UVec2::ZERO, size))
    }

    /// The tree over the part `rect` of a grid of `width` columns.
    pub fn within(grid: &[f32], width: u32, rect: SampleRect) -> Self {
        let (size, first) = (rect.size(), rect.start.y as usize * width as usize + rect.start.x as usize);
        let mut tree = Self::with_leaves((size - 1 + LEAF_SIDE - 1) / LEAF_SIDE);
        tree.refresh(size, width, &grid[first..], SampleRect::new(UVec2::ZERO, size));
        tree
    }

    /// A tree of so many columns and rows of empty leaves.
    pub fn with_leaves(leaves: UVec2) -> Self {
        let sizes = std::iter::successors(Some(leaves), |&size| (size != UVec2::ONE).then(|| (size + 1) / 2));
        Self { levels: sizes.map(Level::new).collect() }
    }

    /// Sets the range of each of the `leaves`.
    pub fn set_leaves(&mut self, leaves: SampleRect, range_of: impl Fn(UVec2) -> HeightRange) {
        leaves.samples().for_each(|leaf| self.levels[0].set(leaf, range_of(leaf)));
        self.merge_above(leaves);
    }

    /// The range of the aligned square, of `1 << level` leaves a side, that holds `leaf`.
    #[inline]
    pub fn range_over(&self, leaf: UVec2, level: u32) -> HeightRange {
        self.levels[(level as usize).min(self.top())].range(leaf >> level)
    }

    /// The range of all the leaves.
    #[inline]
    pub fn range(&self) -> HeightRange {
        self.levels[self.top()].range(UVec2::ZERO)
    }

    #[inline]
    pub(super) fn top(&self) -> usize {
        self.levels.len() - 1
    }

    /// Recomputes the squares that hold a sample of `changed`. The rows of `heights` start `stride` apart.
    pub(super) fn refresh(&mut self, size: UVec2, stride: u32, heights: &[f32], changed: SampleRect) {
        let leaves = &mut self.levels[0];
        let squares = leaves.clip(changed.touched_squares(LEAF_SIDE));
        let width = leaves.size.x as usize;
        let rows = &mut leaves.ranges[squares.start.y as usize * width..squares.end.y as usize * width];
        let measure = |(row, ranges): (usize, &mut [HeightRange])| {
            let first = squares.start + UVec2::new(0, row as u32);
            measure_leaves(size, stride, heights, first, &mut ranges[squares.start.x as usize..squares.end.x as usize]);
        };
        if squares.area() < PARALLEL_LEAVES {
            rows.chunks_mut(width).enumerate().for_each(measure);
        } else {
            with_workers(|| rows.par_chunks_mut(width).enumerate().for_each(measure));
        }
        self.merge_above(squares);
    }

    fn merge_above(&mut self, mut squares: SampleRect) {
        for index in 1..self.levels.len() {
            let [below, level] = &mut self.levels[index - 1..=index] else { unreachable!("the range has two items") };
            squares = SampleRect { start: squares.start / 2, end: (squares.end + 1) / 2 };
            for square in squares.samples() {
                let first = square * 2;
                let last = (first + 1).min(below.size - 1);
                let children = [first, first.with_x(last.x), first.with_y(last.y), last].map(|at| below.range(at));
                level.set(square, children.into_iter().fold(HeightRange::EMPTY, HeightRange::union));
            }
        }
    }
}

/// Measures a run of leaves along +x. Each column is reduced first, over long contiguous rows, which vectorises.
fn measure_leaves(size: UVec2, stride: u32, heights: &[f32], first: UVec2, leaves: &mut [HeightRange]) {
    const SIDE: usize = LEAF_SIDE as usize;
    const BATCH: usize = 128;

    for (batch, leaves) in leaves.chunks_mut(BATCH).enumerate() {
        let start = (first + UVec2::new((batch * BATCH) as u32, 0)) * LEAF_SIDE;
        let end = (start + UVec2::new(leaves.len() as u32, 1) * LEAF_SIDE + 1).min(size);
        let mut lows = [f32::INFINITY; BATCH * SIDE + 1];
        let mut highs = [f32::NEG_INFINITY; BATCH * SIDE + 1];
        for row in (SampleRect { start, end }).rows(stride) {
            for ((low, high), &height) in lows.iter_mut().zip(&mut highs).zip(&heights[row]) {
                *low = lesser(*low, height);
                *high = greater(*high, height);
            }
        }
        let columns = lows.windows(SIDE + 1).step_by(SIDE).zip(highs.windows(SIDE + 1).step_by(SIDE));
        for (leaf, (lows, highs)) in leaves.iter_mut().zip(columns) {
            leaf.min = lows.iter().copied().fold(f32::INFINITY, lesser);
            leaf.max = highs.iter().copied().fold(f32::NEG_INFINITY, greater);
        }
    }
}
