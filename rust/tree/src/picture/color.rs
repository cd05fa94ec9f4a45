//! Splitting wherever a colour appears.

use std::array;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16};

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
        let matches = move |pixel: &[u8; CHANNELS]| {
            let [red, green, blue] = array::from_fn(|channel| differences[channel][usize::from(pixel[channel])]);
            red + green + blue <= self.tolerance
        };
        let sieve = Sieve::<CHANNELS>::new(self.color, self.tolerance);
        move |mut row| {
            while let Some(bytes) = row.as_flattened().first_chunk() {
                let run;
                (run, row) = row.split_at(Sieve::<CHANNELS>::PIXELS);
                if sieve.may_match(bytes) && run.iter().any(&matches) {
                    return true;
                }
            }
            row.iter().any(&matches)
        }
    }
}

/// A rough test in whole levels, which rules out the pixels of a SIMD register at once.
struct Sieve<const CHANNELS: usize> {
    levels: [u8; 16],
    /// All bits set but at the first byte of each whole pixel.
    ignored: [u8; 16],
    most: u8,
}

impl<const CHANNELS: usize> Sieve<CHANNELS> {
    const PIXELS: usize = 16 / CHANNELS;

    fn new(color: [f32; 3], tolerance: f64) -> Self {
        let starts_pixel = |byte: usize| byte.is_multiple_of(CHANNELS) && byte / CHANNELS < Self::PIXELS;
        Self {
            levels: array::from_fn(|byte| {
                color.get(byte % CHANNELS).map_or(0, |channel| (channel * 255.0).round() as u8)
            }),
            ignored: array::from_fn(|byte| if starts_pixel(byte) { 0 } else { u8::MAX }),
            // Rounding costs up to half a level in each channel.
            most: (tolerance * 255.0 + 2.0) as u8,
        }
    }

    #[inline(always)]
    fn may_match(&self, bytes: &[u8; 16]) -> bool {
        dispatch!(Level::baseline(), simd => {
            let (bytes, levels) = (u8x16::load_array_ref(simd, bytes), u8x16::load_array_ref(simd, &self.levels));
            let red = bytes.max(levels) - bytes.min(levels);
            let sums = red.saturating_add(red.shift_elements_left::<1>(0)).saturating_add(red.shift_elements_left::<2>(0));
            (sums | u8x16::load_array_ref(simd, &self.ignored)).simd_le(self.most).any_true()
        })
    }
}
