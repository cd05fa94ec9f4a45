//! Paint, which lies over the rules. A sample has two layers, each with a weight out of 255.

use glam::{DVec2, UVec2};

use super::{Texel, Weights, corners};
use crate::{Channel, Lattice, MOST_LAYERS, Snapshot};

/// Lays the paint at a column and row over `weights`. That of a layer from `count` on is passed over.
pub(super) fn lay_over(weights: &mut Weights, count: usize, map: &Snapshot, point: DVec2) {
    let cell = point.as_uvec2().min(map.size() - 2);
    let Some(words) = map.marks(Channel::Paint, Lattice { first: cell, step: 1, count: UVec2::splat(2) }) else {
        return;
    };
    let mut painted = [0.0; MOST_LAYERS];
    for (word, (_, share)) in words.into_iter().zip(corners(point - cell.as_dvec2())) {
        for (layer, weight) in strokes(word).into_iter().filter(|&(layer, _)| usize::from(layer) < count) {
            painted[usize::from(layer)] += share * f64::from(weight) / 255.0;
        }
    }
    let unpainted = (1.0 - painted.iter().sum::<f64>()).max(0.0);
    weights.iter_mut().zip(painted).for_each(|(weight, painted)| *weight = *weight * unpainted + painted);
}

/// The paint of four samples as that of one: their two strongest layers.
pub fn merged_paint(four: [Texel; 4]) -> Texel {
    // Within a stroke, all four mostly have the same two layers.
    let ([first, _, second, _], sum) =
        (four[0], |byte: usize| four.iter().map(|texel| u16::from(texel[byte])).sum::<u16>());
    if four.iter().all(|texel| [texel[0], texel[2]] == [first, second]) && sum(1) > sum(3) {
        return [first, (sum(1) / 4) as u8, second, (sum(3) / 4) as u8];
    }
    let mut sums = [(0, 0_u16); 8];
    let all = four.map(strokes);
    for (place, &(layer, weight)) in all.as_flattened().iter().enumerate() {
        let first = sums[..place].iter().position(|&(known, _)| known == layer).unwrap_or(place);
        sums[first] = (layer, sums[first].1 + u16::from(weight));
    }
    sums.sort_unstable_by_key(|&(layer, sum)| (std::cmp::Reverse(sum), layer));
    [sums[0].0, (sums[0].1 / 4) as u8, sums[1].0, (sums[1].1 / 4) as u8]
}

fn strokes([first, first_weight, second, second_weight]: Texel) -> [(u8, u8); 2] {
    [(first, first_weight), (second, second_weight)]
}
