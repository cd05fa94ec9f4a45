//! An engine function that is not looked up until it is needed.

use std::ptr::NonNull;
use std::sync::{Once, OnceLock};

use godot::sys;

use super::engine::Engine;
use super::listed;

#[derive(Clone, Copy)]
pub enum Kind {
    ClassMethod,
    BuiltinMethod(sys::GDExtensionVariantType),
    Utility,
}

/// Where the engine has a function, or its method bind.
#[derive(Clone, Copy)]
struct Address(NonNull<()>);

// SAFETY: the engine keeps what it points to for as long as we are loaded, and we only hand it back.
unsafe impl Send for Address {}
// SAFETY: as above.
unsafe impl Sync for Address {}

pub struct Function {
    kind: Kind,
    /// Such as `Image.get_width`.
    name: Box<str>,
    hash: i64,
    address: OnceLock<Option<Address>>,
    complaint: Once,
}

impl Function {
    /// A function that we are known to call is looked up now, and named if it is missing.
    ///
    /// # Safety
    /// `name` must point to a `StringName`.
    pub unsafe fn new(kind: Kind, owner: &str, name: sys::GDExtensionConstStringNamePtr, hash: i64) -> Self {
        // SAFETY: the caller's promise.
        let name = [owner, &unsafe { Engine::get().read_name(name) }].join(".").into();
        let function = Self { kind, name, hash, address: OnceLock::new(), complaint: Once::new() };
        if listed::is_called(&function.name) && function.address.get_or_init(|| function.look_up()).is_none() {
            listed::report_missing(&function.name);
        }
        function
    }

    /// The address to call. If the engine has none, the first try is an error.
    #[inline]
    pub fn address(&self) -> Option<*const ()> {
        let address = self.address.get_or_init(|| self.look_up());
        if address.is_none() {
            self.complain();
        }
        address.map(|Address(pointer)| pointer.as_ptr().cast_const())
    }

    #[cold]
    fn look_up(&self) -> Option<Address> {
        let (engine, (owner, name)) = (Engine::get(), self.name.split_once('.')?);
        // SAFETY: each name is a living `StringName`, and the engine checks the hash.
        let pointer = engine.with_name(name, |name| unsafe {
            match self.kind {
                Kind::ClassMethod => {
                    Some(engine.with_name(owner, |class| (engine.find_class_method)(class, name, self.hash)).cast())
                }
                Kind::BuiltinMethod(of) => (engine.find_builtin_method)(of, name, self.hash).map(|f| f as *const ()),
                Kind::Utility => (engine.find_utility)(name, self.hash).map(|f| f as *const ()),
            }
        });
        NonNull::new(pointer?.cast_mut()).map(Address)
    }

    #[cold]
    fn complain(&self) {
        // Printing may run a script's logger, which may come back here, so it is done outside the `Once`.
        let mut is_first = false;
        self.complaint.call_once(|| is_first = true);
        if is_first {
            Engine::get().report(format!("Quadland: a call to {} did nothing, since this engine lacks it", self.name));
        }
    }
}
