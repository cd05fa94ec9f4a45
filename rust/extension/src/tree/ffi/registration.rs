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
pub unsafe trait PlainValue: ToGodot + Copy {}

// SAFETY: typed calls return every float as a double.
unsafe impl PlainValue for f64 {}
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
    // SAFETY: the engine passes a living instance of the class, and room for the registered return type.
    unsafe { result.cast::<G::Value>().write(G::get(as_storage::<G::Class>(instance).base())) }
}
