//! Balancing: no leaf beside one that is more than a level finer.

use std::array;

use crate::neighbors::step;
use crate::{Cell, DEPTH_LIMIT, Error, Layer, Limits, Tree};

impl<const D: usize> Tree<D> {
    /// Makes the fewest splits after which leaves that share a side differ by at most one level. The tree gets no deeper.
    ///
    /// # Errors
    /// [`Error::TooManyCells`] if it would pass `maximum_cells`.
    pub fn balance(&mut self, maximum_cells: usize) -> Result<(), Error> {
        let limits = Limits::depth(DEPTH_LIMIT).cells(maximum_cells);

        // The tree is balanced when every inner cell has neighbours of its own depth. Making them splits only
        // shallower cells, so one pass from the bottom is enough.
        for depth in (2..self.depth()).rev() {
            let inner: Vec<_> = self.layer(Layer::Depth(depth)).filter(|&cell| !self.is_leaf(cell)).collect();
            for coordinates in inner.into_iter().flat_map(places_beside_parent) {
                loop {
                    let cell = self.deepest_at(depth, coordinates);
                    if cell.depth == depth || !self.split(cell, limits)? {
                        break;
                    }
                }
            }
        }
        Ok(())
    }
}

/// The coordinates of the cell's side neighbours, other than its siblings.
fn places_beside_parent<const D: usize>(cell: Cell<D>) -> impl Iterator<Item = [u32; D]> {
    (0..D).filter_map(move |axis| {
        let outwards = if cell.coordinates[axis] & 1 == 1 { 1 } else { -1 };
        step(cell, array::from_fn(|other| if other == axis { outwards } else { 0 }))
    })
}
