//! Level rectangles, and the squares that tile them.

use glam::{DVec2, IVec2};

/// A level rectangle. It holds its least sides and not its greatest, so neighbours share no point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    /// The least x and z.
    pub min: DVec2,
    /// The greatest x and z.
    pub max: DVec2,
}

impl Area {
    /// The one that reaches so far from its centre.
    pub fn around(centre: DVec2, reach: DVec2) -> Self {
        Self { min: centre - reach, max: centre + reach }
    }

    /// One of the squares of a side that tile the plane.
    pub fn square(index: IVec2, side: f64) -> Self {
        Self { min: index.as_dvec2() * side, max: (index.as_dvec2() + 1.0) * side }
    }

    /// Whether it holds a point.
    #[inline]
    pub fn contains(self, point: DVec2) -> bool {
        (point.cmpge(self.min) & point.cmplt(self.max)).all()
    }

    pub(super) fn is_empty(self) -> bool {
        !self.min.cmplt(self.max).all()
    }

    pub(super) fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub(super) fn grown(self, margin: DVec2) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub(super) fn scaled(self, factor: DVec2) -> Self {
        Self { min: self.min * factor, max: self.max * factor }
    }

    pub(super) fn distance_to(self, point: DVec2) -> f64 {
        point.distance(point.max(self.min).min(self.max))
    }

    /// The first and the last of the squares of a side that it reaches into.
    pub(super) fn corner_squares(self, side: f64) -> [IVec2; 2] {
        [(self.min / side).floor(), (self.max / side).ceil() - 1.0].map(|corner| corner.as_ivec2())
    }

    /// All those squares, row by row.
    pub(super) fn squares(self, side: f64) -> impl Iterator<Item = IVec2> {
        let [first, last] = if self.is_empty() { [IVec2::ONE, IVec2::ZERO] } else { self.corner_squares(side) };
        (first.y..=last.y).flat_map(move |z| (first.x..=last.x).map(move |x| IVec2::new(x, z)))
    }
}
