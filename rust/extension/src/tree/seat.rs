//! All that a cell's engine object knows: where it is, and what tree it is in.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use godot::prelude::*;
use quadland_tree::{Bounds, Cell, Error, Tree};

use super::arena::{Arena, Cells};
use super::space::CellClass;
use crate::error::{Checked, require};

/// The state of one cell object.
pub struct Seat<C: CellClass<D>, const D: usize>(Mutex<State<C, D>>);

struct State<C: CellClass<D>, const D: usize> {
    /// A copy of what the arena would say. It makes reads cheap, and stays when the arena goes.
    bounds: Bounds<D>,
    tie: Tie<C, D>,
}

enum Tie<C: CellClass<D>, const D: usize> {
    None,
    Root(Arc<Arena<C, D>>),
    /// Weak, so that there is no cycle. When the root is freed, this is as good as `None`.
    Member(Weak<Arena<C, D>>, Cell<D>),
}

impl<C: CellClass<D>, const D: usize> Tie<C, D> {
    fn is_living_member(&self) -> bool {
        matches!(self, Self::Member(arena, _) if arena.strong_count() > 0)
    }
}

impl<C: CellClass<D>, const D: usize> Default for Seat<C, D> {
    fn default() -> Self {
        Self(Mutex::new(State { bounds: Bounds::default(), tie: Tie::None }))
    }
}

impl<C: CellClass<D>, const D: usize> Seat<C, D> {
    pub fn of(object: &Gd<C>) -> &Self {
        C::seats().on(object)
    }

    pub fn bounds(&self) -> Bounds<D> {
        self.lock().bounds
    }

    pub fn is_root(&self) -> bool {
        !self.lock().tie.is_living_member()
    }

    /// Whether the object is in no tree, not even as a root.
    pub fn is_fresh(&self) -> bool {
        self.arena().is_none()
    }

    pub fn is_leaf(&self) -> bool {
        self.in_tree(|cells, cell| cells.tree.is_leaf(cell)).unwrap_or(true)
    }

    pub fn parent(&self) -> Option<Gd<C>> {
        self.in_tree(|cells, cell| cells.object(cells.tree.parent(cell)?)).flatten()
    }

    pub fn children(&self) -> Array<Gd<C>> {
        self.in_tree(|cells, cell| cells.array(cells.tree.children(cell))).unwrap_or_default()
    }

    /// The object's cell in this arena, if it has one. It stays true while the arena is locked.
    pub fn cell_in(&self, arena: *const Arena<C, D>) -> Option<Cell<D>> {
        match &self.lock().tie {
            Tie::Root(own) if Arc::as_ptr(own) == arena => Some(Cell::ROOT),
            Tie::Member(own, cell) if own.as_ptr() == arena => Some(*cell),
            _ => None,
        }
    }

    /// Changes the centre or span of a root, and so of its whole tree.
    pub fn move_root(&self, change: impl FnOnce(Bounds<D>) -> Result<Bounds<D>, Error>) -> Checked<()> {
        let mut state = self.lock();
        require!(!state.tie.is_living_member(), "the cell is not a root; set the root's, and every cell follows");
        let Tie::Root(arena) = &state.tie else {
            state.bounds = change(state.bounds)?;
            return Ok(());
        };
        let arena = Arc::clone(arena);
        drop(state);

        let mut cells = arena.write();
        let bounds = change(cells.tree.bounds(Cell::ROOT))?;
        cells.set_bounds(bounds);
        self.lock().bounds = bounds;
        Ok(())
    }

    /// The arena that the object is the root of. If it has none it gets one, with the cells of `make_tree`.
    pub fn root_arena(object: &Gd<C>, make_tree: impl FnOnce(Bounds<D>) -> Tree<D>) -> Checked<Arc<Arena<C, D>>> {
        let mut state = Self::of(object).lock();
        require!(!state.tie.is_living_member(), "root is a cell inside a tree; it must have no parent");
        if let Tie::Root(arena) = &state.tie {
            return Ok(Arc::clone(arena));
        }
        let tree = make_tree(state.bounds);
        let bounds = tree.bounds(Cell::ROOT);
        let arena = Arena::new(object, tree);
        *state = State { bounds, tie: Tie::Root(Arc::clone(&arena)) };
        Ok(arena)
    }

    /// Makes a fresh object a cell below a root.
    pub fn join(&self, arena: Weak<Arena<C, D>>, cell: Cell<D>, bounds: Bounds<D>) {
        *self.lock() = State { bounds, tie: Tie::Member(arena, cell) };
    }

    /// Makes a member a lone leaf, where it is.
    pub fn leave(&self) {
        self.lock().tie = Tie::None;
    }

    /// Catches up with a tree whose root has moved.
    pub fn follow(&self, tree: &Tree<D>) {
        let mut state = self.lock();
        if let Tie::Member(_, cell) = state.tie {
            state.bounds = tree.bounds(cell);
        }
    }

    fn arena(&self) -> Option<Arc<Arena<C, D>>> {
        match &self.lock().tie {
            Tie::None => None,
            Tie::Root(arena) => Some(Arc::clone(arena)),
            Tie::Member(arena, _) => arena.upgrade(),
        }
    }

    fn in_tree<T>(&self, read: impl FnOnce(&mut Cells<C, D>, Cell<D>) -> T) -> Option<T> {
        let arena = self.arena()?;
        let mut cells = arena.write();
        // Asked only now, as another thread may have merged the cell away while this one waited.
        let cell = self.cell_in(Arc::as_ptr(&arena))?;
        Some(read(&mut cells, cell))
    }

    fn lock(&self) -> MutexGuard<'_, State<C, D>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Checks that what a script made can become the cells of a tree: each is in no tree, and is there once.
pub fn require_fresh<C: CellClass<D>, const D: usize>(maker: &str, objects: &[Option<Gd<C>>]) -> Checked<()> {
    let mut ids: Vec<_> = objects.iter().flatten().map(Gd::instance_id_unchecked).collect();
    ids.sort_unstable();
    let are_distinct = ids.windows(2).all(|pair| pair[0] != pair[1]);
    require!(
        are_distinct && objects.iter().flatten().all(|object| Seat::of(object).is_fresh()),
        "{maker}() gave a cell that is already in use; it must give a new instance each time"
    );
    Ok(())
}
