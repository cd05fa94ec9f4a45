//! Splitting wherever a colour appears.

use std::array;

use super::Pixel;
use crate::{Cell, Error, Limits, Picture, Pixels, QuadTree};

/// Pixels that are ruled out together.
const RUN: usize = 16;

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
        let matches = move |pixel: &[u8; CHANNELS]| {
            let [red, green, blue] = array::from_fn(|channel| differences[channel][usize::from(pixel[channel])]);
            red + green + blue <= self.tolerance
        };
        // A rough test in whole levels vectorises, and rules out most runs. Rounding costs it half a level a channel.
        let levels = self.color.map(|channel| i32::from((channel * 255.0).round() as u8));
        let too_far = i32::from((self.tolerance * 255.0 + 3.0) as u16);
        let may_match = move |run: &[[u8; CHANNELS]; RUN]| {
            let distances = run.iter().map(|pixel| {
                let word = i32::from_le_bytes(array::from_fn(|channel| pixel.get(channel).copied().unwrap_or(0)));
                (0..3).map(|channel| ((word >> (8 * channel) & 255) - levels[channel]).abs()).sum::<i32>()
            });
            distances.fold(0, |signs, distance| signs | (distance - too_far)) < 0
        };
        move |row| {
            let (runs, rest) = row.as_chunks();
            runs.iter().any(|run| may_match(run) && run.iter().any(&matches)) || rest.iter().any(&matches)
        }
    }
}
