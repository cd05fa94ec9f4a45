//! The first solid leaf along a ray.

use std::array;
use std::ops::ControlFlow::{self, Break, Continue};

use crate::cell::{axis_bit, slot_of, slots_in};
use crate::tree::Contents;
use crate::{Cell, Region, Tree};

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
        let nearest = slot_of::<D>(|axis| direction[axis] < 0.0);
        let mut ray = Ray { tree: self, origin, direction, nearest, reach: max_distance / speed, first: None };
        let narrowed = |[entry, exit]: Stretch, [from, to]: Stretch| [later(entry, from), sooner(exit, to)];
        let through_root = ray.slabs(self.root_bounds().region).into_iter().fold([0.0, f64::INFINITY], narrowed);
        _ = ray.visit(Cell::ROOT, through_root);

        let (leaf, [entry, exit]) = ray.first?;
        let region = self.bounds(leaf).region;
        let mut position = region.nearest_to(array::from_fn(|axis| (origin[axis] + entry * direction[axis]) as f32));
        let mut normal = [0.0; D];
        if let Some(axis) = ray.slabs(region).iter().position(|slab| slab[0] == entry) {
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

/// When the ray enters and leaves something, in lengths of its direction.
type Stretch = [f64; 2];

// Plain comparisons, as `min` and `max` pay for a NaN that cannot be here.
fn sooner(one: f64, other: f64) -> f64 {
    if other < one { other } else { one }
}

fn later(one: f64, other: f64) -> f64 {
    if other > one { other } else { one }
}

struct Ray<'a, const D: usize> {
    tree: &'a Tree<D>,
    origin: [f64; D],
    direction: [f64; D],
    /// The slot of the child that it would meet first.
    nearest: usize,
    /// No later entry counts.
    reach: f64,
    first: Option<(Cell<D>, Stretch)>,
}

impl<const D: usize> Ray<'_, D> {
    /// The cell must have a solid at or below it. It breaks once no other leaf can come first.
    #[inline(always)]
    fn visit(&mut self, cell: Cell<D>, [entry, exit]: Stretch) -> ControlFlow<()> {
        if !((entry <= exit) & (entry <= self.reach) & (exit > 0.0)) {
            return Continue(());
        }
        if !self.tree.is_leaf(cell) {
            return self.visit_children(cell, entry, exit);
        }
        // Of two leaves that are entered at once, the one that is left first has the true side of a flat wall.
        if self.first.is_none_or(|(_, first)| [entry, exit] < first) {
            (self.first, self.reach) = (Some((cell, [entry, exit])), entry);
        }
        // Leaves come in the ray's order, unless it only touches them or runs along their sides.
        if entry < exit && !self.direction.contains(&0.0) { Break(()) } else { Continue(()) }
    }

    fn visit_children(&mut self, cell: Cell<D>, entry: f64, exit: f64) -> ControlFlow<()> {
        let center = self.tree.bounds(cell).center;
        // For each axis, when the ray leaves the nearer half and when it enters the farther.
        let crossings: [[f64; 2]; D] = array::from_fn(|axis| {
            let ahead = f64::from(center[axis]) - self.origin[axis];
            match self.direction[axis] {
                0.0 => [ahead >= 0.0, ahead > 0.0].map(|is_late| if is_late { f64::INFINITY } else { -f64::INFINITY }),
                speed => [ahead / speed; 2],
            }
        });
        // The children are numbered in the order in which the ray could meet them, and are found without a branch.
        let (mut stretches, mut met, solid) = ([[entry, exit]; 8], 0, self.tree.kinds(cell).solid);
        for (order, [entry, exit]) in stretches.iter_mut().enumerate().take(Cell::<D>::CHILDREN) {
            for (axis, [leaving, entering]) in crossings.into_iter().enumerate() {
                match order & axis_bit::<D>(axis) {
                    0 => *exit = sooner(*exit, leaving),
                    _ => *entry = later(*entry, entering),
                }
            }
            met |= (u8::from(entry <= exit) & solid >> (order ^ self.nearest)) << order;
        }
        slots_in(met)
            .try_for_each(|order| self.visit(self.tree.child_of_inner(cell, order ^ self.nearest), stretches[order]))
    }

    /// For each axis, the stretch between a region's two sides.
    fn slabs(&self, region: Region<D>) -> [Stretch; D] {
        array::from_fn(|axis| {
            let [low, high] = [region.min[axis], region.max[axis]].map(|side| f64::from(side) - self.origin[axis]);
            match self.direction[axis] {
                speed if speed > 0.0 => [low / speed, high / speed],
                speed if speed < 0.0 => [high / speed, low / speed],
                _ if low <= 0.0 && 0.0 <= high => [f64::NEG_INFINITY, f64::INFINITY],
                _ => [f64::INFINITY, f64::NEG_INFINITY],
            }
        })
    }
}
