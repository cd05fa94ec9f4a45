//! Turns the core's answers into engine objects and arrays.

use godot::meta::PackedElement;
use godot::prelude::*;
use quadland_tree::{Cell, Layer, Region, Tree};

use super::arena::CellClass;
use super::handle::HeldTree;
use super::{arguments, limits};
use crate::convert::packed_from;
use crate::error::Checked;

impl<C: CellClass<D>, const D: usize> HeldTree<C, D> {
    pub fn read<T>(&self, read: impl FnOnce(&Tree<D>) -> T) -> T {
        read(&self.arena.read().tree)
    }

    /// Reads something about the cell that a script passed as the argument `name`.
    pub fn read_cell<T>(
        &self,
        name: &str,
        object: Option<Gd<C>>,
        read: impl FnOnce(&Tree<D>, Cell<D>) -> T,
    ) -> Checked<T> {
        let cells = self.arena.read();
        Ok(read(&cells.tree, cells.cell_of(name, object.as_ref())?))
    }

    pub fn find_one(&self, find: impl FnOnce(&Tree<D>) -> Option<Cell<D>>) -> Option<Gd<C>> {
        let mut cells = self.arena.write();
        find(&cells.tree).and_then(|cell| cells.object(cell))
    }

    pub fn find_all(&self, find: impl FnOnce(&Tree<D>) -> Checked<Vec<Cell<D>>>) -> Checked<Array<Gd<C>>> {
        let mut cells = self.arena.write();
        let found = find(&cells.tree)?;
        Ok(cells.array(found))
    }

    /// Finds cells from the one that a script passed as the argument `name`, keeping any gaps.
    pub fn find_from(
        &self,
        name: &str,
        object: Option<Gd<C>>,
        find: impl FnOnce(&Tree<D>, Cell<D>) -> Checked<Vec<Option<Cell<D>>>>,
    ) -> Checked<Vec<Option<Gd<C>>>> {
        let mut cells = self.arena.write();
        let found = find(&cells.tree, cells.cell_of(name, object.as_ref())?)?;
        Ok(found.into_iter().map(|cell| cells.object(cell?)).collect())
    }

    pub fn centers_in_ball(&self, layer: Layer, center: C::Vector, radius: f32) -> Checked<Array<Gd<C>>> {
        let (center, radius) = (arguments::point("center", center)?, arguments::extent("radius", radius)?);
        self.find_all(|tree| limits::collect(tree.centers_in_ball(layer, center, radius)))
    }

    pub fn inside_square(&self, layer: Layer, center: C::Vector, span: f32) -> Checked<Array<Gd<C>>> {
        let square = Region::around(arguments::point("center", center)?, arguments::extent("span", span)?);
        self.find_all(|tree| limits::collect(tree.inside_box(layer, square)))
    }

    /// One value for each leaf, written straight into the engine's array.
    pub fn pack_leaves<T: PackedElement>(&self, value: impl Fn(&Tree<D>, Cell<D>) -> T) -> Checked<PackedArray<T>> {
        self.read(|tree| {
            limits::items::<T>("the answer", tree.leaf_count())?;
            Ok(packed_from(tree.leaf_count(), tree.leaves().map(|leaf| value(tree, leaf))))
        })
    }
}
