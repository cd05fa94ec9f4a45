//! The pre-order traversal under every query.

use std::iter;

use smallvec::{SmallVec, smallvec};

use crate::{Cell, Region, Tree};

/// A place in a pre-order traversal. It does not borrow the tree, and the cell that it last gave may be split before
/// the next step, which then goes into the new children.
#[derive(Clone, Debug)]
pub struct Cursor<const D: usize> {
    pending: SmallVec<[Cell<D>; 32]>,
    last: Option<Cell<D>>,
}

impl<const D: usize> Cursor<D> {
    /// A traversal of `start` and everything below it.
    pub fn new(start: Cell<D>) -> Self {
        Self { pending: smallvec![start], last: None }
    }

    /// The next cell that `admit` accepts. Nothing below a cell that it rejects is visited.
    #[inline]
    pub fn advance(&mut self, tree: &Tree<D>, mut admit: impl FnMut(Cell<D>) -> bool) -> Option<Cell<D>> {
        if let Some(last) = self.last.take() {
            for child in tree.children(last).rev() {
                self.pending.push(child);
            }
        }
        self.last = iter::from_fn(|| self.pending.pop()).find(|&cell| admit(cell));
        self.last
    }
}

impl<const D: usize> Tree<D> {
    /// `start` and the cells below it, leaving out any that `admit` rejects and everything below those.
    #[inline]
    pub fn walk(&self, start: Cell<D>, mut admit: impl FnMut(Cell<D>) -> bool) -> impl Iterator<Item = Cell<D>> {
        let mut cursor = Cursor::new(start);
        iter::from_fn(move || cursor.advance(self, &mut admit))
    }

    /// Every cell.
    #[inline]
    pub fn cells(&self) -> impl Iterator<Item = Cell<D>> {
        self.walk(Cell::ROOT, |_| true)
    }

    /// Every leaf.
    pub fn leaves(&self) -> impl Iterator<Item = Cell<D>> {
        self.cells().filter(|&cell| self.is_leaf(cell))
    }

    /// The cells with children that overlap or touch `region`, in post-order: the order in which to try merging them.
    pub fn inner_cells_bottom_up(&self, region: Region<D>) -> Vec<Cell<D>> {
        let mut finished = Vec::new();
        let mut open: Vec<Cell<D>> = Vec::new();
        for cell in self.walk(Cell::ROOT, |cell| !self.is_leaf(cell) && self.bounds(cell).region.overlaps(&region)) {
            finished.extend(open.drain(usize::from(cell.depth)..).rev());
            open.push(cell);
        }
        finished.extend(open.into_iter().rev());
        finished
    }
}
