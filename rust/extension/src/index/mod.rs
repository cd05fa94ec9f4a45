//! Spatial indexes. Each topic's methods are written once, in a macro, for both `SpatialIndex2D` and `SpatialIndex3D`.

mod batch_changes;
mod batch_queries;
mod class;
mod hits;
mod iterators;
mod nodes;
mod queries;
mod space;
mod state;

pub use hits::{BatchHit, Hit, RayBatch3D, RayHit3D};
