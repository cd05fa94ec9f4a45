//! The cells under one root, and their engine objects.

use std::sync::{Arc, RwLock, RwLockReadGuard, RwLockWriteGuard, Weak};

use godot::classes::WeakRef;
use godot::global::weakref;
use godot::prelude::*;
use quadland_tree::{Bounds, Cell, Stencil, Tree};

use super::cell_state::CellState;
use super::objects::ObjectTable;
use super::space::{FlatClass, PlainClass, Vector};
use crate::error::{Checked, require};
use crate::ffi::{AnyThread, Attachment, Virtual};
use crate::locks;

/// `QuadTreeQuadrant` or `OcTreeOctant`, and the types that go with it.
pub trait CellClass<const D: usize>: PlainClass {
    type Vector: Vector<D>;
    type Flat: FlatClass<D, Vector = Self::Vector>;

    /// The name of the class of trees that have these cells.
    const TREE_NAME: &'static str;

    fn states() -> &'static Attachment<CellState<Arena<Self, D>, D>>;

    fn state_of(object: &Gd<Self>) -> &CellState<Arena<Self, D>, D> {
        Self::states().on(object)
    }
}

/// Owned by the root's [`CellState`].
pub struct Arena<C: CellClass<D>, const D: usize>(RwLock<Cells<C, D>>);

/// The inside of an [`Arena`].
pub struct Cells<C: CellClass<D>, const D: usize> {
    pub tree: Tree<D>,
    /// Set while an edit that calls scripts is under way, as that unlocks the arena between its steps.
    pub is_being_edited: bool,
    /// All but the root's, which would be a cycle.
    objects: ObjectTable<AnyThread<Gd<C>>>,
    root: AnyThread<Gd<WeakRef>>,
    arena: Weak<Arena<C, D>>,
}

impl<C: CellClass<D>, const D: usize> Arena<C, D> {
    pub fn new(root: &Gd<C>, tree: Tree<D>) -> Arc<Self> {
        let root = AnyThread(weakref(&root.to_variant()).to());
        Arc::new_cyclic(|arena| {
            let objects = ObjectTable::new();
            Self(RwLock::new(Cells { tree, is_being_edited: false, objects, root, arena: arena.clone() }))
        })
    }

    pub fn read(&self) -> RwLockReadGuard<'_, Cells<C, D>> {
        locks::read(&self.0)
    }

    /// The lock for making objects, and for the edit that is under way.
    pub fn write(&self) -> RwLockWriteGuard<'_, Cells<C, D>> {
        locks::write(&self.0)
    }

    /// The lock for starting an edit.
    pub fn write_if_idle(&self) -> Checked<RwLockWriteGuard<'_, Cells<C, D>>> {
        let cells = self.write();
        require!(
            !cells.is_being_edited,
            "the tree is in the middle of a split or merge; a condition or _prototype() may read it, but not split, merge, fill or restore it"
        );
        Ok(cells)
    }
}

impl<C: CellClass<D>, const D: usize> Cells<C, D> {
    /// The cell that a script passed as the argument `name`.
    pub fn cell_of(&self, name: &str, object: Option<&Gd<C>>) -> Checked<Cell<D>> {
        let object = object.ok_or_else(|| format!("{name} is null; it must be a cell of this tree"))?;
        let cell = C::state_of(object).cell_in(self.arena.as_ptr());
        Ok(cell.ok_or_else(|| {
            let Bounds { center, span, .. } = C::state_of(object).bounds();
            format!(
                "{name} (center {center:?}, span {span}) is not in this tree; it was merged away, or is another tree's"
            )
        })?)
    }

    /// The cell's object, which is made if need be. `None` only for a root that is being freed.
    pub fn object(&mut self, cell: Cell<D>) -> Option<Gd<C>> {
        self.with_object(cell, Gd::clone)
    }

    /// As [`object`](Self::object), without the cost of another reference.
    pub fn with_object<T>(&mut self, cell: Cell<D>, take: impl FnOnce(&Gd<C>) -> T) -> Option<T> {
        if cell == Cell::ROOT {
            return self.root_object().as_ref().map(take);
        }
        Some(take(self.objects.entry(cell.index()).get_or_insert_with(|| {
            let object = C::new_gd();
            C::state_of(&object).join(self.arena.clone(), cell, self.tree.bounds(cell));
            AnyThread(object)
        })))
    }

    pub fn array(&mut self, cells: impl IntoIterator<Item = Cell<D>>) -> Array<Gd<C>> {
        let mut array = Array::new();
        for cell in cells {
            self.with_object(cell, |object| array.push(object));
        }
        array
    }

    /// The cell's object, if it has one whose script defines `method`.
    pub fn object_with(&self, cell: Cell<D>, method: &Virtual) -> Option<Gd<C>> {
        if cell == Cell::ROOT {
            return self.root_object().filter(|root| method.is_defined_on(root));
        }
        self.objects.get(cell.index()).filter(|object| method.is_defined_on(object)).map(|object| object.0.clone())
    }

    /// Makes a fresh object that of a new cell.
    pub fn adopt(&mut self, cell: Cell<D>, object: Gd<C>) {
        C::state_of(&object).join(self.arena.clone(), cell, self.tree.bounds(cell));
        *self.objects.entry(cell.index()) = Some(AnyThread(object));
    }

    /// Merges a cell. The objects from below it go to `orphans`, to be dropped once the arena is unlocked.
    pub fn merge(&mut self, cell: Cell<D>, orphans: &mut Vec<Gd<C>>) -> bool {
        Self::release(&mut self.objects, self.tree.walk(cell, |_| true).skip(1).map(Cell::index), orphans);
        if cell == Cell::ROOT {
            self.objects = ObjectTable::new();
        }
        self.tree.merge(cell)
    }

    /// Finishes a fill, and spares the cells that have scripts. `orphans` is as for [`merge`](Self::merge).
    pub fn paint(&mut self, stencil: &Stencil, orphans: &mut Vec<Gd<C>>) {
        let objects = &mut self.objects;
        self.tree.paint(stencil, |tree, parent| {
            let children = || tree.children(parent).map(Cell::index);
            let may_merge = children().filter_map(|child| objects.get(child)).all(|it| it.get_script().is_none());
            if may_merge {
                Self::release(objects, children(), orphans);
            }
            may_merge
        });
    }

    pub fn set_bounds(&mut self, root: Bounds<D>) {
        self.tree.set_bounds(root);
        for object in self.objects.iter() {
            C::state_of(object).follow(&self.tree);
        }
    }

    fn release(
        objects: &mut ObjectTable<AnyThread<Gd<C>>>,
        indices: impl Iterator<Item = usize>,
        orphans: &mut Vec<Gd<C>>,
    ) {
        let released = indices.filter_map(|index| objects.take(index)).map(|object| object.0);
        orphans.extend(released.inspect(|object| C::state_of(object).leave()));
    }

    fn root_object(&self) -> Option<Gd<C>> {
        self.root.get_ref().try_to().ok()
    }
}
