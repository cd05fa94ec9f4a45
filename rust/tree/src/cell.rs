//! A cell's identity: where it is on the grid of its depth, and where it is stored.

use std::array;

/// No cell is deeper than this, so that its coordinates fit 32 bits.
pub const DEPTH_LIMIT: u8 = 31;

/// The index of a cell that no tree stores, and that every tree therefore takes for a leaf.
const UNSTORED: u32 = u32::MAX;

/// A handle to a cell of a [`Tree`](crate::Tree). It is good until that cell is merged away.
///
/// A stale handle, or one from another tree, never harms a tree: edits ignore it, and reads give arbitrary answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell<const D: usize> {
    pub(crate) index: u32,
    pub(crate) depth: u8,
    pub(crate) coordinates: [u32; D],
}

impl<const D: usize> Cell<D> {
    /// The root of every tree.
    pub const ROOT: Self = Self { index: 0, depth: 0, coordinates: [0; D] };

    /// How many children a cell that is split has.
    pub const CHILDREN: usize = 1 << D;

    /// A small number that no other living cell of the tree has, for keeping data beside it. The root's is 0, and a
    /// merge frees numbers for later splits.
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// The number of splits between the root and this cell.
    pub fn depth(self) -> u8 {
        self.depth
    }

    /// The position among the `2^depth` cells along each axis, from the lowest.
    pub fn coordinates(self) -> [u32; D] {
        self.coordinates
    }

    /// The child in `slot`, given where the first child is stored.
    #[inline]
    pub(crate) fn child(self, first_child: u32, slot: usize) -> Self {
        Self {
            index: first_child + slot as u32,
            depth: self.depth + 1,
            coordinates: array::from_fn(|axis| {
                self.coordinates[axis] << 1 | u32::from(slot & axis_bit::<D>(axis) != 0)
            }),
        }
    }

    pub(crate) fn unstored(depth: u8, coordinates: [u32; D]) -> Self {
        Self { index: UNSTORED, depth, coordinates }
    }

    /// The place of the child that a leaf would have.
    pub(crate) fn unstored_child(self, slot: usize) -> Self {
        Self { index: UNSTORED, ..self.child(0, slot) }
    }

    pub(crate) fn is_stored(self) -> bool {
        self.index != UNSTORED
    }

    /// Which child of its parent this is.
    pub(crate) fn slot(self) -> usize {
        slot_of::<D>(|axis| self.coordinates[axis] & 1 == 1)
    }

    /// Which child leads to the cell with these coordinates at a greater `depth`.
    #[inline]
    pub(crate) fn slot_towards(self, depth: u8, coordinates: [u32; D]) -> usize {
        let shift = depth - self.depth - 1;
        slot_of::<D>(|axis| coordinates[axis] >> shift & 1 == 1)
    }
}

/// The bit of a child's slot that is set in the upper half along `axis`: slots are `2x + y`, or `4y + 2x + z`.
#[inline]
pub(crate) const fn axis_bit<const D: usize>(axis: usize) -> usize {
    match axis {
        0 => 2,
        1 if D == 3 => 4,
        _ => 1,
    }
}

/// The slot of the child that is in the upper half along just the chosen axes.
#[inline]
pub(crate) fn slot_of<const D: usize>(is_upper: impl Fn(usize) -> bool) -> usize {
    (0..D).map(|axis| axis_bit::<D>(axis) * usize::from(is_upper(axis))).sum()
}

/// The slots whose bits are set.
#[inline]
pub(crate) fn slots_in(mut bits: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let slot = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        slot
    })
}
