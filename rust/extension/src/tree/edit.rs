//! Splitting and merging, with scripts in the loop or not.

use std::sync::RwLockWriteGuard;

use godot::prelude::*;
use quadland_tree::{Cell, Cursor, DEPTH_LIMIT, Error, Limits, Region, Shape, Tree};

use super::arena::{Arena, CellClass, Cells};
use super::arguments;
use super::cell_object::require_fresh;
use super::handle::HeldTree;
use crate::error::Checked;
use crate::ffi::{Condition, Virtual};

pub const PROTOTYPE: &str = "_prototype";

impl<C: CellClass<D>, const D: usize> HeldTree<C, D> {
    pub fn split_on_condition(&self, condition: &Callable) -> Checked<()> {
        let condition = Condition::new("condition", condition)?;
        self.edit()?.split_leaves(self.limits, |_, _| true, |_| condition.ask(None))
    }

    pub fn split_in_region(&self, region: Region<D>, condition: &Callable) -> Checked<()> {
        let condition = Condition::new("condition_on_cell", condition)?;
        let overlaps = |tree: &Tree<D>, cell| tree.bounds(cell).region.overlaps(&region);
        self.edit()?.split_leaves(self.limits, overlaps, |cell| self.ask_about(cell, &condition))
    }

    pub fn split_cell(&self, object: Option<&Gd<C>>) -> Checked<bool> {
        let mut cells = self.arena.write_if_idle()?;
        let (cell, prototype) = (cells.cell_of("cell", object)?, Virtual::new(PROTOTYPE));
        if cells.object_with(cell, &prototype).is_none() {
            return Ok(cells.tree.split(cell, self.limits)?);
        }
        Edit::begin(&self.arena, cells, prototype).split(cell, self.limits)
    }

    /// Runs one of the core's own splits.
    pub fn split_natively(&self, split: impl FnOnce(&mut Tree<D>) -> Result<(), Error>) -> Checked<()> {
        Ok(self.split_and_then(self.arena.write_if_idle()?, split, |_| ())??)
    }

    pub fn fill(&self, shape: &impl Shape<D>, value: i64) -> Checked<()> {
        let mut orphans = Vec::new();
        let cells = self.arena.write_if_idle()?;
        let stencil = cells.tree.trace(self.limits, shape, arguments::value(value)?)?;
        self.split_and_then(cells, |tree| tree.split_for(&stencil), |cells| cells.paint(&stencil, &mut orphans))
    }

    pub fn merge_cell(&self, object: Option<&Gd<C>>) -> Checked<bool> {
        let mut orphans = Vec::new();
        let mut cells = self.arena.write_if_idle()?;
        let cell = cells.cell_of("cell", object)?;
        Ok(cells.merge(cell, &mut orphans))
    }

    pub fn merge_in_region(&self, region: Region<D>, condition: &Callable) -> Checked<()> {
        let condition = Condition::new("condition_on_cell", condition)?;
        let mut orphans = Vec::new();
        let _edit = self.edit()?;
        let has_only_leaves = |tree: &Tree<D>, cell| tree.children(cell).all(|child| tree.is_leaf(child));

        let candidates = self.read(|tree| tree.inner_cells_bottom_up(region));
        for cell in candidates {
            if self.read(|tree| has_only_leaves(tree, cell)) && self.ask_about(cell, &condition)? {
                self.arena.write().merge(cell, &mut orphans);
            }
        }
        Ok(())
    }

    /// Runs a split of the core's, gives the new cells their custom objects, and runs `finish` before any other edit.
    fn split_and_then<T>(
        &self,
        mut cells: RwLockWriteGuard<Cells<C, D>>,
        split: impl FnOnce(&mut Tree<D>) -> T,
        finish: impl FnOnce(&mut Cells<C, D>),
    ) -> Checked<T> {
        let (outcome, splits) = cells.tree.record_splits(split);
        let prototype = Virtual::new(PROTOTYPE);
        if splits.iter().all(|&cell| cells.object_with(cell, &prototype).is_none()) {
            finish(&mut cells);
            return Ok(outcome);
        }
        // No script may see a cell before it has its custom object. So undo the splits, and repeat them one by one.
        for &cell in splits.iter().rev() {
            cells.tree.merge(cell);
        }
        let edit = Edit::begin(&self.arena, cells, prototype);
        let limits = Limits::depth(DEPTH_LIMIT).cells(self.limits.maximum_cells);
        for cell in splits.into_iter().filter_map(|cell| self.read(|tree| tree.counterpart(cell))) {
            edit.split(cell, limits)?;
        }
        finish(&mut self.arena.write());
        Ok(outcome)
    }

    fn edit(&self) -> Checked<Edit<'_, C, D>> {
        Ok(Edit::begin(&self.arena, self.arena.write_if_idle()?, Virtual::new(PROTOTYPE)))
    }

    fn ask_about(&self, cell: Cell<D>, condition: &Condition) -> Checked<bool> {
        let object = self.arena.write().with_object(cell, Gd::to_variant);
        condition.ask(object.as_ref())
    }
}

/// An edit that calls scripts. While it lasts every other edit is refused, so its cells stay valid between locks.
struct Edit<'a, C: CellClass<D>, const D: usize> {
    arena: &'a Arena<C, D>,
    prototype: Virtual,
}

impl<'a, C: CellClass<D>, const D: usize> Edit<'a, C, D> {
    fn begin(arena: &'a Arena<C, D>, mut idle: RwLockWriteGuard<Cells<C, D>>, prototype: Virtual) -> Self {
        idle.is_being_edited = true;
        Self { arena, prototype }
    }

    /// Asks in pre-order about each leaf that can be split and is reached through cells that `admit` accepts.
    fn split_leaves(
        &self,
        limits: Limits,
        admit: impl Fn(&Tree<D>, Cell<D>) -> bool,
        mut ask: impl FnMut(Cell<D>) -> Checked<bool>,
    ) -> Checked<()> {
        let mut cursor = Cursor::new(Cell::ROOT);
        let mut next_leaf = || {
            let tree = &self.arena.read().tree;
            let is_worth_a_visit = |cell| (!tree.is_leaf(cell) || tree.can_split(cell, limits)) && admit(tree, cell);
            std::iter::from_fn(|| cursor.advance(tree, is_worth_a_visit)).find(|&cell| tree.is_leaf(cell))
        };
        while let Some(leaf) = next_leaf() {
            if ask(leaf)? {
                self.split(leaf, limits)?;
            }
        }
        Ok(())
    }

    /// Splits one cell, giving its children the objects that its `_prototype()` makes.
    fn split(&self, cell: Cell<D>, limits: Limits) -> Checked<bool> {
        let mut cells = self.arena.write();
        let Some(parent) = cells.object_with(cell, &self.prototype) else { return Ok(cells.tree.split(cell, limits)?) };
        if !cells.tree.can_split(cell, limits) {
            return Ok(false);
        }
        cells.tree.check_room(limits)?;
        drop(cells);

        let made = (0..Cell::<D>::CHILDREN).map(|_| self.prototype.get::<Gd<C>>(&parent, C::class_id()));
        let objects = made.collect::<Checked<Vec<_>>>()?;
        require_fresh(PROTOTYPE, &objects)?;

        let mut cells = self.arena.write();
        if !cells.tree.split(cell, limits)? {
            return Ok(false);
        }
        for (child, object) in cells.tree.children(cell).zip(objects) {
            if let Some(object) = object {
                cells.adopt(child, object);
            }
        }
        Ok(true)
    }
}

impl<C: CellClass<D>, const D: usize> Drop for Edit<'_, C, D> {
    fn drop(&mut self) {
        self.arena.write().is_being_edited = false;
    }
}
