//! Evenly spaced samples, which is how heights are asked for.

use glam::UVec2;
use quadland_cdlod::SampleRect;

use crate::PAGE_SIDE;

/// The samples `first + step * (i, j)`. Their heights come row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lattice {
    /// The first column and row.
    pub first: UVec2,
    /// The distance between samples, a power of two.
    pub step: u32,
    /// Columns and rows, each at least 1.
    pub count: UVec2,
}

impl Lattice {
    /// Every sample of a rectangle.
    pub fn over(rect: SampleRect) -> Self {
        Self { first: rect.start, step: 1, count: rect.size() }
    }

    /// The last column and row.
    pub fn last(self) -> UVec2 {
        self.first + (self.count - 1) * self.step
    }

    /// The smallest rectangle that holds it.
    pub(crate) fn bounds(self) -> SampleRect {
        SampleRect { start: self.first, end: self.last() + 1 }
    }

    /// The number of samples.
    pub fn area(self) -> usize {
        self.count.x as usize * self.count.y as usize
    }

    /// Every sample, row by row.
    pub fn samples(self) -> impl Iterator<Item = UVec2> {
        SampleRect::new(UVec2::ZERO, self.count).samples().map(move |place| self.at(place))
    }

    /// The sample at a place, which is its `(i, j)`.
    #[inline]
    pub(crate) fn at(self, place: UVec2) -> UVec2 {
        self.first + place * self.step
    }

    /// The lattice of some of its places.
    pub(crate) fn part(self, places: SampleRect) -> Self {
        Self { first: self.at(places.start), count: places.size(), ..self }
    }

    /// The places of the samples that lie in `rect`.
    pub(crate) fn places_in(self, rect: SampleRect) -> SampleRect {
        let place = |sample: UVec2| ((sample.saturating_sub(self.first) + self.step - 1) / self.step).min(self.count);
        SampleRect { start: place(rect.start), end: place(rect.end) }
    }

    /// Shares out the places among the pages of a level that has `pages` columns and rows of them.
    pub(crate) fn by_page(self, pages: UVec2) -> impl Iterator<Item = (UVec2, SampleRect)> {
        let runs = move |axis: usize| {
            let mut start = 0;
            std::iter::from_fn(move || {
                (start < self.count[axis]).then(|| {
                    let page = ((self.first[axis] + start * self.step) / PAGE_SIDE).min(pages[axis] - 1);
                    let next_page = ((page + 1) * PAGE_SIDE).saturating_sub(self.first[axis]).div_ceil(self.step);
                    let end = if page + 1 == pages[axis] { self.count[axis] } else { next_page.min(self.count[axis]) };
                    (page, std::mem::replace(&mut start, end), end)
                })
            })
        };
        runs(1).flat_map(move |(row, top, bottom)| {
            runs(0).map(move |(column, left, right)| {
                (UVec2::new(column, row), SampleRect { start: UVec2::new(left, top), end: UVec2::new(right, bottom) })
            })
        })
    }

    /// Fills in `places` of `heights`, which are the whole lattice's, from `from`, which are those of the samples `held`.
    pub(crate) fn pick(self, places: SampleRect, from: &[f32], held: SampleRect, heights: &mut [f32]) {
        let width = held.size().x as usize;
        for (row, z) in places.rows(self.count.x).zip(places.start.y..) {
            let first = self.at(places.start.with_y(z)) - held.start;
            let (row, from) = (&mut heights[row], &from[first.y as usize * width + first.x as usize..]);
            if self.step == 1 {
                row.copy_from_slice(&from[..row.len()]);
            } else {
                row.iter_mut().zip(from.iter().step_by(self.step as usize)).for_each(|(to, &height)| *to = height);
            }
        }
    }
}

/// Where a sample comes among those of `rect`, row by row.
#[inline]
pub(crate) fn index_in(rect: SampleRect, sample: UVec2) -> usize {
    (sample.y - rect.start.y) as usize * (rect.end.x - rect.start.x) as usize + (sample.x - rect.start.x) as usize
}

/// The part `rect` of a grid of `width` columns.
pub(crate) fn cut(grid: &[f32], width: u32, rect: SampleRect) -> Vec<f32> {
    let mut part = Vec::with_capacity(rect.area());
    rect.rows(width).for_each(|row| part.extend_from_slice(&grid[row]));
    part
}

/// Overwrites the part `rect` of a grid of `width` columns.
pub(crate) fn paste<T: Copy>(grid: &mut [T], width: u32, rect: SampleRect, part: &[T]) {
    for (row, heights) in rect.rows(width).zip(part.chunks_exact(rect.size().x as usize)) {
        grid[row].copy_from_slice(heights);
    }
}
