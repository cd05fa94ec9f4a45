//! Loading on an engine that lacks, or has changed, functions that we never call.
//!
//! gdext asks for all 13,000 of the engine's functions at start. It panics at the first miss, and the engine logs an error
//! for each. So we answer it ourselves, with proxies that ask the engine when they are first called. Only the functions in
//! `engine_functions.txt` are asked for at start, so that a missing one is named at once.

mod engine;
mod function;
mod listed;
mod proxies;

use std::ffi::{CStr, c_char};
use std::mem::transmute;

use godot::sys;

use engine::Engine;
pub use listed::{by_name, check_methods_called_by_name};

/// Gives gdext's entry point the function to use in place of the engine's `get_proc_address`.
///
/// # Safety
/// The argument must be what the engine gave to the library's entry point.
pub unsafe fn with_proxies(engine: sys::GDExtensionInterfaceGetProcAddress) -> sys::GDExtensionInterfaceGetProcAddress {
    // SAFETY: the caller's promise.
    unsafe { Engine::connect(engine?) }?;
    proxies::start_numbering();
    Some(get_proc_address)
}

unsafe extern "C" fn get_proc_address(name: *const c_char) -> sys::GDExtensionInterfaceFunctionPtr {
    macro_rules! as_any {
        ($proxy:ident: $Type:ident) => {
            Some(transmute::<sys::$Type, unsafe extern "C" fn()>(proxies::$proxy))
        };
    }
    // SAFETY: gdext passes a C string, and casts the answer back to the type that goes with that name.
    unsafe {
        match CStr::from_ptr(name).to_bytes() {
            b"classdb_get_method_bind" => as_any!(find_class_method: GDExtensionInterfaceClassdbGetMethodBind),
            b"object_method_bind_call" => as_any!(call_untyped: GDExtensionInterfaceObjectMethodBindCall),
            b"object_method_bind_ptrcall" => as_any!(call_typed: GDExtensionInterfaceObjectMethodBindPtrcall),
            b"variant_get_ptr_builtin_method" => {
                as_any!(find_builtin_method: GDExtensionInterfaceVariantGetPtrBuiltinMethod)
            }
            b"variant_get_ptr_utility_function" => {
                as_any!(find_utility: GDExtensionInterfaceVariantGetPtrUtilityFunction)
            }
            _ => (Engine::get().get_proc_address)(name),
        }
    }
}
