//! What lets one implementation serve both dimensions.

use std::fmt::Debug;
use std::ops::{Add, Index, IndexMut, Mul, Sub};

use glam::{Affine2, Affine3A, DVec3, Mat2, Mat3, Vec2, Vec3};

/// A point or a direction in the index's space: [`Vec2`] or [`Vec3`].
pub trait Vector: Axes {}

impl Vector for Vec2 {}
impl Vector for Vec3 {}

/// The working part of [`Vector`]. Other crates cannot name it, so it may change.
pub trait Axes:
    Copy
    + Debug
    + PartialEq
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<f32, Output = Self>
    + Index<usize, Output = f32>
    + IndexMut<usize>
    + Send
    + Sync
    + 'static
{
    const AXES: usize;
    const ORIGIN: Self;

    /// An array with an item for each axis.
    type PerAxis<T: Copy + Send + Sync>: Copy + Send + Sync + Index<usize, Output = T> + IndexMut<usize>;

    type Transform: Copy + Debug + PartialEq;

    /// A transform's basis, in three dimensions, and its origin.
    fn split(transform: Self::Transform) -> (Mat3, Self);

    fn join(basis: Mat3, origin: Self) -> Self::Transform;

    fn per_axis<T: Copy + Send + Sync>(item: impl Fn(usize) -> T) -> Self::PerAxis<T>;

    fn from_fn(component: impl Fn(usize) -> f32) -> Self;

    /// The exact tests are written once, in three dimensions and double precision. The plane is `z = 0`.
    #[inline]
    fn widen(self) -> DVec3 {
        DVec3::new(self[0].into(), self[1].into(), if Self::AXES > 2 { self[2].into() } else { 0.0 })
    }

    #[inline]
    fn narrow(wide: DVec3) -> Self {
        Self::from_fn(|axis| wide[axis] as f32)
    }

    #[inline]
    fn all_finite(self) -> bool {
        (0..Self::AXES).fold(true, |finite, axis| finite & self[axis].is_finite())
    }

    #[inline]
    fn lower(self, other: Self) -> Self {
        Self::from_fn(|axis| if self[axis] < other[axis] { self[axis] } else { other[axis] })
    }

    #[inline]
    fn upper(self, other: Self) -> Self {
        Self::from_fn(|axis| if self[axis] > other[axis] { self[axis] } else { other[axis] })
    }
}

macro_rules! impl_axes {
    ($Vector:ty, $count:literal, [$($axis:literal),+], $($transform:item)+) => {
        impl Axes for $Vector {
            const AXES: usize = $count;
            const ORIGIN: Self = Self::ZERO;

            type PerAxis<T: Copy + Send + Sync> = [T; $count];

            $($transform)+

            #[inline(always)]
            fn per_axis<T: Copy + Send + Sync>(item: impl Fn(usize) -> T) -> [T; $count] {
                [$(item($axis)),+]
            }

            #[inline(always)]
            fn from_fn(component: impl Fn(usize) -> f32) -> Self {
                Self::new($(component($axis)),+)
            }
        }
    };
}

impl_axes! {
    Vec2, 2, [0, 1],
    type Transform = Affine2;

    fn split(transform: Affine2) -> (Mat3, Self) {
        (Mat3::from_mat2(transform.matrix2), transform.translation)
    }

    fn join(basis: Mat3, origin: Self) -> Affine2 {
        Affine2::from_mat2_translation(Mat2::from_mat3(basis), origin)
    }
}

impl_axes! {
    Vec3, 3, [0, 1, 2],
    type Transform = Affine3A;

    fn split(transform: Affine3A) -> (Mat3, Self) {
        (transform.matrix3.into(), transform.translation.into())
    }

    fn join(basis: Mat3, origin: Self) -> Affine3A {
        Affine3A::from_mat3_translation(basis, origin)
    }
}
