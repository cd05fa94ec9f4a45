//! What the editor's tools work out before they call a brush.

mod aim;
mod grade;
mod landform;
mod stroke;

pub use aim::Aim;
pub use grade::evened;
pub use landform::{Landform, shape_of};
pub use stroke::Stroke;
