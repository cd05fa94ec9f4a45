//! Other materials, such as water's, that read the ground from the terrain's own textures.
//!
//! Their uniforms are set on the rendering server. Set on the resource, our textures would be saved in the user's scene.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use godot::classes::{RenderingServer, ShaderMaterial, Texture};
use godot::prelude::*;

use super::CdlodTerrain;
use super::drawing::Drawing;
use crate::error::attempt;
use crate::locks::lock;

/// All that `ground.gdshaderinc` reads.
const UNIFORMS: [&str; 12] = [
    "_cdlod_words",
    "_cdlod_heights",
    "_cdlod_slopes",
    "_cdlod_page_cells",
    "_cdlod_table",
    "_cdlod_anchor",
    "_cdlod_position",
    "_cdlod_to_local",
    "cdlod_cells",
    "cdlod_origin_cell",
    "cdlod_scale",
    "cdlod_height_range",
];

/// The [`BoundMaterials::key`] of the one terrain that each material follows.
static OWNERS: Mutex<BTreeMap<InstanceId, u64>> = Mutex::new(BTreeMap::new());

#[godot_api(secondary)]
impl CdlodTerrain {
    /// Keeps another material, such as that of water, grass or particles, in step with the ground. Its shader includes the
    /// addon's `shaders/ground.gdshaderinc`, and calls `cdlod_height_at(world_xz)` or `cdlod_normal_at(world_xz)`.
    ///
    /// A material follows one terrain: the last to bind it. The terrain does not keep it alive, and stores nothing in it, so
    /// bind it again in each run.
    #[func]
    fn bind_material(&mut self, material: Option<Gd<ShaderMaterial>>) {
        if let Some(material) = attempt("CdlodTerrain.bind_material", || Ok(material.ok_or(NO_MATERIAL)?)) {
            self.bound_materials.bind(material.instance_id());
        }
    }

    /// Undoes [method bind_material]. The material then finds no ground. One that this terrain has not bound is left alone.
    #[func]
    fn unbind_material(&mut self, material: Option<Gd<ShaderMaterial>>) {
        if let Some(material) = attempt("CdlodTerrain.unbind_material", || Ok(material.ok_or(NO_MATERIAL)?)) {
            self.bound_materials.unbind(material.instance_id());
        }
    }
}

const NO_MATERIAL: &str = "material is null; it must be a ShaderMaterial";

type Values = [Variant; UNIFORMS.len()];

pub struct BoundMaterials {
    key: u64,
    /// With the uniforms that each was last sent.
    materials: BTreeMap<InstanceId, Option<Values>>,
}

impl BoundMaterials {
    pub fn is_empty(&self) -> bool {
        self.materials.is_empty()
    }

    /// Sends each material the uniforms that have changed. Any write would keep an idle editor drawing.
    pub fn follow(&mut self, drawing: &Drawing) {
        if self.is_empty() {
            return;
        }
        let as_the_server_wants = |value: &Variant| {
            value.try_to::<Gd<Texture>>().map_or_else(|_| value.clone(), |texture| texture.get_rid().to_variant())
        };
        let values = UNIFORMS.map(|name| drawing.uniform(name).map(as_the_server_wants).unwrap_or_default());
        let gone = self.materials.keys().filter(|&&id| !id.lookup_validity() || !self.owns(id));
        Vec::from_iter(gone.copied()).into_iter().for_each(|id| self.unbind(id));
        for (&id, sent) in self.materials.iter_mut().filter(|(_, sent)| sent.as_ref() != Some(&values)) {
            send(id, &values);
            *sent = Some(values.clone());
        }
    }

    fn bind(&mut self, id: InstanceId) {
        lock(&OWNERS).insert(id, self.key);
        self.materials.insert(id, None);
    }

    fn unbind(&mut self, id: InstanceId) {
        if self.materials.remove(&id).is_some() && self.owns(id) {
            lock(&OWNERS).remove(&id);
            send(id, &Values::default());
        }
    }

    fn owns(&self, id: InstanceId) -> bool {
        lock(&OWNERS).get(&id) == Some(&self.key)
    }
}

impl Default for BoundMaterials {
    fn default() -> Self {
        static KEYS: AtomicU64 = AtomicU64::new(0);
        Self { key: KEYS.fetch_add(1, Ordering::Relaxed), materials: BTreeMap::new() }
    }
}

impl Drop for BoundMaterials {
    fn drop(&mut self) {
        Vec::from_iter(self.materials.keys().copied()).into_iter().for_each(|id| self.unbind(id));
    }
}

/// Nil brings back a uniform's default.
fn send(material: InstanceId, values: &Values) {
    if let Ok(material) = Gd::<ShaderMaterial>::try_from_instance_id(material) {
        let (mut server, rid) = (RenderingServer::singleton(), material.get_rid());
        UNIFORMS.iter().zip(values).for_each(|(&name, value)| server.material_set_param(rid, name, value));
    }
}
