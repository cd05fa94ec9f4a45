//! The full-detail surface: its samples, their bounds, and the questions that a game asks of it.

mod bounds;
mod error;
mod heightfield;
mod holes;
mod nearest;
mod noise;
mod rect;

pub use bounds::HeightRange;
pub use error::HeightfieldError;
pub use heightfield::Heightfield;
pub use rect::SampleRect;
