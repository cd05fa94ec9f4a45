//! How a query finds its terrain's heights without binding the node.
//!
//! A notification or a setter binds the node mutably, and gdext panics if a worker thread then holds it in a query.
//! So each terrain publishes what queries need under its instance id. That is also quicker than binding.

use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use godot::prelude::*;
use quadland_cdlod::{CdlodConfig, Heightfield, Surface};

use crate::convert::ToGlam;
use crate::heightmap::{CdlodHeightmap, SharedField};
use crate::terrain::CdlodTerrain;
use crate::terrain::nodes::global_transform;

static PUBLISHED: RwLock<BTreeMap<InstanceId, Published>> = RwLock::new(BTreeMap::new());

struct Published {
    /// The terrain keeps this map alive for as long as it is published.
    map: InstanceId,
    field: SharedField,
    height_scale: f32,
    config: CdlodConfig,
}

/// A terrain's place in the registry, which it gives up when dropped.
#[derive(Default)]
pub struct SurfaceEntry(Option<InstanceId>);

impl Drop for SurfaceEntry {
    fn drop(&mut self) {
        if let Some(id) = self.0 {
            PUBLISHED.write().unwrap_or_else(PoisonError::into_inner).remove(&id);
        }
    }
}

impl CdlodTerrain {
    /// Tells queries of the current map and settings.
    pub(in crate::terrain) fn publish_surface(&mut self) {
        let (Some(map), Some(field)) = (&self.heightmap, self.field.clone()) else {
            self.surface = SurfaceEntry::default();
            return;
        };
        let (height_scale, config) = (self.height_scale as f32, self.config());
        let published = Published { map: map.instance_id(), field, height_scale, config };
        let id = self.base().instance_id();
        self.surface.0 = Some(id);
        PUBLISHED.write().unwrap_or_else(PoisonError::into_inner).insert(id, published);
    }
}

/// A terrain's heights, and where they are at this moment.
pub struct Ground {
    pub field: SharedField,
    pub height_scale: f32,
    pub config: CdlodConfig,
    pub transform: Transform3D,
}

impl Ground {
    /// `None` for a terrain with no map.
    #[inline]
    pub fn of(terrain: &Gd<CdlodTerrain>) -> Option<Self> {
        let transform = global_transform(terrain);
        let registry = PUBLISHED.read().unwrap_or_else(PoisonError::into_inner);
        let &Published { ref field, height_scale, config, .. } = registry.get(&terrain.instance_id_unchecked())?;
        Some(Self { field: field.clone(), height_scale, config, transform })
    }

    /// `field`, which the caller has locked, in the terrain's place. `None` if the node is scaled to nothing.
    #[inline]
    pub fn place<'a>(&self, field: &'a Heightfield) -> Option<Surface<'a>> {
        Surface::new(field, self.height_scale, self.transform.glam())
    }
}

/// The terrain's map. The reference is taken under the lock, so that no other thread can drop the map first.
pub fn map_of(terrain: &Gd<CdlodTerrain>) -> Option<Gd<CdlodHeightmap>> {
    let registry = PUBLISHED.read().unwrap_or_else(PoisonError::into_inner);
    registry.get(&terrain.instance_id_unchecked()).map(|published| Gd::from_instance_id(published.map))
}

/// Puts a question to the terrain's surface. `None` if it has none.
#[inline]
pub fn ask<T>(terrain: &Gd<CdlodTerrain>, question: impl FnOnce(&Surface) -> T) -> Option<T> {
    let ground = Ground::of(terrain)?;
    let field = ground.field.read();
    ground.place(&field).as_ref().map(question)
}
