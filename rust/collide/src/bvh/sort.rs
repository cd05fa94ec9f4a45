//! Orders points so that neighbours in the order are neighbours in space.

use super::hilbert::{self, KEY_BITS};
use crate::Vector;
use crate::lanes::WIDTH;
use crate::simd::with_simd;

/// The keys are sorted a byte at a time: with more buckets, the places being written would not stay in the cache.
const DIGIT_BITS: usize = 8;
const DIGITS: usize = KEY_BITS / DIGIT_BITS;

/// Below this many points, clearing the radix sort's counters costs more than a comparison sort.
const MIN_RADIX_LEN: usize = 48;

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

/// Only the first pass, by the top digit, goes over all the memory. The others stay within a bucket.
fn sort(keys: &[u32]) -> Vec<Keyed> {
    let keyed = keys.iter().enumerate().map(|(item, &key)| Keyed::new(key, item));
    let (mut order, mut scratch) = (vec![Keyed(0); keys.len()], Vec::new());
    if keys.len() < MIN_RADIX_LEN << DIGIT_BITS {
        order.iter_mut().zip(keyed).for_each(|(slot, keyed)| *slot = keyed);
        sort_by_low_digits::<DIGITS>(&mut order, &mut scratch);
        return order;
    }
    let mut counts = [0; 1 << DIGIT_BITS];
    keyed.clone().for_each(|keyed| counts[keyed.digit(DIGITS - 1)] += 1);
    distribute(keyed, DIGITS - 1, counts, &mut order);
    let mut rest = order.as_mut_slice();
    for count in counts {
        let bucket;
        (bucket, rest) = rest.split_at_mut(count as usize);
        sort_by_low_digits::<{ DIGITS - 1 }>(bucket, &mut scratch);
    }
    order
}

fn sort_by_low_digits<const COUNT: usize>(order: &mut [Keyed], scratch: &mut Vec<Keyed>) {
    if order.len() < MIN_RADIX_LEN {
        return order.sort_unstable();
    }
    let mut counts = [[0; 1 << DIGIT_BITS]; COUNT];
    for keyed in order.iter() {
        (0..COUNT).for_each(|digit| counts[digit][keyed.digit(digit)] += 1);
    }
    scratch.resize(scratch.len().max(order.len()), Keyed(0));
    let scratch = &mut scratch[..order.len()];
    let (mut from, mut to) = (order, scratch);
    for (digit, counts) in counts.into_iter().enumerate() {
        distribute(from.iter().copied(), digit, counts, to);
        (from, to) = (to, from);
    }
    if COUNT % 2 == 1 {
        to.copy_from_slice(from);
    }
}

/// One pass of a radix sort, given how many items have each value of the digit.
#[inline(always)]
fn distribute(items: impl Iterator<Item = Keyed>, digit: usize, mut counts: [u32; 1 << DIGIT_BITS], to: &mut [Keyed]) {
    let mut total = 0;
    for count in &mut counts {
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
