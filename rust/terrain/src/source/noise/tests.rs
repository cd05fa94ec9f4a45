use fastrand::Rng;
use glam::{IVec2, UVec2};

use super::EndlessNoise;
use crate::{Lattice, Pyramid};

const SIZE: UVec2 = UVec2::splat(Pyramid::MAX_SIDE);

/// FNV-1a over the heights' bits.
pub fn hash(heights: impl IntoIterator<Item = f32>) -> u64 {
    let bytes = heights.into_iter().flat_map(|height| height.to_bits().to_le_bytes());
    bytes.fold(0xCBF2_9CE4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3))
}

/// A lattice of any step within a map. It often touches the map's edges.
pub fn any_lattice(rng: &mut Rng, size: UVec2) -> Lattice {
    let step = 1 << rng.u32(..=size.max_element().ilog2());
    let count = size.map(|side| rng.u32(1..=((side - 1) / step + 1).min(110)));
    let first = (size - 1 - (count - 1) * step).map(|room| [0, room, rng.u32(..=room)][rng.usize(..4).min(2)]);
    Lattice { first, step, count }
}

fn square(first: UVec2, step: u32, side: u32) -> Lattice {
    Lattice { first, step, count: UVec2::splat(side) }
}

#[test]
fn the_bits_never_change() {
    let lattices = [
        square(UVec2::ZERO, 1, 50),
        square(SIZE / 2, 64, 100),
        square(SIZE - 50, 1, 50),
        square(UVec2::ZERO, 1 << 17, 129),
    ];
    let heights = [0, 1, u64::MAX].map(|seed| lattices.map(|lattice| EndlessNoise::new(seed).read(lattice)));
    assert_eq!(hash(heights.into_iter().flatten().flatten()), 0xABAF_E8D8_C963_DB52);
}

#[test]
fn a_sample_is_the_same_in_every_lattice() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..100 {
        let (noise, lattice) = (EndlessNoise::new(rng.u64(..)), any_lattice(&mut rng, SIZE));
        let heights = noise.read(lattice);
        assert_eq!(heights.len(), lattice.area());
        for (sample, height) in lattice.samples().zip(heights).step_by(41) {
            assert_eq!(noise.read(square(sample, 1, 1))[0].to_bits(), height.to_bits(), "{sample} of {lattice:?}");
        }
    }
}

#[test]
fn plains_and_peaks_fill_the_range_without_touching_it() {
    let range = EndlessNoise::RANGE;
    for seed in 0..3 {
        let mut heights = EndlessNoise::new(seed).read(square(UVec2::ZERO, 1 << 16, 257));
        heights.sort_by(f32::total_cmp);
        let share =
            |rank: f32| (heights[(rank * (heights.len() - 1) as f32) as usize] - range.min) / (range.max - range.min);
        assert!((0.001..0.05).contains(&share(0.0)) && (0.95..0.999).contains(&share(1.0)));
        assert!(share(0.25) < 0.12 && share(0.99) > 0.72);
    }
}

#[test]
fn the_corners_are_as_smooth_as_the_centre() {
    for first in [UVec2::ZERO, SIZE / 2, SIZE - 96] {
        let mut bends = Vec::new();
        for seed in 0..40 {
            let heights = EndlessNoise::new(seed).read(square(first, 1, 96));
            let along_rows = heights.chunks(96).flat_map(|row| row.windows(3));
            bends.extend(along_rows.map(|three| (three[0] + three[2] - 2.0 * three[1]).abs()));
        }
        let mean = bends.iter().sum::<f32>() / bends.len() as f32;
        let most = bends.into_iter().fold(0.0, f32::max);
        assert!((0.02..0.08).contains(&mean) && most < 2.0, "{mean} and {most} at {first}");
    }
}

#[test]
fn no_direction_is_favoured() {
    let noise = EndlessNoise::new(0);
    // Each shift is 25 cells long.
    let shifts = [(25, 0), (24, 7), (20, 15), (15, 20), (0, 25), (-15, 20), (-20, 15)];
    let read = |shift: IVec2| noise.read(square((shift + 100).as_uvec2(), 1 << 16, 200));
    let unshifted = read(IVec2::ZERO);
    let rises = shifts.map(|shift| read(shift.into()).iter().zip(&unshifted).map(|(a, b)| (a - b).abs()).sum::<f32>());
    assert!(rises.iter().all(|rise| (rise / rises[0] - 1.0).abs() < 0.04), "{rises:?}");
}

#[test]
fn the_ground_does_not_repeat() {
    let noise = EndlessNoise::new(0);
    let here = noise.read(square(UVec2::ZERO, 1024, 32));
    for shift in (14..24).flat_map(|power| [UVec2::X, UVec2::Y, UVec2::ONE].map(|axis| axis << power)) {
        let there = noise.read(square(shift, 1024, 32));
        let alike = here.iter().zip(there).filter(|&(a, b)| (a - b).abs() < 1.0).count();
        assert!(alike < here.len() / 20, "{alike} at {shift}");
    }
}
