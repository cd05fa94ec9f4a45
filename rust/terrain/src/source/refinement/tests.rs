use std::cell::RefCell;

use fastrand::Rng;
use glam::{UVec2, Vec2};
use quadland_cdlod::HeightRange;

use super::Refinement;
use crate::source::noise::tests::{any_lattice, hash};
use crate::{Lattice, Pyramid};

const NATURAL: Refinement = Refinement { factor: 16, roughness: 1.0, seed: 0 };
const SMOOTH: Refinement = Refinement { roughness: 0.0, ..NATURAL };

struct Map {
    size: UVec2,
    heights: Vec<f32>,
}

impl Map {
    fn new(size: UVec2, height: impl FnMut(UVec2) -> f32) -> Self {
        Self { size, heights: whole(size).samples().map(height).collect() }
    }

    /// Jagged or terraced ground of any scale, with or without holes.
    fn random(rng: &mut Rng, most_side: u32) -> Self {
        let size = UVec2::new(rng.u32(2..=most_side), rng.u32(2..=most_side));
        let (lowest, span) = [(0.0, 1.0), (8000.0, 0.002), (-1e30, 2e30), (0.0, 1e-42), (-50.0, 300.0)][rng.usize(..5)];
        let (levels, holes) = ([1, 2, 1000][rng.usize(..3)], [0.0, 0.05, 0.4][rng.usize(..3)]);
        Self::new(size, |_| match rng.f32() < holes {
            true => f32::NAN,
            false => lowest + span * (rng.u32(..=levels) as f32 / levels as f32),
        })
    }

    fn at(&self, sample: UVec2) -> f32 {
        assert!(sample.cmplt(self.size).all(), "{sample} is off the map");
        self.heights[(sample.y * self.size.x + sample.x) as usize]
    }

    fn read(&self, refinement: Refinement, lattice: Lattice) -> Vec<f32> {
        refinement.read(lattice, self.size, |asked| asked.samples().map(|sample| self.at(sample)).collect())
    }

    fn refined(&self, refinement: Refinement) -> Self {
        let size = (self.size - 1) * refinement.factor + 1;
        Self { size, heights: self.read(refinement, whole(size)) }
    }

    fn samples(&self) -> impl Iterator<Item = (UVec2, f32)> {
        whole(self.size).samples().zip(self.heights.iter().copied())
    }

    /// Whether the triangle under a point is solid.
    fn is_solid_at(&self, point: Vec2) -> bool {
        let cell = point.as_uvec2();
        let corner = if point.fract().element_sum() < 1.0 { cell } else { cell + 1 };
        [corner, cell + UVec2::X, cell + UVec2::Y].iter().all(|&sample| !self.at(sample).is_nan())
    }
}

fn whole(size: UVec2) -> Lattice {
    Lattice { first: UVec2::ZERO, step: 1, count: size }
}

/// Seeded maps of up to `most_side` originals a side, each with a refinement and its result.
fn cases(count: u64, most_side: u32) -> impl Iterator<Item = (Map, Refinement, Map)> {
    (0..count).map(move |seed| {
        let mut rng = Rng::with_seed(seed);
        let factor = 1 << rng.u32(..=6);
        let refinement = Refinement { factor, roughness: [0.0, 1.0, 5.0, f32::MAX][rng.usize(..4)], seed };
        let map = Map::random(&mut rng, most_side.min(200 / factor + 1));
        let refined = map.refined(refinement);
        (map, refinement, refined)
    })
}

/// Rough ground with lakes and holes, on a map of any size.
fn patchwork(sample: UVec2) -> f32 {
    let (x, y) = (sample.x % 1000, sample.y % 1000);
    if (x * 7 + y * 13) % 61 == 0 { f32::NAN } else { ((x * x + 3 * x * y + 5 * y) % 97).max(40) as f32 * 0.37 }
}

#[test]
fn the_bits_never_change() {
    let heights = [(2, 1.0, 0), (4, 0.0, 1), (16, 2.5, u64::MAX), (64, 1.0, 0)].map(|(factor, roughness, seed)| {
        let base_size = UVec2::splat((Pyramid::MAX_SIDE - 1) / factor + 1);
        [(0, 1), (Pyramid::MAX_SIDE - 100, 1), (12_345, 1024)].map(|(first, step)| {
            let lattice = Lattice { first: UVec2::splat(first), step, count: UVec2::splat(100) };
            let base = |asked: Lattice| asked.samples().map(patchwork).collect();
            Refinement { factor, roughness, seed }.read(lattice, base_size, base)
        })
    });
    assert_eq!(hash(heights.into_iter().flatten().flatten()), 0x5FE4_5012_3158_8630);
}

#[test]
fn a_sample_is_the_same_in_every_lattice() {
    let mut rng = Rng::with_seed(1);
    for (map, refinement, refined) in cases(100, 60) {
        for _ in 0..20 {
            let lattice = any_lattice(&mut rng, refined.size);
            let expected = lattice.samples().map(|sample| refined.at(sample));
            assert_eq!(hash(map.read(refinement, lattice)), hash(expected), "{refinement:?} on {lattice:?}");
        }
    }
}

#[test]
fn it_passes_through_the_originals() {
    for (map, refinement, refined) in cases(100, 12) {
        for (sample, height) in map.samples() {
            assert_eq!(refined.at(sample * refinement.factor).to_bits(), height.to_bits());
        }
    }
}

#[test]
fn heights_are_finite_and_within_the_bounds_of_their_reach() {
    for (map, refinement, refined) in cases(300, 12) {
        let Refinement { factor, .. } = refinement;
        for (sample, height) in refined.samples().step_by(3).filter(|(_, height)| !height.is_nan()) {
            let first = (sample / factor).saturating_sub(UVec2::splat(Refinement::REACH - 1));
            let last = (sample / factor + Refinement::REACH).min(map.size - 1);
            let near = || Lattice { first, step: 1, count: last - first + 1 }.samples().map(|sample| map.at(sample));
            let range = HeightRange { min: near().fold(f32::MAX, f32::min), max: near().fold(f32::MIN, f32::max) };
            let HeightRange { min, max } = refinement.bounds(range);
            assert!(height.is_finite() && (min..=max).contains(&height), "{height} from {range:?} by {refinement:?}");
        }
    }
}

#[test]
fn holes_keep_their_outline() {
    for (map, refinement, refined) in cases(100, 12) {
        for cell in whole(refined.size - 1).samples() {
            for point in [0.25, 0.75].map(|share| cell.as_vec2() + share) {
                let expected = map.is_solid_at(point / refinement.factor as f32);
                assert_eq!(refined.is_solid_at(point), expected, "{point} by {refinement:?}");
            }
        }
    }
}

#[test]
fn lakes_are_flat_up_to_their_shores() {
    let mut level_samples = 0;
    for (map, refinement, refined) in cases(200, 12) {
        for (sample, height) in refined.samples() {
            let cell = (sample / refinement.factor).min(map.size - 2);
            if whole(UVec2::splat(2)).samples().all(|corner| map.at(cell + corner) == map.at(cell)) {
                assert_eq!(height, map.at(cell));
                level_samples += 1;
            }
        }
    }
    assert!(level_samples > 10_000);
}

#[test]
fn a_steep_bank_digs_no_moat() {
    let bowl =
        Map::new(UVec2::splat(21), |sample| (sample.as_vec2().distance(Vec2::splat(10.0)) - 5.0).max(0.0).powi(3));
    assert!(bowl.refined(SMOOTH).heights.iter().all(|&height| height >= 0.0));
}

#[test]
fn smooth_ground_stays_smooth_even_beside_holes_and_edges() {
    let curved = |at: Vec2| 9.0 * at.x - 4.0 * at.y + 0.2 * at.x * at.x + 0.1 * at.x * at.y;
    let hole = UVec2::splat(12);
    let map = Map::new(UVec2::splat(17), |sample| if sample == hole { f32::NAN } else { curved(sample.as_vec2()) });
    for (sample, height) in map.refined(SMOOTH).samples().filter(|(_, height)| !height.is_nan()) {
        let at = sample.as_vec2() / SMOOTH.factor as f32;
        let is_clear = at.min_element() >= 2.0 && at.max_element() <= 9.0;
        assert!((height - curved(at)).abs() < if is_clear { 0.001 } else { 1.5 }, "{height} at {at}");
    }
}

#[test]
fn detail_bends_the_ground_no_more_at_the_originals_than_between_them() {
    let refined = Map::new(UVec2::splat(40), |sample| (3 * sample.x + 2 * sample.y) as f32).refined(NATURAL);
    let bend_at = |within: UVec2| -> f32 {
        let samples = Lattice { first: within + 32, step: 16, count: UVec2::splat(35) }.samples();
        let bend = |at: UVec2, axis: UVec2| refined.at(at - axis) + refined.at(at + axis) - 2.0 * refined.at(at);
        samples.map(|at| (bend(at, UVec2::X) + bend(at, UVec2::Y)).abs()).sum()
    };
    let between = bend_at(UVec2::splat(8));
    assert!(between > 10.0);
    for within in [UVec2::ZERO, UVec2::X, UVec2::new(0, 8), UVec2::new(8, 0)] {
        assert!((bend_at(within) / between - 1.0).abs() < 0.15, "{within}");
    }
}

#[test]
fn detail_follows_relief_roughness_and_seed() {
    let detail = |slope: f32, refinement: Refinement| -> Vec<f32> {
        let map = Map::new(UVec2::splat(8), |sample| slope * sample.x as f32);
        map.refined(refinement).heights.iter().zip(map.refined(SMOOTH).heights).map(|(a, b)| a - b).collect()
    };
    let natural = detail(1.0, NATURAL);
    let distance =
        |other: Vec<f32>, scale: f32| natural.iter().zip(other).map(|(a, b)| (a - b / scale).abs()).fold(0.0, f32::max);
    assert!(distance(detail(1000.0, NATURAL), 1000.0) < 1e-4);
    assert!(distance(detail(1.0, Refinement { roughness: 3.0, ..NATURAL }), 3.0) < 1e-4);
    assert!(distance(detail(1.0, Refinement { seed: 1, ..NATURAL }), 1.0) > 0.05);
}

#[test]
fn it_asks_for_no_more_than_the_lattice_needs() {
    let count = UVec2::new(20, 10);
    let asked = |first: u32, step: u32| {
        let calls = RefCell::new(Vec::new());
        NATURAL.read(Lattice { first: UVec2::splat(first), step, count }, UVec2::splat(1 << 20), |lattice| {
            calls.borrow_mut().push(lattice);
            lattice.samples().map(patchwork).collect()
        });
        calls.into_inner()
    };
    assert_eq!(asked(160, 64), [Lattice { first: UVec2::splat(10), step: 4, count }]);
    for step in (0..19).map(|power| 1 << power) {
        let calls = asked(161, step);
        assert_eq!(calls.len(), if step <= 4 * NATURAL.factor { 1 } else { 36 });
        assert!(calls.iter().map(|lattice| lattice.area()).sum::<usize>() <= 36 * 200);
    }
}
