//! Splitting a quadtree by a picture that is stretched over part of the plane.

mod color;
mod detail;
mod mask;

use std::ops::Range;

use crate::{Bounds, Error, Region};

/// The pixels of a [`Picture`], row by row from the lowest y.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Pixels<'a> {
    /// Opaque red, green and blue, where 255 is 1.
    Rgb8(&'a [[u8; 3]]),
    /// Red, green, blue and alpha, where 255 is 1.
    Rgba8(&'a [[u8; 4]]),
    /// Red, green, blue and alpha.
    RgbaF32(&'a [[f32; 4]]),
}

/// Runs `$body` with the slice inside a [`Pixels`], so that each pixel loop is compiled for each format.
macro_rules! with_pixels {
    ($picture:expr, |$pixels:ident| $body:expr) => {
        match $picture.pixels {
            $crate::Pixels::Rgb8($pixels) => $body,
            $crate::Pixels::Rgba8($pixels) => $body,
            $crate::Pixels::RgbaF32($pixels) => $body,
        }
    };
}
use with_pixels;

trait Pixel: Copy {
    fn rgba(self) -> [f32; 4];

    /// Whether alpha is a half or more.
    fn is_opaque(self) -> bool;
}

impl<const CHANNELS: usize> Pixel for [u8; CHANNELS] {
    #[inline]
    fn rgba(self) -> [f32; 4] {
        std::array::from_fn(|channel| self.get(channel).map_or(1.0, |&level| f32::from(level) / 255.0))
    }

    #[inline]
    fn is_opaque(self) -> bool {
        self.get(3).is_none_or(|&alpha| alpha >= 128)
    }
}

impl Pixel for [f32; 4] {
    #[inline]
    fn rgba(self) -> [f32; 4] {
        self
    }

    #[inline]
    fn is_opaque(self) -> bool {
        self[3] >= 0.5
    }
}

/// Pixels stretched over an area. A cell's pixels are those that it overlaps by more than a border.
#[derive(Clone, Copy, Debug)]
pub struct Picture<'a> {
    pixels: Pixels<'a>,
    columns: Scale,
    rows: Scale,
}

impl<'a> Picture<'a> {
    /// A picture of `size` columns and rows. Any further pixels, such as mipmaps, are ignored.
    ///
    /// # Errors
    /// [`Error::Picture`] if the size is zero, there are too few pixels, or the area is not positive and finite.
    pub fn new(pixels: Pixels<'a>, size: [usize; 2], area: Region<2>) -> Result<Self, Error> {
        let [width, height] = size;
        if !(0..2).all(|axis| area.min[axis] < area.max[axis] && (area.max[axis] - area.min[axis]).is_finite()) {
            let Region { min, max } = area;
            return Err(Error::Picture(format!(
                "area is from {min:?} to {max:?}; its size must be positive and finite"
            )));
        }
        let picture = Self { pixels, columns: Scale::new(width, &area, 0), rows: Scale::new(height, &area, 1) };
        let count = with_pixels!(picture, |pixels| pixels.len());
        if !(1..=count).contains(&width.saturating_mul(height)) {
            return Err(Error::Picture(format!("the picture is {width} x {height}, and has {count} pixels")));
        }
        Ok(picture)
    }

    /// The mean red, green, blue and alpha of a cell's pixels, or `None` if it has none.
    pub fn mean_color(&self, cell: &Bounds<2>) -> Option<[f32; 4]> {
        let window = self.window(cell)?;
        let mut sums = [0.0; 4];
        with_pixels!(self, |pixels| {
            for color in window.rows_of(pixels).flatten().map(|pixel| pixel.rgba()) {
                sums = std::array::from_fn(|channel| sums[channel] + f64::from(color[channel]));
            }
        });
        let count = (window.columns.len() * window.rows.len()) as f64;
        Some(sums.map(|sum| (sum / count) as f32))
    }

    fn pixel_is_larger_than(&self, cell: &Bounds<2>) -> bool {
        // A cell of a pixel's size is not smaller, however the two round.
        let side = 2.0 * f64::from(cell.span) * (1.0 + 1e-5);
        side * self.columns.pixels_per_unit.max(self.rows.pixels_per_unit) < 1.0
    }

    #[inline]
    fn window(&self, cell: &Bounds<2>) -> Option<Window> {
        let Region { min, max } = cell.region;
        let (columns, rows) = (self.columns.covered(min[0], max[0])?, self.rows.covered(min[1], max[1])?);
        Some(Window { columns, rows, stride: self.columns.count })
    }
}

/// The map from positions to pixels along one axis.
#[derive(Clone, Copy, Debug)]
struct Scale {
    count: usize,
    start: f64,
    pixels_per_unit: f64,
    /// How far, in pixels, rounding may have pushed a cell's side past the border of a pixel.
    slack: f64,
}

impl Scale {
    fn new(count: usize, area: &Region<2>, axis: usize) -> Self {
        let (start, end) = (f64::from(area.min[axis]), f64::from(area.max[axis]));
        let pixels_per_unit = count as f64 / (end - start);
        let rounding = 2.0 * f64::from(f32::EPSILON) * start.abs().max(end.abs());
        Self { count, start, pixels_per_unit, slack: (rounding * pixels_per_unit).min(0.25) }
    }

    /// A position in pixels.
    #[inline]
    fn measure(&self, position: f32) -> f64 {
        (f64::from(position) - self.start) * self.pixels_per_unit
    }

    fn index_at(&self, position: f32) -> Option<usize> {
        Some(self.measure(position)).filter(|at| (0.0..self.count as f64).contains(at)).map(|at| at as usize)
    }

    /// Whether there are pixels all the way between two positions.
    fn spans(&self, low: f32, high: f32) -> bool {
        0.0 <= self.measure(low) && self.measure(high) <= self.count as f64
    }

    #[inline]
    fn covered(&self, low: f32, high: f32) -> Option<Range<usize>> {
        let count = self.count as f64;
        let [low, high] = [low, high].map(|side| self.measure(side));
        // A cell thinner than the slack still has the pixel under its middle.
        let slack = self.slack.min((high - low) / 4.0);
        // Casts truncate and saturate, which here stands for `floor` and `ceil`: those are calls without SSE4.
        let first = (low + slack) as u32 as usize;
        let end = self.count.saturating_sub((count - (high - slack)) as u32 as usize);
        (first < end).then_some(first..end)
    }
}

/// A rectangle of pixels.
struct Window {
    columns: Range<usize>,
    rows: Range<usize>,
    stride: usize,
}

impl Window {
    #[inline]
    fn rows_of<'p, P>(&self, pixels: &'p [P]) -> impl Iterator<Item = &'p [P]> {
        self.rows.clone().map(move |row| &pixels[row * self.stride..][self.columns.clone()])
    }
}
