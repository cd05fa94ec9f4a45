//! What an index, its iterators and their threads share.

use std::collections::BTreeMap;
use std::sync::{Arc, RwLock, RwLockReadGuard, RwLockWriteGuard};

use glam::Vec3;
use godot::prelude::*;
use quadland_collide::{Error, Groups, Id, Region, SpatialIndex, Vector};

use super::leader::Leader;
use super::space::{low_bits, pack_ids};
use crate::ffi::AnyThread;
use crate::locks;

/// The state behind its lock. Dropping a script's data can run a script, which may call the index. So the methods
/// that let go of data hand it back, and the caller drops it once the lock is released.
#[derive(Clone)]
pub struct Shared<V: Vector>(Arc<RwLock<State<V>>>);

impl<V: Vector> Default for Shared<V> {
    fn default() -> Self {
        let (index, data, nodes) = Default::default();
        Self(Arc::new(RwLock::new(State { index, sorted: false, crowd_axes: Vec3::ONE, data, nodes })))
    }
}

impl<V: Vector> Shared<V> {
    pub fn read(&self) -> RwLockReadGuard<'_, State<V>> {
        locks::read(&self.0)
    }

    pub fn write(&self) -> RwLockWriteGuard<'_, State<V>> {
        locks::write(&self.0)
    }
}

pub struct State<V: Vector> {
    pub index: SpatialIndex<V>,
    /// Whether results that have no order come by id.
    pub sorted: bool,
    pub crowd_axes: Vec3,
    /// Each object's data, by slot. It reaches only as far as data has been set.
    data: Vec<AnyThread<Variant>>,
    /// The objects that follow nodes.
    pub nodes: BTreeMap<Id, Leader>,
}

impl<V: Vector> State<V> {
    /// The data of a living object.
    pub fn data(&self, id: Id) -> Variant {
        self.data.get(id.slot()).cloned().unwrap_or_default().0
    }

    pub fn check_id(&self, id: Id) -> Result<Id, Error> {
        self.index.layers(id).map(|_| id)
    }

    /// Returns the data that a living object had before.
    pub fn replace_data(&mut self, id: Id, value: &Variant) -> Variant {
        if self.data.len() <= id.slot() {
            self.data.resize_with(id.slot() + 1, AnyThread::default);
        }
        std::mem::replace(&mut self.data[id.slot()].0, value.clone())
    }

    /// Returns the object's data, if the object was there.
    pub fn remove(&mut self, id: Id) -> Option<Variant> {
        self.index.remove(id).then(|| {
            self.nodes.remove(&id);
            self.data.get_mut(id.slot()).map(std::mem::take).unwrap_or_default().0
        })
    }

    /// Returns the data of the objects that the snapshot does not have.
    pub fn restore(&mut self, snapshot: &[u8]) -> Result<Vec<Variant>, Error> {
        let mut owners: Vec<Id> = self.index.ids().take_while(|id| id.slot() < self.data.len()).collect();
        self.index.restore(snapshot)?;
        self.nodes.retain(|&id, _| self.index.contains(id));
        owners.retain(|&id| !self.index.contains(id));
        Ok(owners.into_iter().map(|id| std::mem::take(&mut self.data[id.slot()].0)).collect())
    }

    /// Packs results that have no order of their own.
    #[inline]
    pub fn pack_unordered(&self, ids: impl Iterator<Item = Id>) -> PackedInt64Array {
        // Growing a packed array is a call to the engine, so it is filled in one go.
        let mut list = Vec::with_capacity(64);
        ids.for_each(|id| list.push(id));
        if self.sorted {
            list.sort_unstable();
        }
        pack_ids(&list)
    }

    /// The ids in a region.
    #[inline]
    pub fn within(&self, region: impl Region<V>, mask: i64) -> PackedInt64Array {
        self.pack_unordered(self.index.within(region, low_bits(mask)))
    }

    /// The ids in each region.
    pub fn within_many(&self, regions: &[impl Region<V> + Copy], mask: i64) -> Result<Groups, Error> {
        let mut groups = self.index.within_many(regions, low_bits(mask))?;
        if self.sorted {
            groups.sort();
        }
        Ok(groups)
    }

    /// Forgets every node, and returns all data, once every object has gone.
    pub fn detach_all(&mut self) -> Vec<Variant> {
        self.nodes.clear();
        std::mem::take(&mut self.data).into_iter().map(|data| data.0).collect()
    }
}
