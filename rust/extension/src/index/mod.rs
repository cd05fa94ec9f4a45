//! Spatial indexes.

mod hits;

pub use hits::{BatchHit, RayBatch3D, RayHit3D};
