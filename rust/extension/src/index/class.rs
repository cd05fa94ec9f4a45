//! The two index classes, and their methods for one object.

use glam::{Vec2, Vec3};
use godot::prelude::*;
use quadland_collide::{Id, Shape};

use super::space::{low_bits, pack_ids};
use super::state::Shared;
use crate::convert::{ToEngine, ToGlam};
use crate::error::{Checked, attempt};

macro_rules! index_class {
    ($(#[doc = $example:tt])+ $Index:ident, $Glam:ident, $Vector:ident, $Box:ident) => {
        /// A fast, exact index of balls and boxes, which you query with `for` loops.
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
            pub(super) state: Shared<$Glam>,
        }

        impl $Index {
            /// Runs the body of a method. A refusal is reported under the method's name, and becomes `None`.
            #[inline]
            pub(super) fn attempt<T>(method: &str, body: impl FnOnce() -> Checked<T>) -> Option<T> {
                attempt(format_args!("{}.{method}", stringify!($Index)), body)
            }

            fn shape(&self, method: &str, id: i64) -> Option<Shape<$Glam>> {
                Self::attempt(method, || Ok(self.state.read().index.shape(id.into())?))
            }
        }

        #[godot_api]
        impl $Index {
            /// Adds a ball and returns its id, or -1 for bad input. The id of a removed object never reaches a later
            /// one, except through `set_balls`.
            #[func]
            fn add_ball(&self, center: $Vector, radius: f32, #[opt(default = 1)] layers: i64) -> i64 {
                let add = || Ok(self.state.write().index.add(Shape::ball(center.glam(), radius)?, low_bits(layers))?);
                Self::attempt("add_ball", add).map_or(-1, i64::from)
            }

            /// Adds an axis-aligned box and returns its id, or -1 for bad input. A negative size counts as its `abs()`.
            #[func]
            fn add_box(&self, bounds: $Box, #[opt(default = 1)] layers: i64) -> i64 {
                let add = || {
                    let shape = Shape::aligned_box(bounds.position.glam(), bounds.size.glam())?;
                    Ok(self.state.write().index.add(shape, low_bits(layers))?)
                };
                Self::attempt("add_box", add).map_or(-1, i64::from)
            }

            /// Moves an object's centre. To move many objects, `move_many` and `move_all` are much faster.
            #[func(rename = move)]
            fn move_to(&self, id: i64, center: $Vector) {
                Self::attempt("move", || Ok(self.state.write().index.move_to(id.into(), center.glam())?));
            }

            /// Sets a ball's radius. A box becomes a ball round the same centre.
            #[func]
            fn set_radius(&self, id: i64, radius: f32) {
                Self::attempt("set_radius", || {
                    let index = &mut self.state.write().index;
                    Ok(index.set_shape(id.into(), Shape::ball(index.shape(id.into())?.center(), radius)?)?)
                });
            }

            /// Sets a box's position and size. A ball becomes that box.
            #[func]
            fn set_box(&self, id: i64, bounds: $Box) {
                Self::attempt("set_box", || {
                    let shape = Shape::aligned_box(bounds.position.glam(), bounds.size.glam())?;
                    Ok(self.state.write().index.set_shape(id.into(), shape)?)
                });
            }

            /// Puts an object on other layers. Only the low 32 bits count. On no layer, no query finds it.
            #[func]
            fn set_layers(&self, id: i64, layers: i64) {
                Self::attempt("set_layers", || Ok(self.state.write().index.set_layers(id.into(), low_bits(layers))?));
            }

            /// Attaches any value to an object. Ray hits carry it as their `data`.
            #[func]
            fn set_data(&self, id: i64, value: Variant) {
                let _old_data = Self::attempt("set_data", || {
                    let mut state = self.state.write();
                    let id = state.check_id(id.into())?;
                    Ok(state.replace_data(id, &value))
                });
            }

            /// An object's centre.
            #[func]
            fn get_center(&self, id: i64) -> $Vector {
                self.shape("get_center", id).map_or($Glam::NAN, |shape| shape.center()).engine()
            }

            /// A ball's radius, or 0 for a box.
            #[func]
            fn get_radius(&self, id: i64) -> f32 {
                self.shape("get_radius", id).map_or(f32::NAN, |shape| shape.radius())
            }

            /// A box, or the box round a ball.
            #[func]
            fn get_box(&self, id: i64) -> $Box {
                let shape = self.shape("get_box", id);
                let (position, size) = shape.map_or(($Glam::NAN, $Glam::NAN), |shape| shape.bounding_box());
                $Box::new(position.engine(), size.engine())
            }

            /// The layers that an object is on.
            #[func]
            fn get_layers(&self, id: i64) -> i64 {
                Self::attempt("get_layers", || Ok(self.state.read().index.layers(id.into())?)).map_or(-1, i64::from)
            }

            /// The value that `set_data` or `add_node` attached to an object, or `null`.
            #[func]
            fn get_data(&self, id: i64) -> Variant {
                let data = Self::attempt("get_data", || {
                    let state = self.state.read();
                    Ok(state.data(state.check_id(id.into())?))
                });
                data.unwrap_or_default()
            }

            /// Removes an object. If it is not there, this returns `false` and is no error.
            #[func]
            fn remove(&self, id: i64) -> bool {
                let data = self.state.write().remove(id.into());
                data.is_some()
            }

            /// Whether an object has this id.
            #[func]
            fn has(&self, id: i64) -> bool {
                self.state.read().index.contains(Id::from(id))
            }

            /// How many objects the index holds.
            #[func]
            fn size(&self) -> i64 {
                self.state.read().index.len() as i64
            }

            /// The id of every object.
            #[func]
            fn get_ids(&self) -> PackedInt64Array {
                pack_ids(self.state.read().index.ids())
            }

            /// Removes every object. Their ids stay dead.
            #[func]
            fn clear(&self) {
                let _old_data = {
                    let mut state = self.state.write();
                    state.index.clear();
                    state.detach_all()
                };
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
    SpatialIndex2D, Vec2, Vector2, Rect2
}
index_class! {
    /// ```gdscript
    /// var index := SpatialIndex3D.new()
    /// index.add_ball(Vector3.RIGHT * 50.0, 8.0)
    /// for hit: RayHit3D in index.iter_ray(Vector3.ZERO, Vector3.RIGHT):
    ///     print(hit.id, " at ", hit.distance)
    /// ```
    SpatialIndex3D, Vec3, Vector3, Aabb
}
