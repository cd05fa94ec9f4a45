//! What is known about a file's samples, from the file itself, from those beside it, or from a `.vrt` that names it.

use crate::place::{Frame, System};

#[derive(Clone, Default)]
pub(crate) struct Description {
    /// In the file's own order of rows and columns.
    pub frame: Option<Frame>,
    pub system: Option<System>,
    /// The scale and the offset that turn a stored value into a height.
    pub rescale: Option<(f64, f64)>,
    /// The metres in a unit of height.
    pub height_unit: Option<f64>,
    pub is_depth: bool,
    /// The stored value that marks a missing sample.
    pub nodata: Option<f64>,
}

impl Description {
    /// This, with what it leaves open taken from `other`.
    pub fn or(self, other: Self) -> Self {
        Self {
            frame: self.frame.and_then(Frame::checked).or(other.frame.and_then(Frame::checked)),
            system: self.system.or(other.system),
            rescale: self.rescale.or(other.rescale),
            height_unit: self.height_unit.or(other.height_unit),
            is_depth: self.is_depth || other.is_depth,
            nodata: self.nodata.or(other.nodata),
        }
    }
}

/// None if a file states neither.
pub(crate) fn rescale(scale: Option<f64>, offset: Option<f64>) -> Option<(f64, f64)> {
    scale.or(offset).map(|_| (scale.unwrap_or(1.0), offset.unwrap_or(0.0)))
}

/// A number with a decimal point or comma.
pub(crate) fn parse_number(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok()
}
