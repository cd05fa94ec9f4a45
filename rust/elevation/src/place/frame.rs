//! A grid's samples in map coordinates, where x is east and y is north.

use glam::{BVec2, DAffine2, DVec2, UVec2};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Frame {
    /// From a column and a row to the place of that sample, which is the centre of its cell.
    pub to_map: DAffine2,
    /// False where the file gives the size of its cells, but no position.
    pub is_anchored: bool,
    /// Whether the samples are points, so that the grid ends at its last one and not half a cell beyond.
    pub is_point: bool,
}

impl Frame {
    /// For a grid that has no frame of its own.
    pub const PIXELS: Self = Self::north_up(DVec2::ZERO, DVec2::ONE).anchored(false);

    /// `first` is the place of the first sample.
    pub const fn new(first: DVec2, column_step: DVec2, row_step: DVec2) -> Self {
        Self { to_map: DAffine2::from_cols(column_step, row_step, first), is_anchored: true, is_point: false }
    }

    pub const fn north_up(first: DVec2, cell: DVec2) -> Self {
        Self::new(first, DVec2::new(cell.x, 0.0), DVec2::new(0.0, -cell.y))
    }

    /// `corner` is the outer corner of the first cell.
    pub fn from_corner(corner: DVec2, column_step: DVec2, row_step: DVec2) -> Self {
        Self::new(corner + (column_step + row_step) / 2.0, column_step, row_step)
    }

    pub const fn anchored(self, is_anchored: bool) -> Self {
        Self { is_anchored, ..self }
    }

    pub fn of_points(self) -> Self {
        Self { is_point: true, ..self }
    }

    /// None if the figures make no sense.
    pub fn checked(self) -> Option<Self> {
        (self.to_map.is_finite() && self.cell_area().is_normal()).then_some(self)
    }

    /// From one column to the next, and from one row to the next.
    pub fn steps(self) -> [DVec2; 2] {
        [self.to_map.matrix2.x_axis, self.to_map.matrix2.y_axis]
    }

    pub fn cell_area(self) -> f64 {
        self.to_map.matrix2.determinant().abs()
    }

    pub fn center(self, size: UVec2) -> DVec2 {
        self.to_map.transform_point2((size.as_dvec2() - 1.0) / 2.0)
    }

    /// The frame whose sample `s` is this one's `first + step * s`.
    pub fn resampled(self, first: DVec2, step: DVec2) -> Self {
        let [column_step, row_step] = self.steps();
        let first = self.to_map.transform_point2(first);
        Self { to_map: DAffine2::from_cols(column_step * step.x, row_step * step.y, first), ..self }
    }

    /// Which axes must be reversed to put north up. A rotated grid stays rotated, but must not come out as its own
    /// mirror image.
    pub fn reversed_axes(self) -> BVec2 {
        let [column_step, row_step] = self.steps();
        let is_mirrored = column_step.x < 0.0;
        BVec2::new(is_mirrored, is_mirrored != (column_step.perp_dot(row_step) > 0.0))
    }

    pub fn turned_north_up(self, size: UVec2) -> Self {
        let pick = |reversed, kept| DVec2::select(self.reversed_axes(), reversed, kept);
        self.resampled(pick(size.as_dvec2() - 1.0, DVec2::ZERO), pick(DVec2::NEG_ONE, DVec2::ONE))
    }
}
