//! The original samples that a refined lattice depends on.

use glam::UVec2;

use super::Refinement;
use crate::Lattice;
use crate::source::noise::octave::PARTS;

/// Originals before a refined sample's cell that can affect it.
const BEFORE: u32 = Refinement::REACH - 1;
/// The originals along an axis that can affect one refined sample.
const WINDOW: u32 = 2 * Refinement::REACH;

/// Where a refined column or row lies among the originals that are held.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    /// The held original at or before it.
    pub cell: usize,
    /// How far it is towards the next, from 0 to under 1.
    pub share: f32,
}

/// The columns, or the rows.
pub(super) struct Axis {
    /// One for each refined column or row.
    pub stops: Vec<Stop>,
    /// Which original each held one is. Some may be off the map.
    pub held: Vec<i64>,
}

impl Axis {
    fn new(first: u32, step: u32, count: u32, factor: u32) -> Self {
        let mut held = Vec::new();
        let stop = |index| {
            let refined = first + index * step;
            let start = i64::from(refined / factor) - i64::from(BEFORE);
            let fresh = held.last().map_or(start, |last: &i64| start.max(last + 1));
            held.extend(fresh..start + i64::from(WINDOW));
            Stop { cell: held.len() - (WINDOW - BEFORE) as usize, share: (refined % factor) as f32 / factor as f32 }
        };
        Self { stops: (0..count).map(stop).collect(), held }
    }

    /// Where detail is looked up, `share` of the way on from a held original. It counts from before the map's edge.
    pub fn place(&self, cell: usize, share: f32) -> u32 {
        (self.held[cell] + i64::from(BEFORE)) as u32 * PARTS + (share * PARTS as f32) as u32
    }

    /// The corners of the cells that have stops, and `margin` more on each side, in order.
    pub fn corners(&self, margin: usize) -> Vec<usize> {
        let mut corners = Vec::new();
        for stop in &self.stops {
            let fresh = corners.last().map_or(0, |last| last + 1);
            corners.extend(fresh.max(stop.cell - margin)..stop.cell + 2 + margin);
        }
        corners
    }

    /// Of every `period`-th held original from `phase` on, those that are on the map.
    fn comb(&self, phase: usize, period: usize, size: u32) -> Vec<usize> {
        (phase..self.held.len()).step_by(period).filter(|&at| (0..i64::from(size)).contains(&self.held[at])).collect()
    }
}

/// A window round each refined sample, with the gaps between windows left out. What is off the map is a hole.
pub(super) struct Originals {
    pub columns: Axis,
    pub rows: Axis,
    heights: Vec<f32>,
}

impl Originals {
    pub fn fetch(lattice: Lattice, factor: u32, base_size: UVec2, base: impl Fn(Lattice) -> Vec<f32>) -> Self {
        let [columns, rows] =
            [0, 1].map(|axis| Axis::new(lattice.first[axis], lattice.step, lattice.count[axis], factor));
        let width = columns.held.len();
        let mut heights = vec![f32::NAN; width * rows.held.len()];

        // Windows that touch are one rectangle. Otherwise each place in a window is a lattice of its own.
        let are_apart = lattice.step / factor > WINDOW && lattice.area() > 1;
        let (period, step) = if are_apart { (WINDOW as usize, lattice.step / factor) } else { (1, 1) };
        for phase in 0..period * period {
            let xs = columns.comb(phase % period, period, base_size.x);
            let ys = rows.comb(phase / period, period, base_size.y);
            let (Some(&left), Some(&top)) = (xs.first(), ys.first()) else { continue };
            let first = UVec2::new(columns.held[left] as u32, rows.held[top] as u32);
            let fetched = base(Lattice { first, step, count: UVec2::new(xs.len() as u32, ys.len() as u32) });
            for (y, row) in ys.iter().zip(fetched.chunks(xs.len())) {
                for (x, &height) in xs.iter().zip(row) {
                    heights[y * width + x] = height;
                }
            }
        }
        Self { columns, rows, heights }
    }

    #[inline]
    pub fn at(&self, x: usize, y: usize) -> f32 {
        self.heights[y * self.columns.held.len() + x]
    }

    /// The `N` by `N` heights centred on one, by row.
    #[inline]
    pub fn around<const N: usize>(&self, x: usize, y: usize) -> [[f32; N]; N] {
        std::array::from_fn(|row| {
            let start = (y + row - N / 2) * self.columns.held.len() + x - N / 2;
            *self.heights[start..].first_chunk().expect("a window is held whole")
        })
    }

    pub fn has_holes(&self) -> bool {
        self.heights.iter().any(|height| height.is_nan())
    }

    /// Whether a refined sample is on a solid triangle, or on an edge of a cell between two solid originals.
    pub fn is_solid(&self, column: Stop, row: Stop) -> bool {
        let is_solid = |right: usize, down: usize| !self.at(column.cell + right, row.cell + down).is_nan();
        if column.share == 0.0 || row.share == 0.0 {
            return is_solid(0, 0) && is_solid(usize::from(column.share > 0.0), usize::from(row.share > 0.0));
        }
        let way = column.share + row.share;
        is_solid(1, 0) && is_solid(0, 1) && (way <= 1.0 && is_solid(0, 0) || way >= 1.0 && is_solid(1, 1))
    }
}
