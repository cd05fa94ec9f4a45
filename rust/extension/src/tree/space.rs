//! What differs between two and three dimensions.

use std::fmt::Display;

use godot::meta::PackedElement;
use godot::obj::bounds::{DeclUser, MemRefCounted};
use godot::obj::{Bounds, NewGd};
use godot::prelude::*;

/// `FlatQuadTreeQuadrant` or `FlatOcTreeOctant`.
pub trait FlatClass<const D: usize>: PlainClass {
    type Vector: Vector<D>;

    fn fill(&self, fields: FlatFields<Self::Vector>);
}

/// The four properties of a flat cell, which are also the four keys of its saved entry.
#[derive(Clone)]
pub struct FlatFields<V> {
    pub center: V,
    pub span: f32,
    pub parent: i64,
    pub children: PackedInt64Array,
}

/// One of our classes that extends `RefCounted`.
pub trait PlainClass:
    GodotClass<Base = RefCounted> + Bounds<Memory = MemRefCounted, Declarer = DeclUser> + NewGd
{
}

impl<T> PlainClass for T where
    T: GodotClass<Base = RefCounted> + Bounds<Memory = MemRefCounted, Declarer = DeclUser> + NewGd
{
}

/// `Vector2` or `Vector3`.
pub trait Vector<const D: usize>: Copy + Display + ToGodot + FromGodot + PackedElement {
    /// `Rect2` or `Aabb`.
    type Box: Copy + Display;

    fn parts(self) -> [f32; D];
    fn from_parts(parts: [f32; D]) -> Self;
    fn corners(of: Self::Box) -> [Self; 2];
}

macro_rules! impl_vector {
    ($Vector:ident, $Box:ident, $D:literal) => {
        impl Vector<$D> for $Vector {
            type Box = $Box;

            fn parts(self) -> [f32; $D] {
                self.to_array()
            }

            fn from_parts(parts: [f32; $D]) -> Self {
                Self::from_array(parts)
            }

            fn corners(of: $Box) -> [Self; 2] {
                [of.position, of.position + of.size]
            }
        }
    };
}

impl_vector!(Vector2, Rect2, 2);
impl_vector!(Vector3, Aabb, 3);
