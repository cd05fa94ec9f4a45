//! The first solid leaf along a ray.

use std::array;

use crate::cell::{axis_bit, slot_of, slots_in};
use crate::tree::Contents;
use crate::{Cell, Tree};

/// Where a ray meets a leaf whose value is not 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<const D: usize> {
    /// The leaf's value.
    pub value: u16,
    /// How far the ray went before it touched the leaf.
    pub distance: f64,
    /// How far along the ray it leaves that leaf again.
    pub exit_distance: f64,
    /// The point of contact.
    pub position: [f32; D],
    /// The outward normal of the side that was hit, or zero for a hit from inside.
    pub normal: [f32; D],
}

impl<const D: usize> Tree<D> {
    /// The first leaf whose value is not 0 that a ray crosses or touches within `max_distance`. A ray that starts on
    /// a leaf's border and leaves it at once does not hit it.
    ///
    /// The direction need not be of unit length. A zero direction, or a ray that is not finite, meets nothing.
    pub fn raycast(
        &self,
        origin: impl Into<[f32; D]>,
        direction: impl Into<[f32; D]>,
        max_distance: f64,
    ) -> Option<Hit<D>> {
        let (origin, direction) = (origin.into().map(f64::from), direction.into().map(f64::from));
        let speed = direction.iter().map(|part| part * part).sum::<f64>().sqrt();
        if !(speed.is_normal() && origin.iter().all(|part| part.is_finite()))
            || self.contents(Cell::ROOT) == Contents::Empty
        {
            return None;
        }
        let mut ray = Ray { tree: self, origin, direction, reach: max_distance / speed, first: None };
        let root = self.root_bounds().region;
        ray.visit(Cell::ROOT, array::from_fn(|axis| ray.crossing(axis, root.min[axis], root.max[axis])));

        let (leaf, slabs) = ray.first?;
        let [entry, exit] = stretch(&slabs);
        let region = self.bounds(leaf).region;
        let mut position = region.nearest_to(array::from_fn(|axis| (origin[axis] + entry * direction[axis]) as f32));
        let mut normal = [0.0; D];
        if let Some(axis) = (0..D).find(|&axis| slabs[axis][0] == entry) {
            (position[axis], normal[axis]) =
                if direction[axis] > 0.0 { (region.min[axis], -1.0) } else { (region.max[axis], 1.0) };
        }
        Some(Hit {
            value: self.leaf_value(leaf),
            distance: entry * speed,
            exit_distance: exit * speed,
            position,
            normal,
        })
    }
}

/// For each axis, when the ray comes between a cell's two sides and when it leaves, in lengths of its direction.
type Slabs<const D: usize> = [[f64; 2]; D];

/// The slabs of a ray that does not move along their axis.
const ALWAYS: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];
const NEVER: [f64; 2] = [f64::INFINITY, f64::NEG_INFINITY];

/// When the ray enters and leaves a cell.
fn stretch<const D: usize>(slabs: &Slabs<D>) -> [f64; 2] {
    // Plain comparisons, as `min` and `max` pay for a NaN that cannot be here.
    slabs.iter().fold([0.0, f64::INFINITY], |[entry, exit], &[from, to]| {
        [if from > entry { from } else { entry }, if to < exit { to } else { exit }]
    })
}

struct Ray<'a, const D: usize> {
    tree: &'a Tree<D>,
    origin: [f64; D],
    direction: [f64; D],
    /// No later entry counts.
    reach: f64,
    first: Option<(Cell<D>, Slabs<D>)>,
}

impl<const D: usize> Ray<'_, D> {
    /// The cell must have a solid at or below it.
    #[inline(always)]
    fn visit(&mut self, cell: Cell<D>, slabs: Slabs<D>) {
        let [entry, exit] = stretch(&slabs);
        if !(entry <= exit && entry <= self.reach && exit > 0.0) {
            return;
        }
        if !self.tree.is_leaf(cell) {
            return self.visit_children(cell, slabs);
        }
        // Of two leaves that are entered at once, the one that is left first has the true side of a flat wall.
        if self.first.is_none_or(|(_, first)| [entry, exit] < stretch(&first)) {
            (self.first, self.reach) = (Some((cell, slabs)), entry);
        }
    }

    fn visit_children(&mut self, cell: Cell<D>, slabs: Slabs<D>) {
        let center = self.tree.bounds(cell).center;
        let halves: [[[f64; 2]; 2]; D] = array::from_fn(|axis| {
            let ([from, to], ahead) = (slabs[axis], f64::from(center[axis]) - self.origin[axis]);
            match self.direction[axis] {
                speed if speed > 0.0 => [[from, ahead / speed], [ahead / speed, to]],
                speed if speed < 0.0 => [[ahead / speed, to], [from, ahead / speed]],
                _ => [ahead >= 0.0, ahead <= 0.0].map(|is_within| if is_within { ALWAYS } else { NEVER }),
            }
        });
        let slabs_of = |slot: usize| array::from_fn(|axis| halves[axis][usize::from(slot & axis_bit::<D>(axis) != 0)]);

        // The children to visit are found without a branch, as bits in the order in which the ray could meet them.
        let (nearest, solid) = (slot_of::<D>(|axis| self.direction[axis] < 0.0), self.tree.kinds(cell).solid);
        let met = (0..Cell::<D>::CHILDREN).fold(0, |met, slot| {
            let [entry, exit] = stretch(&slabs_of(slot));
            met | (u8::from(entry <= exit) & solid >> slot) << (slot ^ nearest)
        });
        for slot in slots_in(met).map(|order| order ^ nearest) {
            self.visit(self.tree.child_of_inner(cell, slot), slabs_of(slot));
        }
    }

    fn crossing(&self, axis: usize, low: f32, high: f32) -> [f64; 2] {
        let [low, high] = [low, high].map(|side| f64::from(side) - self.origin[axis]);
        match self.direction[axis] {
            speed if speed > 0.0 => [low / speed, high / speed],
            speed if speed < 0.0 => [high / speed, low / speed],
            _ if low <= 0.0 && 0.0 <= high => ALWAYS,
            _ => NEVER,
        }
    }
}
