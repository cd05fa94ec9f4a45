//! The morphed mesh of a patch. `cdlod_vertex` in `cdlod.gdshaderinc` is its twin: change both or neither.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use super::{Camera, Cdlod, Patch, morph_at};
use crate::surface::{Samples, upward_at};
use crate::{Heightfield, SampleRect};

/// The ground of one patch, morphed for one camera.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PatchMesh {
    /// The square that it covers.
    pub patch: Patch,
    /// Columns and rows of quads: `patch_size`, or fewer at the region's far edges.
    pub quads: UVec2,
    /// The `quads + 1` columns and rows of vertices, row by row.
    pub positions: Vec<Vec3>,
    /// A unit normal for each vertex, from the full-detail heights.
    pub normals: Vec<Vec3>,
    /// Each vertex's place on the whole region, from (0, 0) to (1, 1).
    pub uvs: Vec<Vec2>,
    /// Three vertices for each triangle, clockwise from above. Triangles with a corner in a hole are left out.
    pub indices: Vec<u32>,
}

/// The triangles of a grid of `quads`, whose vertices are numbered row by row.
///
/// They run clockwise from above, and split each quad from (x + 1, z) to (x, z + 1), as the physics engines do.
pub fn grid_indices(quads: UVec2) -> impl Iterator<Item = [u32; 3]> {
    let width = quads.x + 1;
    SampleRect::new(UVec2::ZERO, quads).samples().flat_map(move |quad| {
        let first = quad.y * width + quad.x;
        [[first, first + 1, first + width], [first + 1, first + width + 1, first + width]]
    })
}

/// A vertex on its way from one sample to another.
struct Slide {
    from: UVec2,
    to: UVec2,
    progress: f32,
}

impl Slide {
    fn mix(&self, value_at: impl Fn(UVec2) -> Vec3) -> Vec3 {
        let from = value_at(self.from);
        if self.from == self.to { from } else { from + (value_at(self.to) - from) * self.progress }
    }
}

impl Cdlod {
    /// The mesh of every square, in the order of [`Self::select`]. Together they are watertight.
    ///
    /// The first sample, at height 0, lies at `origin`. Samples are the elevation's cell size apart, and heights are
    /// multiplied by `vertical_scale`.
    pub fn build_meshes(
        &self,
        camera: Camera,
        elevation: &Heightfield,
        origin: Vec3,
        vertical_scale: f32,
    ) -> Vec<PatchMesh> {
        let scale = Vec3::new(elevation.cell_size().x, vertical_scale, elevation.cell_size().y);
        let build = |patch| self.build_mesh(patch, &camera, elevation, origin, scale);
        self.select(camera).into_iter().map(build).collect()
    }

    /// One mesh, on any map. The camera's anchor lies at `origin`, and `scale` is that of a column, a height and a row.
    #[doc(hidden)]
    pub fn build_mesh(
        &self,
        patch: Patch,
        camera: &Camera,
        field: &impl Samples,
        origin: Vec3,
        scale: Vec3,
    ) -> PatchMesh {
        let step = 1 << patch.level;
        // An odd last column slides away from the edge, so an even one must follow it and stay there.
        let quads = UVec2::new(patch.size.x.div_ceil(step).next_multiple_of(2), patch.size.y.div_ceil(step));
        let vertices = SampleRect::new(UVec2::ZERO, quads + 1).samples();
        let slides: Vec<_> = vertices.map(|vertex| self.slide(&patch, vertex, camera)).collect();

        let point_at = |sample: UVec2| (sample.as_vec2() - camera.anchor).extend(field.filled_sample(sample)).xzy();
        let points: Vec<_> = slides.iter().map(|slide| slide.mix(point_at)).collect();
        let normal_of =
            |slide: &Slide| slide.mix(|at| upward_at(field, at, field.spacing(), scale)).normalize_or(Vec3::Y);
        let is_missing = |&vertex: &u32| {
            let slide = &slides[vertex as usize];
            field.is_hole(slide.from) || field.is_hole(slide.to)
        };
        PatchMesh {
            patch,
            quads,
            positions: points.iter().map(|&point| origin + point * scale).collect(),
            normals: slides.iter().map(normal_of).collect(),
            uvs: points.iter().map(|point| (point.xz() + camera.anchor) / self.region.cells().as_vec2()).collect(),
            indices: grid_indices(quads).filter(|corners| !corners.iter().any(is_missing)).flatten().collect(),
        }
    }

    /// Odd vertices slide towards -x and +z, along the quads' diagonals, until they meet even ones.
    ///
    /// The target is found on the unclipped grid, and both ends are clamped afterwards. Any other order flips slivers
    /// or opens seams at the region's edge.
    fn slide(&self, patch: &Patch, vertex: UVec2, camera: &Camera) -> Slide {
        let sample_of = |vertex: UVec2| (patch.origin + (vertex << patch.level)).min(self.region.cells());
        let from = sample_of(vertex);
        let to = sample_of(UVec2::new(vertex.x - vertex.x % 2, vertex.y + vertex.y % 2));
        // The ends are exact, so that a vertex that has arrived is bit for bit the coarser patch's.
        match morph_at(camera.distance_to(from.as_vec2()), patch.morph_range) {
            0.0 => Slide { from, to: from, progress: 0.0 },
            1.0 => Slide { from: to, to, progress: 0.0 },
            progress => Slide { from, to, progress },
        }
    }
}
