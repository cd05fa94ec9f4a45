//! What a cell's engine object asks of its tree, and how it becomes a root.

use std::sync::Arc;

use godot::prelude::*;
use quadland_tree::{Bounds, Cell, Error, Tree};

use super::arena::{Arena, CellClass, Cells};
use super::cell_state::{CellState, Place, Role};
use crate::error::{Checked, require};

impl<C: CellClass<D>, const D: usize> CellState<Arena<C, D>, D> {
    pub fn is_leaf(&self) -> bool {
        self.in_tree(|cells, cell| cells.tree.is_leaf(cell)).unwrap_or(true)
    }

    pub fn parent(&self) -> Option<Gd<C>> {
        self.in_tree(|cells, cell| cells.object(cells.tree.parent(cell)?)).flatten()
    }

    pub fn children(&self) -> Array<Gd<C>> {
        self.in_tree(|cells, cell| cells.array(cells.tree.children(cell))).unwrap_or_default()
    }

    /// Changes the centre or span of a root, and so of its whole tree.
    pub fn move_root(&self, change: impl FnOnce(Bounds<D>) -> Result<Bounds<D>, Error>) -> Checked<()> {
        let mut place = self.lock();
        require!(!place.role.is_living_member(), "the cell is not a root; set the root's, and every cell follows");
        let Role::Root(arena) = &place.role else {
            place.bounds = change(place.bounds)?;
            return Ok(());
        };
        let arena = Arc::clone(arena);
        drop(place);

        let mut cells = arena.write();
        let bounds = change(cells.tree.bounds(Cell::ROOT))?;
        cells.set_bounds(bounds);
        self.lock().bounds = bounds;
        Ok(())
    }

    fn in_tree<T>(&self, read: impl FnOnce(&mut Cells<C, D>, Cell<D>) -> T) -> Option<T> {
        let arena = self.arena()?;
        let mut cells = arena.write();
        // Asked only now, as another thread may have merged the cell away while this one waited.
        let cell = self.cell_in(Arc::as_ptr(&arena))?;
        Some(read(&mut cells, cell))
    }
}

/// The arena that the object is the root of. If it has none it gets one, with the cells of `make_tree`.
pub fn root_arena<C: CellClass<D>, const D: usize>(
    object: &Gd<C>,
    make_tree: impl FnOnce(Bounds<D>) -> Tree<D>,
) -> Checked<Arc<Arena<C, D>>> {
    let mut place = C::state_of(object).lock();
    require!(!place.role.is_living_member(), "root is a cell inside a tree; it must have no parent");
    if let Role::Root(arena) = &place.role {
        return Ok(Arc::clone(arena));
    }
    let tree = make_tree(place.bounds);
    let bounds = tree.bounds(Cell::ROOT);
    let arena = Arena::new(object, tree);
    *place = Place { bounds, role: Role::Root(Arc::clone(&arena)) };
    Ok(arena)
}

/// Checks that what a script made can become the cells of a tree: each is in no tree, and is there once.
pub fn require_fresh<C: CellClass<D>, const D: usize>(maker: &str, objects: &[Option<Gd<C>>]) -> Checked<()> {
    let mut ids: Vec<_> = objects.iter().flatten().map(Gd::instance_id_unchecked).collect();
    ids.sort_unstable();
    let are_distinct = ids.windows(2).all(|pair| pair[0] != pair[1]);
    require!(
        are_distinct && objects.iter().flatten().all(|object| C::state_of(object).arena().is_none()),
        "{maker}() gave a cell that is already in use; it must give a new instance each time"
    );
    Ok(())
}
