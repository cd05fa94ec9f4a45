//! How a query finds its terrain's heights without binding the node.
//!
//! A notification or a setter binds the node mutably, and gdext panics if a worker thread then holds it in a query.
//! So each terrain publishes what queries need under its instance id. That is also quicker than binding.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, RwLock};

use glam::{Affine3A, IVec2};
use godot::prelude::*;
use quadland_cdlod::Surface;
use quadland_terrain::draw::{Detail, Lens};
use quadland_terrain::layers::Rules;
use quadland_terrain::{Map, Placement, Snapshot};

use super::CdlodTerrain;
use super::nodes::global_transform;
use crate::convert::ToGlam;
use crate::heightmap::CdlodHeightmap;
use crate::locks::{self, lock};

pub const NO_MAP: &str = "heightmap is null; assign a CdlodHeightmap first";

pub type SharedRules = Arc<Mutex<Arc<Rules>>>;
type SharedLens = Arc<Mutex<Option<Lens>>>;

static PUBLISHED: RwLock<BTreeMap<InstanceId, (Published, SharedLens)>> = RwLock::new(BTreeMap::new());

/// What queries need of a terrain that has a map.
pub struct Published {
    /// The terrain keeps this resource alive for as long as it is published.
    pub resource: InstanceId,
    pub map: Map,
    pub height_scale: f32,
    pub origin_cell: IVec2,
    pub detail: Detail,
    pub rules: SharedRules,
}

/// A terrain's place in the registry, which it gives up when dropped.
#[derive(Default)]
pub struct Entry {
    id: Option<InstanceId>,
    lens: SharedLens,
}

impl Entry {
    pub fn publish(&mut self, id: InstanceId, published: Option<Published>) {
        self.id = Some(id);
        let mut registry = locks::write(&PUBLISHED);
        let outdated = match published {
            Some(published) => registry.insert(id, (published, Arc::clone(&self.lens))),
            None => registry.remove(&id),
        };
        drop(registry);
        drop(outdated);
    }

    /// Tells workers of the first viewer's lens, which only the main thread may read.
    pub fn set_lens(&self, lens: Option<Lens>) {
        *lock(&self.lens) = lens;
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        if let Some(id) = self.id {
            self.publish(id, None);
        }
    }
}

/// A terrain's heights, and where they are at this moment.
pub struct PlacedMap {
    pub map: Map,
    pub height_scale: f32,
    origin_cell: IVec2,
    transform: Affine3A,
}

impl PlacedMap {
    /// `None` for a terrain with no map.
    #[inline]
    pub fn of(terrain: &Gd<CdlodTerrain>) -> Option<Self> {
        Self::with(terrain, |_| ()).map(|(ground, ())| ground)
    }

    /// The ground, and the resource that it belongs to, even if another thread is swapping it.
    pub fn and_map_of(terrain: &Gd<CdlodTerrain>) -> Option<(Self, Gd<CdlodHeightmap>)> {
        Self::with(terrain, |(published, _)| Gd::from_instance_id(published.resource))
    }

    pub fn and_detail_of(terrain: &Gd<CdlodTerrain>) -> Option<(Self, Detail, Option<Lens>)> {
        let found = Self::with(terrain, |(published, lens)| (published.detail, *lock(lens)));
        found.map(|(ground, (detail, lens))| (ground, detail, lens))
    }

    pub fn and_rules_of(terrain: &Gd<CdlodTerrain>) -> Option<(Self, Arc<Rules>)> {
        Self::with(terrain, |(published, _)| Arc::clone(&lock(&published.rules)))
    }

    /// Where a snapshot of the map lies.
    #[inline]
    pub fn placement(&self, map: &Snapshot) -> Placement {
        Placement { frame: map.frame(self.height_scale, self.origin_cell), transform: self.transform }
    }

    #[inline]
    fn with<T>(terrain: &Gd<CdlodTerrain>, extra: impl FnOnce(&(Published, SharedLens)) -> T) -> Option<(Self, T)> {
        let transform = global_transform(terrain).glam();
        let registry = locks::read(&PUBLISHED);
        let entry = registry.get(&terrain.instance_id_unchecked())?;
        let Published { ref map, height_scale, origin_cell, .. } = entry.0;
        Some((Self { map: map.clone(), height_scale, origin_cell, transform }, extra(entry)))
    }
}

/// The terrain's map. The reference is taken under the lock, so that no other thread can drop the map first.
pub fn resource_of(terrain: &Gd<CdlodTerrain>) -> Option<Gd<CdlodHeightmap>> {
    let registry = locks::read(&PUBLISHED);
    registry.get(&terrain.instance_id_unchecked()).map(|(published, _)| Gd::from_instance_id(published.resource))
}

/// Every terrain that has a map. Only the main thread may call it.
pub fn terrains() -> Vec<Gd<CdlodTerrain>> {
    let registry = locks::read(&PUBLISHED);
    registry.keys().filter_map(|&id| Gd::try_from_instance_id(id).ok()).collect()
}

/// Puts a question to the terrain's surface. `None` if it has none.
#[inline]
pub fn ask<T>(terrain: &Gd<CdlodTerrain>, question: impl FnOnce(&Surface<Snapshot>) -> T) -> Option<T> {
    let ground = PlacedMap::of(terrain)?;
    let map = ground.map.snapshot();
    ground.placement(&map).surface(&map).as_ref().map(question)
}
