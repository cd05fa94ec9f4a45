//! Ground in pages. This crate serves the extension, and promises nothing to other Rust programs.
//!
//! A [`Map`] is a source of pages, a cache, and the edits that lie over them. Queries, [`draw`] and [`collision`] all
//! read it through a [`Snapshot`], whatever the source.

#![forbid(unsafe_code)]

pub mod collision;
pub mod draw;
mod easing;
pub mod edit;
mod error;
mod export;
mod jobs;
mod lattice;
pub mod layers;
pub mod locks;
mod placement;
mod progress;
mod pyramid;
pub mod qland;
pub mod scatter;
pub mod source;
mod split_mix;
mod store;
pub mod tools;

pub use error::Error;
pub use jobs::Executor;
pub use lattice::Lattice;
pub use placement::Placement;
pub use progress::Progress;
pub use pyramid::{PAGE_SIDE, PageKey, Pyramid};
pub use quadland_cdlod::internal::{Bounds, Frame, Ground};
pub use store::{Change, Channel, Edits, MOST_LAYERS, Map, PageRef, Patch, Snapshot, Version};
