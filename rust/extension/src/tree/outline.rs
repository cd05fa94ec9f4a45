//! The outlines of cells, to draw.

use godot::classes::mesh::ArrayType;
use godot::meta::PackedElement;
use godot::prelude::*;
use quadland_tree::{OcTree, QuadTree, Region, Tree};

use super::limits;
use crate::convert::{mesh_arrays, packed};
use crate::error::Checked;

/// The ends of a cube's edges among its corners: round the bottom, round the top, and between them.
const CUBE_EDGES: [i32; 24] = [0, 1, 1, 2, 2, 3, 3, 0, 4, 5, 5, 6, 6, 7, 7, 4, 0, 4, 1, 5, 2, 6, 3, 7];

/// The two ends of each side of each square.
pub fn square_lines(tree: &QuadTree) -> Checked<PackedVector2Array> {
    eight_points_a_cell(tree, |region| {
        let [south_west, north_west, north_east, south_east] = ring(&region, 1).map(Vector2::from_array);
        [south_west, north_west, north_west, north_east, north_east, south_east, south_east, south_west]
    })
}

/// Mesh arrays that draw the edges of each cube as lines.
pub fn cube_arrays(tree: &OcTree) -> Checked<VarArray> {
    let vertices = eight_points_a_cell(tree, |region| {
        let (ring, heights) = (ring(&region, 2), [region.min[1], region.max[1]]);
        std::array::from_fn(|corner| Vector3::new(ring[corner % 4][0], heights[corner / 4], ring[corner % 4][1]))
    })?;
    let indices = packed(tree.cell_count() * CUBE_EDGES.len(), |indices| {
        for (cube, first_vertex) in indices.as_chunks_mut().0.iter_mut().zip((0..).step_by(8)) {
            *cube = CUBE_EDGES.map(|corner| first_vertex + corner);
        }
    });
    Ok(line_arrays(&vertices, Some(&indices)))
}

pub fn line_arrays(vertices: &PackedVector3Array, indices: Option<&PackedInt32Array>) -> VarArray {
    let indices = indices.map_or_else(Variant::nil, ToGodot::to_variant);
    mesh_arrays([(ArrayType::VERTEX, vertices.to_variant()), (ArrayType::INDEX, indices)])
}

/// The south-west, north-west, north-east and south-east corners, as x and the axis that points north.
fn ring<const D: usize>(Region { min, max }: &Region<D>, north: usize) -> [[f32; 2]; 4] {
    [[min[0], min[north]], [min[0], max[north]], [max[0], max[north]], [max[0], min[north]]]
}

fn eight_points_a_cell<const D: usize, V: PackedElement>(
    tree: &Tree<D>,
    points: impl Fn(Region<D>) -> [V; 8],
) -> Checked<PackedArray<V>> {
    limits::items::<[V; 8]>("the answer", tree.cell_count())?;
    Ok(packed(8 * tree.cell_count(), |slots| {
        for (slot, cell) in slots.as_chunks_mut().0.iter_mut().zip(tree.cells()) {
            *slot = points(tree.bounds(cell).region);
        }
    }))
}
