//! The shape of the ground at an original sample, which the cells round it share so that they meet smoothly.

use glam::Vec2;

use crate::easing::single::{at_least, at_most};

/// How far smooth ground may pass the range of the originals round it, as a share of that range. Summits need some.
pub(super) const OVERSHOOT: f32 = 0.125;
/// The greatest [`Lie::relief`], as a share of the same range. An even slope has a little less.
pub(super) const MOST_RELIEF: f32 = 0.4;

/// A corner of a bicubic patch. Slopes are for each original cell.
#[derive(Clone, Copy, Default)]
pub(super) struct Knot {
    pub value: f32,
    pub slope: Vec2,
    /// How the slope along x changes along y.
    pub twist: f32,
}

impl Knot {
    /// The knot in the middle of some values, none of which is a hole.
    pub fn of_values(values: [[f32; 3]; 3]) -> Self {
        let [above, middle, below] = values.map(|row| 0.5 * (row[2] - row[0]));
        let slope = Vec2::new(middle, 0.5 * (values[2][1] - values[0][1]));
        Self { value: values[1][1], slope, twist: 0.5 * (below - above) }
    }

    /// The knot in the middle of some heights. It is finite even at a hole.
    pub fn of_ground(heights: &[[f32; 5]; 5]) -> Self {
        let near = block(heights, 2, 2);
        let (least, most) = range(&near);
        let margin = (most - least) * OVERSHOOT;
        let value = near[1][1];
        let knot = if value.is_nan() {
            let Some(knot) = Self::standing_in(&near) else { return Self::default() };
            Self { value: at_most(at_least(knot.value, least - margin), most + margin), ..knot }
        } else if is_level(&near) {
            return Self { value, ..Self::default() };
        } else {
            let along_rows = heights.map(slope);
            let along_column = slope(heights.map(|row| row[2]));
            let [x, y, twist] = [along_rows[2], along_column, slope(along_rows)].map(or_zero);
            Self { value, slope: Vec2::new(x, y), twist }
        };

        // A patch never leaves the range of its Bézier control points, so flatten the knot until those are in bounds.
        let swing = (knot.slope.x.abs() + knot.slope.y.abs()) / 3.0 + knot.twist.abs() / 9.0;
        let room = at_most(knot.value - least, most - knot.value);
        if swing <= room {
            return knot;
        }
        // With no margin beside a lake, a steep bank digs no moat along the shore.
        let is_by_lake = (1..4).any(|y| (1..4).any(|x| is_level(&block(heights, x, y))));
        let room = at_least(if is_by_lake { room } else { room + margin }, 0.0);
        let scale = if swing > room { room / swing } else { 1.0 };
        Self { slope: knot.slope * scale, twist: knot.twist * scale, ..knot }
    }

    /// For a hole, the planes of the solid triangles that share a cell with it.
    fn standing_in(near: &[[f32; 3]; 3]) -> Option<Self> {
        let plane = |far: usize, sign: f32| {
            let rise = Vec2::new(near[far][far] - near[far][1], near[far][far] - near[1][far]);
            let value = near[1][far] - rise.x;
            (!value.is_nan()).then_some(Self { value, slope: rise * sign, twist: 0.0 })
        };
        match (plane(0, -1.0), plane(2, 1.0)) {
            (Some(a), Some(b)) => {
                Some(Self { value: 0.5 * (a.value + b.value), slope: 0.5 * (a.slope + b.slope), ..a })
            }
            (a, b) => a.or(b),
        }
    }
}

/// How the land lies round an original sample, which decides the detail there.
#[derive(Clone, Copy, Default)]
pub(super) struct Lie {
    /// The mean difference in height from its neighbours; 0 on a lake, its shore, or a hole.
    pub relief: f32,
    /// Uphill. Its length is about 1 on an even slope, however steep, and less on a crest or in a bed.
    pub uphill: Vec2,
}

impl Lie {
    pub fn new(near: &[[f32; 3]; 3]) -> Self {
        let centre = near[1][1];
        if centre.is_nan() || is_level(near) {
            return Self::default();
        }
        let rises = near.map(|row| row.map(|height| or_zero(height - centre)));
        let mean = rises.as_flattened().iter().fold(0.0, |sum, rise| sum + rise.abs()) / 8.0;
        if mean == 0.0 {
            return Self::default();
        }
        let across = |[a, b, c]: [f32; 3]| a + 2.0 * b + c;
        let slope = Vec2::new(across(rises.map(|row| row[2] - row[0])), across(rises[2]) - across(rises[0]));
        let (least, most) = range(near);
        Self { relief: at_most(mean, (most - least) * MOST_RELIEF), uphill: slope / mean * 0.09 }
    }
}

/// The slope in the middle of five heights, from as many as are not holes; NaN if that is too few.
#[inline]
fn slope([far_before, before, middle, after, far_after]: [f32; 5]) -> f32 {
    let central = 0.5 * (after - before);
    // Close to the slope of a cubic spline, whose curvature does not jump at the knots.
    let finest = central + 0.4 * (central - 0.25 * (far_after - far_before));
    [finest, central, after - middle, middle - before].into_iter().find(|slope| !slope.is_nan()).unwrap_or(f32::NAN)
}

#[inline]
fn or_zero(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value }
}

/// Whether the middle height is a corner of a level cell. One other corner of that may be a hole.
#[inline]
fn is_level(near: &[[f32; 3]; 3]) -> bool {
    let centre = near[1][1];
    [(0, 0), (0, 2), (2, 0), (2, 2)].iter().any(|&(x, y)| {
        let [a, b, c] = [near[1][x], near[y][1], near[y][x]];
        a == centre && b == centre && (c == centre || c.is_nan())
            || c == centre && (a == centre && b.is_nan() || b == centre && a.is_nan())
    })
}

#[inline]
fn block(heights: &[[f32; 5]; 5], x: usize, y: usize) -> [[f32; 3]; 3] {
    [y - 1, y, y + 1].map(|y| [heights[y][x - 1], heights[y][x], heights[y][x + 1]])
}

/// The least and the most of the heights that are not holes.
#[inline]
fn range(near: &[[f32; 3]; 3]) -> (f32, f32) {
    let widen = |(least, most), &height| (at_most(height, least), at_least(height, most));
    near.as_flattened().iter().fold((f32::INFINITY, f32::NEG_INFINITY), widen)
}
