//! How a query finds its terrain's heights without binding the node.
//!
//! A notification or a setter binds the node mutably, and gdext panics if a worker thread then holds it in a query.
//! So each terrain publishes what queries need under its instance id. That is also quicker than binding.

use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use glam::Affine3A;
use godot::prelude::*;
use quadland_cdlod::{Heightfield, Surface};

use crate::convert::ToGlam;
use crate::heightmap::SharedField;
use crate::terrain::CdlodTerrain;
use crate::terrain::nodes::global_transform;

static PUBLISHED: RwLock<BTreeMap<InstanceId, (SharedField, f32)>> = RwLock::new(BTreeMap::new());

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
    /// Tells queries of the current map and height scale.
    pub(in crate::terrain) fn publish_surface(&mut self) {
        let Some(field) = self.field.clone() else {
            self.surface = SurfaceEntry::default();
            return;
        };
        let id = self.base().instance_id();
        self.surface.0 = Some(id);
        PUBLISHED.write().unwrap_or_else(PoisonError::into_inner).insert(id, (field, self.height_scale as f32));
    }
}

/// A terrain's heights, and where they are at this moment.
pub struct Ground {
    pub field: SharedField,
    pub height_scale: f32,
    transform: Affine3A,
}

impl Ground {
    /// `None` for a terrain with no map.
    #[inline]
    pub fn of(terrain: &Gd<CdlodTerrain>) -> Option<Self> {
        let id = terrain.instance_id_unchecked();
        let (field, height_scale) = PUBLISHED.read().unwrap_or_else(PoisonError::into_inner).get(&id)?.clone();
        Some(Self { field, height_scale, transform: global_transform(terrain).glam() })
    }

    /// `field`, which the caller has locked, in the terrain's place. `None` if the node is scaled to nothing.
    #[inline]
    pub fn place<'a>(&self, field: &'a Heightfield) -> Option<Surface<'a>> {
        Surface::new(field, self.height_scale, self.transform)
    }
}

/// Puts a question to the terrain's surface. `None` if it has none.
#[inline]
pub fn ask<T>(terrain: &Gd<CdlodTerrain>, question: impl FnOnce(&Surface) -> T) -> Option<T> {
    let ground = Ground::of(terrain)?;
    let field = ground.field.read();
    ground.place(&field).as_ref().map(question)
}
