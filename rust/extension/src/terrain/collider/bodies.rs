//! The static bodies that hold the tiles' shapes.

use std::collections::{BTreeMap, BTreeSet};

use glam::UVec2;
use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::{BodyMode, BodyParameter, BodyState};
use godot::prelude::*;

/// Tiles along the side of a body. A change to one shape costs time for every shape of its body, and Jolt allows only
/// 10,240 bodies by default.
const BODY_SIDE: u32 = 8;

/// What all of a terrain's bodies share.
#[derive(Clone, Copy, PartialEq)]
pub struct BodySettings {
    pub space: Rid,
    pub transform: Transform3D,
    pub layer: u32,
    pub mask: u32,
    pub friction: f32,
    pub bounce: f32,
}

/// A body or a shape on the physics server, freed when dropped.
pub struct PhysicsRid(pub Rid);

impl Drop for PhysicsRid {
    fn drop(&mut self) {
        PhysicsServer3D::singleton().free_rid(self.0);
    }
}

struct Body {
    rid: PhysicsRid,
    shapes: usize,
}

/// The bodies of one terrain. Each exists while it holds a shape, and has the node's own transform.
pub struct Bodies {
    owner: InstanceId,
    settings: BodySettings,
    blocks: BTreeMap<[u32; 2], Body>,
    /// The blocks that have gained or lost a shape since [`Self::settle`].
    unsettled: BTreeSet<[u32; 2]>,
}

impl Bodies {
    /// Physics reports `owner` as the collider.
    pub fn new(owner: InstanceId, settings: BodySettings) -> Self {
        Self { owner, settings, blocks: BTreeMap::new(), unsettled: BTreeSet::new() }
    }

    pub fn settings(&self) -> &BodySettings {
        &self.settings
    }

    pub fn rids(&self) -> impl Iterator<Item = Rid> {
        self.blocks.values().map(|body| body.rid.0)
    }

    pub fn configure(&mut self, settings: BodySettings) {
        let old = std::mem::replace(&mut self.settings, settings);
        if old == settings {
            return;
        }
        let mut server = PhysicsServer3D::singleton();
        for body in self.blocks.values() {
            apply(body.rid.0, &settings, Some(&old));
            if old.space != settings.space {
                server.body_set_space(body.rid.0, settings.space);
            }
        }
    }

    pub fn leave_space(&mut self) {
        self.configure(BodySettings { space: Rid::Invalid, ..self.settings });
    }

    /// Gives a tile's shape to its body. Call [`Self::settle`] after the last.
    pub fn add(&mut self, tile: UVec2, shape: Rid, place: Transform3D) {
        let mut server = PhysicsServer3D::singleton();
        let block = (tile / BODY_SIDE).to_array();
        self.unsettled.insert(block);
        let body = self.blocks.entry(block).or_insert_with(|| {
            let rid = server.body_create();
            server.body_set_mode(rid, BodyMode::STATIC);
            server.body_attach_object_instance_id(rid, self.owner.to_i64() as u64);
            apply(rid, &self.settings, None);
            Body { rid: PhysicsRid(rid), shapes: 0 }
        });
        body.shapes += 1;
        server.body_add_shape_ex(body.rid.0, shape).transform(place).done();
    }

    /// Makes added and removed shapes count at once.
    pub fn settle(&mut self) {
        for body in std::mem::take(&mut self.unsettled).iter().filter_map(|block| self.blocks.get(block)) {
            let mut server = PhysicsServer3D::singleton();
            // Until the next step, Godot Physics finds a body's changed shapes only if it has been placed since.
            server.body_set_state(body.rid.0, BodyState::TRANSFORM, &self.settings.transform.to_variant());
            // A new body joins the space last. Inside one, it would be rebuilt for each shape that it is given.
            server.body_set_space(body.rid.0, self.settings.space);
        }
    }

    /// Frees a tile's shape, which takes it off its body.
    pub fn remove(&mut self, tile: UVec2, shape: PhysicsRid) {
        let block = (tile / BODY_SIDE).to_array();
        self.unsettled.insert(block);
        let body = self.blocks.get_mut(&block).expect("a shape is on a body");
        body.shapes -= 1;
        if body.shapes == 0 {
            self.blocks.remove(&block);
        }
        drop(shape);
    }

    pub fn clear(&mut self) {
        self.blocks.clear();
    }
}

/// Sets what differs from `old`, except the space.
fn apply(body: Rid, new: &BodySettings, old: Option<&BodySettings>) {
    let mut server = PhysicsServer3D::singleton();
    if old.is_none_or(|old| old.transform != new.transform) {
        server.body_set_state(body, BodyState::TRANSFORM, &new.transform.to_variant());
    }
    if old.is_none_or(|old| (old.layer, old.mask) != (new.layer, new.mask)) {
        server.body_set_collision_layer(body, new.layer);
        server.body_set_collision_mask(body, new.mask);
    }
    if old.is_none_or(|old| (old.friction, old.bounce) != (new.friction, new.bounce)) {
        server.body_set_param(body, BodyParameter::FRICTION, &new.friction.to_variant());
        server.body_set_param(body, BodyParameter::BOUNCE, &new.bounce.to_variant());
    }
}
