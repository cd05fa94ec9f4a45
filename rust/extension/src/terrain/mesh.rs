//! Triangles as an engine mesh.

use glam::{Vec2, Vec3};
use godot::classes::ArrayMesh;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::prelude::*;

use super::headless_meshes;
use crate::convert::{ToEngine, mesh_arrays};

/// The most quads that one call turns into triangles: those of a 4,097 x 4,097 map, which take over a gigabyte.
pub const MAX_QUADS: usize = 4096 * 4096;

/// A mesh of one surface, or of none if there are no indices, since the engine refuses an empty one.
pub fn array_mesh(positions: &[Vec3], normals: &[Vec3], uvs: &[Vec2], indices: &[u32]) -> Gd<ArrayMesh> {
    let mut mesh = ArrayMesh::new_gd();
    if indices.is_empty() {
        return mesh;
    }
    let vectors = |vectors: &[Vec3]| PackedVector3Array::from_iter(vectors.iter().map(|vector| vector.engine()));
    let arrays = mesh_arrays([
        (ArrayType::VERTEX, vectors(positions).to_variant()),
        (ArrayType::NORMAL, vectors(normals).to_variant()),
        (ArrayType::TEX_UV, PackedVector2Array::from_iter(uvs.iter().map(|uv| uv.engine())).to_variant()),
        (ArrayType::INDEX, PackedInt32Array::from(bytemuck::cast_slice(indices)).to_variant()),
    ]);
    headless_meshes::add(&mesh);
    mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
    mesh
}
