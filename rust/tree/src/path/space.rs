//! The lattice that is laid over a tree, and what is clear on it.

use std::array;

use super::brick::{Block, Brick, place_of};
use super::halo::Halo;
use super::sight::Capsule;
use super::{Point, distance};
use crate::cell::{axis_bit, slots_in};
use crate::tree::Contents;
use crate::{Cell, DEPTH_LIMIT, Tree};

/// No radius is more steps than this: a finer lattice would only take longer.
const MOST_STEPS_A_RADIUS: f64 = 64.0;

/// A lattice that is finer than the tree only to measure a trip need not give it more steps than this.
const STEPS_A_TRIP: f64 = 256.0;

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
    halo: Halo<D>,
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
        Self {
            tree,
            depth,
            origin,
            step,
            clearance: clearance / step,
            end_clearance,
            halo: Halo::new(clearance / step),
        }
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
            self.is_clear(Block { min, level: 0 }, 0) && self.keeps(end, place_of(min), self.end_clearance)
        })
    }

    pub fn contents(&self, block: Block<D>) -> Contents {
        self.tree.contents(self.cell_around(block))
    }

    /// Whether all of the block's points are free, with some steps to spare.
    pub fn is_clear(&self, block: Block<D>, spare: i32) -> bool {
        !self.any_solid_near(block, spare, &mut |solid, _| self.halo.touches(solid, block, spare))
    }

    /// The free points of a brick.
    pub fn free_points(&self, brick: Block<D>) -> u64 {
        let mut free = u64::MAX;
        self.any_solid_near(brick, 0, &mut |cell, is_solid| {
            let covered = self.halo.covered(cell, brick, free);
            if is_solid {
                free &= !covered;
            }
            if is_solid { free == 0 } else { covered != 0 }
        });
        free
    }

    /// Whether the whole segment keeps its distance.
    pub fn sees(&self, a: Point<D>, b: Point<D>) -> bool {
        self.keeps(a, b, self.clearance)
    }

    fn keeps(&self, a: Point<D>, b: Point<D>, clearance: f64) -> bool {
        let first = array::from_fn(|axis| (a[axis].min(b[axis]) - clearance.abs()) as i32);
        let last = array::from_fn(|axis| (a[axis].max(b[axis]) + clearance.abs()) as i32);
        let (cell, block) = self.cell_around_all(first, last);
        !Capsule::new(a, b, clearance).meets(self.tree, cell, block.side().into())
    }

    /// Whether `test` accepts a solid cell near the block, and each mixed cell above it. It is told which of the two a
    /// cell is. A mixed cell of the lattice's own depth counts as solid.
    fn any_solid_near(&self, block: Block<D>, spare: i32, test: &mut impl FnMut(Block<D>, bool) -> bool) -> bool {
        let reach = self.halo.reach + spare;
        let window = [block.min.map(|min| min - reach), block.min.map(|min| min + block.side() - 1 + reach)];
        let (cell, around) = self.cell_around_all(window[0], window[1]);
        match self.tree.contents(cell) {
            Contents::Empty => false,
            Contents::Mixed if around.level > 0 => self.any_solid_below(cell, around, &window, test),
            _ => test(around, true),
        }
    }

    fn any_solid_below(
        &self,
        cell: Cell<D>,
        block: Block<D>,
        window @ [first, last]: &[[i32; D]; 2],
        test: &mut impl FnMut(Block<D>, bool) -> bool,
    ) -> bool {
        let in_window = (0..D).fold(u8::MAX, |slots, axis| {
            let middle = block.min[axis] + block.side() / 2;
            let upper = (0..8).fold(0, |upper, slot| upper | u8::from(slot & axis_bit::<D>(axis) != 0) << slot);
            slots & (if first[axis] < middle { !upper } else { 0 } | if middle <= last[axis] { upper } else { 0 })
        });
        let kinds = self.tree.kinds(cell);
        slots_in(in_window & kinds.solid).any(|slot| {
            let (part, is_solid) = (block.child(slot), kinds.empty >> slot & 1 == 0 || block.level == 1);
            test(part, is_solid)
                && (is_solid || self.any_solid_below(self.tree.child_of_inner(cell, slot), part, window, test))
        })
    }

    /// The smallest cell that holds what the root has of a box of lattice points, and its block.
    fn cell_around_all(&self, first: [i32; D], last: [i32; D]) -> (Cell<D>, Block<D>) {
        let [first, last] = [first, last].map(|point| point.map(|along| along.clamp(0, self.whole().side() - 1)));
        let differing = (0..D).fold(0, |bits, axis| bits | (first[axis] ^ last[axis]));
        let cell = self.cell_around(Block { min: first, level: (i32::BITS - differing.leading_zeros()) as u8 });
        let level = self.depth - cell.depth;
        (cell, Block { min: cell.coordinates.map(|along| (along << level) as i32), level })
    }

    /// The block's own cell, or else the leaf that covers it.
    fn cell_around(&self, block: Block<D>) -> Cell<D> {
        self.tree.deepest_at(self.depth - block.level, block.min.map(|min| (min >> block.level) as u32))
    }
}
