//! The value of each leaf. 0 is empty space, and any other is solid.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::tree::Contents;
use crate::{Cell, DEPTH_LIMIT, Tree};

impl<const D: usize> Tree<D> {
    /// A leaf's value. For any other cell it is the value that covers most of it, or the lowest of those that tie, in
    /// time proportional to the cells below.
    pub fn value(&self, cell: Cell<D>) -> u16 {
        if self.is_leaf(cell) || self.contents(cell) == Contents::Empty {
            return self.leaf_value(cell);
        }
        let mut volumes = BTreeMap::<u16, u128>::new();
        for leaf in self.walk(cell, |_| true).filter(|&cell| self.is_leaf(cell)) {
            let levels_below = usize::from(DEPTH_LIMIT.saturating_sub(leaf.depth));
            *volumes.entry(self.leaf_value(leaf)).or_default() += 1 << (D * levels_below);
        }
        volumes.into_iter().min_by_key(|&(_, volume)| Reverse(volume)).map_or(0, |(value, _)| value)
    }

    /// The value of the leaf that holds the point, or `None` outside the root.
    pub fn value_at(&self, point: impl Into<[f32; D]>) -> Option<u16> {
        self.leaf_at(point).map(|leaf| self.leaf_value(leaf))
    }

    /// Gives the value to a leaf, or to every leaf below a cell. Nothing is split or merged.
    pub fn set_value(&mut self, cell: Cell<D>, value: u16) {
        if self.holds(cell) {
            self.set_values_below(cell, &mut std::iter::repeat(value));
            self.summarize_path(Cell::ROOT, cell);
        }
    }

    /// Gives the leaves these values, in the order of [`leaves`](Self::leaves). Any that are left over get 0.
    #[doc(hidden)]
    pub fn set_leaf_values(&mut self, values: impl IntoIterator<Item = u16>) {
        self.set_values_below(Cell::ROOT, &mut values.into_iter());
    }

    fn set_values_below(&mut self, cell: Cell<D>, values: &mut impl Iterator<Item = u16>) {
        if self.is_leaf(cell) {
            return self.make_leaf(cell, values.next().unwrap_or(0));
        }
        for child in self.children(cell) {
            self.set_values_below(child, values);
        }
        self.summarize(cell);
    }
}
