//! The shapes of fills, other than pictures.

use super::{Cover, Shape};
use crate::{Bounds, Region};

/// A closed disc or ball.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ball<const D: usize> {
    /// Its middle.
    pub center: [f32; D],
    /// How far it reaches.
    pub radius: f32,
}

impl<const D: usize> Ball<D> {
    fn reaches(&self, offset: impl Fn(usize) -> f64) -> bool {
        self.radius >= 0.0 && (0..D).map(|axis| offset(axis).powi(2)).sum::<f64>() <= f64::from(self.radius).powi(2)
    }

    fn offset(&self, point: [f32; D], axis: usize) -> f64 {
        (f64::from(point[axis]) - f64::from(self.center[axis])).abs()
    }
}

impl<const D: usize> Shape<D> for Ball<D> {
    type Near = ();

    fn anywhere(&self) {}

    fn cover(&self, Bounds { region, .. }: &Bounds<D>, (): &()) -> Cover<()> {
        if !self.covers_point(region.nearest_to(self.center), &()) {
            Cover::None
        } else if self.reaches(|axis| self.offset(region.min, axis).max(self.offset(region.max, axis))) {
            Cover::All
        } else {
            Cover::Part(())
        }
    }

    fn covers_point(&self, point: [f32; D], (): &()) -> bool {
        self.reaches(|axis| self.offset(point, axis))
    }
}

impl<const D: usize> Shape<D> for Region<D> {
    type Near = ();

    fn anywhere(&self) {}

    fn cover(&self, Bounds { region, .. }: &Bounds<D>, (): &()) -> Cover<()> {
        if self.contains(region.min) && self.contains(region.max) {
            Cover::All
        } else if (0..D).all(|axis| self.min[axis] < region.max[axis] && region.min[axis] < self.max[axis]) {
            Cover::Part(())
        } else {
            Cover::None
        }
    }

    fn covers_point(&self, point: [f32; D], (): &()) -> bool {
        self.contains(point)
    }
}

/// The inside of a closed line through these corners, in either order. Where it crosses itself, a point is inside if
/// a ray from there crosses it an odd number of times.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Polygon<'a>(pub &'a [[f32; 2]]);

/// The edges that matter to a ray towards +x from a point in some cell.
pub struct NearEdges {
    /// Those that only some of the rays cross.
    doubtful: Vec<Edge>,
    /// Whether an odd number of the others are crossed.
    is_odd: bool,
}

/// An edge, with the lesser y first.
#[derive(Clone, Copy)]
struct Edge([[f32; 2]; 2]);

impl Edge {
    /// The edge must not be level.
    fn x_at(self, y: f32) -> f64 {
        let [[x0, y0], [x1, y1]] = self.0.map(|end| end.map(f64::from));
        x0 + (x1 - x0) * ((f64::from(y) - y0) / (y1 - y0))
    }

    fn is_crossed_from(self, [x, y]: [f32; 2]) -> bool {
        (self.0[0][1]..self.0[1][1]).contains(&y) && f64::from(x) < self.x_at(y)
    }
}

impl Shape<2> for Polygon<'_> {
    type Near = NearEdges;

    fn anywhere(&self) -> NearEdges {
        let ends = self.0.iter().zip(self.0.iter().cycle().skip(1));
        let doubtful = ends.map(|(&a, &b)| Edge(if a[1] <= b[1] { [a, b] } else { [b, a] })).collect();
        NearEdges { doubtful, is_odd: false }
    }

    fn cover(&self, cell: &Bounds<2>, near: &NearEdges) -> Cover<NearEdges> {
        let Region { min, max } = cell.region;
        let mut nearer = NearEdges { doubtful: Vec::new(), is_odd: near.is_odd };
        let mut is_crossed = false;
        for &edge in near.doubtful.iter().filter(|Edge([low, high])| min[1] < high[1] && low[1] < max[1]) {
            let Edge([low, high]) = edge;
            let [a, b] = if low[1] == high[1] {
                [low[0], high[0]].map(f64::from)
            } else {
                [low[1].max(min[1]), high[1].min(max[1])].map(|y| edge.x_at(y))
            };
            let is_beyond = a.min(b) >= f64::from(max[0]);
            if is_beyond && low[1] <= min[1] && max[1] <= high[1] {
                nearer.is_odd ^= true;
            } else if a.max(b) > f64::from(min[0]) {
                nearer.doubtful.push(edge);
                is_crossed |= !is_beyond;
            }
        }
        if is_crossed {
            Cover::Part(nearer)
        } else if self.covers_point(cell.center, &nearer) {
            Cover::All
        } else {
            Cover::None
        }
    }

    fn covers_point(&self, point: [f32; 2], near: &NearEdges) -> bool {
        near.doubtful.iter().fold(near.is_odd, |is_odd, edge| is_odd ^ edge.is_crossed_from(point))
    }
}
