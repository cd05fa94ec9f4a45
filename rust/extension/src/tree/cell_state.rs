//! All that a cell's engine object knows: where it is, and what tree it is in.

use std::sync::{Arc, Mutex, MutexGuard, Weak};

use quadland_tree::{Bounds, Cell, Tree};

use crate::locks::lock;

/// The state of one cell object. `Arena` is what holds the cells of a tree.
pub struct CellState<Arena, const D: usize>(Mutex<Place<Arena, D>>);

/// The inside of a [`CellState`].
pub struct Place<Arena, const D: usize> {
    /// A copy of what the arena would say. It makes reads cheap, and stays when the arena goes.
    pub bounds: Bounds<D>,
    pub role: Role<Arena, D>,
}

/// What a cell object is to a tree.
pub enum Role<Arena, const D: usize> {
    Lone,
    Root(Arc<Arena>),
    /// Weak, so that there is no cycle. When the root is freed, this is as good as `Lone`.
    Member(Weak<Arena>, Cell<D>),
}

impl<Arena, const D: usize> Role<Arena, D> {
    pub fn is_living_member(&self) -> bool {
        matches!(self, Self::Member(arena, _) if arena.strong_count() > 0)
    }
}

impl<Arena, const D: usize> Default for CellState<Arena, D> {
    fn default() -> Self {
        Self(Mutex::new(Place { bounds: Bounds::default(), role: Role::Lone }))
    }
}

impl<Arena, const D: usize> CellState<Arena, D> {
    pub fn bounds(&self) -> Bounds<D> {
        self.lock().bounds
    }

    pub fn is_root(&self) -> bool {
        !self.lock().role.is_living_member()
    }

    /// The arena of the tree that the object is in, as its root or below it.
    pub fn arena(&self) -> Option<Arc<Arena>> {
        match &self.lock().role {
            Role::Lone => None,
            Role::Root(arena) => Some(Arc::clone(arena)),
            Role::Member(arena, _) => arena.upgrade(),
        }
    }

    /// The object's cell in this arena, if it has one. It stays true while the arena is locked.
    pub fn cell_in(&self, arena: *const Arena) -> Option<Cell<D>> {
        match &self.lock().role {
            Role::Root(own) if Arc::as_ptr(own) == arena => Some(Cell::ROOT),
            Role::Member(own, cell) if own.as_ptr() == arena => Some(*cell),
            _ => None,
        }
    }

    /// Makes a fresh object a cell below a root.
    pub fn join(&self, arena: Weak<Arena>, cell: Cell<D>, bounds: Bounds<D>) {
        *self.lock() = Place { bounds, role: Role::Member(arena, cell) };
    }

    /// Makes a member a lone leaf, where it is.
    pub fn leave(&self) {
        self.lock().role = Role::Lone;
    }

    /// Catches up with a tree whose root has moved.
    pub fn follow(&self, tree: &Tree<D>) {
        let mut place = self.lock();
        if let Role::Member(_, cell) = place.role {
            place.bounds = tree.bounds(cell);
        }
    }

    pub fn lock(&self) -> MutexGuard<'_, Place<Arena, D>> {
        lock(&self.0)
    }
}
