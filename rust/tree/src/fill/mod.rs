//! Giving a value to everything inside a shape.
//!
//! A fill is first traced into a [`Stencil`], which changes nothing. So one that is too large is refused whole, and no
//! cell is split only to be merged again.

mod shapes;

use std::slice;

pub use shapes::{Ball, Polygon};

use crate::{Bounds, Cell, Error, Limits, Tree};

/// A fill may try this many splits however few cells it may keep.
const LEAST_TRIALS: usize = 1 << 16;

/// What a tree can be filled with: a [`Ball`], a [`Region`](crate::Region), a [`Polygon`], or the parts of a
/// [`Picture`](crate::Picture) that are at least half opaque. It is not for other crates to implement.
pub trait Shape<const D: usize> {
    /// What has been learnt about the shape near a cell, and is handed to the cell's children.
    #[doc(hidden)]
    type Near;

    /// What is known before any cell has been looked at.
    #[doc(hidden)]
    fn anywhere(&self) -> Self::Near;

    /// How much of the cell's inside the shape covers. `Part` is always a safe answer.
    #[doc(hidden)]
    fn cover(&self, cell: &Bounds<D>, near: &Self::Near) -> Cover<Self::Near>;

    #[doc(hidden)]
    fn covers_point(&self, point: [f32; D], near: &Self::Near) -> bool;
}

/// How much of a cell a [`Shape`] covers.
pub enum Cover<Near> {
    None,
    Part(Near),
    All,
}

/// A fill that has been planned for a tree: a mark for each cell that it reaches, in pre-order.
#[doc(hidden)]
pub struct Stencil {
    marks: Vec<Mark>,
    value: u16,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Keep,
    Paint,
    /// The marks of the cell's children follow.
    Divide,
}

impl<const D: usize> Tree<D> {
    /// Gives `value` to everything inside the shape, in time proportional to the cells along its border.
    ///
    /// It splits along the border as far as `limits` allow, where a cell goes by its centre, and merges the cells that
    /// it has made equal.
    ///
    /// # Errors
    /// [`Error::FillTooLarge`] if there is no room for the cells. Nothing has then changed.
    pub fn fill(&mut self, limits: Limits, shape: &impl Shape<D>, value: u16) -> Result<(), Error> {
        let stencil = self.trace(limits, shape, value)?;
        self.split_for(&stencil);
        self.paint(&stencil, |_, _| true);
        Ok(())
    }

    /// The first step of [`fill`](Self::fill).
    #[doc(hidden)]
    pub fn trace(&self, limits: Limits, shape: &impl Shape<D>, value: u16) -> Result<Stencil, Error> {
        let mut tracer = Tracer {
            tree: self,
            shape,
            limits,
            stencil: Stencil { marks: Vec::new(), value },
            splits_left: limits.most_cells().saturating_sub(self.cell_count()) / Cell::<D>::CHILDREN,
            trials_left: limits.most_cells().max(LEAST_TRIALS),
        };
        let traced = tracer.trace(Cell::ROOT, &shape.anywhere());
        traced.map(|_| tracer.stencil).ok_or(Error::FillTooLarge { limit: limits.most_cells() })
    }

    /// The second step of [`fill`](Self::fill).
    #[doc(hidden)]
    pub fn split_for(&mut self, stencil: &Stencil) {
        self.split_by_marks(Cell::ROOT, &mut stencil.marks.iter());
    }

    /// The last step of [`fill`](Self::fill). A cell whose children are equal leaves is merged if `may_merge` agrees.
    #[doc(hidden)]
    pub fn paint(&mut self, stencil: &Stencil, mut may_merge: impl FnMut(&Self, Cell<D>) -> bool) {
        self.paint_by_marks(Cell::ROOT, &mut stencil.marks.iter(), stencil.value, &mut may_merge);
        if self.is_leaf(Cell::ROOT) {
            self.reset(self.leaf_value(Cell::ROOT));
        }
    }

    fn split_by_marks(&mut self, cell: Cell<D>, marks: &mut slice::Iter<Mark>) {
        if marks.next() == Some(&Mark::Divide) {
            if self.is_leaf(cell) {
                self.sprout(cell);
            }
            self.children(cell).for_each(|child| self.split_by_marks(child, marks));
            self.summarize(cell);
        }
    }

    fn paint_by_marks(
        &mut self,
        cell: Cell<D>,
        marks: &mut slice::Iter<Mark>,
        value: u16,
        may_merge: &mut impl FnMut(&Self, Cell<D>) -> bool,
    ) {
        match marks.next() {
            Some(Mark::Paint) => self.paint_whole(cell, value, may_merge),
            Some(Mark::Divide) if self.is_leaf(cell) => skip_children::<D>(marks),
            Some(Mark::Divide) => {
                self.children(cell).for_each(|child| self.paint_by_marks(child, marks, value, may_merge));
                self.merge_if_all(cell, value, may_merge);
            }
            Some(Mark::Keep) | None => {}
        }
    }

    fn paint_whole(&mut self, cell: Cell<D>, value: u16, may_merge: &mut impl FnMut(&Self, Cell<D>) -> bool) {
        if self.is_leaf(cell) {
            return self.make_leaf(cell, value);
        }
        self.children(cell).for_each(|child| self.paint_whole(child, value, may_merge));
        self.merge_if_all(cell, value, may_merge);
    }

    fn merge_if_all(&mut self, cell: Cell<D>, value: u16, may_merge: &mut impl FnMut(&Self, Cell<D>) -> bool) {
        let are_equal = self.children(cell).all(|child| self.is_leaf(child) && self.leaf_value(child) == value);
        if are_equal && may_merge(self, cell) {
            self.make_leaf(cell, value);
        } else {
            self.summarize(cell);
        }
    }
}

/// Passes over the marks below a cell that could not be split after all.
fn skip_children<const D: usize>(marks: &mut slice::Iter<Mark>) {
    for _ in 0..Cell::<D>::CHILDREN {
        if marks.next() == Some(&Mark::Divide) {
            skip_children::<D>(marks);
        }
    }
}

struct Tracer<'a, S, const D: usize> {
    tree: &'a Tree<D>,
    shape: &'a S,
    limits: Limits,
    stencil: Stencil,
    splits_left: usize,
    /// Bounds the time that goes on splits which prove needless, as along a sliver that covers no cell's centre.
    trials_left: usize,
}

impl<S: Shape<D>, const D: usize> Tracer<'_, S, D> {
    /// Adds the marks for a cell, which the tree need not have yet, and gives the first. `None` if there is no room.
    fn trace(&mut self, cell: Cell<D>, near: &S::Near) -> Option<Mark> {
        let (bounds, is_leaf) = (self.tree.bounds(cell), self.tree.is_leaf(cell));
        let is_covered = if is_leaf && !self.tree.can_split(cell, self.limits) {
            self.shape.covers_point(bounds.center, near)
        } else {
            match self.shape.cover(&bounds, near) {
                Cover::None => false,
                Cover::All => true,
                Cover::Part(_) if is_leaf && cell.is_stored() && self.tree.leaf_value(cell) == self.stencil.value => {
                    true
                }
                Cover::Part(near) => return self.divide(cell, &near),
            }
        };
        let mark = if is_covered { Mark::Paint } else { Mark::Keep };
        self.stencil.marks.push(mark);
        Some(mark)
    }

    fn divide(&mut self, cell: Cell<D>, near: &S::Near) -> Option<Mark> {
        let needs_split = usize::from(self.tree.is_leaf(cell));
        self.trials_left = self.trials_left.checked_sub(needs_split)?;
        let start = self.stencil.marks.len();
        self.stencil.marks.push(Mark::Divide);

        let mut common = None;
        for slot in 0..Cell::<D>::CHILDREN {
            let mark = self.trace(self.tree.child(cell, slot).unwrap_or_else(|| cell.unstored_child(slot)), near)?;
            common = Some(if common.is_none_or(|common| common == mark) { mark } else { Mark::Divide });
        }
        let mark = common?;
        if mark == Mark::Divide {
            self.splits_left = self.splits_left.checked_sub(needs_split)?;
        } else {
            self.stencil.marks.truncate(start);
            self.stencil.marks.push(mark);
        }
        Some(mark)
    }
}
