//! The one place that says where a map's samples lie in its node's local space.

use glam::{Affine3A, DAffine3, DVec2, IVec2, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::{HeightRange, Heightfield};

/// A map is centred on its node, and then slid by `origin_cell`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// Columns and rows of cells.
    pub cells: UVec2,
    /// The distance between samples along x and along z.
    pub cell_size: Vec2,
    /// What every height is multiplied by.
    pub height_scale: f32,
    /// How many cells from the map's centre the node is, within ±2^24.
    pub origin_cell: IVec2,
}

impl Frame {
    pub(crate) fn of(field: &Heightfield, height_scale: f32) -> Self {
        Self { cells: field.size() - 1, cell_size: field.cell_size(), height_scale, origin_cell: IVec2::ZERO }
    }

    /// The column and row at the node's origin.
    #[inline]
    pub fn centre(&self) -> DVec2 {
        self.cells.as_dvec2() / 2.0 + self.origin_cell.as_dvec2()
    }

    /// The sample at the node's origin, or half a cell before it. Take it from a sample before that becomes an `f32`.
    pub fn anchor(&self) -> IVec2 {
        (self.cells / 2).as_ivec2() + self.origin_cell
    }

    /// The local size of a column, a unit of height and a row.
    pub fn scale(&self) -> Vec3 {
        self.cell_size.extend(self.height_scale).xzy()
    }

    /// Where a column and a row lie, at an unscaled height.
    #[inline]
    pub fn local(&self, point: DVec2, height: f32) -> Vec3 {
        ((point - self.centre()) * self.cell_size.as_dvec2()).as_vec2().extend(height * self.height_scale).xzy()
    }

    /// Where the [`Self::anchor`] lies, at height 0.
    pub fn local_anchor(&self) -> Vec3 {
        self.local(self.anchor().as_dvec2(), 0.0)
    }

    /// The least and the greatest corner of the box round the ground between two samples.
    pub fn local_box(&self, first: UVec2, last: UVec2, heights: HeightRange) -> [Vec3; 2] {
        let (first, last) = (self.local(first.as_dvec2(), heights.min), self.local(last.as_dvec2(), heights.max));
        [first.min(last), first.max(last)]
    }

    /// The column and row under a local position.
    pub fn point(&self, local: Vec3) -> DVec2 {
        local.xz().as_dvec2() / self.cell_size.as_dvec2() + self.centre()
    }

    /// From a column, a local height and a row to the world, for a node at `transform`.
    #[inline]
    pub fn grid_to_world(&self, transform: Affine3A) -> DAffine3 {
        let cell = self.cell_size.as_dvec2();
        let mut to_world = transform.as_daffine3();
        to_world.translation = to_world.transform_point3((-self.centre() * cell).extend(0.0).xzy());
        to_world.matrix3.x_axis *= cell.x;
        to_world.matrix3.z_axis *= cell.y;
        to_world
    }
}
