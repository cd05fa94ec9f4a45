//! The level of detail, for scripts: the squares for a position, and their meshes.

use godot::classes::ArrayMesh;
use godot::prelude::*;
use quadland_cdlod::{Camera, Cdlod, CdlodConfig, Heightfield, Patch, PatchMesh, Region};

use super::CdlodTerrain;
use super::mesh::array_mesh;
use super::nodes::global_transform;
use super::placement::Placement;
use crate::convert::ToEngine;
use crate::error::{attempt, require};

/// One square of a terrain, as [method CdlodTerrain.select] chose it.
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub struct CdlodPatch {
    /// The ground that it covers, in the terrain's local x and z, clipped to the map.
    #[var(no_set)]
    rect: Rect2,
    /// 0 is the finest. Each level's squares, and their quads, are twice as wide as those of the one before.
    #[var(no_set)]
    level: i64,
    /// How far its centre has morphed into the next level, from 0 to 1. Each vertex has its own morph, since one number
    /// for the whole patch would crack against its neighbours.
    #[var(no_set)]
    morph: f32,
    /// The distances from the viewer, in cells, at which its vertices start (`x`) and finish (`y`) morphing.
    #[var(no_set)]
    morph_range: Vector2,
}

#[godot_api]
impl CdlodPatch {}

#[godot_api(secondary)]
impl CdlodTerrain {
    /// Returns the squares that are drawn for a camera at `camera_position`, whichever way it looks. They cover the map
    /// once, and neighbours differ by at most one level. With no map there are none.
    #[func]
    fn select(&self, camera_position: Vector3) -> Array<Gd<CdlodPatch>> {
        self.seen_from("CdlodTerrain.select", camera_position, |cdlod, camera, placement| {
            cdlod.select(camera).iter().map(|patch| script_patch(patch, placement)).collect()
        })
    }

    /// Returns a mesh for each square of [method select], in the same order and in local space, morphed just as the shader
    /// morphs it. Each has normals, and UVs that run from 0 to 1 over the whole map, so it takes any material.
    ///
    /// Triangles with a corner in a hole are left out, and a mesh with no triangle left has no surface.
    #[func]
    fn build_meshes(&self, camera_position: Vector3) -> Array<Gd<ArrayMesh>> {
        self.seen_from("CdlodTerrain.build_meshes", camera_position, |cdlod, camera, placement| {
            let meshes = cdlod.build_meshes(camera, placement.field, placement.origin(), placement.height_scale);
            let convert = |mesh: &PatchMesh| array_mesh(&mesh.positions, &mesh.normals, &mesh.uvs, &mesh.indices);
            meshes.iter().map(convert).collect()
        })
    }
}

impl CdlodTerrain {
    /// The settings as the user gave them.
    pub(super) fn config(&self) -> CdlodConfig {
        let mut config = CdlodConfig::default();
        config.patch_size = self.patch_size as u32;
        config.detail_range = self.detail_range as f32;
        config.morph_ratio = self.morph_ratio as f32;
        config
    }

    pub(super) fn cdlod(&self, field: &Heightfield) -> Cdlod {
        Cdlod::new(Region::of(field), self.config())
    }

    /// `field` where the node is now.
    pub(super) fn placement<'a>(&self, field: &'a Heightfield) -> Placement<'a> {
        Placement { field, height_scale: self.height_scale as f32, transform: global_transform(&self.base()) }
    }

    fn seen_from<T: Default>(
        &self,
        method: &str,
        position: Vector3,
        answer: impl FnOnce(Cdlod, Camera, &Placement) -> T,
    ) -> T {
        let answer = attempt(method, || {
            require!(position.is_finite(), "camera_position is {position}; it must be finite");
            Ok(self.field.as_ref().map(|field| {
                let field = field.read();
                let (cdlod, placement) = (self.cdlod(&field), self.placement(&field));
                answer(cdlod, placement.viewer_at(&cdlod, position).into(), &placement)
            }))
        });
        answer.flatten().unwrap_or_default()
    }
}

fn script_patch(patch: &Patch, placement: &Placement) -> Gd<CdlodPatch> {
    let field = placement.field;
    let corner = (patch.origin.as_vec2() - (field.size() - 1).as_vec2() / 2.0) * field.cell_size();
    Gd::from_object(CdlodPatch {
        rect: Rect2::new(corner.engine(), (patch.size.as_vec2() * field.cell_size()).engine()),
        level: patch.level.into(),
        morph: patch.morph,
        morph_range: patch.morph_range.engine(),
    })
}
