//! Engine values inside state that threads share.

use std::ops::Deref;

use godot::prelude::*;

/// A Variant or a reference-counted object that any thread may hold, copy and drop, as any script's thread may.
///
/// gdext marks neither as `Send` or `Sync`. Wrapping just these lets the compiler check everything around them.
#[derive(Clone, Default)]
pub struct AnyThread<T>(pub T);

// SAFETY: the engine counts a Variant's references atomically, and a shared `AnyThread` gives no way to replace it. What it
// refers to is the script's own, which the engine lets that script share between threads just the same.
unsafe impl Send for AnyThread<Variant> {}
// SAFETY: as above.
unsafe impl Sync for AnyThread<Variant> {}
// SAFETY: as above, and with `experimental-threads` gdext locks the Rust part of an object while it is bound.
unsafe impl<C: GodotClass<Base = RefCounted>> Send for AnyThread<Gd<C>> {}
// SAFETY: as above.
unsafe impl<C: GodotClass<Base = RefCounted>> Sync for AnyThread<Gd<C>> {}

impl<T> Deref for AnyThread<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
