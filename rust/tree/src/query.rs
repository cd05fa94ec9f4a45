//! Finding cells by point, ball and box. Each query visits only the cells on the way to its answers, and those that
//! the border of its shape crosses.

use std::iter;

use crate::cell::slot_of;
use crate::{Cell, Cursor, DEPTH_LIMIT, Region, Tree};

/// Which cells a query is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    /// The leaves, at any depth.
    Leaves,
    /// The cells at exactly this depth, leaves or not.
    Depth(u8),
}

impl<const D: usize> Tree<D> {
    /// The leaf that holds the point, or `None` outside the root.
    pub fn leaf_at(&self, point: impl Into<[f32; D]>) -> Option<Cell<D>> {
        self.cell_at(point, DEPTH_LIMIT)
    }

    /// The cell at `depth` that holds the point, or the leaf where the tree is shallower. `None` outside the root.
    pub fn cell_at(&self, point: impl Into<[f32; D]>, depth: u8) -> Option<Cell<D>> {
        self.path_to(point.into()).take(usize::from(depth) + 1).last()
    }

    /// The position in [`leaves`](Self::leaves) of the leaf that holds the point, in time proportional to its depth.
    pub fn leaf_index_at(&self, point: impl Into<[f32; D]>) -> Option<usize> {
        let mut path = self.path_to(point.into());
        let mut parent = path.next()?;
        let mut index = 0;
        for cell in path {
            index += self.children(parent).take(cell.slot()).map(|elder| self.leaves_under(elder)).sum::<usize>();
            parent = cell;
        }
        Some(index)
    }

    /// Every cell of a layer.
    pub fn layer(&self, layer: Layer) -> impl Iterator<Item = Cell<D>> {
        self.search(Cell::ROOT, layer, |_| true)
    }

    /// The cells of a layer whose centres are within `radius` of `center`.
    pub fn centers_in_ball(
        &self,
        layer: Layer,
        center: impl Into<[f32; D]>,
        radius: f32,
    ) -> impl Iterator<Item = Cell<D>> {
        let center = center.into();
        self.overlapping_ball(layer, center, radius)
            .filter(move |&cell| distance(self.bounds(cell).center, center) <= radius)
    }

    /// The cells of a layer that overlap or touch a ball.
    pub fn overlapping_ball(
        &self,
        layer: Layer,
        center: impl Into<[f32; D]>,
        radius: f32,
    ) -> impl Iterator<Item = Cell<D>> {
        let center = center.into();
        self.search(Cell::ROOT, layer, move |cell| {
            distance(self.bounds(cell).region.nearest_to(center), center) <= radius
        })
    }

    /// The cells of a layer that overlap or touch a box.
    pub fn overlapping_box(&self, layer: Layer, region: Region<D>) -> impl Iterator<Item = Cell<D>> {
        self.search(Cell::ROOT, layer, move |cell| self.bounds(cell).region.overlaps(&region))
    }

    /// The cells of a layer that are wholly inside a box.
    pub fn inside_box(&self, layer: Layer, region: Region<D>) -> impl Iterator<Item = Cell<D>> {
        // Whatever is below a cell that is inside is inside too, however its own sides round.
        let mut depth_inside = None;
        let mut cursor = Cursor::new(Cell::ROOT);
        iter::from_fn(move || {
            loop {
                let cell = cursor.advance(self, |cell| {
                    depth_inside = depth_inside.filter(|&depth| depth < cell.depth);
                    let bounds = self.bounds(cell);
                    if depth_inside.is_none() && bounds.is_inside(&region) {
                        depth_inside = Some(cell.depth);
                    }
                    self.leads_to(cell, layer) && (depth_inside.is_some() || bounds.region.overlaps(&region))
                })?;
                if depth_inside.is_some() && self.is_in(cell, layer) {
                    return Some(cell);
                }
            }
        })
    }

    /// The cells of a layer at or below `start` that are reached through cells that `admit` accepts.
    pub(crate) fn search(
        &self,
        start: Cell<D>,
        layer: Layer,
        mut admit: impl FnMut(Cell<D>) -> bool,
    ) -> impl Iterator<Item = Cell<D>> {
        self.walk(start, move |cell| self.leads_to(cell, layer) && admit(cell))
            .filter(move |&cell| self.is_in(cell, layer))
    }

    fn is_in(&self, cell: Cell<D>, layer: Layer) -> bool {
        match layer {
            Layer::Leaves => self.is_leaf(cell),
            Layer::Depth(depth) => cell.depth == depth,
        }
    }

    /// Whether the cell, or one below it, is in the layer.
    fn leads_to(&self, cell: Cell<D>, layer: Layer) -> bool {
        match layer {
            Layer::Leaves => true,
            Layer::Depth(depth) => (cell.depth..=cell.depth + self.height(cell)).contains(&depth),
        }
    }

    /// The cells that hold the point, from the root down.
    fn path_to(&self, point: [f32; D]) -> impl Iterator<Item = Cell<D>> {
        let root = self.root_bounds().region.contains(point).then_some(Cell::ROOT);
        iter::successors(root, move |&cell| {
            let center = self.bounds(cell).center;
            self.child(cell, slot_of::<D>(|axis| point[axis] > center[axis]))
        })
    }
}

/// Rounds as glam and the engine do, so that a radius measured by them reaches the point that it was measured to.
fn distance<const D: usize>(a: [f32; D], b: [f32; D]) -> f32 {
    let squared: f32 = (0..D).map(|axis| (a[axis] - b[axis]).powi(2)).sum();
    if squared.is_normal() {
        return squared.sqrt();
    }
    (0..D).map(|axis| (f64::from(a[axis]) - f64::from(b[axis])).powi(2)).sum::<f64>().sqrt() as f32
}
