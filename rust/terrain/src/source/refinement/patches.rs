//! Fills the cells between original samples: along each original row first, and then between two such rows.

use std::array;

use super::detail::Detail;
use super::knot::{Knot, Lie};
use super::originals::{Originals, Stop};
use crate::easing::single::{at_least, at_most, ease};
use crate::source::noise::batch::{LANES, Lanes, Places, ZEROS};

/// The most detail at a roughness of 1, as a share of the relief.
pub(super) const MOST_DETAIL: f32 = 0.35;

/// The weights of cubic Hermite interpolation at some share of the way from one knot to the next.
#[derive(Clone, Copy)]
struct Weights {
    end: f32,
    slopes: [f32; 2],
}

impl Weights {
    fn at(share: f32) -> Self {
        let rest = 1.0 - share;
        Self { end: ease(share), slopes: [share * rest * rest, -share * share * rest] }
    }

    /// Between two values that are level at both ends.
    #[inline(always)]
    fn blend(self, start: f32, end: f32) -> f32 {
        start + (end - start) * self.end
    }

    /// Between two values with their slopes. It is exact where they are equal and level.
    #[inline(always)]
    fn curve(self, [start, end]: [f32; 2], slopes: [f32; 2]) -> f32 {
        start + ((end - start) * self.end + (slopes[0] * self.slopes[0] + slopes[1] * self.slopes[1]))
    }
}

/// A bicubic surface along an original row.
struct Section {
    value: Lanes,
    slope_y: Lanes,
}

impl Section {
    const FLAT: Self = Self { value: ZEROS, slope_y: ZEROS };

    #[inline]
    fn set(&mut self, lane: usize, weights: Weights, [a, b]: [Knot; 2]) {
        self.value[lane] = weights.curve([a.value, b.value], [a.slope.x, b.slope.x]);
        self.slope_y[lane] = weights.curve([a.slope.y, b.slope.y], [a.twist, b.twist]);
    }

    #[inline]
    fn towards(&self, next: &Self, weights: Weights) -> Lanes {
        array::from_fn(|lane| {
            weights.curve([self.value[lane], next.value[lane]], [self.slope_y[lane], next.slope_y[lane]])
        })
    }
}

/// A batch of refined columns along an original row.
struct Strip {
    ground: Section,
    /// The smooth surface through the detail at the originals. Taking it from the detail leaves them where they are,
    /// where fading the detail out would leave a dimple at each.
    drift: Section,
    relief: Lanes,
    uphill_x: Lanes,
    uphill_y: Lanes,
}

/// The refined ground over some originals.
pub(super) struct Patches<'a> {
    originals: &'a Originals,
    detail: Detail,
    roughness: f32,
    /// The detail at the originals, laid out as they are.
    drift: Vec<f32>,
    /// The columns that have knots.
    corners: Vec<usize>,
}

impl<'a> Patches<'a> {
    pub fn new(originals: &'a Originals, detail: Detail, roughness: f32) -> Self {
        let Originals { columns, rows, .. } = originals;
        let mut drift = vec![0.0; columns.held.len() * rows.held.len()];
        let wanted = columns.corners(1);
        for y in rows.corners(1) {
            for batch in wanted.chunks(LANES) {
                let mut places = Places { columns: [0; LANES], rows: [rows.place(y, 0.0); LANES] };
                let (mut uphill_x, mut uphill_y) = (ZEROS, ZEROS);
                for (lane, &x) in batch.iter().enumerate() {
                    places.columns[lane] = columns.place(x, 0.0);
                    [uphill_x[lane], uphill_y[lane]] = Lie::new(&originals.around(x, y)).uphill.to_array();
                }
                for (x, value) in batch.iter().zip(detail.at(&places, uphill_x, uphill_y)) {
                    drift[y * columns.held.len() + x] = value;
                }
            }
        }
        Self { originals, detail, roughness, drift, corners: columns.corners(0) }
    }

    /// The height at every stop, row by row. Those in holes mean nothing.
    pub fn heights(&self) -> Vec<f32> {
        let Originals { columns, rows, .. } = self.originals;
        let place = |stop: Option<&Stop>| stop.map_or(0, |stop| columns.place(stop.cell, stop.share));
        let places: Vec<Lanes<u32>> =
            columns.stops.chunks(LANES).map(|stops| array::from_fn(|lane| place(stops.get(lane)))).collect();

        let mut heights = Vec::with_capacity(columns.stops.len() * rows.stops.len());
        let mut last = None;
        for stops in rows.stops.chunk_by(|a, b| a.cell == b.cell) {
            let y = stops[0].cell;
            let above = last.filter(|&(row, _)| row == y).map_or_else(|| self.strips(y), |(_, strips)| strips);
            let below = self.strips(y + 1);
            for stop in stops {
                let rows = [rows.place(y, stop.share); LANES];
                for (batch, stops) in columns.stops.chunks(LANES).enumerate() {
                    let places = Places { columns: places[batch], rows };
                    heights.extend(&self.between(&above[batch], &below[batch], stop.share, &places)[..stops.len()]);
                }
            }
            last = Some((y + 1, below));
        }
        heights
    }

    fn strips(&self, y: usize) -> Vec<Strip> {
        let columns = &self.originals.columns;
        let width = columns.held.len();
        let mut knots = vec![<(Knot, Knot, Lie)>::default(); width];
        for &x in &self.corners {
            let drift = [y - 1, y, y + 1].map(|y| [x - 1, x, x + 1].map(|x| self.drift[y * width + x]));
            let ground = Knot::of_ground(&self.originals.around(x, y));
            knots[x] = (ground, Knot::of_values(drift), Lie::new(&self.originals.around(x, y)));
        }
        let strip = |stops: &[Stop]| {
            let mut strip =
                Strip { ground: Section::FLAT, drift: Section::FLAT, relief: ZEROS, uphill_x: ZEROS, uphill_y: ZEROS };
            for (lane, stop) in stops.iter().enumerate() {
                let weights = Weights::at(stop.share);
                let ((ground, drift, lie), (next_ground, next_drift, next_lie)) =
                    (knots[stop.cell], knots[stop.cell + 1]);
                strip.ground.set(lane, weights, [ground, next_ground]);
                strip.drift.set(lane, weights, [drift, next_drift]);
                strip.relief[lane] = weights.blend(lie.relief, next_lie.relief);
                strip.uphill_x[lane] = weights.blend(lie.uphill.x, next_lie.uphill.x);
                strip.uphill_y[lane] = weights.blend(lie.uphill.y, next_lie.uphill.y);
            }
            strip
        };
        columns.stops.chunks(LANES).map(strip).collect()
    }

    fn between(&self, above: &Strip, below: &Strip, share: f32, places: &Places) -> Lanes {
        let weights = Weights::at(share);
        let blend = |above: &Lanes, below: &Lanes| array::from_fn(|lane| weights.blend(above[lane], below[lane]));
        let ground = above.ground.towards(&below.ground, weights);
        let drift = above.drift.towards(&below.drift, weights);
        let relief = blend(&above.relief, &below.relief);
        let detail =
            self.detail.at(places, blend(&above.uphill_x, &below.uphill_x), blend(&above.uphill_y, &below.uphill_y));
        array::from_fn(|lane| {
            let detail = at_most(at_least(detail[lane] - drift[lane], -MOST_DETAIL), MOST_DETAIL);
            (ground[lane] + detail * relief[lane] * self.roughness).clamp(f32::MIN, f32::MAX)
        })
    }
}
