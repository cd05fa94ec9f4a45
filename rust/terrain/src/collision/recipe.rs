//! The shape of one tile: a height map where the physics engine keeps one faithfully, and otherwise triangles.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use quadland_cdlod::internal::{Frame, Ground};
use quadland_cdlod::{HeightRange, SampleRect};

use crate::{PAGE_SIDE, Snapshot};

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

/// The physics engine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Physics {
    /// Godot Physics, or any that we do not know.
    Godot,
    /// Jolt, which compresses height maps.
    Jolt,
}

/// A shape is centred on its tile, with cells of side 1. Its heights are in cell widths, so that with square cells its
/// transform scales evenly.
#[derive(Debug, PartialEq)]
pub enum Shape {
    /// A grid with no holes.
    HeightMap {
        /// Columns and rows of samples.
        size: UVec2,
        /// Row by row.
        heights: Vec<f32>,
        /// The lowest and the highest.
        range: HeightRange,
    },
    /// Three corners for each triangle.
    Triangles(Vec<Vec3>),
}

/// How heights become shapes.
#[derive(Clone, Copy)]
pub struct Recipe {
    /// Where the map lies in its node.
    pub frame: Frame,
    physics: Physics,
    /// The node's own.
    vertical_scale: f32,
}

impl Recipe {
    /// The recipe for a node that is scaled upwards by `vertical_scale`.
    pub fn new(physics: Physics, frame: Frame, vertical_scale: f32) -> Self {
        Self { frame, physics, vertical_scale }
    }

    /// Cells along the side of a tile.
    pub fn tile_side(&self) -> u32 {
        if self.physics == Physics::Jolt { JOLT_TILE_SIDE } else { GODOT_PHYSICS_TILE_SIDE }
    }

    /// The shape of a tile, or `None` if it has no ground; and the heights that it spans. Its page is fetched if it must be.
    pub fn shape(&self, map: &Snapshot, tile: UVec2) -> (Option<Shape>, HeightRange) {
        let samples = self.samples_of(tile);
        let index = samples.start / PAGE_SIDE;
        let (page, rect) = (map.page(index), samples.relative_to(index * PAGE_SIDE));
        let range = page.bounds(rect.start, self.tile_side()).expect("a tile holds a cell");
        let scale = self.frame.height_scale / self.frame.cell_size.x;

        // Godot Physics has no holes in its height maps.
        if page.holes_in(rect).next().is_none() {
            let mut heights = page.region(rect).expect("a tile lies on one page");
            if self.survives_compression(&heights, rect.size(), range) {
                heights.iter_mut().for_each(|height| *height *= scale);
                let scaled = HeightRange::at(range.min * scale).union(HeightRange::at(range.max * scale));
                return (Some(Shape::HeightMap { size: rect.size(), heights, range: scaled }), range);
            }
        }
        let corners = page.triangles(SampleRect { end: rect.end - 1, ..rect }).flatten();
        let point =
            |corner: UVec2| (corner.as_vec2() - centre_of(rect)).extend(page.filled_sample(corner) * scale).xzy();
        let faces: Vec<_> = corners.map(point).collect();
        ((!faces.is_empty()).then_some(Shape::Triangles(faces)), range)
    }

    /// Where a tile's first sample lies in the node, at height 0.
    pub fn corner_of(&self, tile: UVec2) -> Vec3 {
        self.frame.local((tile * self.tile_side()).as_dvec2(), 0.0)
    }

    /// Where a tile's shape lies from the corner of the tile `first`. That stays small however far out they are.
    pub fn offset_of(&self, tile: UVec2, first: UVec2) -> Vec3 {
        let shift = if self.physics == Physics::Jolt { 0.0 } else { GODOT_PHYSICS_SHIFT };
        let centre = centre_of(self.samples_of(tile).relative_to(first * self.tile_side()));
        ((centre + shift) * self.frame.cell_size).extend(0.0).xzy()
    }

    /// The local box round a tile that spans `heights`.
    pub fn local_box(&self, tile: UVec2, heights: HeightRange) -> [Vec3; 2] {
        let samples = self.samples_of(tile);
        self.frame.local_box(samples.start, samples.end - 1, heights)
    }

    /// Whether shapes made by this recipe are right for `other` too. Sliding the map only moves them.
    pub(super) fn suits(&self, other: &Self) -> bool {
        self.frame == Frame { origin_cell: self.frame.origin_cell, ..other.frame }
            && (self.physics != Physics::Jolt || other.vertical_scale <= self.vertical_scale * RESCALE_LIMIT)
    }

    /// Every tile of the map. Those on its last column and row may be cut short.
    pub(super) fn all_tiles(&self) -> SampleRect {
        SampleRect::new(UVec2::ZERO, (self.frame.cells - 1) / self.tile_side() + 1)
    }

    fn samples_of(&self, tile: UVec2) -> SampleRect {
        let start = tile * self.tile_side();
        SampleRect { start, end: (start + self.tile_side()).min(self.frame.cells) + 1 }
    }

    /// Jolt rounds the range of each block of 3 x 3 samples outwards to 16 bits of the tile's range, and each height to
    /// 8 bits of its block's.
    fn survives_compression(&self, heights: &[f32], size: UVec2, tile: HeightRange) -> bool {
        let tile_range = tile.max - tile.min;
        let allowed = MAX_COMPRESSION_ERROR / (self.frame.height_scale * self.vertical_scale).abs();
        let widest_block = allowed * 2.0 * 255.0 - 2.0 * tile_range / 65535.0;
        if self.physics != Physics::Jolt || tile_range <= widest_block {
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
