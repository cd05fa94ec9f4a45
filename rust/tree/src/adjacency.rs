//! Which leaves share a side.

use crate::cell::axis_bit;
use crate::{Cell, Tree};

/// A cell, with the index among all leaves of the first leaf at or below it.
#[derive(Clone, Copy)]
struct Ranked<const D: usize> {
    cell: Cell<D>,
    first_leaf: u32,
}

impl<const D: usize> Tree<D> {
    /// Each pair of leaves that share a side (a face, in 3D) once, as positions in [`leaves`](Self::leaves), the lower
    /// first. It takes linear time.
    pub fn leaf_adjacency(&self) -> Vec<[u32; 2]> {
        let mut pairs = Vec::with_capacity(D * self.leaf_count());
        self.pairs_within(Ranked { cell: Cell::ROOT, first_leaf: 0 }, &mut pairs);
        pairs
    }

    fn pairs_within(&self, parent: Ranked<D>, pairs: &mut Vec<[u32; 2]>) {
        if self.is_leaf(parent.cell) {
            return;
        }
        let parts = self.parts(parent);
        for slot in 0..Cell::<D>::CHILDREN {
            self.pairs_within(parts[slot], pairs);
            for bit in (0..D).map(axis_bit::<D>).filter(|bit| slot & bit == 0) {
                self.pairs_across(parts[slot], parts[slot | bit], bit, pairs);
            }
        }
    }

    /// The pairs across the side between two cells, which are the lower and upper along the axis with this slot bit.
    fn pairs_across(&self, lower: Ranked<D>, upper: Ranked<D>, bit: usize, pairs: &mut Vec<[u32; 2]>) {
        if self.is_leaf(lower.cell) && self.is_leaf(upper.cell) {
            pairs.push([lower.first_leaf, upper.first_leaf]);
            return;
        }
        let (lower, upper) = (self.parts(lower), self.parts(upper));
        for slot in (0..Cell::<D>::CHILDREN).filter(|slot| slot & bit == 0) {
            self.pairs_across(lower[slot | bit], upper[slot], bit, pairs);
        }
    }

    /// What fills each slot of a cell: its children, or itself if it is a leaf. It has room for an octree's slots.
    fn parts(&self, whole: Ranked<D>) -> [Ranked<D>; 8] {
        let mut parts = [whole; 8];
        let mut first_leaf = whole.first_leaf;
        for (part, cell) in parts.iter_mut().zip(self.children(whole.cell)) {
            *part = Ranked { cell, first_leaf };
            first_leaf += self.leaves_under(cell) as u32;
        }
        parts
    }
}
