//! A dynamic index of balls, boxes and convex shapes, with lazy collision iterators.
//!
//! The broad phase, the exact test and the ordering all hide behind a `for` loop, in 2D and in 3D.
//!
//! ```
//! use glam::Vec2;
//! use quadland_collide::{ALL_LAYERS, Ray, Shape, SpatialIndex};
//!
//! let mut index = SpatialIndex::new();
//! let ids = index.add_balls(&[Vec2::new(10.0, 0.0), Vec2::new(20.0, 0.0), Vec2::new(30.0, 0.0)], &[3.0], 1)?;
//!
//! // Every ball that a ball touches.
//! for id in index.overlapping(Shape::ball(Vec2::new(18.0, 4.0), 2.0)?, ALL_LAYERS) {
//!     assert_eq!(id, ids[1]);
//! }
//!
//! // The first ball that a ray hits.
//! let shot = Ray::new(Vec2::ZERO, Vec2::X)?;
//! assert_eq!(index.raycast(shot, ALL_LAYERS).map(|hit| hit.distance), Some(7.0));
//!
//! // Every ball along a ray, in order, until its energy is spent.
//! let mut energy = 10.0;
//! for hit in index.ray_hits(shot, ALL_LAYERS) {
//!     energy -= hit.exit_distance - hit.distance;
//!     if energy <= 0.0 { break }
//! }
//! assert_eq!(energy, -2.0);
//! # Ok::<(), quadland_collide::Error>(())
//! ```

#![forbid(unsafe_code)]

mod bvh;
mod crowd;
#[cfg(test)]
mod determinism;
mod error;
mod id;
mod index;
mod lanes;
mod memory;
mod narrow;
mod query;
mod simd;
mod vector;

pub use error::Error;
pub use id::Id;
pub use index::SpatialIndex;
pub use narrow::{Convex, Shape};
pub use query::{
    Cone, Cursor, Nearest, Neighbor, Overlapping, Pairs, Planes, Query, Ray, RayHit, RayHits, Region, Vicinity,
};
#[doc(hidden)]
pub use query::{Groups, Resumable};
pub use vector::Vector;

/// The mask that selects every layer.
pub const ALL_LAYERS: u32 = u32::MAX;
