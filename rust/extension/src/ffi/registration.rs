//! Class members that gdext's attributes cannot declare.

use std::ffi::c_void;

use godot::prelude::*;
use godot::private::{Storage, as_storage};
use godot::register::info::MethodFlags;
use godot::register::private::constant::{ConstantKind, ExportConstant, IntegerConstant};
use godot::register::private::method::ClassMethodInfo;
use godot::sys;

/// Runs a closure while a class registers its methods, and so before its properties, as a secondary block does.
macro_rules! on_registration {
    ($Class:ident, $register:expr) => {
        godot::sys::shard_execute_pre_main!({
            $Class::__registration_storage().lock().expect("nothing else runs before main").0.push($register);
        });
    };
}
pub(crate) use on_registration;

/// Has the engine call other methods for some accessors of a class's `#[var]`s: `stand_in => real`.
///
/// gdext wants a getter to take `&self` and a setter `&mut self`, each with the property's own type. It checks that of the
/// stand-in, which is never called, and looks up the engine's name for it in a table that this adds to.
macro_rules! accessor_names {
    ($Class:ident, $($stand_in:ident => $real:ident),+) => {
        pastey::paste! {
            #[allow(non_upper_case_globals, reason = "gdext looks it up by the accessor's name")]
            impl [<__godot_ $Class _Funcs>] {
                $(const $stand_in: &'static str = stringify!($real);)+
            }
        }
    };
}
pub(crate) use accessor_names;

/// Declares getters for `#[var(get = ...)]` that scripts call in their innermost loops: see [`register_getter`].
macro_rules! quick_getters {
    ($Class:ident, $(fn $name:ident($base:ident) -> $Value:ty $body:block)+) => {$(
        const _: () = {
            use $crate::ffi::{Getter, on_registration, register_getter};

            struct Quick;

            impl Getter for Quick {
                type Class = $Class;
                type Value = $Value;

                fn get($base: &Base<RefCounted>) -> $Value $body
            }

            on_registration!($Class, || register_getter::<Quick>(stringify!($name)));

            $crate::ffi::accessor_names!($Class, $name => $name);

            impl $Class {
                fn $name(&self) -> $Value {
                    Quick::get(&self.base)
                }
            }
        };
    )+};
}
pub(crate) use quick_getters;

/// Registers constants as a named enum, which scripts can use as a type.
pub fn register_enum<C: GodotClass>(name: &str, members: &[(&str, i64)]) {
    let enumerators = members.iter().map(|&(member, value)| IntegerConstant::new(member, value)).collect();
    ExportConstant::new(C::class_id(), ConstantKind::Enum { name: name.into(), enumerators }).register();
}

/// A method with no arguments that needs nothing from the class's Rust struct, and never panics.
pub trait Getter {
    type Class: GodotClass<Base = RefCounted>;
    type Value: PlainValue;

    fn get(base: &Base<RefCounted>) -> Self::Value;
}

/// A type that the engine's typed calls return bit for bit.
///
/// # Safety
/// Its layout must be the engine's.
pub unsafe trait PlainValue: ToGodot {}

// SAFETY: typed calls return every float as a double.
unsafe impl PlainValue for f64 {}
// SAFETY: and every integer in 64 bits.
unsafe impl PlainValue for i64 {}
// SAFETY: gdext's `Variant` is a transparent wrapper of the engine's.
unsafe impl PlainValue for Variant {}
// SAFETY: gdext's vectors are `repr(C)` twins of the engine's.
unsafe impl PlainValue for Vector2 {}
// SAFETY: as above.
unsafe impl PlainValue for Vector3 {}

/// Registers a getter that does not borrow gdext's cell, which is most of the cost of a `#[func]`.
pub fn register_getter<G: Getter>(name: &str) {
    // SAFETY: both functions take no arguments and give a `G::Value`, for an instance of `G::Class`.
    let method = unsafe {
        ClassMethodInfo::from_signature::<G::Class, (), G::Value>(
            name.into(),
            Some(untyped_call::<G>),
            Some(typed_call::<G>),
            MethodFlags::NORMAL | MethodFlags::CONST,
            &[],
            Vec::new(),
        )
    };
    method.register_extension_class_method();
}

unsafe extern "C" fn untyped_call<G: Getter>(
    _method: *mut c_void,
    instance: sys::GDExtensionClassInstancePtr,
    _arguments: *const sys::GDExtensionConstVariantPtr,
    argument_count: sys::GDExtensionInt,
    result: sys::GDExtensionVariantPtr,
    error: *mut sys::GDExtensionCallError,
) {
    // SAFETY: the engine passes a living instance of the class, a nil Variant to fill, and an error that says OK.
    unsafe {
        if argument_count == 0 {
            result.cast::<Variant>().write(G::get(as_storage::<G::Class>(instance).base()).to_variant());
        } else {
            (*error).error = sys::GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS;
        }
    }
}

unsafe extern "C" fn typed_call<G: Getter>(
    _method: *mut c_void,
    instance: sys::GDExtensionClassInstancePtr,
    _arguments: *const sys::GDExtensionConstTypePtr,
    result: sys::GDExtensionTypePtr,
) {
    // SAFETY: the engine passes a living instance of the class, and a value of the return type to replace.
    unsafe { *result.cast::<G::Value>() = G::get(as_storage::<G::Class>(instance).base()) }
}
