//! Lists of objects as properties.

use std::marker::PhantomData;

use godot::meta::ClassId;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::property::SimpleVar;

use crate::error::{Checked, require};

/// What scripts see as an `Array[C]`. Like the engine's own typed arrays, and unlike gdext's, it can be assigned an
/// untyped one, as in `$Terrain.viewers = [$Camera]`.
pub struct TypedList<C>(AnyArray, PhantomData<C>);

type Slots<C> = Array<Option<Gd<C>>>;

impl<C: GodotClass> TypedList<C> {
    /// The list as an `Array[C]`: the same array if it is one, else a copy. `name` is the argument's.
    pub fn checked(self, name: &str) -> Checked<Self> {
        if self.0.element_type() == Slots::<C>::new().element_type() {
            return Ok(self);
        }
        let object_in = |(index, slot): (usize, Variant)| {
            let object = slot.try_to::<Gd<C>>().ok();
            let is_empty = slot.is_nil() || slot.get_type() == VariantType::OBJECT && !slot.booleanize();
            require!(object.is_some() || is_empty, "{name}[{index}] is {slot}; it must be a {}", C::class_id());
            Ok(object)
        };
        let slots: Checked<Slots<C>> = self.0.iter_shared().enumerate().map(object_in).collect();
        Ok(Self(slots?.upcast_any_array(), PhantomData))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// An empty slot and a freed object are `None`.
    pub fn slots(&self) -> impl Iterator<Item = Option<Gd<C>>> {
        self.0.iter_shared().map(|slot| slot.try_to().ok())
    }
}

impl<C> Clone for TypedList<C> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<C> std::fmt::Debug for TypedList<C> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "a list of {}", self.0.len())
    }
}

impl<C: GodotClass> Default for TypedList<C> {
    fn default() -> Self {
        Self(Slots::<C>::new().upcast_any_array(), PhantomData)
    }
}

impl<C: GodotClass> GodotConvert for TypedList<C> {
    type Via = AnyArray;

    fn godot_shape() -> GodotShape {
        Array::<Gd<C>>::godot_shape()
    }
}

impl<C: GodotClass> ToGodot for TypedList<C> {
    type Pass = ByValue;

    fn to_godot(&self) -> AnyArray {
        self.0.clone()
    }
}

impl<C: GodotClass> FromGodot for TypedList<C> {
    fn try_from_godot(array: AnyArray) -> Result<Self, ConvertError> {
        Ok(Self(array, PhantomData))
    }
}

impl<C: GodotClass> SimpleVar for TypedList<C> {}

impl<C: GodotClass> Export for TypedList<C> {
    fn as_node_class() -> Option<ClassId> {
        C::inherits::<Node>().then(C::class_id)
    }
}
