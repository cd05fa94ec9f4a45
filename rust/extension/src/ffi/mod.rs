//! The few things that we need from the engine's C interface, behind safe functions.

#![allow(unsafe_code, reason = "gdext has no safe form of these, or one that panics or is several times slower")]

mod any_thread;
mod attachment;
mod bytes;
mod entry;
#[cfg(debug_assertions)]
mod help;
mod loading;
mod reference;
mod registration;
mod script;

pub use any_thread::AnyThread;
pub use attachment::Attachment;
pub use bytes::SendBytes;
#[cfg(debug_assertions)]
pub use help::write_help_if_asked;
pub use loading::{by_name, check_methods_called_by_name};
pub use reference::SendReference;
pub use registration::{Getter, register_enum, register_getter};
pub(crate) use registration::{accessor_names, on_registration, quick_getters};
pub use script::{Condition, SharedCallable, Virtual};
