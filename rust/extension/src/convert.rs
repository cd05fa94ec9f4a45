//! Conversions between the engine's maths types and glam's, which gdext keeps private.

use glam::{Affine3A, IVec2, Vec2, Vec3};
use godot::builtin::{Transform3D, Vector2, Vector2i, Vector3};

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

impl ToGlam for Transform3D {
    type Glam = Affine3A;

    #[inline]
    fn glam(self) -> Affine3A {
        let [x, y, z] = self.basis.to_cols().map(|column| column.glam().into());
        Affine3A::from_cols(x, y, z, self.origin.glam().into())
    }
}
