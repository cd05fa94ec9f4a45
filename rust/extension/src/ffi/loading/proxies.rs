//! What gdext is given in place of the engine's functions.
//!
//! Where the engine lacks one, the proxy does nothing. That is sound: before a typed call, gdext puts a valid empty value
//! in the place for the result.

use std::mem::transmute;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use godot::builtin::{Variant, VariantType};
use godot::sys::{
    self, GDExtensionConstStringNamePtr as Name, GDExtensionConstTypePtr as Argument, GDExtensionTypePtr as Value,
};

use super::engine::Engine;
use super::function::{Function, Kind};

type BuiltinMethod = unsafe extern "C" fn(Value, *const Argument, Value, i32);
type Utility = unsafe extern "C" fn(Value, *const Argument, i32);

/// A class's method is called through a pointer that gdext never reads, so that can be our own record.
pub unsafe extern "C" fn find_class_method(class: Name, name: Name, hash: i64) -> sys::GDExtensionMethodBindPtr {
    // SAFETY: gdext passes living names.
    let function = unsafe { Function::new(Kind::ClassMethod, &Engine::get().read_name(class), name, hash) };
    Box::into_raw(Box::new(function)).cast()
}

pub unsafe extern "C" fn call_typed(
    method: sys::GDExtensionMethodBindPtr,
    object: sys::GDExtensionObjectPtr,
    arguments: *const Argument,
    result: Value,
) {
    // SAFETY: `method` is from `find_class_method`, which never frees it. The rest is gdext's call, unchanged.
    unsafe {
        if let Some(bind) = (*method.cast::<Function>()).address() {
            (Engine::get().call_typed)(bind.cast(), object, arguments, result);
        }
    }
}

pub unsafe extern "C" fn call_untyped(
    method: sys::GDExtensionMethodBindPtr,
    object: sys::GDExtensionObjectPtr,
    arguments: *const sys::GDExtensionConstVariantPtr,
    count: i64,
    result: sys::GDExtensionUninitializedVariantPtr,
    error: *mut sys::GDExtensionCallError,
) {
    // SAFETY: as in `call_typed`. Here the result is not yet initialised, and the error already says OK.
    unsafe {
        match (*method.cast::<Function>()).address() {
            Some(bind) => (Engine::get().call_untyped)(bind.cast(), object, arguments, count, result, error),
            None => result.cast::<Variant>().write(Variant::nil()),
        }
    }
}

/// Functions that gdext calls directly. With no argument to tell them apart, each needs a proxy that knows its number.
struct Numbered<const COUNT: usize> {
    functions: [OnceLock<Function>; COUNT],
    next: AtomicUsize,
}

static BUILTIN_METHODS: Numbered<1024> = Numbered::new();
static UTILITIES: Numbered<128> = Numbered::new();

impl<const COUNT: usize> Numbered<COUNT> {
    const fn new() -> Self {
        Self { functions: [const { OnceLock::new() }; COUNT], next: AtomicUsize::new(0) }
    }

    fn add<Proxy: Copy>(&self, function: Function, proxies: &[[Proxy; 32]]) -> Option<Proxy> {
        let number = self.next.fetch_add(1, Ordering::Relaxed);
        self.functions.get(number)?.get_or_init(|| function);
        proxies.as_flattened().get(number).copied()
    }

    #[inline(never)]
    fn address(&self, number: usize) -> Option<*const ()> {
        self.functions[number].get()?.address()
    }
}

/// The engine may start the library again without unloading it. gdext then asks for the same functions in the same order.
pub fn start_numbering() {
    BUILTIN_METHODS.next.store(0, Ordering::Relaxed);
    UTILITIES.next.store(0, Ordering::Relaxed);
}

/// `$proxy::<0>`, `$proxy::<1>` and so on, in rows of 32.
macro_rules! numbered {
    ($proxy:ident, rows $($row:literal)+) => {
        [$(numbered!($proxy, $row: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31)),+]
    };
    ($proxy:ident, $row:literal: $($column:literal)+) => { [$($proxy::<{ $row * 32 + $column }>),+] };
}

pub unsafe extern "C" fn find_builtin_method(
    of: sys::GDExtensionVariantType,
    name: Name,
    hash: i64,
) -> Option<BuiltinMethod> {
    static PROXIES: [[BuiltinMethod; 32]; 32] = numbered!(
        call_builtin_method, rows 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31
    );
    let owner = VariantType::from_sys(of).godot_type_name();
    // SAFETY: gdext passes a living name.
    BUILTIN_METHODS.add(unsafe { Function::new(Kind::BuiltinMethod(of), owner, name, hash) }, &PROXIES)
}

unsafe extern "C" fn call_builtin_method<const NUMBER: usize>(
    receiver: Value,
    arguments: *const Argument,
    result: Value,
    count: i32,
) {
    if let Some(address) = BUILTIN_METHODS.address(NUMBER) {
        // SAFETY: the engine gave this address as a function of this type. The rest is gdext's call, unchanged.
        unsafe { transmute::<*const (), BuiltinMethod>(address)(receiver, arguments, result, count) }
    }
}

pub unsafe extern "C" fn find_utility(name: Name, hash: i64) -> Option<Utility> {
    static PROXIES: [[Utility; 32]; 4] = numbered!(call_utility, rows 0 1 2 3);
    // SAFETY: gdext passes a living name.
    UTILITIES.add(unsafe { Function::new(Kind::Utility, "@GlobalScope", name, hash) }, &PROXIES)
}

unsafe extern "C" fn call_utility<const NUMBER: usize>(result: Value, arguments: *const Argument, count: i32) {
    if let Some(address) = UTILITIES.address(NUMBER) {
        // SAFETY: as in `call_builtin_method`.
        unsafe { transmute::<*const (), Utility>(address)(result, arguments, count) }
    }
}
