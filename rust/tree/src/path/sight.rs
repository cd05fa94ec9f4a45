//! Whether a segment keeps its distance from the solid leaves, exactly.

use std::array;

use super::{Point, lerp};
use crate::cell::{axis_bit, slots_in};
use crate::tree::Contents;
use crate::{Cell, Tree};

/// The lowest and the highest corner of a box.
type Corners<const D: usize> = [Point<D>; 2];

/// The part of a segment between two shares of its length.
type Stretch = [f64; 2];

/// A segment with a thickness. With a negative clearance, it may go that far into a solid.
pub struct Capsule<const D: usize> {
    a: Point<D>,
    b: Point<D>,
    clearance: f64,
    /// The share of the segment that a step along each axis takes.
    rates: [f64; D],
}

impl<const D: usize> Capsule<D> {
    pub fn new(a: Point<D>, b: Point<D>, clearance: f64) -> Self {
        // A huge rate in place of an infinite one keeps NaN out.
        Self { a, b, clearance, rates: array::from_fn(|axis| (1.0 / (b[axis] - a[axis])).clamp(-1e200, 1e200)) }
    }

    /// Whether it meets a solid in a cell whose side is this many steps.
    pub fn meets(&self, tree: &Tree<D>, cell: Cell<D>, side: f64) -> bool {
        match tree.contents(cell) {
            Contents::Empty => false,
            Contents::Solid => self.meets_whole(cell, side),
            Contents::Mixed => self.meets_child(tree, cell, side),
        }
    }

    fn meets_child(&self, tree: &Tree<D>, cell: Cell<D>, side: f64) -> bool {
        let half = side / 2.0;
        let halves: [[Stretch; 2]; D] = array::from_fn(|axis| {
            let min = f64::from(cell.coordinates[axis]) * side;
            [self.crossing(axis, min, min + half), self.crossing(axis, min + half, min + side)]
        });
        // All the children are tested without a branch, which is quicker than skipping any.
        let passed = (0..Cell::<D>::CHILDREN).fold(0, |slots, slot| {
            let [entry, exit] = overlap::<D>(|axis| halves[axis][usize::from(slot & axis_bit::<D>(axis) != 0)]);
            slots | u8::from(entry <= exit) << slot
        });
        let kinds = tree.kinds(cell);
        slots_in(passed & kinds.solid).any(|slot| {
            let child = tree.child_of_inner(cell, slot);
            if kinds.empty >> slot & 1 == 0 {
                self.meets_whole(child, half)
            } else {
                self.meets_child(tree, child, half)
            }
        })
    }

    fn meets_whole(&self, cell: Cell<D>, side: f64) -> bool {
        let min = cell.coordinates.map(|along| f64::from(along) * side);
        let [entry, exit] = overlap::<D>(|axis| self.crossing(axis, min[axis], min[axis] + side));
        let gap_squared = || self.least_gap_squared([entry, exit], &[min, min.map(|min| min + side)]);
        entry <= exit && (self.clearance <= 0.0 || gap_squared() < self.clearance * self.clearance)
    }

    /// Where the segment's line is within the clearance of the space between two planes.
    #[inline(always)]
    fn crossing(&self, axis: usize, low: f64, high: f64) -> Stretch {
        let [low, high] =
            [low - self.clearance, high + self.clearance].map(|at| (at - self.a[axis]) * self.rates[axis]);
        [if low < high { low } else { high }, if low > high { low } else { high }]
    }

    /// The square of the distance between a box and a stretch of the segment.
    fn least_gap_squared(&self, [mut before, mut after]: Stretch, [low, high]: &Corners<D>) -> f64 {
        let overhang = |share| -> Point<D> {
            let point = lerp(self.a, self.b, share);
            array::from_fn(|axis| point[axis] - point[axis].clamp(low[axis], high[axis]))
        };
        // The slope of that square only rises along the segment, and is linear between the planes of the box's sides.
        let slope = |share| {
            let overhang = overhang(share);
            (0..D).map(|axis| overhang[axis] * (self.b[axis] - self.a[axis])).sum::<f64>()
        };
        for (axis, corner) in (0..D).flat_map(|axis| [(axis, low), (axis, high)]) {
            let share = (corner[axis] - self.a[axis]) * self.rates[axis];
            if before < share && share < after {
                *(if slope(share) < 0.0 { &mut before } else { &mut after }) = share;
            }
        }
        let (falling, rising) = (slope(before).min(0.0), slope(after).max(0.0));
        let share = if falling < rising { before + (after - before) * falling / (falling - rising) } else { before };
        overhang(share).iter().map(|gap| gap * gap).sum()
    }
}

/// The part of the segment that is in the stretch of every axis.
#[inline(always)]
fn overlap<const D: usize>(stretch: impl Fn(usize) -> Stretch) -> Stretch {
    (0..D).map(stretch).fold([0.0, 1.0], |[entry, exit], [from, to]| {
        [if from > entry { from } else { entry }, if to < exit { to } else { exit }]
    })
}
