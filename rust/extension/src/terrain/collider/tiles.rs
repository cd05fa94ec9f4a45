//! The tiles' shapes on the physics server.

use std::collections::HashMap;

use glam::UVec2;
use godot::classes::physics_server_3d::BodyState;
use godot::classes::{BoxShape3D, PhysicsServer3D, PhysicsShapeQueryParameters3D};
use godot::prelude::*;
use quadland_cdlod::HeightRange;
use quadland_terrain::Snapshot;
use quadland_terrain::collision::{Coverage, Recipe, Shape, Tiling};

use super::bodies::{Bodies, BodySettings};
use crate::convert::{ToEngine, aabb, packed_from};
use crate::terrain::physics_rid::PhysicsRid;

/// The most shapes that are found over one edited tile.
const MAX_SLEEPERS: i32 = 2048;

/// Making more cells than these solid at once, in all or as triangles, stalls the game and earns a warning.
const MANY_CELLS: usize = 4096 * 4096;
const MANY_TRIANGLE_CELLS: usize = 256 * 256;

#[derive(Clone, Copy, PartialEq)]
enum ShapeKind {
    HeightMap,
    Triangles,
}

struct Tile {
    /// `None` if it is all hole.
    shape: Option<(ShapeKind, PhysicsRid)>,
    heights: HeightRange,
}

/// The collision tiles of one terrain.
pub struct Tiles {
    // Declared first, to be dropped first: freeing a shape that is still on a body makes the server rebuild the body.
    pub bodies: Bodies,
    tiles: HashMap<UVec2, Tile>,
    tiling: Tiling,
    /// Local boxes round ground that has moved from under whatever slept on it.
    disturbed: Vec<Aabb>,
    has_warned: bool,
}

impl Tiles {
    pub fn new(owner: InstanceId, settings: BodySettings, recipe: Recipe) -> Self {
        let (bodies, tiling) = (Bodies::new(owner, settings, recipe), Tiling::new(recipe));
        Self { bodies, tiles: HashMap::new(), tiling, disturbed: Vec::new(), has_warned: false }
    }

    /// Rebuilds the tiles that edits have touched, and adds and drops tiles to meet `coverage`.
    pub fn update(&mut self, map: &Snapshot, recipe: Recipe, coverage: Coverage) {
        let steps = self.tiling.update(map, recipe, coverage);
        if steps.starts_over {
            let boxes = self.tiles.iter().map(|(&at, tile)| aabb(self.bodies.recipe().local_box(at, tile.heights)));
            self.disturbed.extend(boxes.reduce(|all, one| all.merge(one)));
            self.bodies.start_over(recipe);
            self.tiles.clear();
        }
        for tile in steps.dropped {
            if let Some((_, shape)) = self.tiles.remove(&tile).and_then(|tile| tile.shape) {
                self.bodies.remove(tile, shape);
            }
        }

        let tile_cells = recipe.tile_side().pow(2) as usize;
        if steps.added.len() * tile_cells > MANY_CELLS {
            self.warn_of_cost("it covers more than 4,096 x 4,096 cells");
        }
        steps.edited.iter().chain(&steps.added).for_each(|&tile| self.build(map, tile));
        let is_triangles = |tile: &&UVec2| matches!(self.tiles[*tile].shape, Some((ShapeKind::Triangles, _)));
        if steps.added.iter().filter(is_triangles).count() * tile_cells > MANY_TRIANGLE_CELLS {
            self.warn_of_cost(
                "much of the ground has holes or is too steep for Jolt's height maps, and needs triangles",
            );
        }
        self.bodies.settle();
    }

    /// Wakes the bodies that slept on ground that has changed. Jolt would leave them hanging over a crater.
    /// The space may only be queried during a physics frame.
    pub fn wake_sleepers(&mut self) {
        if self.disturbed.is_empty() {
            return;
        }
        let mut server = PhysicsServer3D::singleton();
        let &BodySettings { space, transform, .. } = self.bodies.settings();
        let Some(mut state) = server.space_get_direct_state(space) else { return };
        let mut shape = BoxShape3D::new_gd();
        let mut query = PhysicsShapeQueryParameters3D::new_gd();
        query.set_shape(&shape);
        query.set_exclude(&self.bodies.rids().collect());
        for local in self.disturbed.drain(..) {
            let area = (transform * local).grow(0.25);
            shape.set_size(area.size);
            query.set_transform(Transform3D::IDENTITY.translated(area.center()));
            for hit in state.intersect_shape_ex(&query).max_results(MAX_SLEEPERS).done().iter_shared() {
                if let Some(body) = hit.get("rid").and_then(|rid| rid.try_to::<Rid>().ok()) {
                    server.body_set_state(body, BodyState::SLEEPING, &false.to_variant());
                }
            }
        }
    }

    fn warn_of_cost(&mut self, reason: &str) {
        if !std::mem::replace(&mut self.has_warned, true) {
            godot_warn!(
                "CdlodTerrain: collision is slow to build, because {reason}. Before the terrain enters the tree, set \
                 collision_radius to the distance round the player that must be solid."
            );
        }
    }

    /// Makes a tile, or makes it anew. A shape of the right kind is kept, and so is its place on its body.
    fn build(&mut self, map: &Snapshot, tile: UVec2) {
        let recipe = *self.bodies.recipe();
        let old = self.tiles.remove(&tile);
        self.disturbed.extend(old.as_ref().map(|old| aabb(recipe.local_box(tile, old.heights))));
        let mut old_shape = old.and_then(|old| old.shape);
        let (shape, heights) = recipe.shape(map, tile);
        let shape = shape.map(server_data).map(|(kind, data)| {
            let mut server = PhysicsServer3D::singleton();
            let kept = old_shape.take_if(|(old_kind, _)| *old_kind == kind);
            let is_new = kept.is_none();
            let shape = match (kept, kind) {
                (Some((_, shape)), _) => shape,
                (None, ShapeKind::HeightMap) => PhysicsRid(server.heightmap_shape_create()),
                (None, ShapeKind::Triangles) => PhysicsRid(server.concave_polygon_shape_create()),
            };
            server.shape_set_data(shape.0, &data.to_variant());
            if is_new {
                self.bodies.add(tile, shape.0);
            }
            (kind, shape)
        });
        if let Some((_, unused)) = old_shape {
            self.bodies.remove(tile, unused);
        }
        self.tiles.insert(tile, Tile { shape, heights });
    }
}

fn server_data(shape: Shape) -> (ShapeKind, VarDictionary) {
    match shape {
        Shape::HeightMap { size, heights, range } => {
            let data = vdict! {
                "width" => size.x,
                "depth" => size.y,
                "heights" => &PackedFloat32Array::from(heights.as_slice()),
                "min_height" => range.min,
                "max_height" => range.max,
            };
            (ShapeKind::HeightMap, data)
        }
        Shape::Triangles(corners) => {
            let faces = packed_from(corners.len(), corners.iter().map(|corner| corner.engine()));
            // Height maps are solid from below too.
            (ShapeKind::Triangles, vdict! { "faces" => &faces, "backface_collision" => true })
        }
    }
}
