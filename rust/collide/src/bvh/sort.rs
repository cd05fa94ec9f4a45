//! Orders points so that neighbours in the order are neighbours in space.

use super::hilbert::{self, KEY_BITS};
use crate::Vector;
use crate::lanes::WIDTH;
use crate::simd::with_simd;

const DIGIT_BITS: usize = KEY_BITS / 2;

/// Below this many points, clearing the radix sort's counters costs more than a comparison sort.
const MIN_RADIX_LEN: usize = 512;

/// A point's number, and in the top bit whether it is in the same cell as the one before it.
#[derive(Clone, Copy)]
pub struct Ranked(u32);

impl Ranked {
    const REPEAT: u32 = 1 << 31;

    #[inline]
    fn new(item: u32, is_repeat: bool) -> Self {
        Self(item | if is_repeat { Self::REPEAT } else { 0 })
    }

    #[inline]
    pub fn item(self) -> usize {
        (self.0 & !Self::REPEAT) as usize
    }

    #[inline]
    fn is_repeat(self) -> bool {
        self.0 & Self::REPEAT != 0
    }
}

pub fn spatial_order<V: Vector>(points: &[V]) -> Vec<Ranked> {
    let Some(grid) = Some(points).filter(|points| points.len() > WIDTH).and_then(Grid::enclosing) else {
        return (0..points.len() as u32).map(Ranked).collect();
    };
    let mut keys = vec![0; points.len()];
    with_simd!(widest, _simd => grid.find_keys(points, &mut keys));
    let mut order = sort(keys);

    // A dense cluster, or everything but a far outlier, falls in one cell. Such a crowd gets a grid of its own.
    let mut at = 0;
    while let Some(ahead) = order[at..].first_chunk::<{ WIDTH / 2 }>() {
        if !ahead.iter().fold(true, |all, ranked| all & ranked.is_repeat()) {
            at += WIDTH / 2;
            continue;
        }
        let start = at - 1 - order[..at].iter().rev().take_while(|ranked| ranked.is_repeat()).count();
        at += order[at..].iter().take_while(|ranked| ranked.is_repeat()).count();
        if at - start > WIDTH {
            let crowd = order[start..at].to_vec();
            let inner = spatial_order(&crowd.iter().map(|ranked| points[ranked.item()]).collect::<Vec<_>>());
            order[start..at].iter_mut().zip(inner).for_each(|(ranked, inner)| *ranked = crowd[inner.item()]);
        }
    }
    order
}

/// The order takes the keys' memory: fresh pages cost as much as a pass of the sort.
fn sort(keys: Vec<u32>) -> Vec<Ranked> {
    let keyed = keys.iter().copied().zip(0..);
    if keys.len() < MIN_RADIX_LEN {
        let mut sorted: Vec<_> = keyed.map(|(key, item)| u64::from(key) << 32 | u64::from(item)).collect();
        sorted.sort_unstable();
        let mut last = u64::MAX;
        let rank = |keyed: u64| Ranked::new(keyed as u32, std::mem::replace(&mut last, keyed >> 32) == keyed >> 32);
        return sorted.into_iter().map(rank).collect();
    }
    let digit = |key: u32, digit: usize| (key as usize >> (digit * DIGIT_BITS)) % (1 << DIGIT_BITS);
    let [mut low, mut high] = [[0; 1 << DIGIT_BITS]; 2];
    for &key in &keys {
        low[digit(key, 0)] += 1;
        high[digit(key, 1)] += 1;
    }
    let (mut scratch, mut low) = (vec![[0; 2]; keys.len()], starts(low));
    for (key, item) in keyed {
        let next = &mut low[digit(key, 0)];
        scratch[*next as usize] = [key, item];
        *next += 1;
    }
    let mut order: Vec<_> = keys.into_iter().map(Ranked).collect();
    let mut high = starts(high).map(|start| (start, u32::MAX));
    for [key, item] in scratch {
        let (next, last_key) = &mut high[digit(key, 1)];
        order[*next as usize] = Ranked::new(item, key == *last_key);
        (*next, *last_key) = (*next + 1, key);
    }
    order
}

/// Where each value of a digit starts, given how many items have each.
#[inline]
fn starts(mut counts: [u32; 1 << DIGIT_BITS]) -> [u32; 1 << DIGIT_BITS] {
    let mut total = 0;
    counts.iter_mut().for_each(|count| total += std::mem::replace(count, total));
    counts
}

/// Cubic cells over some points. It works on halved coordinates, whose differences cannot overflow.
struct Grid<V> {
    half_min: V,
    scale: f32,
}

impl<V: Vector> Grid<V> {
    /// `None` if the points are too close to tell apart.
    fn enclosing(points: &[V]) -> Option<Self> {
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
    fn find_keys(&self, points: &[V], keys: &mut [u32]) {
        // Adding 2^23 leaves the nearest integer in the low bits, which is quicker than a saturating cast.
        const SHIFT: f32 = (1 << 23) as f32;
        let cell_of = |point: V| {
            let cell = (point * 0.5 - self.half_min) * self.scale;
            V::per_axis(|axis| (cell[axis] + SHIFT).to_bits())
        };
        hilbert::find_keys(points, cell_of, keys);
    }
}
