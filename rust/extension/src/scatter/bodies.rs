//! Collision: a static body for each tile near a target, with a shape for each instance.

use glam::{DVec2, Vec3};
use godot::classes::{PhysicsServer3D, Shape3D};
use godot::prelude::*;
use quadland_terrain::scatter::{Field, Instance, Site, Solids, shape_transform};

use crate::convert::ToEngine;
use crate::terrain::host::PhysicsRid;

/// What takes new bodies to change.
#[derive(PartialEq)]
pub struct BodySettings {
    pub shape: Gd<Shape3D>,
    pub space: Rid,
    pub offset: Vec3,
    pub layer: u32,
    pub owner: InstanceId,
}

#[derive(Default)]
pub struct Bodies {
    // Declared first, to be dropped before their shape.
    tiles: Solids<Body>,
    settings: Option<BodySettings>,
    site: Option<Site>,
}

struct Body {
    rid: PhysicsRid,
    /// In metres.
    corner: DVec2,
    /// The instance of each shape.
    ids: Vec<u64>,
}

impl Bodies {
    pub fn update(&mut self, field: &Field, settings: BodySettings, targets: &[Vec3], radius: f32) {
        if self.settings.as_ref() != Some(&settings) {
            self.tiles = Solids::default();
        }
        let settings = self.settings.insert(settings);
        if self.site.replace(field.site) != Some(field.site) {
            self.tiles.bodies().for_each(|body| body.place(&field.site));
        }
        self.tiles.update(field, targets, radius, |instances, corner| Body::new(field, settings, instances, corner));
    }

    pub fn instance_of(&self, body: Rid, shape: i64) -> Option<u64> {
        self.tiles.bodies().find(|own| own.rid.0 == body)?.ids.get(usize::try_from(shape).ok()?).copied()
    }
}

impl Body {
    fn new(field: &Field, settings: &BodySettings, instances: &[Instance], corner: DVec2) -> Self {
        let mut server = PhysicsServer3D::singleton();
        let (rid, shape) = (PhysicsRid::static_body(settings.owner), settings.shape.get_rid());
        server.body_set_collision_layer(rid.0, settings.layer);
        for instance in instances {
            let place = shape_transform(field.transform(instance, corner), settings.offset);
            server.body_add_shape_ex(rid.0, shape).transform(place.engine()).done();
        }
        let body = Self { rid, corner, ids: instances.iter().map(|instance| instance.id).collect() };
        body.place(&field.site);
        // It joins the space last. Inside one, it would be rebuilt for each shape that it is given.
        server.body_set_space(body.rid.0, settings.space);
        body
    }

    fn place(&self, site: &Site) {
        self.rid.place_body(site.space_at(self.corner).as_affine3a().engine());
    }
}
