//! Rectangles of samples.

use std::ops::Range;

use glam::UVec2;

/// A rectangle of samples. `x` counts columns and `y` counts rows, which run along +z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SampleRect {
    /// The first sample.
    pub start: UVec2,
    /// One past the last sample on each axis.
    pub end: UVec2,
}

impl SampleRect {
    /// The rectangle of `size` samples from `start`.
    pub fn new(start: UVec2, size: UVec2) -> Self {
        Self { start, end: start.saturating_add(size) }
    }

    /// Columns and rows.
    pub fn size(self) -> UVec2 {
        self.end.saturating_sub(self.start)
    }

    /// The number of samples.
    pub fn area(self) -> usize {
        self.size().x as usize * self.size().y as usize
    }

    /// Whether it holds no sample.
    pub fn is_empty(self) -> bool {
        self.end.cmple(self.start).any()
    }

    /// The samples that are in both.
    pub fn intersection(self, other: Self) -> Self {
        let start = self.start.max(other.start);
        Self { start, end: self.end.min(other.end).max(start) }
    }

    /// The smallest rectangle that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    /// The rectangle with `margin` more samples on every side, stopping at column and row 0.
    pub fn grown(self, margin: u32) -> Self {
        let margin = UVec2::splat(margin);
        Self { start: self.start.saturating_sub(margin), end: self.end.saturating_add(margin) }
    }

    /// Every sample, row by row.
    pub fn samples(self) -> impl Iterator<Item = UVec2> {
        (self.start.y..self.end.y).flat_map(move |z| (self.start.x..self.end.x).map(move |x| UVec2::new(x, z)))
    }

    /// The squares of `side` cells that share a sample with the rectangle, counted in squares. Neighbouring squares
    /// share their border samples. The result is not clipped to any map.
    pub fn touched_squares(self, side: u32) -> Self {
        if self.is_empty() {
            return Self::new(self.start / side, UVec2::ZERO);
        }
        Self { start: self.start.saturating_sub(UVec2::ONE) / side, end: (self.end - 1) / side + 1 }
    }

    /// The same samples, counted from `first`, which must not lie beyond the start.
    #[doc(hidden)]
    pub fn relative_to(self, first: UVec2) -> Self {
        Self { start: self.start - first, end: self.end - first }
    }

    /// The index range of each row in a row-major array that is `width` samples wide.
    #[doc(hidden)]
    pub fn rows(self, width: u32) -> impl Iterator<Item = Range<usize>> {
        let length = self.size().x as usize;
        (self.start.y..self.end.y).map(move |z| {
            let first = z as usize * width as usize + self.start.x as usize;
            first..first + length
        })
    }
}
