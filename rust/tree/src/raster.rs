//! A quadtree's values as pixels.

use std::array;
use std::ops::Range;

use crate::{Cell, QuadTree, Region};

impl QuadTree {
    /// Gives each pixel the `color` of the value at its centre, for rows of `width` pixels that are stretched over
    /// `area`, from the lowest y. Pixels outside the root are left as they are.
    #[doc(hidden)]
    pub fn rasterize<P: Copy>(&self, area: Region<2>, width: usize, pixels: &mut [P], color: impl Fn(u16) -> P) {
        let size = [width, pixels.len().checked_div(width).unwrap_or(0)];
        let centers: [Vec<f32>; 2] = array::from_fn(|axis| {
            let (start, end) = (f64::from(area.min[axis]), f64::from(area.max[axis]));
            let center = |index| (start + (end - start) * (index as f64 + 0.5) / size[axis] as f64) as f32;
            (0..size[axis]).map(center).collect()
        });
        let root = self.root_bounds().region;
        let inside = array::from_fn(|axis| {
            let first = centers[axis].partition_point(|&center| center < root.min[axis]);
            first..centers[axis].partition_point(|&center| center <= root.max[axis])
        });
        self.visit_windows(Cell::ROOT, inside, &centers, &mut |[columns, rows], value| {
            let color = color(value);
            rows.for_each(|row| pixels[row * width..][columns.clone()].fill(color));
        });
    }

    /// Gives `visit` the columns and rows whose centres are in each leaf below `cell`, and the leaf's value.
    fn visit_windows(
        &self,
        cell: Cell<2>,
        window: [Range<usize>; 2],
        centers: &[Vec<f32>; 2],
        visit: &mut impl FnMut([Range<usize>; 2], u16),
    ) {
        if window.iter().any(Range::is_empty) {
            return;
        }
        if self.is_leaf(cell) {
            return visit(window, self.leaf_value(cell));
        }
        let middle = self.bounds(cell).center;
        let halves: [_; 2] = array::from_fn(|axis| {
            let Range { start, end } = window[axis];
            let cut = start + centers[axis][start..end].partition_point(|&center| center <= middle[axis]);
            [start..cut, cut..end]
        });
        for child in self.children(cell) {
            let window = array::from_fn(|axis| halves[axis][child.coordinates[axis] as usize & 1].clone());
            self.visit_windows(child, window, centers, visit);
        }
    }
}
