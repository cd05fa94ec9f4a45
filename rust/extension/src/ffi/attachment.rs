//! Rust state that an engine object carries outside gdext's cell, each borrow of which makes a system call.

use std::ffi::c_void;
use std::marker::PhantomData;

use godot::prelude::*;
use godot::sys;

/// A `T` on any object, made when first asked for and dropped with the object.
///
/// It is an instance binding, keyed by this value's address. Any thread may reach the `T`, and drop it.
pub struct Attachment<T> {
    callbacks: sys::GDExtensionInstanceBindingCallbacks,
    attached: PhantomData<fn() -> T>,
}

impl<T: Default + Send + Sync> Attachment<T> {
    pub const fn new() -> Self {
        let callbacks = sys::GDExtensionInstanceBindingCallbacks {
            create_callback: Some(Self::create),
            free_callback: Some(Self::free),
            reference_callback: None,
        };
        Self { callbacks, attached: PhantomData }
    }

    pub fn on<'a, C: GodotClass<Base = RefCounted>>(&'static self, object: &'a Gd<C>) -> &'a T {
        // SAFETY: a `Gd` keeps a reference-counted object alive.
        unsafe { self.on_raw(object.obj_sys()) }
    }

    /// The same from inside the object's own methods.
    pub fn on_base<'a>(&'static self, base: &'a Base<RefCounted>) -> &'a T {
        // SAFETY: the engine frees an object's Rust part, which holds the `Base`, before its bindings. The test
        // `system/attachment` checks that.
        unsafe { self.on_raw(base.obj_sys()) }
    }

    /// # Safety
    /// The object must live for `'a`.
    unsafe fn on_raw<'a>(&'static self, object: sys::GDExtensionObjectPtr) -> &'a T {
        let token = std::ptr::from_ref(self).cast_mut().cast();
        // SAFETY: no other binding has this token, so the engine gives what `create` made, and keeps it until `free`.
        unsafe { &*sys::interface_fn!(object_get_instance_binding)(object, token, &self.callbacks).cast() }
    }

    extern "C" fn create(_token: *mut c_void, _object: *mut c_void) -> *mut c_void {
        Box::into_raw(Box::<T>::default()).cast()
    }

    unsafe extern "C" fn free(_token: *mut c_void, _object: *mut c_void, binding: *mut c_void) {
        // SAFETY: the engine hands back what `create` made, once, as it destroys the object.
        drop(unsafe { Box::from_raw(binding.cast::<T>()) });
    }
}
