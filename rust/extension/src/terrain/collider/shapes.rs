//! The physics shape of one tile: a height map where the engine keeps one faithfully, and otherwise triangles.

use glam::{UVec2, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};
use godot::classes::{PhysicsServer3D, ProjectSettings};
use godot::prelude::*;
use quadland_cdlod::{HeightRange, Heightfield, SampleRect};

use super::bodies::PhysicsRid;
use crate::convert::ToEngine;

/// Godot Physics loses a ray that starts a rounding error short of a height map's grid line, and it starts long rays anew on
/// every sixteenth line. So its tiles have no such line inside them, and lie this many cells off the round positions
/// that games cast from.
const GODOT_PHYSICS_SHIFT: f32 = -1.0 / 4096.0;
const GODOT_PHYSICS_TILE_SIDE: u32 = 16;

const JOLT_TILE_SIDE: u32 = 32;

/// How far, in metres, Jolt may move a height before its tile becomes triangles. It leaves room under 5 cm for the node
/// to be scaled up by [`RESCALE_LIMIT`].
const MAX_COMPRESSION_ERROR: f32 = 0.04;

/// How much taller the node may grow before tiles are judged again.
const RESCALE_LIMIT: f32 = 1.2;

#[derive(Clone, Copy, PartialEq)]
pub enum ShapeKind {
    HeightMap,
    Triangles,
}

impl ShapeKind {
    pub fn create(self) -> PhysicsRid {
        let mut server = PhysicsServer3D::singleton();
        PhysicsRid(match self {
            Self::HeightMap => server.heightmap_shape_create(),
            Self::Triangles => server.concave_polygon_shape_create(),
        })
    }
}

/// How heights become shapes. A shape is centred on its tile, with cells of side 1. Its heights are in cell widths, so
/// that with square cells its transform scales evenly.
#[derive(Clone, Copy)]
pub struct Recipe {
    /// Cells along the side of a tile.
    pub tile_side: u32,
    shift: f32,
    height_scale: f32,
    /// The node's vertical scale, if the physics engine compresses height maps.
    compressed_at_scale: Option<f32>,
}

impl Recipe {
    pub fn new(height_scale: f32, vertical_scale: f32) -> Self {
        let engine = ProjectSettings::singleton().get_setting_with_override("physics/3d/physics_engine");
        let is_jolt = engine.to_string().contains("Jolt");
        let (tile_side, shift) =
            if is_jolt { (JOLT_TILE_SIDE, 0.0) } else { (GODOT_PHYSICS_TILE_SIDE, GODOT_PHYSICS_SHIFT) };
        Self { tile_side, shift, height_scale, compressed_at_scale: is_jolt.then_some(vertical_scale) }
    }

    /// Whether shapes made by this recipe are still right for these scales.
    pub fn suits(&self, height_scale: f32, vertical_scale: f32) -> bool {
        self.height_scale == height_scale
            && self.compressed_at_scale.is_none_or(|scale| vertical_scale <= scale * RESCALE_LIMIT)
    }

    /// The kind and the server's data for the shape of `tile`, or `None` if it has no ground.
    pub fn shape(&self, field: &Heightfield, tile: UVec2) -> Option<(ShapeKind, VarDictionary)> {
        let rect = self.samples_of(field, tile);
        let range = field.bounds(rect.start, self.tile_side)?;
        let scale = self.height_scale / field.cell_size().x;
        let mut data = VarDictionary::new();

        // Godot Physics has no holes in its height maps.
        if field.holes_in(rect).next().is_none() {
            let mut heights = field.region(rect).ok()?;
            if self.survives_compression(&heights, rect.size(), range) {
                heights.iter_mut().for_each(|height| *height *= scale);
                let ends = Vec2::new(range.min, range.max) * scale;
                data.set("width", rect.size().x);
                data.set("depth", rect.size().y);
                data.set("heights", &PackedFloat32Array::from(heights.as_slice()));
                data.set("min_height", ends.min_element());
                data.set("max_height", ends.max_element());
                return Some((ShapeKind::HeightMap, data));
            }
        }

        let centre = centre_of(rect);
        let corners = field.triangles(SampleRect { end: rect.end - 1, ..rect }).flatten();
        let point =
            |corner: UVec2| (corner.as_vec2() - centre).extend(field.filled_sample(corner) * scale).xzy().engine();
        let faces: Vec<Vector3> = corners.map(point).collect();
        data.set("faces", &PackedVector3Array::from(faces.as_slice()));
        // Height maps are solid from below too.
        data.set("backface_collision", true);
        (!faces.is_empty()).then_some((ShapeKind::Triangles, data))
    }

    /// The local box round the ground of `tile`.
    pub fn bounds(&self, field: &Heightfield, tile: UVec2) -> Aabb {
        let rect = self.samples_of(field, tile);
        let range = field.bounds(rect.start, self.tile_side).expect("a tile holds a cell");
        let corner = |sample: UVec2, height: f32| local(field, sample.as_vec2()).with_y(height * self.height_scale);
        Aabb::from_position_end(corner(rect.start, range.min).engine(), corner(rect.end - 1, range.max).engine()).abs()
    }

    /// The transform of a tile's shape, within the node.
    pub fn place_of(&self, field: &Heightfield, tile: UVec2) -> Transform3D {
        let origin =
            local(field, centre_of(self.samples_of(field, tile))) + (field.cell_size() * self.shift).extend(0.0).xzy();
        Transform3D::new(Basis::from_scale(field.cell_size().xxy().engine()), origin.engine())
    }

    /// Every tile of the map. Those on its last column and row may be cut short.
    pub fn all_tiles(&self, field: &Heightfield) -> SampleRect {
        SampleRect::new(UVec2::ZERO, (field.size() - 2) / self.tile_side + 1)
    }

    fn samples_of(&self, field: &Heightfield, tile: UVec2) -> SampleRect {
        field.square(tile * self.tile_side, self.tile_side)
    }

    /// Jolt rounds the range of each block of 3 x 3 samples outwards to 16 bits of the tile's range, and each height to
    /// 8 bits of its block's.
    fn survives_compression(&self, heights: &[f32], size: UVec2, tile: HeightRange) -> bool {
        let Some(vertical_scale) = self.compressed_at_scale else { return true };
        let tile_range = tile.max - tile.min;
        let allowed = MAX_COMPRESSION_ERROR / (self.height_scale * vertical_scale).abs();
        let widest_block = allowed * 2.0 * 255.0 - 2.0 * tile_range / 65535.0;
        if tile_range <= widest_block {
            return true;
        }
        // The engine turns the rows over, so blocks may start on any row. They start on even columns.
        let rows: Vec<&[f32]> = heights.chunks_exact(size.x as usize).collect();
        rows.windows(3.min(rows.len())).all(|rows| {
            (0..size.x as usize).step_by(2).all(|first| {
                let block = rows.iter().flat_map(|row| row[first..].iter().take(3));
                let (low, high) = block.fold((f32::MAX, f32::MIN), |(low, high), &at| (low.min(at), high.max(at)));
                high - low <= widest_block
            })
        })
    }
}

fn centre_of(rect: SampleRect) -> Vec2 {
    (rect.start + rect.end - 1).as_vec2() / 2.0
}

/// Where a column and a row lie within the node, at height 0.
fn local(field: &Heightfield, point: Vec2) -> Vec3 {
    ((point - centre_of(field.rect())) * field.cell_size()).extend(0.0).xzy()
}
