//! The lattice, and exact tests of what keeps its distance from the solid leaves.
//!
//! Solids are made of the lattice's own cells, so the distance to one is least at a corner of any box of lattice
//! points. Such a box is therefore clear throughout if its points are free.

use std::array;

use super::brick::{Block, Brick, place_of};
use super::{Point, distance, lerp};
use crate::tree::Contents;
use crate::{Cell, DEPTH_LIMIT, Tree};

/// No radius is more steps than this: a finer lattice would only take longer.
const MOST_STEPS_A_RADIUS: f64 = 64.0;

/// A lattice that is finer than the tree only to measure a trip need not give it more steps than this.
const STEPS_A_TRIP: f64 = 256.0;

/// The lowest and the highest corner of a box.
type Corners<const D: usize> = [Point<D>; 2];

pub struct Space<'a, const D: usize> {
    tree: &'a Tree<D>,
    /// The lattice points are the centres of the cells at this depth.
    depth: u8,
    origin: Point<D>,
    step: f64,
    /// The radius in steps, and enough more that a path still keeps it once rounded to `f32`.
    clearance: f64,
    /// The radius in steps, and enough less that the ends of a path may be at just that distance from a solid.
    end_clearance: f64,
}

impl<'a, const D: usize> Space<'a, D> {
    pub fn new(tree: &'a Tree<D>, maximum_depth: u8, radius: f32, trip: f64) -> Self {
        let root = tree.root_bounds();
        let (radius, span) = (f64::from(radius), f64::from(root.span));
        let reach = root.center.iter().fold(0.0, |most, middle| middle.abs().max(most));
        let rounding = 2.0 * f64::from(f32::EPSILON) * (f64::from(reach) + span);
        let clearance = (radius + rounding).min(4.0 * span);
        let side = |depth: u8| 2.0 * span / (1u64 << depth) as f64;
        let deepest_of_side = |least: f64| (2.0 * span / least).log2() as u8;

        // While the radius is within half a step, the centre of every empty cell is free, and no gap is missed.
        let mut depth = maximum_depth.clamp(tree.depth(), DEPTH_LIMIT);
        if clearance <= side(tree.depth()) / 8.0 {
            depth = depth.min(deepest_of_side((2.0 * clearance).max(trip / STEPS_A_TRIP))).max(tree.depth());
        }
        // Past that, it takes half cells for every place to be within half a cell of a lattice point.
        if clearance > side(depth.max(Brick::<D>::LEVEL)) / 2.0 {
            depth = (depth + 1).min(deepest_of_side(clearance / MOST_STEPS_A_RADIUS));
        }
        let depth = depth.min(deepest_of_side(2.0 * rounding)).max(Brick::<D>::LEVEL);

        let step = side(depth);
        let origin = root.center.map(|middle| f64::from(middle) - span);
        let end_clearance = (radius - rounding).min(clearance) / step;
        Self { tree, depth, origin, step, clearance: clearance / step, end_clearance }
    }

    pub fn whole(&self) -> Block<D> {
        Block { min: [0; D], level: self.depth }
    }

    pub fn to_lattice(&self, point: [f32; D]) -> Point<D> {
        array::from_fn(|axis| (f64::from(point[axis]) - self.origin[axis]) / self.step)
    }

    pub fn to_world(&self, point: Point<D>) -> [f32; D] {
        array::from_fn(|axis| (self.origin[axis] + point[axis] * self.step) as f32)
    }

    /// The nearest free lattice point that an end of the path can go straight to.
    pub fn way_in(&self, end: Point<D>) -> Option<[i32; D]> {
        let around = |index: i32| array::from_fn(|axis| end[axis] as i32 + index / 5i32.pow(axis as u32) % 5 - 2);
        let mut near: Vec<_> = (0..5i32.pow(D as u32)).map(around).filter(|&at| self.whole().contains(at)).collect();
        near.sort_by(|&a, &b| distance(place_of(a), end).total_cmp(&distance(place_of(b), end)));
        near.into_iter().find(|&min| {
            self.is_clear(Block { min, level: 0 }, 0.0) && self.keeps(end, place_of(min), self.end_clearance)
        })
    }

    pub fn contents(&self, block: Block<D>) -> Contents {
        self.tree.contents(self.cell_around(block))
    }

    /// Whether all of the block's points are free, with some steps to spare.
    pub fn is_clear(&self, block: Block<D>, spare: f64) -> bool {
        let (points, clearance) = (block.corners(), self.clearance + spare);
        !self.any_solid(points, clearance, 1.0, &mut |cell, _| gap_squared(&points, cell) < clearance * clearance)
    }

    /// The free points of a brick.
    pub fn free_points(&self, brick: Block<D>) -> u64 {
        let (points, clearance) = (brick.corners(), self.clearance);
        let mut free = u64::MAX;
        self.any_solid(points, clearance, 1.0, &mut |cell, is_solid| {
            let local = cell.map(|corner| array::from_fn(|axis| corner[axis] - points[0][axis]));
            let [first, end] = points_within(local, clearance);
            let mut near = free & Brick::<D>::between(first, end);
            if clearance > 0.5 && near != 0 {
                near = without_far_points(near, local, clearance);
            }
            if is_solid {
                free &= !near;
            }
            if is_solid { free == 0 } else { near != 0 }
        });
        free
    }

    /// Whether the whole segment keeps its distance.
    pub fn sees(&self, a: Point<D>, b: Point<D>) -> bool {
        self.keeps(a, b, self.clearance)
    }

    /// With a negative clearance, the segment may go that far into a solid.
    fn keeps(&self, a: Point<D>, b: Point<D>, clearance: f64) -> bool {
        let around = [f64::min, f64::max].map(|pick| array::from_fn(|axis| pick(a[axis], b[axis])));
        // A huge rate in place of an infinite one keeps NaN out.
        let rates: Point<D> = array::from_fn(|axis| (1.0 / (b[axis] - a[axis])).clamp(-1e200, 1e200));
        !self.any_solid(around, clearance, 0.0, &mut |cell, is_solid| {
            let (mut entry, mut exit) = (0.0, 1.0);
            for axis in 0..D {
                let low = (cell[0][axis] - clearance - a[axis]) * rates[axis];
                let high = (cell[1][axis] + clearance - a[axis]) * rates[axis];
                let (from, to) = if rates[axis] < 0.0 { (high, low) } else { (low, high) };
                (entry, exit) = (if from > entry { from } else { entry }, if to < exit { to } else { exit });
            }
            entry <= exit
                && (!is_solid
                    || clearance <= 0.0
                    || least_gap_squared(a, b, [entry, exit], cell) < clearance * clearance)
        })
    }

    /// Whether `test` accepts a solid cell within `reach` of the box, and each mixed cell above it. It is told which of
    /// the two a cell is. A mixed cell whose side is at most `finest` counts as solid.
    fn any_solid(
        &self,
        [low, high]: Corners<D>,
        reach: f64,
        finest: f64,
        test: &mut impl FnMut(&Corners<D>, bool) -> bool,
    ) -> bool {
        let last = self.whole().side() - 1;
        let [low, high] = [low.map(|low| low - reach.abs()), high.map(|high| high + reach.abs())]
            .map(|corner| corner.map(|along| (along as i32).clamp(0, last)));
        let differing = (0..D).fold(0, |bits, axis| bits | (low[axis] ^ high[axis]));
        let start = self.cell_around(Block { min: low, level: (i32::BITS - differing.leading_zeros()) as u8 });
        self.any_solid_in(start, f64::from(1 << (self.depth - start.depth)), finest, test)
    }

    #[inline(always)]
    fn any_solid_in(
        &self,
        cell: Cell<D>,
        side: f64,
        finest: f64,
        test: &mut impl FnMut(&Corners<D>, bool) -> bool,
    ) -> bool {
        let contents = self.tree.contents(cell);
        if contents == Contents::Empty {
            return false;
        }
        let is_solid = contents == Contents::Solid || side <= finest;
        let min = cell.coordinates.map(|along| f64::from(along) * side);
        test(&[min, min.map(|min| min + side)], is_solid)
            && (is_solid || self.any_solid_below(cell, side, finest, test))
    }

    fn any_solid_below(
        &self,
        cell: Cell<D>,
        side: f64,
        finest: f64,
        test: &mut impl FnMut(&Corners<D>, bool) -> bool,
    ) -> bool {
        self.tree.children(cell).any(|child| self.any_solid_in(child, side / 2.0, finest, test))
    }

    /// The block's own cell, or else the leaf that covers it.
    fn cell_around(&self, block: Block<D>) -> Cell<D> {
        self.tree.deepest_at(self.depth - block.level, block.min.map(|min| (min >> block.level) as u32))
    }
}

/// The first and the end of the whole coordinates that are less than `reach` outside a box, along each axis.
fn points_within<const D: usize>([low, high]: Corners<D>, reach: f64) -> [[i32; D]; 2] {
    // Casts truncate, which stands for `floor` wherever the result is in the brick: `floor` is a call without SSE4.
    let side = Brick::<D>::SIDE;
    [low.map(|low| (low - reach + 1.0) as i32), high.map(|high| side - (f64::from(side) - (high + reach)) as i32)]
}

/// Those of a brick's points that are within `reach` of a box, which is given from the brick's first point.
fn without_far_points<const D: usize>(points: u64, cell: Corners<D>, reach: f64) -> u64 {
    let (mut near, mut rest) = (0, points);
    while rest != 0 {
        let row_start = rest.trailing_zeros() & !(Brick::<D>::SIDE as u32 - 1);
        let row = ((1 << Brick::<D>::SIDE) - 1) << row_start;
        let mut point = Brick::<D>::coordinates(row_start).map(f64::from);
        point[0] = cell[0][0];
        let left = reach * reach - gap_squared(&[point; 2], &cell);
        if left > 0.0 {
            let [first, end] = points_within(cell, left.sqrt());
            near |= row & Brick::<D>::layers(0, first[0], end[0]);
        }
        rest &= !row;
    }
    near & points
}

/// How far a point is outside a box along each axis, with its sign.
fn overhang<const D: usize>(point: Point<D>, [low, high]: &Corners<D>) -> Point<D> {
    array::from_fn(|axis| point[axis] - point[axis].max(low[axis]).min(high[axis]))
}

fn gap_squared<const D: usize>(a: &Corners<D>, b: &Corners<D>) -> f64 {
    (0..D).map(|axis| (a[0][axis] - b[1][axis]).max(b[0][axis] - a[1][axis]).max(0.0).powi(2)).sum()
}

/// The square of the distance between a box and the part of a segment between two shares of its length.
fn least_gap_squared<const D: usize>(a: Point<D>, b: Point<D>, shares: [f64; 2], cell: &Corners<D>) -> f64 {
    // The slope of that square only rises along the segment, and is linear between the planes of the box's sides.
    let slope = |share| {
        let overhang = overhang(lerp(a, b, share), cell);
        (0..D).map(|axis| overhang[axis] * (b[axis] - a[axis])).sum::<f64>()
    };
    let [mut before, mut after] = shares;
    for share in cell.iter().flat_map(|corner| (0..D).map(|axis| (corner[axis] - a[axis]) / (b[axis] - a[axis]))) {
        if before < share && share < after {
            *(if slope(share) < 0.0 { &mut before } else { &mut after }) = share;
        }
    }
    let (falling, rising) = (slope(before).min(0.0), slope(after).max(0.0));
    let share = if falling < rising { before + (after - before) * falling / (falling - rising) } else { before };
    gap_squared(&[lerp(a, b, share); 2], cell)
}
