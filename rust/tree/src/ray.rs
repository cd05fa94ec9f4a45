//! The leaves along a ray.

use crate::{Cell, Layer, Region, Tree};

impl<const D: usize> Tree<D> {
    /// The leaves that a ray crosses or touches, by where it enters them and then by where it leaves them.
    ///
    /// The direction need not be of unit length. A zero direction, or a ray that is not finite, meets nothing.
    pub fn leaves_on_ray(&self, origin: impl Into<[f32; D]>, direction: impl Into<[f32; D]>) -> Vec<Cell<D>> {
        let (origin, direction) = (origin.into(), direction.into());
        if direction == [0.0; D] || !origin.iter().chain(&direction).all(|part| part.is_finite()) {
            return Vec::new();
        }
        let stretch = |cell| clip(origin, direction, self.bounds(cell).region);

        // Visiting children in the ray's order is not enough: along a border, the leaves of two subtrees interleave.
        let mut hits: Vec<_> = self
            .search(Cell::ROOT, Layer::Leaves, |cell| stretch(cell).is_some())
            .filter_map(|leaf| Some((stretch(leaf)?, leaf)))
            .collect();
        hits.sort_by(|(a, _), (b, _)| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
        hits.into_iter().map(|(_, leaf)| leaf).collect()
    }
}

/// Where the ray enters and leaves a box, in lengths of its direction.
fn clip<const D: usize>(origin: [f32; D], direction: [f32; D], region: Region<D>) -> Option<(f64, f64)> {
    let (mut entry, mut exit) = (0.0, f64::INFINITY);
    for axis in 0..D {
        let [low, high] = [region.min[axis], region.max[axis]].map(|side| f64::from(side) - f64::from(origin[axis]));
        let speed = f64::from(direction[axis]);
        if speed != 0.0 {
            let (a, b) = (low / speed, high / speed);
            entry = a.min(b).max(entry);
            exit = a.max(b).min(exit);
        } else if low > 0.0 || high < 0.0 {
            return None;
        }
    }
    (entry <= exit).then_some((entry, exit))
}
