//! Hands the ground, and what stands on it, to the engine's navigation baker.
//!
//! gdext keeps the navigation classes behind a feature, so they are called by name.

use std::sync::Mutex;

use glam::{Vec3, Vec3Swizzles};
use godot::classes::{Engine, Geometry2D};
use godot::prelude::*;
use quadland_terrain::Ground;

use super::CdlodTerrain;
use super::registry::PlacedMap;
use crate::convert::{ToEngine, ToGlam, aabb};
use crate::error::{Checked, attempt, require};
use crate::ffi::by_name;
use crate::locks::lock;

/// The most cells in one bake: 2,048 x 2,048, whose triangles take 400 MB in the engine.
const MOST_CELLS: usize = 1 << 22;

/// The triangles that are handed over at a time.
const BATCH: usize = 1 << 16;

/// `NavigationMesh.PARSED_GEOMETRY_MESH_INSTANCES`, which has no use for the collision mask.
const MESH_INSTANCES: i64 = 0;

/// The engine shows it every node of every bake.
static PARSER: Mutex<Option<Rid>> = Mutex::new(None);

/// A kind of node that adds to each bake of the terrain that it is a child of.
pub trait BakeSource {
    /// What it adds, if anything. That reads the ground, so it is called once the node is no longer bound.
    fn addition(&self, bake: &Bake) -> Option<Addition>;
}

pub type Addition = Box<dyn FnOnce(&mut Bake)>;

/// The geometry that one bake is gathering. It takes global positions.
pub struct Bake {
    /// Holds the baking box, or the whole ground if there is none.
    pub area: Aabb,
    mesh: Gd<Object>,
    geometry: Gd<Object>,
    /// To the space of the node that is baked, which the baking box is in.
    to_root: Transform3D,
}

impl Bake {
    /// Whether it wants what is in these physics layers.
    pub fn takes(&self, collision_layer: i64) -> bool {
        self.mesh.get("geometry_parsed_geometry_type").to::<i64>() == MESH_INSTANCES
            || self.mesh.get("geometry_collision_mask").to::<i64>() & collision_layer != 0
    }

    /// The triangles are clockwise from outside.
    pub fn add_faces(&mut self, faces: impl Iterator<Item = [Vec3; 3]>) {
        let mut corners = faces.flatten().map(ToEngine::engine).peekable();
        while corners.peek().is_some() {
            add_faces(&mut self.geometry, &Vec::from_iter(corners.by_ref().take(3 * BATCH)));
        }
    }

    /// Keeps agents off the ground under the hull of some points. Faces alone would leave an island inside a large solid.
    pub fn add_obstacle(&mut self, points: &[Vec3]) {
        let points = Vec::from_iter(points.iter().map(|point| (self.to_root * point.engine()).glam()));
        let hull = Geometry2D::singleton().convex_hull(&points.iter().map(|point| point.xz().engine()).collect());
        // The hull ends with its first point again.
        let Some((_, outline @ [_, _, _, ..])) = hull.as_slice().split_last() else { return };
        let outline = PackedVector3Array::from_iter(outline.iter().map(|point| Vector3::new(point.x, 0.0, point.y)));
        let heights = points.iter().map(|point| point.y);
        let floor = heights.clone().fold(f32::INFINITY, f32::min) - self.mesh.get("agent_height").to::<f32>();
        let height = heights.fold(floor, f32::max) - floor;
        let method = by_name("NavigationMeshSourceGeometryData3D.add_projected_obstruction");
        self.geometry.call(method, vslice![outline, floor, height, false]);
    }

    fn new(mesh: Gd<Object>, mut geometry: Gd<Object>, whole_ground: Aabb) -> Checked<Self> {
        let to_root = root_space(&mut geometry);
        require!(to_root.glam().inverse().is_finite(), "the node that is baked is scaled to nothing");
        let mut baking_box = mesh.get("filter_baking_aabb").to::<Aabb>();
        baking_box.position += mesh.get("filter_baking_aabb_offset").to::<Vector3>();
        let area = if baking_box.has_volume() { to_root.affine_inverse() * baking_box } else { whole_ground };
        require!(area.is_finite() && area.end().is_finite(), "filter_baking_aabb is {baking_box}; it must be finite");
        Ok(Self { area, mesh, geometry, to_root })
    }
}

/// Has the engine ask us in every bake from now on. Its server does not exist yet when the addon starts.
pub fn add_parser() {
    let mut parser = lock(&PARSER);
    if let Some(mut server) = server().filter(|_| parser.is_none()) {
        let rid = server.call(by_name("NavigationServer3D.source_geometry_parser_create"), &[]).to();
        let callback = Callable::from_sync_fn("parse_terrain", parse);
        server.call(by_name("NavigationServer3D.source_geometry_parser_set_callback"), vslice![rid, callback]);
        *parser = Some(rid);
    }
}

pub fn remove_parser() {
    if let Some((rid, mut server)) = lock(&PARSER).take().and_then(|rid| Some((rid, server()?))) {
        // The server frees it later, perhaps when our code is gone.
        let method = by_name("NavigationServer3D.source_geometry_parser_set_callback");
        server.call(method, vslice![rid, Callable::invalid()]);
        server.call(by_name("NavigationServer3D.free_rid"), vslice![rid]);
    }
}

fn server() -> Option<Gd<Object>> {
    let engine = Engine::singleton();
    engine.has_singleton("NavigationServer3D").then(|| engine.get_singleton("NavigationServer3D"))?
}

fn parse(arguments: &[&Variant]) {
    if let [mesh, geometry, node] = arguments
        && let Ok(terrain) = node.try_to::<Gd<CdlodTerrain>>()
        && terrain.bind().navigation_enabled
    {
        attempt("CdlodTerrain: cannot bake navigation", || add_terrain(&terrain, mesh.to(), geometry.to()));
    }
}

fn add_terrain(terrain: &Gd<CdlodTerrain>, mesh: Gd<Object>, geometry: Gd<Object>) -> Checked<()> {
    let Some(ground) = PlacedMap::of(terrain) else { return Ok(()) };
    let map = ground.map.snapshot();
    let placement = ground.placement(&map);
    let Some(surface) = placement.surface(&map) else { return Ok(()) };
    // The margin keeps rounding from losing level ground, whose box has no height.
    let whole_ground = (terrain.get_global_transform() * aabb(placement.local_box(map.range()))).grow(1.0);
    let mut bake = Bake::new(mesh, geometry, whole_ground)?;

    let (min, max) = (bake.area.position.glam(), bake.area.end().glam());
    let cells = surface.cells_under(min, max);
    require!(
        cells.area() <= MOST_CELLS,
        "the bake covers {} x {} cells, and takes at most {MOST_CELLS}; set the NavigationMesh's filter_baking_aabb to a \
         smaller part of the ground",
        cells.size().x,
        cells.size().y
    );
    if bake.takes(terrain.bind().collision_layer) {
        bake.add_faces(surface.faces(min, max));
    }
    let children = terrain.get_children();
    let sources = children.iter_shared().filter_map(|child| child.try_dynify::<dyn BakeSource>().ok());
    let additions = Vec::from_iter(sources.filter_map(|source| source.dyn_bind().addition(&bake)));
    additions.into_iter().for_each(|add| add(&mut bake));
    Ok(())
}

fn add_faces(geometry: &mut Gd<Object>, corners: &[Vector3]) {
    let arguments = [PackedVector3Array::from(corners).to_variant(), Transform3D::IDENTITY.to_variant()];
    geometry.call(by_name("NavigationMeshSourceGeometryData3D.add_faces"), &arguments);
}

/// A parser is not told which node is baked, but the geometry moves all that it is given into that node's space. So this
/// gives it known points, sees where they land, and puts back what it held before.
fn root_space(geometry: &mut Gd<Object>) -> Transform3D {
    /// Long, so that a node far from the origin leaves the axes their precision.
    const ARM: f32 = 1_048_576.0;
    let [vertices, indices, obstructions] =
        ["vertices", "indices", "projected_obstructions"].map(|property| geometry.get(property));
    let clear = by_name("NavigationMeshSourceGeometryData3D.clear");
    geometry.call(clear, &[]);
    let zero = Vector3::ZERO;
    add_faces(geometry, &[Vector3::RIGHT * ARM, Vector3::UP * ARM, Vector3::BACK * ARM, zero, zero, zero]);
    let landed = geometry.get("vertices").to::<PackedFloat32Array>();
    let [x, y, z, origin] = std::array::from_fn(|point| Vec3::from_slice(&landed.as_slice()[3 * point..]).engine());

    geometry.call(clear, &[]);
    geometry.call(by_name("NavigationMeshSourceGeometryData3D.append_arrays"), &[vertices, indices]);
    geometry.set("projected_obstructions", &obstructions);
    Transform3D::from_cols((x - origin) / ARM, (y - origin) / ARM, (z - origin) / ARM, origin)
}
