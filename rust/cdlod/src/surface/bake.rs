//! The whole map as one mesh, at an even level of detail.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use super::triangle::Triangle;
use super::{Frame, Heightfield, SampleRect, Samples};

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
        quads_at(self.size(), level)
    }

    /// The mesh through every 2^`level`th sample, and the last column and row, with heights times `height_scale`.
    pub fn bake(&self, level: u32, height_scale: f32) -> BakedMesh {
        bake(self, &Frame::of(self, height_scale), level)
    }
}

/// [`Heightfield::bake`] for any map.
pub fn bake(field: &impl Samples, frame: &Frame, level: u32) -> BakedMesh {
    let last = frame.cells;
    let step = 1 << level.min(last.max_element().ilog2() + 1);
    let quads = quads_at(field.size(), level);
    let sample_of = |vertex: UVec2| (vertex * step).min(last);
    let samples = || SampleRect::new(UVec2::ZERO, quads + 1).samples().map(sample_of);
    let triangles = SampleRect::new(UVec2::ZERO, quads).samples().flat_map(Triangle::pair).map(Triangle::corners);
    let solid = triangles.filter(|corners| !corners.iter().any(|&vertex| field.is_hole(sample_of(vertex))));
    BakedMesh {
        positions: samples().map(|sample| frame.local(sample.as_dvec2(), field.filled_sample(sample))).collect(),
        normals: samples().map(|sample| upward_at(field, sample, step, frame.scale()).normalize_or(Vec3::Y)).collect(),
        uvs: samples().map(|sample| sample.as_vec2() / last.as_vec2()).collect(),
        indices: solid.flatten().map(|vertex| vertex.y * (quads.x + 1) + vertex.x).collect(),
    }
}

fn quads_at(size: UVec2, level: u32) -> UVec2 {
    ((size - 2) >> level.min(31)) + 1
}

/// The normal at a sample from the heights `reach` samples to each side, or at the border, scaled so that its y is 1.
/// `scale` is the size of a column, of a unit of height, and of a row.
pub(crate) fn upward_at(field: &impl Samples, sample: UVec2, reach: u32, scale: Vec3) -> Vec3 {
    let slopes = UVec2::AXES.map(|axis| {
        let (before, after) = (sample.saturating_sub(axis * reach), (sample + axis * reach).min(field.size() - 1));
        (field.filled_sample(after) - field.filled_sample(before))
            / after.saturating_sub(before).dot(axis).max(1) as f32
    });
    (-Vec2::from(slopes) * scale.y / scale.xz()).extend(1.0).xzy()
}
