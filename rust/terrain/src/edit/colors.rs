//! The arithmetic of paint and tint. [`Channel`] says what their bytes are.

use crate::Channel;
use crate::store::MOST_LAYERS;

#[derive(Clone, Copy, Default)]
struct Share {
    layer: u8,
    weight: u8,
}

/// A word of paint with a `part` more, from 0 to 1, of a layer, or else of the automatic ones.
pub(super) fn painted(word: u32, layer: Option<u8>, mut part: f64) -> u32 {
    let [mut strong, mut weak] = shares(word);
    let faded = |weight: u8, part: f64| (f64::from(weight) * (1.0 - part)) as u8;
    let Some(layer) = layer else {
        return word_of([strong, weak].map(|share| Share { weight: faded(share.weight, part), ..share }));
    };
    if strong.layer == layer {
        std::mem::swap(&mut strong, &mut weak);
    }
    if weak.layer != layer {
        // A third layer needs the weaker one's place. That first gives way to the stronger, so the brush leaves no edge.
        let (gain, held) = (part * 255.0, f64::from(weak.weight));
        let given = gain.min(held).ceil() as u8;
        (strong.weight, weak.weight) = (strong.weight + given, weak.weight - given);
        if gain <= held {
            return word_of([strong, weak]);
        }
        (weak.layer, part) = (layer, (gain - held) / (255.0 - held));
    }
    let automatic = faded(255 - strong.weight - weak.weight, part);
    strong.weight = faded(strong.weight, part);
    word_of([strong, Share { layer, weight: 255 - automatic - strong.weight }])
}

/// A word of tint that is a `part` nearer to a colour. It moves at least one step, so a gentle brush gets there.
pub(super) fn tinted(word: u32, color: [u8; 3], part: f64) -> u32 {
    let mut bytes = word.to_le_bytes();
    for (byte, level) in bytes.iter_mut().zip(color) {
        let (goal, old) = (f64::from(255 - level), f64::from(*byte));
        *byte = (goal + ((old - goal) * (1.0 - part)).trunc()) as u8;
    }
    u32::from_le_bytes(bytes)
}

/// The mean of four words of paint or tint. Their weights sum to `total`.
pub(crate) fn blended(channel: Channel, corners: [(u32, u32); 4], total: u32) -> u32 {
    if corners.iter().all(|corner| corner.0 == corners[0].0) {
        return corners[0].0;
    }
    if channel == Channel::Tint {
        let sum =
            |byte: usize| corners.iter().map(|(word, part)| u32::from(word.to_le_bytes()[byte]) * part).sum::<u32>();
        return u32::from_le_bytes(std::array::from_fn(|byte| ((sum(byte) + total / 2) / total) as u8));
    }
    let mut sums = [0; MOST_LAYERS];
    for (word, part) in corners {
        shares(word).iter().for_each(|share| sums[usize::from(share.layer)] += u32::from(share.weight) * part);
    }
    let painted = sums.iter().sum::<u32>() / total;
    let mut take_strongest = || {
        let layer = (0..MOST_LAYERS).max_by_key(|&layer| sums[layer]).unwrap_or(0);
        Share { layer: layer as u8, weight: (std::mem::take(&mut sums[layer]) / total) as u8 }
    };
    let (strong, weak) = (take_strongest(), take_strongest());
    word_of([Share { weight: painted as u8 - weak.weight, ..strong }, weak])
}

fn shares(word: u32) -> [Share; 2] {
    let [first, weight, second, other_weight] = word.to_le_bytes();
    [Share { layer: first, weight }, Share { layer: second, weight: other_weight }]
}

fn word_of(mut shares: [Share; 2]) -> u32 {
    if shares[1].weight > shares[0].weight {
        shares.reverse();
    }
    let [strong, weak] = shares.map(|share| if share.weight == 0 { Share::default() } else { share });
    u32::from_le_bytes([strong.layer, strong.weight, weak.layer, weak.weight])
}
