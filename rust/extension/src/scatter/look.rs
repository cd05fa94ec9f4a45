//! The meshes that are drawn, with the materials that they are drawn in.

use std::sync::Arc;

use godot::classes::mesh::{ArrayFormat, PrimitiveType};
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{ArrayMesh, Material, Mesh};
use godot::prelude::*;
use quadland_terrain::scatter::{Batch, Levels, Part};

use super::materials::{Copies, Extras, can_fade};
use super::model::Piece;
use crate::convert::ToGlam;
use crate::terrain::host::Watch;

/// What a look is made from. When any of it changes, the look is made again.
#[derive(PartialEq)]
pub struct Recipe {
    pub pieces: Vec<Piece>,
    /// Not empty. The pieces of any further level are left out.
    pub distances: Vec<f32>,
    pub cast_shadow: ShadowCastingSetting,
    pub shadow_distance: f32,
    pub varies_color: bool,
}

pub struct Look {
    pub levels: Arc<Levels>,
    pub copies: Copies,
    /// For each part, its mesh, and that which fades if it is another.
    meshes: Vec<(Gd<Mesh>, Option<Gd<Mesh>>)>,
    recipe: Recipe,
    watches: Vec<Watch>,
}

impl Look {
    pub fn new(recipe: Recipe) -> Self {
        let last_level = recipe.distances.len() - 1;
        let pieces = || recipe.pieces.iter().filter(|piece| piece.level <= last_level);
        let part_of = |piece: &Piece| Part {
            level: piece.level,
            transform: piece.transform.glam(),
            bounds: [piece.bounds.position.glam(), piece.bounds.end().glam()],
        };
        let mut last_materials = pieces().filter(|piece| piece.level == last_level).flat_map(|piece| &piece.materials);
        let mut levels = Levels {
            distances: recipe.distances.clone(),
            parts: pieces().map(part_of).collect(),
            shadow_distance: 0.0,
            can_fade: last_materials.all(|material| can_fade(material.as_ref())),
        };
        let fade = levels.fade_range();
        if recipe.cast_shadow != ShadowCastingSetting::OFF {
            levels.shadow_distance = recipe.shadow_distance.min(fade[0].midpoint(fade[1]));
        }

        let mut copies = Copies::default();
        let meshes_of = |piece: &Piece| {
            let mut dressed = |fade| dressed(piece, &mut copies, Extras { takes_color: recipe.varies_color, fade });
            let solid = dressed(None);
            let is_standard =
                |slot: &Option<Gd<Material>>| slot.as_ref().is_none_or(|own| own.is_class("BaseMaterial3D"));
            let fades = piece.level == last_level && piece.materials.iter().any(is_standard);
            (solid, fades.then(|| dressed(Some(fade))))
        };
        let meshes = pieces().map(meshes_of).collect();
        let watches = pieces().map(|piece| Watch::new(&piece.mesh)).collect();
        Self { levels: Arc::new(levels), copies, meshes, recipe, watches }
    }

    pub fn follows(&self, recipe: &Recipe) -> bool {
        self.recipe == *recipe && !self.watches.iter().any(Watch::has_fired)
    }

    /// The meshes with which a batch is drawn, and what each does for shadows.
    pub fn passes(&self, batch: &Batch) -> Vec<(&Gd<Mesh>, ShadowCastingSetting)> {
        use ShadowCastingSetting as Casting;
        let (solid, fading) = &self.meshes[batch.part];
        match (fading, batch.casts_shadow, self.recipe.cast_shadow) {
            (_, false, Casting::SHADOWS_ONLY) => vec![],
            (_, false, _) => vec![(fading.as_ref().unwrap_or(solid), Casting::OFF)],
            (None, true, casting) | (_, true, casting @ Casting::SHADOWS_ONLY) => vec![(solid, casting)],
            // A standard material would fade its shadow by the distance from the light.
            (Some(fading), true, _) => vec![(fading, Casting::OFF), (solid, Casting::SHADOWS_ONLY)],
        }
    }
}

/// A piece's mesh in the materials that it should have. A MultiMesh has no materials of its own, so that may take a copy.
fn dressed(piece: &Piece, copies: &mut Copies, extras: Extras) -> Gd<Mesh> {
    let arrays = piece.mesh.clone().try_cast::<ArrayMesh>().ok();
    let material_of = |(surface, material): (i32, &Option<_>)| {
        // Colours that the mesh has and its material ignores must stay ignored.
        let has_colors =
            arrays.as_ref().is_some_and(|mesh| mesh.surface_get_format(surface).is_set(ArrayFormat::COLOR));
        copies.adapted(material.as_ref(), Extras { takes_color: extras.takes_color && !has_colors, ..extras })
    };
    let materials: Vec<_> = (0..).zip(&piece.materials).map(material_of).collect();
    if (0..).zip(&materials).all(|(surface, material)| piece.mesh.surface_get_material(surface) == *material) {
        return piece.mesh.clone();
    }
    // A duplicate keeps the coarser triangles that an import has made.
    let mut copy = arrays.map(|mesh| mesh.duplicate_resource()).unwrap_or_else(|| {
        let mut copy = ArrayMesh::new_gd();
        for surface in 0..materials.len() as i32 {
            copy.add_surface_from_arrays(PrimitiveType::TRIANGLES, &piece.mesh.surface_get_arrays(surface));
        }
        copy
    });
    (0..).zip(&materials).for_each(|(surface, material)| copy.surface_set_material(surface, material.as_ref()));
    copy.upcast()
}
