//! Orders points so that neighbours in the order are neighbours in space.

use super::hilbert::{self, KEY_BITS};
use crate::Vector;
use crate::lanes::WIDTH;

const DIGIT_BITS: usize = KEY_BITS / 2;

/// Below this many points, clearing the radix sort's counters costs more than a comparison sort.
const MIN_RADIX_LEN: usize = 512;

/// A point's key in the upper half, and its number in the lower.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Keyed(u64);

impl Keyed {
    #[inline]
    pub fn item(self) -> usize {
        self.0 as u32 as usize
    }

    #[inline]
    fn key(self) -> usize {
        (self.0 >> 32) as usize
    }

    #[inline]
    fn digit(self, digit: usize) -> usize {
        (self.key() >> (digit * DIGIT_BITS)) % (1 << DIGIT_BITS)
    }
}

pub fn spatial_order<V: Vector>(points: &[V]) -> Vec<Keyed> {
    let mut order: Vec<_> = (0..points.len() as u64).map(Keyed).collect();
    sort(&mut order, points);
    order
}

fn sort<V: Vector>(order: &mut [Keyed], points: &[V]) {
    if order.len() <= WIDTH {
        return;
    }
    let Some(grid) = Grid::round(order.iter().map(|keyed| points[keyed.item()])) else { return };
    for keyed in order.iter_mut() {
        *keyed = Keyed(u64::from(grid.key(points[keyed.item()])) << 32 | keyed.item() as u64);
    }
    if order.len() < MIN_RADIX_LEN {
        order.sort_unstable();
    } else {
        radix_sort(order);
    }
    // A dense cluster, or everything but a far outlier, falls in one cell. Such a crowd gets a grid of its own.
    let mut start = 0;
    while let Some(ahead) = order.get(start + WIDTH) {
        if order[start].key() == ahead.key() {
            let key = ahead.key();
            let len = order[start..].iter().take_while(|keyed| keyed.key() == key).count();
            sort(&mut order[start..start + len], points);
            start += len;
        } else {
            start += 1;
        }
    }
}

fn radix_sort(order: &mut [Keyed]) {
    let mut starts = [[0u32; 1 << DIGIT_BITS]; 2];
    for keyed in order.iter() {
        starts[0][keyed.digit(0)] += 1;
        starts[1][keyed.digit(1)] += 1;
    }
    let mut pass = |digit: usize, from: &[Keyed], to: &mut [Keyed]| {
        let starts = &mut starts[digit];
        let mut total = 0;
        for start in starts.iter_mut() {
            total += std::mem::replace(start, total);
        }
        for &keyed in from {
            let start = &mut starts[keyed.digit(digit)];
            to[*start as usize] = keyed;
            *start += 1;
        }
    };
    let mut scratch = vec![Keyed(0); order.len()];
    pass(0, order, &mut scratch);
    pass(1, &scratch, order);
}

/// Cubic cells over some points. It works on halved coordinates, whose differences cannot overflow.
struct Grid<V> {
    half_min: V,
    scale: f32,
}

impl<V: Vector> Grid<V> {
    /// `None` if the points are too close to tell apart.
    fn round(mut points: impl Iterator<Item = V>) -> Option<Self> {
        let first = points.next()?;
        let (min, max) = points.fold((first, first), |(min, max), point| (min.lower(point), max.upper(point)));
        let half_size = max * 0.5 - min * 0.5;
        let half_side = (0..V::AXES).fold(0.0, |side, axis| half_size[axis].max(side));
        let scale = (hilbert::grid_side::<V>() - 1) as f32 / half_side;
        scale.is_finite().then_some(Self { half_min: min * 0.5, scale })
    }

    #[inline(always)]
    fn key(&self, point: V) -> u32 {
        // Adding 2^23 leaves the nearest integer in the low bits, which is quicker than a saturating cast.
        const SHIFT: f32 = (1 << 23) as f32;
        let cell = (point * 0.5 - self.half_min) * self.scale;
        hilbert::key::<V>(V::per_axis(|axis| (cell[axis] + SHIFT).to_bits()))
    }
}
