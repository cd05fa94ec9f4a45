//! The two index classes, and their methods for one object.

use glam::{Vec2, Vec3};
use godot::prelude::*;
use quadland_collide::{Id, Shape, SpatialIndex};

use super::space::low_bits;
use super::state::{Shared, State};
use crate::convert::{ToEngine, ToGlam};
use crate::error::{Checked, attempt};
use crate::ffi::Attachment;

macro_rules! index_class {
    ($(#[doc = $example:tt])+ $Index:ident, $Glam:ident, $Vector:ident, $Box:ident,
     fields { $($field:tt)* } accessors { $($accessor:tt)* }) => {
        /// A fast, exact index of balls, boxes, capsules and convex shapes, which you query with `for` loops.
        ///
        /// A ball is a circle in 2D and a sphere in 3D. There is no world size to set and no rebuild to call: a query
        /// sees every change made before it. Touching counts as overlapping, and each object is found once.
        ///
        /// An object is on some of 32 layers, and a query finds the objects that share a layer with its mask. Any
        /// thread may query or change an index.
        ///
        $(#[doc = $example])+
        #[derive(GodotClass)]
        #[class(init, tool, base = RefCounted)]
        pub struct $Index {
            /// Whether results that have no order come by id: those of the ball, box, shape, cone and plane queries,
            /// `overlapping_pairs` and `get_ids`. Otherwise their order depends on the changes that led to the objects.
            /// Turn it on for lockstep and rollback games.
            #[var(get = is_sorted, set = set_sorted)]
            sorted: PhantomVar<bool>,
            $($field)*
            base: Base<RefCounted>,
        }

        impl $Index {
            fn attachment() -> &'static Attachment<Shared<$Glam>> {
                static SHARED: Attachment<Shared<$Glam>> = Attachment::new();
                &SHARED
            }

            #[inline]
            pub(super) fn shared(this: &Gd<Self>) -> &Shared<$Glam> {
                Self::attachment().on(this)
            }

            /// Runs the body of a method. A refusal is reported under the method's name, and becomes `None`.
            #[inline]
            pub(super) fn attempt<T>(method: &str, body: impl FnOnce() -> Checked<T>) -> Option<T> {
                attempt(format_args!("{}.{method}", stringify!($Index)), body)
            }

            /// As `attempt`, under the lock. The body must run no script.
            #[inline]
            pub(super) fn read<T>(
                this: &Gd<Self>,
                method: &str,
                body: impl FnOnce(&State<$Glam>) -> Checked<T>,
            ) -> Option<T> {
                Self::attempt(method, || body(&Self::shared(this).read()))
            }

            /// As `read`, for a change. The body returns any data that it lets go of.
            #[inline]
            pub(super) fn write<T>(
                this: &Gd<Self>,
                method: &str,
                body: impl FnOnce(&mut State<$Glam>) -> Checked<T>,
            ) -> Option<T> {
                Self::attempt(method, || body(&mut Self::shared(this).write()))
            }
        }

        #[godot_api]
        impl $Index {
            #[func]
            fn is_sorted(&self) -> bool {
                Self::attachment().on_base(&self.base).read().sorted
            }

            #[func]
            fn set_sorted(&self, sorted: bool) {
                Self::attachment().on_base(&self.base).write().sorted = sorted;
            }

            $($accessor)*

            /// Adds a ball and returns its id, or -1 for bad input. The id of a removed object never reaches a later
            /// one, except through `set_balls` and `restore`.
            #[func(gd_self)]
            fn add_ball(this: Gd<Self>, center: $Vector, radius: f32, #[opt(default = 1)] layers: i64) -> i64 {
                let id = Self::write(&this, "add_ball", |state| {
                    Ok(state.index.add(Shape::ball(center.glam(), radius)?, low_bits(layers))?)
                });
                id.map_or(-1, i64::from)
            }

            /// Adds an axis-aligned box and returns its id, or -1 for bad input. A negative size counts as its `abs()`.
            #[func(gd_self)]
            fn add_box(this: Gd<Self>, bounds: $Box, #[opt(default = 1)] layers: i64) -> i64 {
                let id = Self::write(&this, "add_box", |state| {
                    let shape = Shape::aligned_box(bounds.position.glam(), bounds.size.glam())?;
                    Ok(state.index.add(shape, low_bits(layers))?)
                });
                id.map_or(-1, i64::from)
            }

            /// Moves an object's centre. To move many objects, `move_many` and `move_all` are much faster.
            #[func(gd_self, rename = move)]
            fn move_to(this: Gd<Self>, id: i64, center: $Vector) {
                Self::write(&this, "move", |state| Ok(state.index.move_to(id.into(), center.glam())?));
            }

            /// Sets the radius of a ball, a capsule or a convex shape. A box becomes a ball round the same centre.
            #[func(gd_self)]
            fn set_radius(this: Gd<Self>, id: i64, radius: f32) {
                Self::write(&this, "set_radius", |state| Ok(state.index.set_radius(id.into(), radius)?));
            }

            /// Sets a box's position and size. Any other shape becomes that box.
            #[func(gd_self)]
            fn set_box(this: Gd<Self>, id: i64, bounds: $Box) {
                Self::write(&this, "set_box", |state| {
                    let shape = Shape::aligned_box(bounds.position.glam(), bounds.size.glam())?;
                    Ok(state.index.set_shape(id.into(), shape)?)
                });
            }

            /// Puts an object on other layers. Only the low 32 bits count. On no layer, no query finds it.
            #[func(gd_self)]
            fn set_layers(this: Gd<Self>, id: i64, layers: i64) {
                Self::write(&this, "set_layers", |state| Ok(state.index.set_layers(id.into(), low_bits(layers))?));
            }

            /// Attaches any value to an object. Ray hits carry it as their `data`.
            #[func(gd_self)]
            fn set_data(this: Gd<Self>, id: i64, value: Variant) {
                Self::write(&this, "set_data", |state| Ok(state.replace_data(state.check_id(id.into())?, &value)));
            }

            /// An object's centre. That of a convex shape is the mean of its points.
            #[func(gd_self)]
            fn get_center(this: Gd<Self>, id: i64) -> $Vector {
                let center = Self::read(&this, "get_center", |state| Ok(state.index.center(id.into())?));
                center.unwrap_or($Glam::NAN).engine()
            }

            /// The radius of a ball, a capsule or a convex shape, or 0 for a box.
            #[func(gd_self)]
            fn get_radius(this: Gd<Self>, id: i64) -> f32 {
                Self::read(&this, "get_radius", |state| Ok(state.index.radius(id.into())?)).unwrap_or(f32::NAN)
            }

            /// An axis-aligned box itself, or the box round any other shape.
            #[func(gd_self)]
            fn get_box(this: Gd<Self>, id: i64) -> $Box {
                let shape = Self::read(&this, "get_box", |state| Ok(state.index.shape(id.into())?));
                let (position, size) = shape.map_or(($Glam::NAN, $Glam::NAN), |shape| shape.bounding_box());
                $Box::new(position.engine(), size.engine())
            }

            /// The layers that an object is on.
            #[func(gd_self)]
            fn get_layers(this: Gd<Self>, id: i64) -> i64 {
                Self::read(&this, "get_layers", |state| Ok(state.index.layers(id.into())?)).map_or(-1, i64::from)
            }

            /// The value that `set_data` or `add_node` attached to an object, or `null`.
            #[func(gd_self)]
            fn get_data(this: Gd<Self>, id: i64) -> Variant {
                Self::read(&this, "get_data", |state| Ok(state.data(state.check_id(id.into())?))).unwrap_or_default()
            }

            /// Removes an object. If it is not there, this returns `false` and is no error.
            #[func(gd_self)]
            fn remove(this: Gd<Self>, id: i64) -> bool {
                let data = Self::shared(&this).write().remove(id.into());
                data.is_some()
            }

            /// Whether an object has this id.
            #[func(gd_self)]
            fn has(this: Gd<Self>, id: i64) -> bool {
                Self::shared(&this).read().index.contains(Id::from(id))
            }

            /// How many objects the index holds.
            #[func(gd_self)]
            fn size(this: Gd<Self>) -> i64 {
                Self::shared(&this).read().index.len() as i64
            }

            /// The id of every object.
            #[func(gd_self)]
            fn get_ids(this: Gd<Self>) -> PackedInt64Array {
                let state = Self::shared(&this).read();
                state.pack_unordered(state.index.ids())
            }

            /// Removes every object. Their ids stay dead.
            #[func(gd_self)]
            fn clear(this: Gd<Self>) {
                Self::write(&this, "clear", |state| {
                    state.index.clear();
                    Ok(state.detach_all())
                });
            }
        }
    };
}

index_class! {
    /// ```gdscript
    /// var index := SpatialIndex2D.new()
    /// index.add_ball(Vector2.RIGHT * 50.0, 8.0)
    /// for hit: RayHit2D in index.iter_ray(Vector2.ZERO, Vector2.RIGHT):
    ///     print(hit.id, " at ", hit.distance)
    /// ```
    SpatialIndex2D, Vec2, Vector2, Rect2,
    fields {}
    accessors {}
}
index_class! {
    /// ```gdscript
    /// var index := SpatialIndex3D.new()
    /// index.add_ball(Vector3.RIGHT * 50.0, 8.0)
    /// for hit: RayHit3D in index.iter_ray(Vector3.ZERO, Vector3.RIGHT):
    ///     print(hit.id, " at ", hit.distance)
    /// ```
    SpatialIndex3D, Vec3, Vector3, Aabb,
    fields {
        /// The axes along which `move_crowd` pushes and turns its members, each 1 or 0. `Vector3(1, 0, 1)` keeps a crowd
        /// level: a member then rises or falls only if its own motion does.
        #[var(get = get_crowd_axes, set = set_crowd_axes)]
        crowd_axes: PhantomVar<Vector3>,
    }
    accessors {
        #[func]
        fn get_crowd_axes(&self) -> Vector3 {
            Self::attachment().on_base(&self.base).read().crowd_axes.engine()
        }

        #[func]
        fn set_crowd_axes(&self, axes: Vector3) {
            Self::attempt("crowd_axes", || {
                SpatialIndex::check_crowd_axes(axes.glam())?;
                Self::attachment().on_base(&self.base).write().crowd_axes = axes.glam();
                Ok(())
            });
        }
    }
}
