//! The few things that the trees need from the engine's C interface, behind safe functions.

#![allow(unsafe_code, reason = "gdext has no safe form of these, or one that panics or is several times slower")]

mod attachment;
mod registration;
mod script;

pub use attachment::Attachment;
pub(super) use registration::on_registration;
pub use registration::{Getter, register_enum, register_getter};
pub use script::{Condition, Virtual};
