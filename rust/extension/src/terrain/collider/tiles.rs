//! Which tiles exist, and keeping them in step with the map.

use std::collections::{HashMap, HashSet};

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use godot::classes::physics_server_3d::BodyState;
use godot::classes::{BoxShape3D, PhysicsServer3D, PhysicsShapeQueryParameters3D};
use godot::prelude::*;
use quadland_cdlod::{Heightfield, SampleRect};

use super::bodies::{Bodies, BodySettings, PhysicsRid};
use super::shapes::{Recipe, ShapeKind};
use crate::heightmap::{Change, FieldWatcher, WatchedField};

/// How far past the radius a tile is kept, in tiles, so that a target pacing over the limit builds nothing.
const KEEP_MARGIN: f32 = 0.25;

/// The most shapes that are found over one edited tile.
const MAX_SLEEPERS: i32 = 2048;

/// Making more cells than these solid at once, in all or as triangles, stalls the game and earns a warning.
const MANY_CELLS: usize = 4096 * 4096;
const MANY_TRIANGLE_CELLS: usize = 256 * 256;

/// The part of the map that needs collision.
#[derive(PartialEq)]
pub enum Coverage {
    WholeMap,
    /// The targets are local to the node, and the radius is global.
    Near {
        targets: Vec<Vec3>,
        radius: f32,
    },
}

struct Tile {
    /// `None` if it is all hole.
    shape: Option<(ShapeKind, PhysicsRid)>,
    bounds: Aabb,
}

/// The collision tiles of one terrain.
pub struct Tiles {
    // Declared first, to be dropped first: freeing a shape that is still on a body makes the server rebuild the body.
    pub bodies: Bodies,
    tiles: HashMap<UVec2, Tile>,
    watcher: FieldWatcher,
    recipe: Recipe,
    /// The coverage that the tiles meet, and the node's scale at the time.
    covered: Option<(Coverage, Vec3)>,
    /// Local boxes round ground that has moved from under whatever slept on it.
    disturbed: Vec<Aabb>,
    has_warned: bool,
}

impl Tiles {
    pub fn new(owner: InstanceId, settings: BodySettings) -> Self {
        Self {
            bodies: Bodies::new(owner, settings),
            tiles: HashMap::new(),
            watcher: FieldWatcher::default(),
            recipe: Recipe::new(1.0, 1.0),
            covered: None,
            disturbed: Vec::new(),
            has_warned: false,
        }
    }

    /// Rebuilds the tiles that edits have touched, and adds and drops tiles to meet `coverage`.
    pub fn update(&mut self, field: &WatchedField, height_scale: f32, coverage: Coverage) {
        let scale = Vec3::from(self.bodies.settings().transform.basis.to_cols().map(Vector3::length));
        match self.watcher.take_change(field) {
            Change::Everything => self.start_over(Recipe::new(height_scale, scale.y)),
            _ if !self.recipe.suits(height_scale, scale.y) => self.start_over(Recipe::new(height_scale, scale.y)),
            Change::Regions(regions) => {
                let touched = regions.iter().flat_map(|region| region.touched_squares(self.recipe.tile_side).samples());
                let stale: HashSet<UVec2> = touched.filter(|tile| self.tiles.contains_key(tile)).collect();
                stale.into_iter().for_each(|tile| self.build(field, tile));
            }
            Change::Nothing => {}
        }
        // The whole map is the same tiles at any scale.
        let scale = if coverage == Coverage::WholeMap { Vec3::ONE } else { scale };
        let wanted = Some((coverage, scale));
        if self.covered != wanted {
            self.covered = wanted;
            self.cover(field);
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

    fn start_over(&mut self, recipe: Recipe) {
        self.bodies.clear();
        self.disturbed.extend(self.tiles.drain().map(|(_, tile)| tile.bounds).reduce(|all, one| all.merge(one)));
        self.recipe = recipe;
        self.covered = None;
    }

    fn cover(&mut self, field: &Heightfield) {
        let recipe = self.recipe;
        let mut wanted: Vec<UVec2> = match &self.covered {
            Some((Coverage::Near { targets, radius }, scale)) => {
                let near = |margin| {
                    targets
                        .iter()
                        .flat_map(move |&target| tiles_near(field, recipe, target, *radius / scale.xz(), margin))
                };
                let kept: HashSet<UVec2> = near(KEEP_MARGIN).collect();
                for (tile, dropped) in self.tiles.extract_if(|tile, _| !kept.contains(tile)) {
                    if let Some((_, shape)) = dropped.shape {
                        self.bodies.remove(tile, shape);
                    }
                }
                let mut seen = HashSet::new();
                near(0.0).filter(|&tile| seen.insert(tile)).collect()
            }
            _ => recipe.all_tiles(field).samples().collect(),
        };
        wanted.retain(|tile| !self.tiles.contains_key(tile));
        let tile_cells = recipe.tile_side.pow(2) as usize;
        if wanted.len() * tile_cells > MANY_CELLS {
            self.warn_of_cost("it covers more than 4,096 x 4,096 cells");
        }
        wanted.iter().for_each(|&tile| self.build(field, tile));
        let is_triangles = |tile: &&UVec2| matches!(self.tiles[*tile].shape, Some((ShapeKind::Triangles, _)));
        if wanted.iter().filter(is_triangles).count() * tile_cells > MANY_TRIANGLE_CELLS {
            self.warn_of_cost(
                "much of the ground has holes or is too steep for Jolt's height maps, and needs triangles",
            );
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
    fn build(&mut self, field: &Heightfield, tile: UVec2) {
        let old = self.tiles.remove(&tile);
        self.disturbed.extend(old.as_ref().map(|old| old.bounds));
        let mut old_shape = old.and_then(|old| old.shape);
        let shape = self.recipe.shape(field, tile).map(|(kind, data)| {
            let kept = old_shape.take_if(|(old_kind, _)| *old_kind == kind);
            let is_new = kept.is_none();
            let shape = kept.map_or_else(|| kind.create(), |(_, shape)| shape);
            PhysicsServer3D::singleton().shape_set_data(shape.0, &data.to_variant());
            if is_new {
                self.bodies.add(tile, shape.0, self.recipe.place_of(field, tile));
            }
            (kind, shape)
        });
        if let Some((_, unused)) = old_shape {
            self.bodies.remove(tile, unused);
        }
        self.tiles.insert(tile, Tile { shape, bounds: self.recipe.bounds(field, tile) });
    }
}

/// The tiles that reach into the ellipse round `target` whose local radii are `radii` and `margin` tiles more.
fn tiles_near(
    field: &Heightfield,
    recipe: Recipe,
    target: Vec3,
    radii: Vec2,
    margin: f32,
) -> impl Iterator<Item = UVec2> {
    let tile_size = field.cell_size() * recipe.tile_side as f32;
    let centre = target.xz() / tile_size + (field.size() - 1).as_vec2() / (2 * recipe.tile_side) as f32;
    let reach = radii / tile_size + margin;
    let square = SampleRect { start: (centre - reach).as_uvec2(), end: (centre + reach + 1.0).as_uvec2() };
    square.intersection(recipe.all_tiles(field)).samples().filter(move |tile| {
        let nearest = centre.clamp(tile.as_vec2(), tile.as_vec2() + 1.0);
        nearest == centre || ((nearest - centre) / reach).length_squared() <= 1.0
    })
}
