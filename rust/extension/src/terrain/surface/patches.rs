//! The level of detail, for scripts: the squares for a position, and their meshes.

use glam::Vec3Swizzles;
use godot::classes::ArrayMesh;
use godot::prelude::*;
use quadland_cdlod::{Camera, Cdlod, Patch, PatchMesh};
use quadland_terrain::draw::{self, Eye, FetchedBounds};
use quadland_terrain::{Frame, Snapshot};

use crate::convert::{ToEngine, ToGlam};
use crate::error::{Checked, attempt, require};
use crate::terrain::CdlodTerrain;
use crate::terrain::mesh::{MAX_QUADS, array_mesh};
use crate::terrain::registry::PlacedMap;

/// The most meshes that one call makes: half of what a renderer can hold.
const MAX_MESHES: usize = 1 << 17;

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
    ///
    /// The camera has the first viewer's lens. Any thread may call it; a worker gets the lens that was last used.
    #[func(gd_self)]
    fn select(this: Gd<Self>, camera_position: Vector3) -> Array<Gd<CdlodPatch>> {
        seen_from(&this, "CdlodTerrain.select", camera_position, |_, frame, cdlod, camera| {
            Ok(cdlod.select(camera).iter().map(|patch| script_patch(patch, frame)).collect())
        })
    }

    /// Returns a mesh for each square of [method select], in the same order and in local space, morphed just as the shader
    /// morphs it. Each has normals, and UVs that run from 0 to 1 over the whole map, so it takes any material.
    ///
    /// Triangles with a corner in a hole are left out, and a mesh with no triangle left has no surface. One call makes
    /// at most 131,072 meshes, of 16,777,216 quads in all. Any thread may call it.
    #[func(gd_self)]
    fn build_meshes(this: Gd<Self>, camera_position: Vector3) -> Array<Gd<ArrayMesh>> {
        seen_from(&this, "CdlodTerrain.build_meshes", camera_position, |map, frame, cdlod, camera| {
            let patches = cdlod.select(camera);
            check_mesh_limits(&patches)?;
            let meshes = draw::build_meshes(map, frame, &cdlod, &camera, &patches);
            let convert = |mesh: &PatchMesh| array_mesh(&mesh.positions, &mesh.normals, &mesh.uvs, &mesh.indices);
            Ok(meshes.iter().map(convert).collect())
        })
    }
}

/// Answers for a camera at `position`. A worker does not bind the node, so it neither waits for a frame nor stalls one.
fn seen_from<T: Default>(
    terrain: &Gd<CdlodTerrain>,
    method: &str,
    position: Vector3,
    answer: impl FnOnce(&Snapshot, &Frame, Cdlod, Camera) -> Checked<T>,
) -> T {
    let answer = attempt(method, || {
        require!(position.is_finite(), "camera_position is {position}; it must be finite");
        if godot::init::is_main_thread() {
            terrain.bind().note_lens();
        }
        let Some((ground, detail, lens)) = PlacedMap::and_detail_of(terrain) else { return Ok(T::default()) };
        let (map, eyes) = (ground.map.snapshot(), [Eye { position: position.glam(), lens }]);
        let placement = ground.placement(&map);
        let cdlod = detail.cdlod(&map, &placement, &eyes);
        let bounds = FetchedBounds { map: &map, patch_size: cdlod.config().patch_size };
        answer(&map, &placement.frame, cdlod, detail.camera(&cdlod, &bounds, &placement, &eyes))
    });
    answer.unwrap_or_default()
}

fn check_mesh_limits(patches: &[Patch]) -> Checked<()> {
    let quads_in = |patch: &Patch| patch.size.map(|cells| cells.div_ceil(1 << patch.level)).element_product() as usize;
    let (meshes, quads) = (patches.len(), patches.iter().map(quads_in).sum::<usize>());
    require!(
        meshes <= MAX_MESHES && quads <= MAX_QUADS,
        "the settings give {meshes} meshes of {quads} quads in all, and one call makes at most {MAX_MESHES} of \
         {MAX_QUADS}; lower detail_range or morph_ratio, or change patch_size"
    );
    Ok(())
}

fn script_patch(patch: &Patch, frame: &Frame) -> Gd<CdlodPatch> {
    let corner = frame.local(patch.origin.as_dvec2(), 0.0).xz();
    Gd::from_object(CdlodPatch {
        rect: Rect2::new(corner.engine(), (patch.size.as_vec2() * frame.cell_size).engine()),
        level: patch.level.into(),
        morph: patch.morph,
        morph_range: patch.morph_range.engine(),
    })
}
