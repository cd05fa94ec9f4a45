//! The opaque parts of a picture, as the shape of a fill.

use super::{Pixel, with_pixels};
use crate::fill::Cover;
use crate::{Bounds, Picture, Shape};

impl Shape<2> for Picture<'_> {
    type Near = ();

    fn anywhere(&self) {}

    fn cover(&self, cell: &Bounds<2>, (): &()) -> Cover<()> {
        let Some(window) = self.window(cell) else { return Cover::None };
        let has_pixel = |opaque: bool| {
            with_pixels!(self, |pixels| {
                // A whole row is tested without a branch, which lets it run in SIMD.
                window
                    .rows_of(pixels)
                    .any(|row| row.iter().fold(false, |has, pixel| has | (pixel.is_opaque() == opaque)))
            })
        };
        let (min, max) = (cell.region.min, cell.region.max);
        if !has_pixel(true) {
            Cover::None
        } else if self.columns.spans(min[0], max[0]) && self.rows.spans(min[1], max[1]) && !has_pixel(false) {
            Cover::All
        } else {
            Cover::Part(())
        }
    }

    fn covers_point(&self, [x, y]: [f32; 2], (): &()) -> bool {
        let Some((column, row)) = self.columns.index_at(x).zip(self.rows.index_at(y)) else { return false };
        with_pixels!(self, |pixels| pixels[row * self.columns.count + column].is_opaque())
    }
}
