//! The few things that we need from the engine's C interface, behind safe functions.

#![allow(unsafe_code, reason = "gdext has no safe form of these, or one that panics or is several times slower")]

mod attachment;
mod bytes;
mod registration;
mod script;

pub use attachment::Attachment;
pub use bytes::SendBytes;
pub use registration::{Getter, register_enum, register_getter};
pub(crate) use registration::{on_registration, quick_getters};
pub use script::{Condition, Virtual};
