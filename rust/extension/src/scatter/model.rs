//! What a scatter's instances are made of: its meshes, or else its children.

use godot::classes::{Material, Mesh, MeshInstance3D, RenderingServer};
use godot::prelude::*;

use crate::terrain::host::TypedList;

pub const MOST_LEVELS: usize = 8;

/// Compatibility hands the fade's distances to a shader as 16-bit floats.
pub const MOST_DISTANCE: f32 = 32_768.0;

/// A mesh that is this many times its size away is a few pixels wide.
const USUAL_REACH: f32 = 100.0;

/// How much farther than the one before a level reaches, where no distance is given.
const USUAL_STEP: f32 = 3.0;

/// One mesh of a level.
#[derive(PartialEq)]
pub struct Piece {
    pub level: usize,
    pub mesh: Gd<Mesh>,
    pub bounds: Aabb,
    /// Where it lies in an instance.
    pub transform: Transform3D,
    /// One for each surface.
    pub materials: Vec<Option<Gd<Material>>>,
}

/// The pieces as they are at one moment.
pub struct Sources {
    pub pieces: Vec<Piece>,
    /// The children that they come from.
    pub nodes: Vec<Gd<MeshInstance3D>>,
    level_count: usize,
}

impl Sources {
    pub fn of(scatter: &Node3D, meshes: &TypedList<Mesh>, material: Option<&Gd<Material>>) -> Self {
        let piece = |level, mesh: Gd<Mesh>, transform, own_material: &dyn Fn(i32) -> Option<Gd<Material>>| {
            let materials =
                (0..mesh.get_surface_count()).map(|surface| material.cloned().or_else(|| own_material(surface)));
            Piece { level, bounds: mesh.get_aabb(), transform, materials: materials.collect(), mesh }
        };
        let listed = meshes.slots().take(MOST_LEVELS).enumerate().filter_map(|(level, mesh)| {
            let mesh = mesh?;
            Some(piece(level, mesh.clone(), Transform3D::IDENTITY, &|surface| mesh.surface_get_material(surface)))
        });
        let (mut pieces, mut nodes) = (Vec::from_iter(listed), Vec::new());
        if meshes.len() == 0 {
            // A model that is dropped in the viewport lands under the mouse, so only its turn and scale count.
            let mut found = Vec::new();
            find_meshes(scatter, &|top| Transform3D::new(top.basis, Vector3::ZERO), &mut found);
            for (node, transform) in found {
                let own_material = |surface| node.get_active_material(surface);
                pieces.extend(
                    node.get_mesh().map(|mesh| piece(level_in(&node.get_name()), mesh, transform, &own_material)),
                );
                nodes.push(node);
            }
        }
        pieces.retain(|piece| !piece.materials.is_empty() && (piece.transform * piece.bounds).is_finite());
        Self { level_count: pieces.iter().map(|piece| piece.level + 1).max().unwrap_or(0), pieces, nodes }
    }

    /// How far each level reaches, where `given` is the scatter's property.
    pub fn distances(&self, given: &[f32]) -> Vec<f32> {
        let sizes = self.pieces.iter().map(|piece| (piece.transform * piece.bounds).longest_axis_size());
        let mut usual = USUAL_REACH * sizes.fold(0.1, f32::max) / USUAL_STEP.powi(self.level_count as i32 - 1);
        let mut before = 0.0;
        let distance_of = |level: usize| {
            before = given.get(level).copied().filter(|&given| given > before).unwrap_or(usual).min(MOST_DISTANCE);
            usual = before * USUAL_STEP;
            before
        };
        (0..self.level_count).map(distance_of).collect()
    }
}

/// The children that are a scatter's model. They are not drawn themselves, though nothing of them changes that is saved.
#[derive(Default)]
pub struct Model {
    hidden: Vec<Gd<MeshInstance3D>>,
}

impl Model {
    /// Hides these, and shows those that were hidden before.
    pub fn hide(&mut self, nodes: &[Gd<MeshInstance3D>]) {
        if self.hidden == nodes {
            return;
        }
        let mut server = RenderingServer::singleton();
        for node in std::mem::replace(&mut self.hidden, nodes.to_vec()).iter().filter(|node| node.is_instance_valid()) {
            server.instance_set_layer_mask(node.get_instance(), node.get_layer_mask());
        }
        nodes.iter().for_each(|node| server.instance_set_layer_mask(node.get_instance(), 0));
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        self.hide(&[]);
    }
}

/// Lists the mesh nodes below `parent`. `place` takes a child's own transform to where it lies in an instance.
fn find_meshes(
    parent: &Node3D,
    place: &dyn Fn(Transform3D) -> Transform3D,
    found: &mut Vec<(Gd<MeshInstance3D>, Transform3D)>,
) {
    for child in parent.get_children().iter_shared().filter_map(|child| child.try_cast::<Node3D>().ok()) {
        let transform = place(child.get_transform());
        found.extend(child.clone().try_cast().ok().map(|node| (node, transform)));
        find_meshes(&child, &|below| transform * below, found);
    }
}

/// The level that ends a name such as `Pine_LOD1`.
fn level_in(name: &StringName) -> usize {
    let name = name.to_string().to_ascii_lowercase();
    let level = name.rsplit_once("lod").and_then(|(_, number)| number.trim_start_matches('_').parse().ok());
    level.unwrap_or(0).min(MOST_LEVELS - 1)
}
