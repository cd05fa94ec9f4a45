//! The two triangles of a cell. Every cell is split along (x + 1, z)-(x, z + 1), as the physics engines split theirs.

use glam::{DVec2, UVec2};

use super::{Heightfield, SampleRect};

/// How far outside a triangle, in cells, a point still counts as on it, so that rounding opens no gap along an edge.
const EDGE_TOLERANCE: f64 = 1e-7;

/// Half a cell.
#[derive(Clone, Copy)]
pub(super) struct Triangle {
    pub cell: UVec2,
    /// Whether it is the half with the corner (x + 1, z + 1).
    pub is_far: bool,
}

impl Triangle {
    #[inline]
    pub fn pair(cell: UVec2) -> [Self; 2] {
        [false, true].map(|is_far| Self { cell, is_far })
    }

    /// Clockwise from above, which is the engine's front face.
    #[inline]
    pub fn corners(self) -> [UVec2; 3] {
        let [along_x, along_z] = [self.cell + UVec2::X, self.cell + UVec2::Y];
        if self.is_far { [along_x, self.cell + 1, along_z] } else { [self.cell, along_x, along_z] }
    }

    /// Whether it lies under `point`, a column and a row.
    #[inline]
    pub fn contains(self, point: DVec2) -> bool {
        let within = point - self.cell.as_dvec2();
        let from_right_angle = if self.is_far { 1.0 - within } else { within };
        (from_right_angle.x >= -EDGE_TOLERANCE)
            & (from_right_angle.y >= -EDGE_TOLERANCE)
            & (from_right_angle.element_sum() <= 1.0 + EDGE_TOLERANCE)
    }
}

/// The plane of a triangle, in unscaled heights.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    /// A column and a row at which the height is `height`.
    anchor: DVec2,
    height: f64,
    /// The rise a column and a row.
    pub slope: DVec2,
}

impl Plane {
    #[inline]
    pub fn height_at(self, point: DVec2) -> f64 {
        self.height + self.slope.dot(point - self.anchor)
    }
}

impl Heightfield {
    /// The triangles of the cells whose first samples are in `cells`, clockwise from above. A triangle with a missing
    /// corner is left out.
    pub fn triangles(&self, cells: SampleRect) -> impl Iterator<Item = [UVec2; 3]> {
        let cells = cells.intersection(self.cells());
        cells.samples().flat_map(Triangle::pair).filter(|&triangle| self.is_solid(triangle)).map(Triangle::corners)
    }

    /// The first samples of all cells.
    #[inline]
    pub(super) fn cells(&self) -> SampleRect {
        SampleRect { start: UVec2::ZERO, end: self.size() - 1 }
    }

    /// Written without a branch on the half, which a batch of scattered points could not predict.
    #[inline(always)]
    pub(super) fn plane(&self, triangle: Triangle) -> Plane {
        let far = u32::from(triangle.is_far);
        let right_angle = triangle.cell + far;
        let height = |sample: UVec2| f64::from(self.heights[self.index_of(sample)]);
        let at_right_angle = height(right_angle);
        let end = triangle.cell + (1 - far);
        let slope = (DVec2::new(height(right_angle.with_x(end.x)), height(right_angle.with_y(end.y))) - at_right_angle)
            * (1.0 - 2.0 * f64::from(far));
        Plane { anchor: right_angle.as_dvec2(), height: at_right_angle, slope }
    }

    /// The solid triangle under `point`, a column and a row on the map.
    #[inline]
    pub(super) fn triangle_under(&self, point: DVec2) -> Option<Triangle> {
        let cell = self.cell_under(point);
        let triangle = Triangle { cell, is_far: (point - cell.as_dvec2()).element_sum() > 1.0 };
        if self.is_solid(triangle) { Some(triangle) } else { self.rim_triangle(point) }
    }

    #[inline]
    pub(super) fn cell_under(&self, point: DVec2) -> UVec2 {
        point.as_uvec2().min(self.size() - 2)
    }

    #[inline]
    pub(super) fn is_solid(&self, triangle: Triangle) -> bool {
        !self.has_holes() || !triangle.corners().into_iter().any(|corner| self.holes.contains(self.index_of(corner)))
    }

    /// The rim of a hole belongs to the ground beside it.
    #[cold]
    pub(super) fn rim_triangle(&self, point: DVec2) -> Option<Triangle> {
        let [start, last] = [-EDGE_TOLERANCE, EDGE_TOLERANCE].map(|nudge| self.cell_under(point + nudge));
        let mut triangles = SampleRect { start, end: last + 1 }.samples().flat_map(Triangle::pair);
        triangles.find(|&triangle| triangle.contains(point) && self.is_solid(triangle))
    }
}
