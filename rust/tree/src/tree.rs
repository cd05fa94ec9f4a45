//! The arena: how cells are stored, found, added and removed.

use crate::{Bounds, Cell, Error};

/// The first child of a leaf. Index 0 is the root, which is no cell's child.
const NO_CHILDREN: u32 = 0;

/// A region tree of `D` dimensions, 2 or 3.
///
/// Siblings are stored together, and a cell stores only where its children are: about 6 bytes a cell in all. Its place
/// follows from the way down to it, so moving the root moves every cell at no cost.
#[derive(Clone, Debug)]
pub struct Tree<const D: usize> {
    root: Bounds<D>,
    /// For each cell. After the root come the broods, of `CHILDREN` cells each.
    first_child: Vec<u32>,
    /// For each brood, what is below its parent.
    summaries: Vec<Summary>,
    /// The first cells of broods that were merged away.
    free: Vec<u32>,
    /// The cells split so far, while they are being [recorded](Self::record_splits).
    splits: Option<Vec<Cell<D>>>,
}

/// What is below a cell. It lets counts, ranks and levels be found without visiting every cell.
#[derive(Clone, Copy, Debug)]
struct Summary {
    leaves: u32,
    height: u8,
}

impl Summary {
    const LEAF: Self = Self { leaves: 1, height: 0 };
}

impl<const D: usize> From<Bounds<D>> for Tree<D> {
    /// A tree of one cell, with the centre and span of `bounds`.
    fn from(bounds: Bounds<D>) -> Self {
        const { assert!(D == 2 || D == 3, "a tree has two or three dimensions") };
        Self {
            root: bounds.of(Cell::ROOT),
            first_child: vec![NO_CHILDREN],
            summaries: Vec::new(),
            free: Vec::new(),
            splits: None,
        }
    }
}

impl<const D: usize> Tree<D> {
    /// A tree of one cell. `span` is half its side.
    ///
    /// # Errors
    /// As [`Bounds::new`].
    pub fn new(center: impl Into<[f32; D]>, span: f32) -> Result<Self, Error> {
        Bounds::new(center, span).map(Self::from)
    }

    /// Moves and resizes the root, and every cell with it, in constant time.
    pub fn set_bounds(&mut self, root: Bounds<D>) {
        self.root = root.of(Cell::ROOT);
    }

    /// Where the cell is.
    #[inline]
    pub fn bounds(&self, cell: Cell<D>) -> Bounds<D> {
        self.root.of(cell)
    }

    /// The number of cells, inner ones included, in constant time.
    pub fn cell_count(&self) -> usize {
        self.first_child.len() - self.free.len() * Cell::<D>::CHILDREN
    }

    /// The number of leaves, in constant time.
    pub fn leaf_count(&self) -> usize {
        self.leaves_under(Cell::ROOT)
    }

    /// The depth of the deepest cell, in constant time.
    pub fn depth(&self) -> u8 {
        self.height(Cell::ROOT)
    }

    /// The bytes that the tree has allocated.
    pub fn memory_usage(&self) -> usize {
        (self.first_child.capacity() + self.free.capacity()) * size_of::<u32>()
            + self.summaries.capacity() * size_of::<Summary>()
    }

    /// Whether the cell has no children.
    #[inline]
    pub fn is_leaf(&self, cell: Cell<D>) -> bool {
        self.first_child_of(cell) == NO_CHILDREN
    }

    /// The cell's children in order: all of them, or none.
    #[inline]
    pub fn children(&self, cell: Cell<D>) -> impl DoubleEndedIterator<Item = Cell<D>> + ExactSizeIterator + use<D> {
        let first = self.first_child_of(cell);
        let count = if first == NO_CHILDREN { 0 } else { Cell::<D>::CHILDREN };
        (0..count).map(move |slot| cell.child(first, slot))
    }

    /// The cell's parent, in time proportional to its depth.
    pub fn parent(&self, cell: Cell<D>) -> Option<Cell<D>> {
        let depth = cell.depth.checked_sub(1)?;
        Some(self.deepest_at(depth, cell.coordinates.map(|along| along >> 1)))
    }

    /// The cell of this tree that is at the same depth and coordinates as a cell of any tree, if there is one.
    pub fn counterpart(&self, cell: Cell<D>) -> Option<Cell<D>> {
        Some(self.deepest_at(cell.depth, cell.coordinates)).filter(|found| found.depth == cell.depth)
    }

    /// Removes every cell below this one, and says whether there were any.
    pub fn merge(&mut self, cell: Cell<D>) -> bool {
        if self.is_leaf(cell) || !self.holds(cell) {
            return false;
        }
        if cell == Cell::ROOT {
            *self = Self::from(self.root);
        } else {
            self.prune(cell);
            self.summarize_path(Cell::ROOT, cell);
        }
        true
    }

    /// Runs an edit that only splits, and lists the cells that it split, in order.
    #[doc(hidden)]
    pub fn record_splits<T>(&mut self, edit: impl FnOnce(&mut Self) -> T) -> (T, Vec<Cell<D>>) {
        self.splits = Some(Vec::new());
        (edit(self), self.splits.take().unwrap_or_default())
    }

    pub(crate) fn root_bounds(&self) -> &Bounds<D> {
        &self.root
    }

    /// Whether the handle is to a living cell of this tree.
    pub(crate) fn holds(&self, cell: Cell<D>) -> bool {
        self.counterpart(cell) == Some(cell)
    }

    #[inline]
    pub(crate) fn child(&self, cell: Cell<D>, slot: usize) -> Option<Cell<D>> {
        let first = self.first_child_of(cell);
        (first != NO_CHILDREN).then(|| cell.child(first, slot))
    }

    /// The cell with these coordinates at this depth, or else the leaf that covers its place.
    pub(crate) fn deepest_at(&self, depth: u8, coordinates: [u32; D]) -> Cell<D> {
        let mut cell = Cell::ROOT;
        while cell.depth < depth
            && let Some(child) = self.child(cell, cell.slot_towards(depth, coordinates))
        {
            cell = child;
        }
        cell
    }

    pub(crate) fn leaves_under(&self, cell: Cell<D>) -> usize {
        self.summary(cell).leaves as usize
    }

    /// How many levels there are below the cell.
    pub(crate) fn height(&self, cell: Cell<D>) -> u8 {
        self.summary(cell).height
    }

    /// Gives a leaf its children. The caller must then summarize it and its ancestors.
    pub(crate) fn sprout(&mut self, leaf: Cell<D>) {
        let first = self.free.pop().unwrap_or_else(|| {
            let first = self.first_child.len() as u32;
            append(&mut self.first_child, Cell::<D>::CHILDREN, NO_CHILDREN);
            append(&mut self.summaries, 1, Summary::LEAF);
            first
        });
        self.first_child[leaf.index()] = first;
        if let Some(splits) = &mut self.splits {
            splits.push(leaf);
        }
    }

    /// Brings a cell's summary up to date with its children's.
    pub(crate) fn summarize(&mut self, cell: Cell<D>) {
        if self.is_leaf(cell) {
            return;
        }
        let mut total = Summary { leaves: 0, height: 0 };
        for child in self.children(cell).map(|child| self.summary(child)) {
            total = Summary { leaves: total.leaves + child.leaves, height: total.height.max(child.height + 1) };
        }
        let brood = Self::brood(self.first_child_of(cell));
        self.summaries[brood] = total;
    }

    /// Splits one leaf, and updates the summaries above it.
    pub(crate) fn split_leaf(&mut self, leaf: Cell<D>) {
        self.sprout(leaf);
        self.summarize(leaf);
        let mut ancestor = Cell::ROOT;
        while ancestor.depth < leaf.depth {
            let first = self.first_child_of(ancestor);
            let summary = &mut self.summaries[Self::brood(first)];
            summary.leaves += Cell::<D>::CHILDREN as u32 - 1;
            summary.height = summary.height.max(leaf.depth + 1 - ancestor.depth);
            ancestor = ancestor.child(first, ancestor.slot_towards(leaf.depth, leaf.coordinates));
        }
    }

    fn summarize_path(&mut self, from: Cell<D>, to: Cell<D>) {
        if from.depth < to.depth
            && let Some(next) = self.child(from, from.slot_towards(to.depth, to.coordinates))
        {
            self.summarize_path(next, to);
            self.summarize(from);
        }
    }

    fn prune(&mut self, cell: Cell<D>) {
        for child in self.children(cell) {
            self.prune(child);
        }
        let first = std::mem::replace(&mut self.first_child[cell.index()], NO_CHILDREN);
        if first != NO_CHILDREN {
            self.free.push(first);
        }
    }

    #[inline]
    fn first_child_of(&self, cell: Cell<D>) -> u32 {
        self.first_child.get(cell.index()).copied().unwrap_or(NO_CHILDREN)
    }

    #[inline]
    fn summary(&self, cell: Cell<D>) -> Summary {
        match self.first_child_of(cell) {
            NO_CHILDREN => Summary::LEAF,
            first => self.summaries[Self::brood(first)],
        }
    }

    fn brood(first_child: u32) -> usize {
        first_child as usize >> D
    }
}

/// Appends copies of `value`, growing by half: doubling would leave up to half of a large tree's memory unused.
fn append<T: Copy>(list: &mut Vec<T>, count: usize, value: T) {
    if list.capacity() - list.len() < count {
        list.reserve_exact(count + list.len() / 2);
    }
    list.resize(list.len() + count, value);
}
