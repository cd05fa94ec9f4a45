//! Where cells are in space.

use std::array;

use crate::{Cell, Error};

/// A closed box with its sides along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region<const D: usize> {
    /// The lowest corner.
    pub min: [f32; D],
    /// The highest corner.
    pub max: [f32; D],
}

impl<const D: usize> Region<D> {
    /// The whole of space.
    pub const EVERYWHERE: Self = Self { min: [f32::NEG_INFINITY; D], max: [f32::INFINITY; D] };

    /// The box between two opposite corners, in either order.
    pub fn between(corner: impl Into<[f32; D]>, opposite: impl Into<[f32; D]>) -> Self {
        let (a, b) = (corner.into(), opposite.into());
        Self { min: array::from_fn(|axis| a[axis].min(b[axis])), max: array::from_fn(|axis| a[axis].max(b[axis])) }
    }

    /// The square or cube that reaches `span` from its centre along each axis.
    pub fn around(center: impl Into<[f32; D]>, span: f32) -> Self {
        let center = center.into();
        Self { min: center.map(|middle| middle - span), max: center.map(|middle| middle + span) }
    }

    /// Whether the point is inside or on the border.
    pub fn contains(&self, point: impl Into<[f32; D]>) -> bool {
        let point = point.into();
        (0..D).all(|axis| self.min[axis] <= point[axis] && point[axis] <= self.max[axis])
    }

    /// Whether the boxes overlap or touch.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (0..D).all(|axis| self.min[axis] <= other.max[axis] && other.min[axis] <= self.max[axis])
    }

    pub(crate) fn nearest_to(&self, point: [f32; D]) -> [f32; D] {
        array::from_fn(|axis| point[axis].max(self.min[axis]).min(self.max[axis]))
    }
}

/// A cell's place in space.
///
/// `center ± span` rounds differently for two cells that share a side, so the sides are given too, and are the same
/// floats for both.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bounds<const D: usize> {
    /// The middle of the cell.
    pub center: [f32; D],
    /// Half a side.
    pub span: f32,
    /// The sides. A cell's children fill its region exactly.
    pub region: Region<D>,
}

impl<const D: usize> Default for Bounds<D> {
    /// A span of 1 around the origin.
    fn default() -> Self {
        Self { center: [0.0; D], span: 1.0, region: Region::around([0.0; D], 1.0) }
    }
}

impl<const D: usize> Bounds<D> {
    /// The bounds of a root.
    ///
    /// # Errors
    /// If the span is not positive, or the centre or a corner is not finite.
    pub fn new(center: impl Into<[f32; D]>, span: f32) -> Result<Self, Error> {
        let center = center.into();
        if !(span > 0.0 && span.is_finite()) {
            return Err(Error::Span(span));
        }
        if !center.iter().all(|middle| (middle.abs() + span).is_finite()) {
            return Err(Error::Center { center: center.to_vec(), span });
        }
        Ok(Self { center, span, region: Region::around(center, span) })
    }

    /// Whether the point is inside or on the border, by either way of rounding the sides.
    pub fn contains(&self, point: impl Into<[f32; D]>) -> bool {
        let (point, nominal) = (point.into(), Region::around(self.center, self.span));
        (0..D).all(|axis| {
            self.region.min[axis].min(nominal.min[axis]) <= point[axis]
                && point[axis] <= self.region.max[axis].max(nominal.max[axis])
        })
    }

    /// Whether the cell is wholly inside `outer`, by either way of rounding the sides.
    pub(crate) fn is_inside(&self, outer: &Region<D>) -> bool {
        let nominal = Region::around(self.center, self.span);
        (0..D).all(|axis| {
            outer.min[axis] <= self.region.min[axis].max(nominal.min[axis])
                && self.region.max[axis].min(nominal.max[axis]) <= outer.max[axis]
        })
    }

    /// The bounds of `cell` in a tree with this root.
    #[inline]
    pub(crate) fn of(&self, cell: Cell<D>) -> Self {
        Self {
            center: self.point_in(cell, 2),
            span: self.span_at(cell.depth) as f32,
            region: Region { min: self.point_in(cell, 0), max: self.point_in(cell, 4) },
        }
    }

    /// Whether each child of `cell`, in a tree with this root, would have a centre strictly between its sides.
    #[inline]
    pub(crate) fn can_divide(&self, cell: Cell<D>) -> bool {
        let reach = self.center.iter().map(|middle| f64::from(middle.abs())).sum::<f64>() + f64::from(self.span);
        let is_far_above_rounding =
            self.span_at(cell.depth + 1) > 2.0 * f64::from(f32::EPSILON) * reach + f64::from(f32::MIN_POSITIVE);
        is_far_above_rounding || {
            let marks = [0, 1, 2, 3, 4].map(|quarters| self.point_in(cell, quarters));
            marks.windows(2).all(|pair| (0..D).all(|axis| pair[0][axis] < pair[1][axis]))
        }
    }

    /// The point that is some quarters of the way along the cell's diagonal.
    ///
    /// It comes from the root and whole numbers, not from the parent, so a position rounds the same from every cell.
    #[inline]
    fn point_in(&self, cell: Cell<D>, quarters: i64) -> [f32; D] {
        let quarter = self.span_at(cell.depth + 1);
        array::from_fn(|axis| {
            let from_center = 4 * i64::from(cell.coordinates[axis]) + quarters - (2 << cell.depth);
            (f64::from(self.center[axis]) + from_center as f64 * quarter) as f32
        })
    }

    #[inline]
    fn span_at(&self, depth: u8) -> f64 {
        // 2^-depth, written straight into the exponent: `powi` is a call, and this is in every traversal.
        f64::from(self.span) * f64::from_bits((1023 - u64::from(depth)) << 52)
    }
}
