//! Splitting, and the limits on it.

use crate::{Bounds, Cell, DEPTH_LIMIT, Error, Tree};

/// No tree has more cells than this, so that indices and counts fit a signed 32-bit integer.
pub(crate) const CELL_LIMIT: usize = i32::MAX as usize;

/// How far a split may go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Cells at this depth stay leaves. So do those at [`DEPTH_LIMIT`], and those too small for floats to divide.
    pub maximum_depth: u8,
    /// A split that would make more cells than this is an error.
    pub maximum_cells: usize,
}

impl Default for Limits {
    /// Depth 8, and two million cells.
    fn default() -> Self {
        Self { maximum_depth: 8, maximum_cells: 2_000_000 }
    }
}

impl Limits {
    /// The default limits, with another depth.
    pub fn depth(maximum_depth: u8) -> Self {
        Self { maximum_depth, ..Self::default() }
    }

    /// These limits, with another count of cells.
    #[must_use]
    pub fn cells(self, maximum_cells: usize) -> Self {
        Self { maximum_cells, ..self }
    }

    pub(crate) fn most_cells(self) -> usize {
        self.maximum_cells.min(CELL_LIMIT)
    }
}

impl<const D: usize> Tree<D> {
    /// Whether the cell is a leaf that is shallow enough, and large enough, to split.
    #[inline]
    pub fn can_split(&self, cell: Cell<D>, limits: Limits) -> bool {
        cell.depth < limits.maximum_depth.min(DEPTH_LIMIT) && self.is_leaf(cell) && self.root_bounds().can_divide(cell)
    }

    /// Checks that one more split would stay within the limit on cells.
    ///
    /// # Errors
    /// [`Error::TooManyCells`] if it would not.
    pub fn check_room(&self, limits: Limits) -> Result<(), Error> {
        let (count, limit) = (self.cell_count(), limits.most_cells());
        if count + Cell::<D>::CHILDREN > limit { Err(Error::TooManyCells { count, limit }) } else { Ok(()) }
    }

    /// Splits one cell if [it can be](Self::can_split), and says whether it did. It takes time proportional to the depth.
    ///
    /// # Errors
    /// [`Error::TooManyCells`] if there is no room.
    pub fn split(&mut self, cell: Cell<D>, limits: Limits) -> Result<bool, Error> {
        if !(self.can_split(cell, limits) && self.holds(cell)) {
            return Ok(false);
        }
        self.check_room(limits)?;
        self.split_leaf(cell);
        Ok(true)
    }

    /// Asks about each leaf that can be split, in pre-order, splits it on a yes, and goes on to ask about its children.
    ///
    /// # Errors
    /// [`Error::TooManyCells`] if it runs out of room.
    pub fn split_where(&mut self, limits: Limits, mut condition: impl FnMut(&Bounds<D>) -> bool) -> Result<(), Error> {
        self.grow(Cell::ROOT, limits, &(), &mut |tree, cell, ()| {
            (!tree.is_leaf(cell) || condition(&tree.bounds(cell))).then_some(())
        })
    }

    /// Splits from the top down by a rule that hands what it has learnt about a cell to that cell's children.
    ///
    /// The rule sees inner cells, and leaves that can be split. With `None` it leaves a cell and all below it alone.
    pub(crate) fn grow<Known>(
        &mut self,
        cell: Cell<D>,
        limits: Limits,
        inherited: &Known,
        rule: &mut impl FnMut(&Self, Cell<D>, &Known) -> Option<Known>,
    ) -> Result<(), Error> {
        let is_leaf = self.is_leaf(cell);
        if is_leaf && !self.can_split(cell, limits) {
            return Ok(());
        }
        let Some(known) = rule(self, cell, inherited) else { return Ok(()) };
        if is_leaf {
            self.check_room(limits)?;
            self.sprout(cell);
        }
        let are_children_final = is_leaf && cell.depth + 1 >= limits.maximum_depth;
        let outcome = if are_children_final {
            Ok(())
        } else {
            self.children(cell).try_for_each(|child| self.grow(child, limits, &known, rule))
        };
        self.summarize(cell);
        outcome
    }
}
