//! Orders points so that neighbours in the order are neighbours in space.

use super::hilbert::{self, KEY_BITS};
use crate::Vector;
use crate::lanes::WIDTH;
use crate::simd::with_simd;

const DIGIT_BITS: usize = KEY_BITS / 2;

/// Below this many points, clearing the radix sort's counters costs more than a comparison sort.
const MIN_RADIX_LEN: usize = 512;

/// A point's key in the upper half, and its number in the lower.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Keyed(u64);

impl Keyed {
    #[inline]
    fn new(key: u32, item: usize) -> Self {
        Self(u64::from(key) << 32 | item as u64)
    }

    #[inline]
    pub fn item(self) -> usize {
        self.0 as u32 as usize
    }

    #[inline]
    fn key(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline]
    fn digit(self, digit: usize) -> usize {
        (self.key() as usize >> (digit * DIGIT_BITS)) % (1 << DIGIT_BITS)
    }
}

pub fn spatial_order<V: Vector>(points: &[V]) -> Vec<Keyed> {
    let Some(grid) = Some(points).filter(|points| points.len() > WIDTH).and_then(Grid::round) else {
        return (0..points.len()).map(|item| Keyed::new(0, item)).collect();
    };
    let mut keys = vec![0; points.len()];
    with_simd!(widest, _simd => grid.locate(points, &mut keys));
    keys.iter_mut().for_each(|key| *key = hilbert::key::<V>(*key));
    let mut order = sort(&keys);

    // A dense cluster, or everything but a far outlier, falls in one cell. Such a crowd gets a grid of its own.
    let mut at = 0;
    while let Some(key) = order.get(at + WIDTH / 2).map(|ahead| ahead.key()) {
        if order[at].key() != key {
            at += WIDTH / 2;
            continue;
        }
        let start = at - order[..at].iter().rev().take_while(|keyed| keyed.key() == key).count();
        at += order[at..].iter().take_while(|keyed| keyed.key() == key).count();
        if at - start > WIDTH {
            let crowd = order[start..at].to_vec();
            let inner = spatial_order(&crowd.iter().map(|keyed| points[keyed.item()]).collect::<Vec<_>>());
            order[start..at].iter_mut().zip(inner).for_each(|(keyed, inner)| *keyed = crowd[inner.item()]);
        }
    }
    order
}

fn sort(keys: &[u32]) -> Vec<Keyed> {
    let keyed = keys.iter().enumerate().map(|(item, &key)| Keyed::new(key, item));
    if keys.len() < MIN_RADIX_LEN {
        let mut order: Vec<_> = keyed.collect();
        order.sort_unstable();
        return order;
    }
    let [mut low, mut high] = [[0; 1 << DIGIT_BITS]; 2];
    for keyed in keyed.clone() {
        low[keyed.digit(0)] += 1;
        high[keyed.digit(1)] += 1;
    }
    let (mut scratch, mut order) = (vec![Keyed(0); keys.len()], vec![Keyed(0); keys.len()]);
    distribute(keyed, 0, &mut low, &mut scratch);
    distribute(scratch.into_iter(), 1, &mut high, &mut order);
    order
}

/// One pass of a radix sort, given how many items have each value of the digit.
#[inline(always)]
fn distribute(items: impl Iterator<Item = Keyed>, digit: usize, counts: &mut [u32; 1 << DIGIT_BITS], to: &mut [Keyed]) {
    let mut total = 0;
    for count in counts.iter_mut() {
        total += std::mem::replace(count, total);
    }
    for keyed in items {
        let start = &mut counts[keyed.digit(digit)];
        to[*start as usize] = keyed;
        *start += 1;
    }
}

/// Cubic cells over some points. It works on halved coordinates, whose differences cannot overflow.
struct Grid<V> {
    half_min: V,
    scale: f32,
}

impl<V: Vector> Grid<V> {
    /// `None` if the points are too close to tell apart.
    fn round(points: &[V]) -> Option<Self> {
        // Several at a time, so that no comparison waits for the last.
        let (mut lows, mut highs) = ([points[0]; 4], [points[0]; 4]);
        for chunk in points.as_chunks::<4>().0.iter().chain(points.last_chunk()) {
            lows = std::array::from_fn(|i| lows[i].lower(chunk[i]));
            highs = std::array::from_fn(|i| highs[i].upper(chunk[i]));
        }
        let (min, max) = (lows.into_iter().reduce(V::lower)?, highs.into_iter().reduce(V::upper)?);
        let half_size = max * 0.5 - min * 0.5;
        let half_side = (0..V::AXES).fold(0.0, |side, axis| half_size[axis].max(side));
        let scale = (hilbert::grid_side::<V>() - 1) as f32 / half_side;
        scale.is_finite().then_some(Self { half_min: min * 0.5, scale })
    }

    #[inline(always)]
    fn locate(&self, points: &[V], steps: &mut [u32]) {
        // Adding 2^23 leaves the nearest integer in the low bits, which is quicker than a saturating cast.
        const SHIFT: f32 = (1 << 23) as f32;
        for (&point, steps) in points.iter().zip(steps) {
            let cell = (point * 0.5 - self.half_min) * self.scale;
            *steps = hilbert::steps::<V>(V::per_axis(|axis| (cell[axis] + SHIFT).to_bits()));
        }
    }
}
