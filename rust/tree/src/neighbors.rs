//! Neighbours, by arithmetic on coordinates. A direction is a step along each axis, of which only the sign counts.

use crate::{Cell, Layer, Tree};

impl<const D: usize> Tree<D> {
    /// The deepest cell in that direction that is no deeper than `cell`. `None` at the border of the tree.
    pub fn neighbor(&self, cell: Cell<D>, direction: [i8; D]) -> Option<Cell<D>> {
        Some(self.deepest_at(cell.depth, step(cell, direction)?))
    }

    /// The cell of the same depth in that direction, if there is one.
    pub fn neighbor_of_equal_depth(&self, cell: Cell<D>, direction: [i8; D]) -> Option<Cell<D>> {
        self.neighbor(cell, direction).filter(|neighbor| neighbor.depth == cell.depth)
    }

    /// The leaves that lie against the side, edge or corner of `cell` in that direction.
    pub fn leaf_neighbors(&self, cell: Cell<D>, direction: [i8; D]) -> impl Iterator<Item = Cell<D>> {
        let faces_cell = move |other: Cell<D>| {
            let is_upper = |axis: usize| other.coordinates[axis] & 1 == 1;
            other.depth <= cell.depth
                || (0..D).all(|axis| direction[axis] == 0 || is_upper(axis) == (direction[axis] < 0))
        };
        self.neighbor(cell, direction).into_iter().flat_map(move |start| self.search(start, Layer::Leaves, faces_cell))
    }
}

/// The coordinates one step from a cell's, unless they are outside the root or the step is none.
pub(crate) fn step<const D: usize>(cell: Cell<D>, direction: [i8; D]) -> Option<[u32; D]> {
    let mut coordinates = cell.coordinates;
    for (along, step) in coordinates.iter_mut().zip(direction) {
        *along = along.checked_add_signed(step.signum().into()).filter(|&moved| moved >> cell.depth == 0)?;
    }
    (direction != [0; D]).then_some(coordinates)
}
