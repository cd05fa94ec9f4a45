//! The state of a `QuadTree` or `OcTree` object: a root and two limits.

use std::sync::{Arc, RwLock, RwLockReadGuard, RwLockWriteGuard};

use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use quadland_tree::{Limits, Tree};

use super::arena::{Arena, CellClass};
use super::arguments;
use super::cell_object::root_arena;
use crate::error::{Checked, attempt, require};
use crate::ffi::AnyThread;
use crate::locks;

/// Guards itself, so that it can be attached to its object. Binding that would take a quarter of a ray's time.
pub struct Handle<C: CellClass<D>, const D: usize>(RwLock<Settings<C, D>>);

struct Settings<C: CellClass<D>, const D: usize> {
    root: Option<Root<C, D>>,
    maximum_depth: i64,
    maximum_cells: i64,
}

/// A root's object and its cells. Dropping them may run scripts.
pub type Root<C, const D: usize> = (AnyThread<Gd<C>>, Arc<Arena<C, D>>);

/// What `set_root` returns. Scripts see `void`, and the old root is freed only once the tree is no longer borrowed.
///
/// `gd_self` would do as well, but panics when a tree's script clears its root as the tree is being freed.
pub struct DropAfterCall<C: CellClass<D>, const D: usize> {
    _old_root: Option<Root<C, D>>,
}

impl<C: CellClass<D>, const D: usize> From<Option<Root<C, D>>> for DropAfterCall<C, D> {
    fn from(old_root: Option<Root<C, D>>) -> Self {
        Self { _old_root: old_root }
    }
}

impl<C: CellClass<D>, const D: usize> GodotConvert for DropAfterCall<C, D> {
    type Via = ();

    fn godot_shape() -> GodotShape {
        <()>::godot_shape()
    }
}

impl<C: CellClass<D>, const D: usize> ToGodot for DropAfterCall<C, D> {
    type Pass = ByValue;

    fn to_godot(&self) {}
}

/// The tree as it was when a call began. It keeps the root alive, whatever scripts do meanwhile.
pub struct HeldTree<C: CellClass<D>, const D: usize> {
    pub root: Gd<C>,
    pub arena: Arc<Arena<C, D>>,
    pub limits: Limits,
}

impl<C: CellClass<D>, const D: usize> Default for Handle<C, D> {
    fn default() -> Self {
        let Limits { maximum_depth, maximum_cells, .. } = Limits::default();
        Self(RwLock::new(Settings {
            root: None,
            maximum_depth: maximum_depth.into(),
            maximum_cells: maximum_cells as i64,
        }))
    }
}

impl<C: CellClass<D>, const D: usize> Handle<C, D> {
    /// Runs the body of a method that needs a root. A refusal is reported, and becomes `None`.
    pub fn run<T>(&self, method: &str, body: impl FnOnce(&HeldTree<C, D>) -> Checked<T>) -> Option<T> {
        Self::attempt(method, || body(&self.hold()?))
    }

    /// [`Self::run`] for a short question that runs no script. It takes no reference to the root, which would cost more
    /// than the answer.
    pub fn ask<T>(&self, method: &str, question: impl FnOnce(&Tree<D>) -> Checked<T>) -> Option<T> {
        Self::attempt(method, || question(&self.read().root()?.1.read().tree))
    }

    /// Runs the body of any method of the tree's class.
    pub fn attempt<T>(method: &str, body: impl FnOnce() -> Checked<T>) -> Option<T> {
        attempt(format_args!("{}.{method}", C::TREE_NAME), body)
    }

    pub fn hold(&self) -> Checked<HeldTree<C, D>> {
        let settings = self.read();
        let (AnyThread(root), arena) = settings.root()?;
        let limits = Limits::depth(arguments::depth("maximum_depth", settings.maximum_depth)?)
            .cells(arguments::count("maximum_cells", settings.maximum_cells)?);
        Ok(HeldTree { root: root.clone(), arena: Arc::clone(arena), limits })
    }

    pub fn root(&self) -> Option<Gd<C>> {
        self.read().root.as_ref().map(|(root, _)| root.0.clone())
    }

    pub fn replace_root(&self, root: Option<Gd<C>>) -> Checked<Option<Root<C, D>>> {
        let root = root.map(|root| root_arena(&root, Tree::from).map(|arena| (AnyThread(root), arena))).transpose()?;
        Ok(std::mem::replace(&mut self.write().root, root))
    }

    pub fn maximum_depth(&self) -> i64 {
        self.read().maximum_depth
    }

    pub fn set_maximum_depth(&self, depth: i64) -> Checked<()> {
        arguments::depth("maximum_depth", depth)?;
        self.write().maximum_depth = depth;
        Ok(())
    }

    pub fn maximum_cells(&self) -> i64 {
        self.read().maximum_cells
    }

    pub fn set_maximum_cells(&self, count: i64) -> Checked<()> {
        require!(count >= 1, "maximum_cells is {count}; it must be 1 or more");
        self.write().maximum_cells = count;
        Ok(())
    }

    fn read(&self) -> RwLockReadGuard<'_, Settings<C, D>> {
        locks::read(&self.0)
    }

    fn write(&self) -> RwLockWriteGuard<'_, Settings<C, D>> {
        locks::write(&self.0)
    }
}

impl<C: CellClass<D>, const D: usize> Settings<C, D> {
    fn root(&self) -> Checked<&Root<C, D>> {
        let article = if D == 2 { "a" } else { "an" };
        Ok(self.root.as_ref().ok_or_else(|| format!("root is null; assign {article} {} first", C::class_id()))?)
    }
}
