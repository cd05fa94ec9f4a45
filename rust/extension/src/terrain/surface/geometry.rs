//! Taking the ground's triangles away.

use godot::classes::ArrayMesh;
use godot::prelude::*;
use quadland_terrain::draw;

use crate::convert::{ToEngine, ToGlam};
use crate::error::{Checked, attempt, require};
use crate::terrain::CdlodTerrain;
use crate::terrain::mesh::{MAX_QUADS, array_mesh};
use crate::terrain::registry::{NO_MAP, PlacedMap, ask};

#[godot_api(secondary)]
impl CdlodTerrain {
    /// Returns the full-detail triangles that reach into `area`, as three global points each, with holes left open.
    /// They are ready for [method NavigationMeshSourceGeometryData3D.add_faces]. Any thread may call it.
    #[func(gd_self)]
    fn get_faces(this: Gd<Self>, area: Aabb) -> PackedVector3Array {
        let faces = attempt("CdlodTerrain.get_faces", || {
            require!(area.is_finite() && area.end().is_finite(), "area is {area}; it must be finite");
            let corners = [area.position.glam(), area.end().glam()];
            let (min, max) = (corners[0].min(corners[1]), corners[0].max(corners[1]));
            let points = ask(&this, |surface| -> Checked<Vec<Vector3>> {
                let cells = surface.cells_under(min, max).area();
                require!(cells <= MAX_QUADS, "area is {area}, over {cells} cells; take at most {MAX_QUADS} at a time");
                Ok(surface.faces(min, max).flatten().map(ToEngine::engine).collect())
            });
            points.unwrap_or(Ok(Vec::new()))
        });
        faces.unwrap_or_default().as_slice().into()
    }

    /// Returns the whole map as one local-space mesh with normals and UVs, for an occluder or for export. Level 0 is
    /// full detail, and each `level` above it has half as many quads a side. Triangles with a corner in a hole are left
    /// out. Any thread may call it.
    #[func(gd_self)]
    fn bake_mesh(this: Gd<Self>, level: i64) -> Option<Gd<ArrayMesh>> {
        let mesh = attempt("CdlodTerrain.bake_mesh", || {
            require!(level >= 0, "level is {level}; it must be 0 or more");
            let level = u32::try_from(level).unwrap_or(u32::MAX);
            let ground = PlacedMap::of(&this).ok_or(NO_MAP)?;
            let map = ground.map.snapshot();
            let quads = map.pyramid().cells_at(level.min(31)).as_usizevec2().element_product();
            require!(
                quads <= MAX_QUADS,
                "level is {level}, which has {quads} quads; choose one with at most {MAX_QUADS}"
            );
            Ok(draw::bake(&map, &ground.placement(&map).frame, level))
        })?;
        Some(array_mesh(&mesh.positions, &mesh.normals, &mesh.uvs, &mesh.indices))
    }
}
