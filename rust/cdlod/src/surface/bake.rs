//! The whole map as one mesh, at an even level of detail.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use super::triangle::Triangle;
use super::{Heightfield, SampleRect};

/// A mesh of the whole map, centred on the origin.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BakedMesh {
    /// A grid of vertices, row by row. Those in holes belong to no triangle.
    pub positions: Vec<Vec3>,
    /// A unit normal for each vertex.
    pub normals: Vec<Vec3>,
    /// Each vertex's place on the map, from (0, 0) to (1, 1).
    pub uvs: Vec<Vec2>,
    /// Three vertices for each triangle, clockwise from above. Triangles with a corner in a hole are left out.
    pub indices: Vec<u32>,
}

impl Heightfield {
    /// The columns and rows of quads in the mesh of [`Self::bake`].
    pub fn quads_at(&self, level: u32) -> UVec2 {
        ((self.size() - 2) >> level.min(31)) + 1
    }

    /// The mesh through every 2^`level`th sample, and the last column and row, with heights times `height_scale`.
    pub fn bake(&self, level: u32, height_scale: f32) -> BakedMesh {
        let step = 1 << level.min(Self::MAX_SIDE.ilog2() + 1);
        let (quads, last) = (self.quads_at(level), self.size() - 1);
        let sample_of = |vertex: UVec2| (vertex * step).min(last);
        let samples = || SampleRect::new(UVec2::ZERO, quads + 1).samples().map(sample_of);
        let scale = self.cell_size().extend(height_scale).xzy();
        let position = |at: UVec2| (at.as_vec2() - last.as_vec2() / 2.0).extend(self.filled_sample(at)).xzy() * scale;
        let triangles = SampleRect::new(UVec2::ZERO, quads).samples().flat_map(Triangle::pair).map(Triangle::corners);
        let solid = triangles.filter(|corners| !corners.iter().any(|&vertex| self.is_hole(sample_of(vertex))));
        BakedMesh {
            positions: samples().map(position).collect(),
            normals: samples().map(|sample| self.upward_at(sample, step, scale).normalize_or(Vec3::Y)).collect(),
            uvs: samples().map(|sample| sample.as_vec2() / last.as_vec2()).collect(),
            indices: solid.flatten().map(|vertex| vertex.y * (quads.x + 1) + vertex.x).collect(),
        }
    }

    /// The normal at a sample from the heights `reach` samples to each side, or at the border, scaled so that its y is 1.
    /// `scale` is the size of a column, of a unit of height, and of a row.
    pub(crate) fn upward_at(&self, sample: UVec2, reach: u32, scale: Vec3) -> Vec3 {
        let slopes = UVec2::AXES.map(|axis| {
            let (before, after) = (sample.saturating_sub(axis * reach), (sample + axis * reach).min(self.size() - 1));
            (self.filled_sample(after) - self.filled_sample(before))
                / after.saturating_sub(before).dot(axis).max(1) as f32
        });
        (-Vec2::from(slopes) * scale.y / scale.xz()).extend(1.0).xzy()
    }
}
