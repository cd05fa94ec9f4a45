//! Continuous distance-dependent level of detail for heightfields.

mod surface;

pub use surface::*;
