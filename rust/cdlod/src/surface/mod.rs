//! The full-detail surface: its samples, their bounds, and the questions that a game asks of it.

mod bake;
mod bounds;
mod brush;
mod error;
mod faces;
mod heightfield;
mod holes;
mod march;
mod nearest;
mod noise;
mod placed;
mod ray;
mod rect;
mod triangle;

pub use bake::BakedMesh;
pub use bounds::HeightRange;
pub use error::HeightfieldError;
pub use heightfield::Heightfield;
pub use placed::Surface;
pub use ray::SurfaceHit;
pub use rect::SampleRect;
