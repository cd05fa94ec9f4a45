//! Holes: which samples are missing, and the finite heights that stand in for them.

use std::collections::VecDeque;
use std::ops::Range;

use glam::UVec2;

use super::SampleRect;

/// One bit a sample, in the order of the heights. It takes no memory until the first hole.
#[derive(Clone, Default)]
pub(super) struct HoleMask {
    words: Vec<u64>,
    count: usize,
}

impl HoleMask {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    #[inline]
    pub fn contains(&self, index: usize) -> bool {
        self.words.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }

    /// The holes among `indices`. Words without one are skipped whole.
    pub fn among(&self, indices: Range<usize>) -> impl Iterator<Item = usize> {
        let words = indices.start / 64..indices.end.div_ceil(64).min(self.words.len());
        words
            .filter(|&word| self.words[word] != 0)
            .flat_map(move |word| indices.start.max(word * 64)..indices.end.min(word * 64 + 64))
            .filter(|&index| self.contains(index))
    }

    /// Makes holes of the samples among `indices` that are NaN in `heights`, and ground of the others.
    pub fn record(&mut self, heights: &[f32], indices: Range<usize>) {
        for index in indices {
            let is_hole = heights[index].is_nan();
            if is_hole != self.contains(index) {
                if self.words.is_empty() {
                    self.words = vec![0; heights.len().div_ceil(64)];
                }
                self.words[index / 64] ^= 1 << (index % 64);
                self.count = if is_hole { self.count + 1 } else { self.count - 1 };
            }
        }
    }
}

/// Replaces every NaN, all of which must lie in `rect`, by the mean of its finite neighbours, from the rim of each hole
/// inwards. It takes linear time, and no result leaves the range of the surroundings.
pub fn fill_stand_ins(size: UVec2, heights: &mut [f32], rect: SampleRect) {
    const QUEUED: f32 = f32::INFINITY;

    let map = SampleRect::new(UVec2::ZERO, size);
    let index_of = |sample: UVec2| sample.y as usize * size.x as usize + sample.x as usize;
    let around = |sample: UVec2| SampleRect::new(sample, UVec2::ONE).grown(1).intersection(map).samples();

    let mut rim = VecDeque::new();
    for sample in rect.samples() {
        if heights[index_of(sample)].is_nan() && around(sample).any(|near| heights[index_of(near)].is_finite()) {
            heights[index_of(sample)] = QUEUED;
            rim.push_back(sample);
        }
    }
    if heights[0].is_nan() && rim.is_empty() {
        // The whole map is one hole.
        heights.fill(0.0);
    }
    while let Some(sample) = rim.pop_front() {
        let (mut sum, mut count) = (0.0, 0.0);
        around(sample).for_each(|near| {
            let height = &mut heights[index_of(near)];
            if height.is_finite() {
                sum += f64::from(*height);
                count += 1.0;
            } else if height.is_nan() {
                *height = QUEUED;
                rim.push_back(near);
            }
        });
        heights[index_of(sample)] = (sum / count) as f32;
    }
}
