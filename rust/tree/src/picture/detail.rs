//! Splitting until each leaf is of one colour.

use std::array;

use super::{Pixel, Window, with_pixels};
use crate::{Error, Limits, Picture, QuadTree};

impl QuadTree {
    /// Splits every leaf in which red, green, blue or alpha varies by more than `tolerance`, unless it is smaller than
    /// a pixel.
    ///
    /// # Errors
    /// [`Error::TooManyCells`] if it runs out of room.
    pub fn split_on_detail(&mut self, limits: Limits, picture: &Picture, tolerance: f64) -> Result<(), Error> {
        with_pixels!(picture, |pixels| {
            self.split_where(limits, |cell| {
                !picture.pixel_is_larger_than(cell)
                    && picture.window(cell).is_some_and(|window| varies(pixels, &window, tolerance))
            })
        })
    }
}

fn varies(pixels: &[impl Pixel], window: &Window, tolerance: f64) -> bool {
    let (mut least, mut most) = ([f32::INFINITY; 4], [f32::NEG_INFINITY; 4]);
    window.rows_of(pixels).any(|row| {
        for color in row.iter().map(|pixel| pixel.rgba()) {
            // Plain comparisons pass over NaN as `min` and `max` do, and are one instruction for all four channels.
            least =
                array::from_fn(|channel| if color[channel] < least[channel] { color[channel] } else { least[channel] });
            most =
                array::from_fn(|channel| if color[channel] > most[channel] { color[channel] } else { most[channel] });
        }
        (0..4).any(|channel| f64::from(most[channel]) - f64::from(least[channel]) > tolerance)
    })
}
