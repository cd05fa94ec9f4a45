//! Short paths through empty leaves, with nothing baked.
//!
//! A fine lattice of points is laid over the tree, and a point is free if it keeps the radius from every solid leaf
//! (`space`, `halo`). As the search reaches them, free points are grouped into `rooms`, which are large in the open. An
//! any-angle `search` goes from room to room, and its path is then pulled tight (`tighten`).

mod brick;
mod halo;
mod rooms;
mod search;
mod sight;
mod space;
mod tighten;

use std::array;

use self::rooms::Rooms;
use self::space::Space;
use crate::{Error, Limits, Tree};

/// A place in steps of the lattice from the root's lowest corner. Lattice points are at the halves.
type Point<const D: usize> = [f64; D];

impl<const D: usize> Tree<D> {
    /// A short path from `from` to `to`, both included, through leaves of value 0, that keeps `radius` from all others.
    /// It is empty if there is none, or if an end is outside the root or too near a solid leaf.
    ///
    /// A path is found whenever there is one with half a finest cell to spare. That is a cell at the depth of `limits`
    /// or the deepest in the tree, but counts as no smaller than a sixteenth of `radius`.
    ///
    /// # Errors
    /// [`Error::SearchTooLarge`] if the search would have to hold more than two million places.
    pub fn find_path(
        &self,
        limits: Limits,
        from: impl Into<[f32; D]>,
        to: impl Into<[f32; D]>,
        radius: f32,
    ) -> Result<Vec<[f32; D]>, Error> {
        let (from, to, root) = (from.into(), to.into(), self.root_bounds().region);
        if !(root.contains(from) && root.contains(to) && radius >= 0.0) {
            return Ok(Vec::new());
        }
        let trip = distance(from.map(f64::from), to.map(f64::from));
        let space = Space::new(self, limits.maximum_depth, radius, trip);
        let [start, goal] = [from, to].map(|end| space.to_lattice(end));
        if space.sees(start, goal) {
            return Ok(vec![from, to]);
        }
        let Some((first, last)) = space.way_in(start).zip(space.way_in(goal)) else { return Ok(Vec::new()) };
        let Some(between) = search::shortest(Rooms::new(&space, [first, last]))? else { return Ok(Vec::new()) };

        let path = tighten::tighten(&space, [vec![start], between, vec![goal]].concat());
        let turns = path[1..path.len() - 1].iter().map(|&turn| space.to_world(turn));
        let mut path: Vec<_> = [from].into_iter().chain(turns).chain([to]).collect();
        if from != to {
            path.dedup();
        }
        Ok(path)
    }
}

fn distance<const D: usize>(a: Point<D>, b: Point<D>) -> f64 {
    (0..D).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f64>().sqrt()
}

fn lerp<const D: usize>(a: Point<D>, b: Point<D>, share: f64) -> Point<D> {
    array::from_fn(|axis| a[axis] + (b[axis] - a[axis]) * share)
}

/// The point between `a` and `b` that is nearest to `point`.
fn nearest_on<const D: usize>(a: Point<D>, b: Point<D>, point: Point<D>) -> Point<D> {
    let dot = |other: Point<D>| (0..D).map(|axis| (other[axis] - a[axis]) * (b[axis] - a[axis])).sum::<f64>();
    if a == b { a } else { lerp(a, b, (dot(point) / dot(b)).clamp(0.0, 1.0)) }
}
