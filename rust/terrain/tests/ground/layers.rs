//! Which layer lies where. A rendered test compares these rules with the shader's.

use fastrand::Rng;
use glam::{DVec2, UVec2, Vec3};
use quadland_terrain::MOST_LAYERS;
use quadland_terrain::Snapshot;
use quadland_terrain::edit::Action;
use quadland_terrain::layers::{Rule, RuleTable, Rules};

use crate::maps::{dab, generated, holed_hills, whole};

const SIZE: UVec2 = UVec2::new(600, 300);
const ANYWHERE: Rule = Rule { slopes: [0.0, 90.0], heights: [-1e9, 1e9], border_width: 1.0 };

fn points(count: usize) -> Vec<DVec2> {
    let mut random = Rng::with_seed(1);
    (0..count).map(|_| DVec2::new(random.f64(), random.f64()) * (SIZE - 1).as_dvec2()).collect()
}

fn random_rules(seed: u64) -> Vec<Option<Rule>> {
    let mut random = Rng::with_seed(seed);
    let rule = |_| {
        let [slope, height] = [random.f32() * 70.0 - 10.0, random.f32() * 200.0 - 60.0];
        let (slopes, heights) = ([slope, slope + 50.0 * random.f32()], [height, height + 60.0 * random.f32()]);
        random.bool().then_some(Rule { slopes, heights, border_width: 2.0 * random.f32() })
    };
    (0..MOST_LAYERS).map(rule).collect()
}

fn strongest(listed: &[Option<Rule>], map: &Snapshot, points: &[DVec2]) -> Vec<Option<u8>> {
    Rules { listed: listed.to_vec(), ..Rules::default() }.strongest(map, 1.0, Vec3::ONE, points)
}

/// Level ground at 0, and from column 100 on a slope of 45°.
fn ramp() -> Snapshot {
    Snapshot::clone(&whole(SIZE, |at| at.x.saturating_sub(100) as f32).snapshot())
}

#[test]
fn a_later_layer_covers_an_earlier_one_and_the_first_lies_everywhere_else() {
    let steep = Some(Rule { slopes: [30.0, 90.0], ..ANYWHERE });
    let high = Some(Rule { heights: [300.0, 1e9], ..ANYWHERE });
    let places = [50.0, 200.0, 550.0, 600.0].map(|x| DVec2::new(x, 70.0));
    assert_eq!(strongest(&[high, steep, None, high], &ramp(), &places), [Some(0), Some(1), Some(3), None]);
    assert_eq!(strongest(&[None, high, steep], &ramp(), &places), [Some(0), Some(2), Some(2), None]);
}

#[test]
fn paint_wins_where_it_outweighs_the_rules_unless_its_layer_is_missing() {
    let map = whole(SIZE, |_| 0.0);
    let places = [100.0, 200.0, 300.0].map(|x| DVec2::new(x, 70.0));
    for (place, (layer, strength)) in places.iter().zip([(2, 0.6), (2, 0.4), (4, 1.0)]) {
        dab(&map, [place.x as f32, 0.0, 70.0], 20.0, Action::Paint { layer: Some(layer), strength });
    }
    assert_eq!(strongest(&[], &map.snapshot(), &places), [Some(2), Some(0), Some(0)]);
    let listed = [None, Some(ANYWHERE), None, None, None];
    assert_eq!(strongest(&listed, &map.snapshot(), &places), [Some(2), Some(1), Some(4)]);
}

#[test]
fn level_ground_is_within_a_range_that_starts_at_it() {
    let plain = Vec::from_iter(points(2000).into_iter().filter(|point| point.x < 90.0));
    let rule = Rule { slopes: [0.0, 2.0], heights: [0.0, 1.0], border_width: 16.0 };
    assert!(strongest(&[None, Some(rule)], &ramp(), &plain).iter().all(|&layer| layer == Some(1)));
}

#[test]
fn a_border_wanders_by_its_width() {
    let (map, points) = (ramp(), points(20_000));
    for (border_width, least, most) in [(0.0, 0.0, 0.02), (1.0, 5.0, 20.0)] {
        let rule = Rule { heights: [250.0, 1e9], border_width, ..ANYWHERE };
        let layers = strongest(&[None, Some(rule)], &map, &points);
        let strays = points.iter().zip(layers).filter(|(point, layer)| (point.x >= 350.0) != (*layer == Some(1)));
        let farthest = strays.map(|(point, _)| (point.x - 350.0).abs()).fold(0.0, f64::max);
        assert!((least..=most).contains(&farthest), "{farthest} m at a width of {border_width}");
    }
}

#[test]
fn the_bands_leave_out_no_layer_that_could_lie_in_them() {
    for seed in 0..20 {
        let table = RuleTable::new(&random_rules(seed), [-40.0, 140.0]);
        let (candidates, mut random) = (table.candidates(), Rng::with_seed(seed));
        for _ in 0..2000 {
            let (slope, height) = (random.f32() * 90.0, random.f32() * 300.0 - 100.0);
            let [by_slope, by_height] =
                [slope / 90.0, (height + 40.0) / 180.0].map(|at| ((at * 64.0) as usize).min(63));
            let tried = candidates[by_slope][0] & candidates[by_height][1];
            for layer in 0..MOST_LAYERS {
                let (ends, reaches) = table.numbers(layer);
                let is_near = |value: f32, axis: usize| {
                    (ends[2 * axis] - 1.6 * reaches[axis]..ends[2 * axis + 1] + 1.6 * reaches[axis]).contains(&value)
                };
                assert!(tried >> (31 - layer) & 1 == 1 || !(is_near(slope, 0) && is_near(height, 1)), "seed {seed}");
            }
        }
    }
}

/// The numbers stand for every platform, and for every later version: games place footsteps and plants by these answers.
#[test]
fn the_answers_are_pinned_on_any_kind_of_map() {
    let (array, points) = (whole(SIZE, holed_hills).snapshot(), points(20_000));
    let checksum = |listed: &[Option<Rule>]| {
        let layers = strongest(listed, &array, &points);
        layers.iter().fold(0_u32, |sum, layer| sum.wrapping_mul(31).wrapping_add(layer.map_or(99, u32::from)))
    };
    assert_eq!([checksum(&[]), checksum(&random_rules(1))], [4_241_570_676, 4_097_498_465]);

    // Rules of height go by the map's range, which a generator only states.
    let by_slope = [None, Some(Rule { slopes: [30.0, 50.0], ..ANYWHERE })];
    let layers = strongest(&by_slope, &generated(SIZE, holed_hills).0.snapshot(), &points);
    assert!([None, Some(0), Some(1)].iter().all(|layer| layers.contains(layer)));
    assert_eq!(layers, strongest(&by_slope, &array, &points));
}
