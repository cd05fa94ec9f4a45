//! The engine's convex shape resources, as the index's shapes.

use std::f64::consts::TAU;

use glam::{Affine2, Affine3A, Vec2, Vec3};
use godot::classes::{
    BoxShape3D, CapsuleShape2D, CapsuleShape3D, CircleShape2D, ConvexPolygonShape2D, ConvexPolygonShape3D,
    CylinderShape3D, RectangleShape2D, SegmentShape2D, SeparationRayShape2D, SeparationRayShape3D, Shape2D, Shape3D,
    SphereShape3D,
};
use godot::prelude::*;
use quadland_collide::Convex;

use super::space::unpack_vectors;
use crate::convert::ToGlam;
use crate::error::Checked;

/// As many as make the most points that a shape may have.
const CYLINDER_SIDES: u32 = 32;

const NULL: &str = "shape is null; it must be a convex shape";

pub fn convex_2d(shape: Option<Gd<Shape2D>>, transform: Affine2) -> Checked<Convex<Vec2>> {
    let shape = shape.ok_or(NULL)?;
    let (points, radius) = if let Some(rectangle) = cast::<RectangleShape2D, _>(&shape) {
        return Ok(Convex::oriented_box(transform, rectangle.get_size().glam())?);
    } else if let Some(circle) = cast::<CircleShape2D, _>(&shape) {
        (vec![Vec2::ZERO], circle.get_radius())
    } else if let Some(capsule) = cast::<CapsuleShape2D, _>(&shape) {
        let end = Vec2::Y * half_shaft(capsule.get_height(), capsule.get_radius());
        (vec![-end, end], capsule.get_radius())
    } else if let Some(polygon) = cast::<ConvexPolygonShape2D, _>(&shape) {
        (unpack_vectors(&polygon.get_points()), 0.0)
    } else if let Some(segment) = cast::<SegmentShape2D, _>(&shape) {
        (vec![segment.get_a().glam(), segment.get_b().glam()], 0.0)
    } else if let Some(ray) = cast::<SeparationRayShape2D, _>(&shape) {
        (vec![Vec2::ZERO, Vec2::Y * ray.get_length()], 0.0)
    } else {
        return not_convex(shape.get_class());
    };
    Ok(Convex::transformed_hull(transform, &points, radius)?)
}

pub fn convex_3d(shape: Option<Gd<Shape3D>>, transform: Affine3A) -> Checked<Convex<Vec3>> {
    let shape = shape.ok_or(NULL)?;
    let (points, radius) = if let Some(block) = cast::<BoxShape3D, _>(&shape) {
        return Ok(Convex::oriented_box(transform, block.get_size().glam())?);
    } else if let Some(sphere) = cast::<SphereShape3D, _>(&shape) {
        (vec![Vec3::ZERO], sphere.get_radius())
    } else if let Some(capsule) = cast::<CapsuleShape3D, _>(&shape) {
        let end = Vec3::Y * half_shaft(capsule.get_height(), capsule.get_radius());
        (vec![-end, end], capsule.get_radius())
    } else if let Some(polygon) = cast::<ConvexPolygonShape3D, _>(&shape) {
        (unpack_vectors(&polygon.get_points()), 0.0)
    } else if let Some(cylinder) = cast::<CylinderShape3D, _>(&shape) {
        (prism(cylinder.get_height(), cylinder.get_radius()), 0.0)
    } else if let Some(ray) = cast::<SeparationRayShape3D, _>(&shape) {
        (vec![Vec3::ZERO, Vec3::Z * ray.get_length()], 0.0)
    } else {
        return not_convex(shape.get_class());
    };
    Ok(Convex::transformed_hull(transform, &points, radius)?)
}

fn cast<Kind: Inherits<Shape>, Shape: GodotClass>(shape: &Gd<Shape>) -> Option<Gd<Kind>> {
    shape.clone().try_cast().ok()
}

fn not_convex<T>(class: GString) -> Checked<T> {
    Err(format_args!("shape is a {class}; it must be a convex shape of finite size").into())
}

/// A capsule's height takes in its two caps.
fn half_shaft(height: f32, radius: f32) -> f32 {
    (height / 2.0 - radius).max(0.0)
}

/// Points on the rims of a cylinder, in opposite pairs, so that their mean is exactly its centre.
fn prism(height: f32, radius: f32) -> Vec<Vec3> {
    let corners = |side: u32| {
        // The system's own sine may differ in its last bit from one platform to the next.
        let (sin, cos) = libm::sincos(TAU * f64::from(side) / f64::from(CYLINDER_SIDES));
        let corner = Vec3::new(cos as f32 * radius, height / 2.0, sin as f32 * radius);
        [corner, -corner]
    };
    (0..CYLINDER_SIDES).flat_map(corners).collect()
}
