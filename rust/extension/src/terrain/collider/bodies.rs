//! The static bodies that hold the tiles' shapes.

use std::collections::{BTreeMap, BTreeSet};

use glam::{UVec2, Vec2Swizzles};
use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::BodyParameter;
use godot::prelude::*;
use quadland_terrain::collision::Recipe;

use crate::convert::{ToEngine, ToGlam};
use crate::terrain::physics_rid::PhysicsRid;

/// Tiles along the side of a body. A change to one shape costs time for every shape of its body, and Jolt allows only
/// 10,240 bodies by default.
const BODY_SIDE: u32 = 8;

/// What all of a terrain's bodies share.
#[derive(Clone, Copy, PartialEq)]
pub struct BodySettings {
    pub space: Rid,
    pub transform: Transform3D,
    pub origin_cell: Vector2i,
    pub layer: u32,
    pub mask: u32,
    pub friction: f32,
    pub bounce: f32,
}

struct Body {
    rid: PhysicsRid,
    shapes: usize,
}

/// The bodies of one terrain. Each exists while it holds a shape, and stands at the corner of its block.
pub struct Bodies {
    owner: InstanceId,
    settings: BodySettings,
    recipe: Recipe,
    blocks: BTreeMap<[u32; 2], Body>,
    /// The blocks that have gained or lost a shape since [`Self::settle`].
    unsettled: BTreeSet<[u32; 2]>,
}

impl Bodies {
    /// Physics reports `owner` as the collider.
    pub fn new(owner: InstanceId, settings: BodySettings, recipe: Recipe) -> Self {
        Self { owner, settings, recipe, blocks: BTreeMap::new(), unsettled: BTreeSet::new() }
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
        self.recipe.frame.origin_cell = settings.origin_cell.glam();
        let mut server = PhysicsServer3D::singleton();
        for (&block, body) in &self.blocks {
            if (old.transform, old.origin_cell) != (settings.transform, settings.origin_cell) {
                self.place(block, body);
            }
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
    pub fn add(&mut self, tile: UVec2, shape: Rid) {
        let mut server = PhysicsServer3D::singleton();
        let block = (tile / BODY_SIDE).to_array();
        self.unsettled.insert(block);
        let body = self.blocks.entry(block).or_insert_with(|| {
            let rid = PhysicsRid::static_body(self.owner);
            apply(rid.0, &self.settings, None);
            Body { rid, shapes: 0 }
        });
        body.shapes += 1;
        let offset = self.recipe.offset_of(tile, UVec2::from(block) * BODY_SIDE);
        let place = Transform3D::new(Basis::from_scale(self.recipe.frame.cell_size.xxy().engine()), offset.engine());
        server.body_add_shape_ex(body.rid.0, shape).transform(place).done();
    }

    /// Makes added and removed shapes count at once.
    pub fn settle(&mut self) {
        for block in std::mem::take(&mut self.unsettled) {
            let Some(body) = self.blocks.get(&block) else { continue };
            // Until the next step, Godot Physics finds a body's changed shapes only if it has been placed since.
            self.place(block, body);
            // A new body joins the space last. Inside one, it would be rebuilt for each shape that it is given.
            PhysicsServer3D::singleton().body_set_space(body.rid.0, self.settings.space);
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

    /// Frees every body. The next tiles are made by `recipe`.
    pub fn start_over(&mut self, recipe: Recipe) {
        self.blocks.clear();
        self.recipe = recipe;
    }

    /// What the tiles were made by.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    fn place(&self, block: [u32; 2], body: &Body) {
        let corner = self.recipe.corner_of(UVec2::from(block) * BODY_SIDE);
        body.rid.place_body(self.settings.transform.translated_local(corner.engine()));
    }
}

/// Sets what differs from `old`, except the space and the place.
fn apply(body: Rid, new: &BodySettings, old: Option<&BodySettings>) {
    let mut server = PhysicsServer3D::singleton();
    if old.is_none_or(|old| (old.layer, old.mask) != (new.layer, new.mask)) {
        server.body_set_collision_layer(body, new.layer);
        server.body_set_collision_mask(body, new.mask);
    }
    if old.is_none_or(|old| (old.friction, old.bounce) != (new.friction, new.bounce)) {
        server.body_set_param(body, BodyParameter::FRICTION, &new.friction.to_variant());
        server.body_set_param(body, BodyParameter::BOUNCE, &new.bounce.to_variant());
    }
}
