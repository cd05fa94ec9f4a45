//! Conversions to and from the engine's types: glam's, which gdext keeps private, and packed arrays.

use glam::{Affine2, Affine3A, IVec2, Vec2, Vec3};
use godot::builtin::{Aabb, PackedArray, Transform2D, Transform3D, VarArray, Variant, Vector2, Vector2i, Vector3};
use godot::classes::mesh::ArrayType;
use godot::meta::PackedElement;
use godot::obj::IndexEnum;

/// A packed array that is sized once and filled in place. Growing one calls the engine for every few items.
// Left to itself the compiler keeps it apart, and `gen_lines` takes three times as long.
#[inline(always)]
pub fn packed<T: PackedElement>(len: usize, fill: impl FnOnce(&mut [T])) -> PackedArray<T> {
    let mut array = PackedArray::new();
    array.resize(len);
    fill(array.as_mut_slice());
    array
}

/// The first `len` items, as a [`packed`] array.
#[inline(always)]
pub fn packed_from<T: PackedElement>(len: usize, items: impl Iterator<Item = T>) -> PackedArray<T> {
    packed(len, |slots| slots.iter_mut().zip(items).for_each(|(slot, item)| *slot = item))
}

/// What `ArrayMesh.add_surface_from_arrays` takes: each of these in its slot, and null in the others.
pub fn mesh_arrays<const N: usize>(slots: [(ArrayType, Variant); N]) -> VarArray {
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
    for (slot, array) in slots {
        arrays.set(slot.to_index(), &array);
    }
    arrays
}

/// The box between its least and its greatest corner.
pub fn aabb([least, greatest]: [Vec3; 2]) -> Aabb {
    Aabb::from_position_end(least.engine(), greatest.engine())
}

/// An engine type that has a twin in glam.
pub trait ToGlam: Copy {
    type Glam;

    fn glam(self) -> Self::Glam;
}

/// A glam type that has a twin in the engine.
pub trait ToEngine: Copy {
    type Engine;

    fn engine(self) -> Self::Engine;
}

macro_rules! twin_vectors {
    ($engine:ty, $glam:ty, $($axis:ident),+) => {
        impl ToGlam for $engine {
            type Glam = $glam;

            #[inline]
            fn glam(self) -> $glam {
                <$glam>::new($(self.$axis),+)
            }
        }

        impl ToEngine for $glam {
            type Engine = $engine;

            #[inline]
            fn engine(self) -> $engine {
                <$engine>::new($(self.$axis),+)
            }
        }
    };
}

twin_vectors!(Vector2, Vec2, x, y);
twin_vectors!(Vector3, Vec3, x, y, z);
twin_vectors!(Vector2i, IVec2, x, y);

impl ToGlam for Transform2D {
    type Glam = Affine2;

    fn glam(self) -> Affine2 {
        Affine2::from_cols(self.a.glam(), self.b.glam(), self.origin.glam())
    }
}

impl ToEngine for Affine2 {
    type Engine = Transform2D;

    fn engine(self) -> Transform2D {
        let [x, y, origin] = self.to_cols_array_2d().map(Vector2::from_array);
        Transform2D::from_cols(x, y, origin)
    }
}

impl ToEngine for Affine3A {
    type Engine = Transform3D;

    #[inline]
    fn engine(self) -> Transform3D {
        let [x, y, z, origin] = self.to_cols_array_2d().map(Vector3::from_array);
        Transform3D::from_cols(x, y, z, origin)
    }
}

impl ToGlam for Transform3D {
    type Glam = Affine3A;

    #[inline]
    fn glam(self) -> Affine3A {
        let [x, y, z] = self.basis.to_cols().map(|column| column.glam().into());
        Affine3A::from_cols(x, y, z, self.origin.glam().into())
    }
}
