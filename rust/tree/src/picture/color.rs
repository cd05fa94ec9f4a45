//! Splitting wherever a colour appears.

use std::array;

use super::Pixel;
use crate::{Cell, Error, Limits, Picture, Pixels, QuadTree};

impl QuadTree {
    /// Splits every leaf with a pixel whose red, green and blue differ from `color`'s by at most `tolerance` in sum.
    ///
    /// It reads most pixels once at most, however deep the tree goes.
    ///
    /// # Errors
    /// [`Error::TooManyCells`] if it runs out of room.
    pub fn split_on_color(
        &mut self,
        limits: Limits,
        picture: &Picture,
        color: [f32; 3],
        tolerance: f64,
    ) -> Result<(), Error> {
        let target = Target { color, tolerance };
        match picture.pixels {
            Pixels::Rgb8(pixels) => self.split_on_matches(limits, picture, pixels, target.for_bytes()),
            Pixels::Rgba8(pixels) => self.split_on_matches(limits, picture, pixels, target.for_bytes()),
            Pixels::RgbaF32(pixels) => {
                self.split_on_matches(limits, picture, pixels, |row| row.iter().any(|&pixel| target.matches(pixel)))
            }
        }
    }

    fn split_on_matches<P>(
        &mut self,
        limits: Limits,
        picture: &Picture,
        pixels: &[P],
        has_match: impl Fn(&[P]) -> bool,
    ) -> Result<(), Error> {
        // A cell hands down the row of its first match, and its children skip the rows before that.
        self.grow(Cell::ROOT, limits, &0, &mut |tree, cell, &first_row: &usize| {
            let mut window = picture.window(&tree.bounds(cell))?;
            window.rows.start = window.rows.start.max(first_row);
            Some(window.rows.start + window.rows_of(pixels).position(&has_match)?)
        })
    }
}

#[derive(Clone, Copy)]
struct Target {
    color: [f32; 3],
    tolerance: f64,
}

impl Target {
    /// In 64 bits, as a script would work it out: at a tolerance of 0.2, which is 51 levels, rounding decides.
    fn difference(&self, pixel: impl Pixel, channel: usize) -> f64 {
        (f64::from(pixel.rgba()[channel]) - f64::from(self.color[channel])).abs()
    }

    fn matches(&self, pixel: impl Pixel) -> bool {
        self.difference(pixel, 0) + self.difference(pixel, 1) + self.difference(pixel, 2) <= self.tolerance
    }

    /// The same test on a row of 8-bit pixels, with each channel's difference looked up.
    fn for_bytes<const CHANNELS: usize>(self) -> impl Fn(&[[u8; CHANNELS]]) -> bool {
        let differences: [[f64; 256]; 3] =
            array::from_fn(|channel| array::from_fn(|level| self.difference([level as u8; 3], channel)));
        move |row| {
            row.iter().any(|pixel| {
                let [red, green, blue] = array::from_fn(|channel| differences[channel][usize::from(pixel[channel])]);
                red + green + blue <= self.tolerance
            })
        }
    }
}
