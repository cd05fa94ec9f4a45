//! The narrow phase: shapes, and the exact tests between them, in double precision.

mod line;
mod shape;

pub use line::{Line, Span};
pub use shape::Shape;
