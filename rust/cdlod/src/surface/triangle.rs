//! The two triangles of a cell. Every cell is split along (x + 1, z)-(x, z + 1), as the physics engines split theirs.

use glam::{DVec2, UVec2};

use super::{Ground, Heightfield, SampleRect};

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

    /// The same plane in the whole map, of which its page starts at `first`.
    #[inline]
    pub fn moved(self, first: DVec2) -> Self {
        Self { anchor: self.anchor + first, ..self }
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

    /// The triangle under `point`, a column and a row on the map. It may have a corner in a hole.
    #[inline]
    pub(super) fn triangle_under(&self, point: DVec2) -> Triangle {
        let cell = self.cell_at(point);
        Triangle { cell, is_far: (point - cell.as_dvec2()).element_sum() > 1.0 }
    }

    #[inline]
    pub(super) fn is_solid(&self, triangle: Triangle) -> bool {
        !self.has_holes() || !triangle.corners().into_iter().any(|corner| self.holes.contains(self.index_of(corner)))
    }
}

/// The rim of a hole belongs to the ground beside it, which may be on another page.
#[cold]
pub(super) fn rim_plane<G: Ground>(ground: &G, point: DVec2) -> Option<Plane> {
    let [start, last] = [-EDGE_TOLERANCE, EDGE_TOLERANCE].map(|nudge| ground.cell_at(point + nudge));
    let triangles = SampleRect { start, end: last + 1 }.samples().flat_map(Triangle::pair);
    triangles.filter(|triangle| triangle.contains(point)).find_map(|triangle| {
        let (page, first) = ground.ground_at(triangle.cell);
        let within = Triangle { cell: triangle.cell - first, ..triangle };
        page.is_solid(within).then(|| page.plane(within).moved(first.as_dvec2()))
    })
}
