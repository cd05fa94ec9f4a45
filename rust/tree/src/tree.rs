//! The arena: how cells are stored, found, added and removed.

use crate::{Bounds, Cell, Error};

/// Set in a leaf's word, whose low half is then its value. Any other cell's word is the index of its first child.
const LEAF: u32 = 1 << 31;

/// A region tree of `D` dimensions, 2 or 3.
///
/// Siblings are stored together, and a cell stores only where its children are, or its value: about 6 bytes a cell in
/// all. Its place follows from the way down to it, so moving the root moves every cell at no cost.
#[derive(Clone, Debug)]
pub struct Tree<const D: usize> {
    root: Bounds<D>,
    /// For each cell. After the root come the broods, of `CHILDREN` cells each.
    words: Vec<u32>,
    /// For each brood, what is below its parent.
    summaries: Vec<Summary>,
    /// The first cells of broods that were merged away.
    free: Vec<u32>,
    /// The cells split so far, while they are being [recorded](Self::record_splits).
    splits: Option<Vec<Cell<D>>>,
}

/// What is below a cell. It lets counts, ranks, levels and solids be found without visiting every cell.
#[derive(Clone, Copy, Debug)]
struct Summary {
    leaves: u32,
    height: u8,
    kinds: Kinds,
}

impl Summary {
    const fn of_leaf(value: u16) -> Self {
        Self { leaves: 1, height: 0, kinds: Kinds { empty: (value == 0) as u8, solid: (value != 0) as u8 } }
    }
}

/// A bit for each child that has a leaf of value 0 at or below it, and for each that has any other. A leaf has one.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Kinds {
    pub empty: u8,
    pub solid: u8,
}

/// Whether the leaves at or below a cell all have the value 0, all have others, or are of both kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Contents {
    Empty,
    Solid,
    Mixed,
}

impl<const D: usize> From<Bounds<D>> for Tree<D> {
    /// A tree of one cell, with the centre and span of `bounds`.
    fn from(bounds: Bounds<D>) -> Self {
        const { assert!(D == 2 || D == 3, "a tree has two or three dimensions") };
        Self { root: bounds.of(Cell::ROOT), words: vec![LEAF], summaries: Vec::new(), free: Vec::new(), splits: None }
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
        self.words.len() - self.free.len() * Cell::<D>::CHILDREN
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
        (self.words.capacity() + self.free.capacity()) * size_of::<u32>()
            + self.summaries.capacity() * size_of::<Summary>()
    }

    /// Whether the cell has no children.
    #[inline]
    pub fn is_leaf(&self, cell: Cell<D>) -> bool {
        self.word(cell) & LEAF != 0
    }

    /// The cell's children in order: all of them, or none.
    #[inline]
    pub fn children(&self, cell: Cell<D>) -> impl DoubleEndedIterator<Item = Cell<D>> + ExactSizeIterator + use<D> {
        let first = self.word(cell);
        let count = if self.is_leaf(cell) { 0 } else { Cell::<D>::CHILDREN };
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

    /// Removes every cell below this one, and says whether there were any. It keeps the value that covered most.
    pub fn merge(&mut self, cell: Cell<D>) -> bool {
        if self.is_leaf(cell) || !self.holds(cell) {
            return false;
        }
        let value = self.value(cell);
        if cell == Cell::ROOT {
            self.reset(value);
        } else {
            self.make_leaf(cell, value);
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

    /// A tree of one cell, with room for this many.
    pub(crate) fn with_capacity(root: Bounds<D>, cells: usize) -> Self {
        let mut tree = Self::from(root);
        tree.words.reserve_exact(cells - 1);
        tree.summaries.reserve_exact(cells >> D);
        tree
    }

    /// Makes the root a leaf, and gives back the memory of all other cells.
    pub(crate) fn reset(&mut self, value: u16) {
        *self = Self::from(self.root);
        self.make_leaf(Cell::ROOT, value);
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
        (!self.is_leaf(cell)).then(|| self.child_of_inner(cell, slot))
    }

    #[inline]
    pub(crate) fn child_of_inner(&self, cell: Cell<D>, slot: usize) -> Cell<D> {
        cell.child(self.word(cell), slot)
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

    #[inline]
    pub(crate) fn contents(&self, cell: Cell<D>) -> Contents {
        match self.kinds(cell) {
            Kinds { solid: 0, .. } => Contents::Empty,
            Kinds { empty: 0, .. } => Contents::Solid,
            _ => Contents::Mixed,
        }
    }

    #[inline]
    pub(crate) fn kinds(&self, cell: Cell<D>) -> Kinds {
        self.summary(cell).kinds
    }

    /// A leaf's value, or 0 for any other cell.
    #[inline]
    pub(crate) fn leaf_value(&self, cell: Cell<D>) -> u16 {
        if self.is_leaf(cell) { self.word(cell) as u16 } else { 0 }
    }

    /// Gives a leaf its children, which inherit its value. The caller must then summarize it and its ancestors.
    pub(crate) fn sprout(&mut self, leaf: Cell<D>) {
        let first = self.free.pop().unwrap_or_else(|| {
            let first = self.words.len() as u32;
            append(&mut self.words, Cell::<D>::CHILDREN, LEAF);
            append(&mut self.summaries, 1, Summary::of_leaf(0));
            first
        });
        let word = std::mem::replace(&mut self.words[leaf.index()], first);
        self.words[first as usize..][..Cell::<D>::CHILDREN].fill(word);
        if let Some(splits) = &mut self.splits {
            splits.push(leaf);
        }
    }

    /// Brings a cell's summary up to date with its children's.
    pub(crate) fn summarize(&mut self, cell: Cell<D>) {
        if self.is_leaf(cell) {
            return;
        }
        let first = self.word(cell);
        let mut total = Summary { leaves: 0, height: 0, kinds: Kinds::default() };
        for (slot, &word) in self.words[first as usize..][..Cell::<D>::CHILDREN].iter().enumerate() {
            let child = self.summary_of(word);
            total.leaves += child.leaves;
            total.height = total.height.max(child.height + 1);
            total.kinds.empty |= u8::from(child.kinds.empty != 0) << slot;
            total.kinds.solid |= u8::from(child.kinds.solid != 0) << slot;
        }
        self.summaries[Self::brood(first)] = total;
    }

    /// Splits one leaf, and updates the summaries above it.
    pub(crate) fn split_leaf(&mut self, leaf: Cell<D>) {
        self.sprout(leaf);
        self.summarize(leaf);
        let mut ancestor = Cell::ROOT;
        while ancestor.depth < leaf.depth {
            let first = self.word(ancestor);
            let summary = &mut self.summaries[Self::brood(first)];
            summary.leaves += Cell::<D>::CHILDREN as u32 - 1;
            summary.height = summary.height.max(leaf.depth + 1 - ancestor.depth);
            ancestor = ancestor.child(first, ancestor.slot_towards(leaf.depth, leaf.coordinates));
        }
    }

    pub(crate) fn summarize_path(&mut self, from: Cell<D>, to: Cell<D>) {
        if from.depth < to.depth
            && let Some(next) = self.child(from, from.slot_towards(to.depth, to.coordinates))
        {
            self.summarize_path(next, to);
            self.summarize(from);
        }
    }

    /// Frees whatever is below a cell, and gives it a value. The caller must then summarize its ancestors.
    #[inline]
    pub(crate) fn make_leaf(&mut self, cell: Cell<D>, value: u16) {
        let word = std::mem::replace(&mut self.words[cell.index()], LEAF | u32::from(value));
        if word & LEAF == 0 {
            self.free_brood(word);
        }
    }

    /// The words of a freed brood become leaves, so that a stale handle leads nowhere.
    fn free_brood(&mut self, first: u32) {
        for index in (first as usize..).take(Cell::<D>::CHILDREN) {
            let word = std::mem::replace(&mut self.words[index], LEAF);
            if word & LEAF == 0 {
                self.free_brood(word);
            }
        }
        self.free.push(first);
    }

    #[inline]
    fn word(&self, cell: Cell<D>) -> u32 {
        self.words.get(cell.index()).copied().unwrap_or(LEAF)
    }

    #[inline]
    fn summary(&self, cell: Cell<D>) -> Summary {
        self.summary_of(self.word(cell))
    }

    #[inline]
    fn summary_of(&self, word: u32) -> Summary {
        if word & LEAF != 0 { Summary::of_leaf(word as u16) } else { self.summaries[Self::brood(word)] }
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
