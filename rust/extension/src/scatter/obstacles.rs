//! Solid instances in a navigation bake.

use glam::{IVec3, Vec3};
use godot::classes::Shape3D;
use godot::classes::mesh::ArrayType;
use godot::obj::IndexEnum;
use godot::prelude::*;
use quadland_terrain::scatter::{Field, shape_transform};

use super::CdlodScatter;
use crate::convert::ToGlam;
use crate::error::attempt;
use crate::terrain::navigation::{Addition, Bake, BakeSource};

#[godot_dyn]
impl BakeSource for CdlodScatter {
    fn addition(&self, bake: &Bake) -> Option<Addition> {
        let outline = outline_of(self.collision_shape.clone().filter(|_| bake.takes(self.collision_layer))?);
        let (field, offset) = (self.field()?, self.collision_offset.glam());
        Some(Box::new(move |bake| add_obstacles(bake, &field, &outline, offset)))
    }
}

fn add_obstacles(bake: &mut Bake, field: &Field, outline: &[Vec3], offset: Vec3) {
    // An instance that stands outside the box may reach into it.
    let reach = outline.iter().map(|point| (point + offset).length()).fold(0.0, f32::max);
    let area = bake.area.grow(reach * field.rules.scale_range.y.max(1.0));
    let instances = attempt("CdlodScatter: cannot bake navigation", || {
        Ok(field.instances_in([area.position.glam(), area.end().glam()])?)
    });
    for instance in instances.iter().flatten() {
        let place = shape_transform(field.global_transform(instance), offset);
        bake.add_obstacle(&Vec::from_iter(outline.iter().map(|&point| place.transform_point3(point))));
    }
}

/// A shape's farthest points in 26 directions. Only its debug mesh gives the points of every kind of shape.
fn outline_of(shape: Gd<Shape3D>) -> Vec<Vec3> {
    let mesh = shape.get_debug_mesh().filter(|mesh| mesh.get_surface_count() > 0);
    let points = mesh.and_then(|mesh| mesh.surface_get_arrays(0).get(ArrayType::VERTEX.to_index())?.try_to().ok());
    let points: PackedVector3Array = points.unwrap_or_default();
    let directions = (0..27).map(|code| (IVec3::new(code % 3, code / 3 % 3, code / 9) - 1).as_vec3());
    let farthest = |direction: Vec3| {
        let points = points.as_slice().iter().map(|point| point.glam());
        points.max_by(|one, other| one.dot(direction).total_cmp(&other.dot(direction)))
    };
    directions.filter_map(farthest).collect()
}
