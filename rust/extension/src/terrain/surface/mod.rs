//! The terrain's exact surface, for scripts: heights, rays, the brush, and triangles to take away.

mod geometry;
mod queries;
mod registry;

pub use registry::{Ground, SurfaceEntry, map_of};
