//! Splitting until each leaf holds few points.

use crate::cell::axis_bit;
use crate::{Cell, Error, Limits, Tree};

/// Where the points of each child begin in the list, and where the last child's end. It has room for an octree's.
type Cuts = [usize; 9];

impl<const D: usize> Tree<D> {
    /// Splits every leaf that holds more than `capacity` of the points. Points outside the root are ignored.
    ///
    /// It takes time proportional to the number of points times the depth.
    ///
    /// # Errors
    /// [`Error::TooManyCells`] if it runs out of room.
    pub fn split_on_points(
        &mut self,
        limits: Limits,
        points: impl IntoIterator<Item = impl Into<[f32; D]>>,
        capacity: usize,
    ) -> Result<(), Error> {
        let root = self.root_bounds().region;
        let mut points: Vec<[f32; D]> = points.into_iter().map(Into::into).filter(|&at| root.contains(at)).collect();
        let mut all_in_first_slot: Cuts = [points.len(); 9];
        all_in_first_slot[0] = 0;

        self.grow(Cell::ROOT, limits, &all_in_first_slot, &mut |tree, cell, cuts| {
            let (start, end) = (cuts[cell.slot()], cuts[cell.slot() + 1]);
            (end - start > capacity).then(|| sort_by_child(&mut points, start, end, tree.bounds(cell).center))
        })
    }
}

/// Orders a run of the points by the child that they fall in, halving once for each axis.
fn sort_by_child<const D: usize>(points: &mut [[f32; D]], start: usize, end: usize, center: [f32; D]) -> Cuts {
    let mut cuts: Cuts = [end; 9];
    cuts[0] = start;
    let mut axes: [usize; D] = std::array::from_fn(|axis| axis);
    axes.sort_unstable_by_key(|&axis| std::cmp::Reverse(axis_bit::<D>(axis)));

    for axis in axes {
        let half = axis_bit::<D>(axis);
        for slot in (0..Cell::<D>::CHILDREN).step_by(2 * half) {
            let run = &mut points[cuts[slot]..cuts[slot + 2 * half]];
            cuts[slot + half] = cuts[slot] + partition(run, |point| point[axis] <= center[axis]);
        }
    }
    cuts
}

/// Moves the items that pass to the front, with no branch on the test, and counts them.
fn partition<T>(items: &mut [T], passes: impl Fn(&T) -> bool) -> usize {
    let mut count = 0;
    for index in 0..items.len() {
        items.swap(count, index);
        count += usize::from(passes(&items[count]));
    }
    count
}
