//! The full-detail surface: its samples, their bounds, and the questions that a game asks of it.

mod bake;
mod bounds;
mod brush;
mod error;
mod faces;
mod frame;
mod ground;
mod heightfield;
mod holes;
mod march;
mod nearest;
mod noise;
mod page_ray;
mod placed;
mod ray;
mod rect;
mod triangle;

pub(crate) use bake::upward_at;
pub use bake::{BakedMesh, bake};
pub use bounds::{BoundsTree, HeightRange};
pub use error::HeightfieldError;
pub use frame::Frame;
pub use ground::{Bounds, Ground, Samples};
pub use heightfield::Heightfield;
pub use holes::fill_stand_ins;
pub(crate) use nearest::distance_to_bounds;
pub use placed::Surface;
pub use ray::SurfaceHit;
pub use rect::SampleRect;
