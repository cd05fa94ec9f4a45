//! Every page of every level, against brute force.

use fastrand::Rng;
use glam::UVec2;
use quadland_terrain::qland::MAX_TEXT_BYTES;
use quadland_terrain::{Progress, Pyramid};

use crate::maps::{Map, all_of, are_same, describe, keys, open, open_bytes, swell, write_heights};

const GROUNDS: [fn(UVec2, &mut Rng) -> f32; 9] = [
    |at, rng| swell(at) + rng.f32(),
    |at, _| swell(at).round() + 0.0,
    // Among these is -0.0.
    |at, _| (swell(at) / 50.0).round(),
    |at, _| (swell(at) * 10.0).round() / 10.0,
    |at, _| swell(at).max(0.0),
    |_, _| -0.0,
    |_, rng| f32::from_bits(rng.u32(..)).clamp(-1e30, 1e30),
    |_, rng| f32::from_bits(rng.u32(..1000)),
    |_, rng| rng.choice([-1e30, 1e30, 0.0, 16_777_216.0, -16_777_215.0]).unwrap(),
];

const HOLES: [fn(UVec2, &mut Rng) -> bool; 5] =
    [|_, _| false, |at, _| swell(at * 3) < 50.0, |_, rng| rng.bool(), |at, _| at != UVec2::ONE, |_, _| true];

/// Each ground with each kind of hole, on sizes around the edges of pages.
fn maps(seed: u64) -> impl Iterator<Item = Map> {
    let mut rng = Rng::with_seed(seed);
    GROUNDS.into_iter().flat_map(|ground| HOLES.map(|is_hole| (ground, is_hole))).map(move |(ground, is_hole)| {
        let long = 256 * rng.u32(1..=5) + rng.u32(..6) - 1;
        let short = rng.choice([2, 3, 5, 40, 257, 258, 259, 260]).unwrap();
        let size = if rng.bool() { [long, short] } else { [short, long] };
        Map::new(size, |at| if is_hole(at, &mut rng) { f32::NAN } else { ground(at, &mut rng) })
    })
}

#[test]
fn precision_zero_keeps_every_bit() {
    for map in maps(1).chain([[2, 2], [257, 257], [1027, 1030]].map(|size| Map::hills(size, 2))) {
        map.assert_is_in(&open_bytes(&map.to_bytes(0.0)).unwrap());
    }
}

#[test]
fn rounding_stays_within_the_precision_and_all_levels_agree() {
    let precisions = [0.01, 0.5, 1e-45, 3.0, 1e-5, 9e29, f32::MAX];
    for (map, precision) in maps(3).zip(precisions.into_iter().cycle()) {
        let file = open_bytes(&map.to_bytes(precision)).unwrap();
        let rounded = Map::of(&file);
        rounded.assert_is_in(&file);
        for at in all_of(map.description.pyramid.size()).samples() {
            let (before, after) = (f64::from(map.at(at)), f64::from(rounded.at(at)));
            let is_near = (before - after).abs() <= precision.into();
            assert!(is_near || (before.is_nan() && after.is_nan()), "{before} became {after} at {precision}");
        }
    }
}

#[test]
fn long_thin_maps_keep_all_their_levels() {
    for size in [[70_003, 3], [2, 66_000]] {
        let map = Map::hills(size, 4);
        map.assert_is_in(&open_bytes(&map.to_bytes(0.0)).unwrap());
    }
}

#[test]
fn pages_are_found_across_the_blocks_of_the_index() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map.qland");
    let description = describe([17 * 256 + 9, 17 * 256 + 2]);
    let height_at = |at: UVec2| (at.x + at.y * 2000) as f32;
    write_heights(&path, &description, 0.0, &|rect| Ok(rect.samples().map(height_at).collect()), &Progress::default())
        .unwrap();

    let (file, pyramid): (_, Pyramid) = (open(&path).unwrap(), description.pyramid);
    for key in keys(pyramid) {
        let samples = pyramid.window(key).samples().map(|at| pyramid.sample_of(key.level, at));
        assert!(are_same(&file.read_page(key).unwrap(), &samples.map(height_at).collect::<Vec<_>>()), "{key:?}");
    }
}

#[test]
fn texts_come_back_as_they_were() {
    let mut map = Map::hills([5, 4], 5);
    let longest = "é".repeat(MAX_TEXT_BYTES / 2);
    for (location, notes) in [(Some(""), ""), (None, "a\0\r\n山"), (Some(&longest[..]), &longest[..])] {
        (map.description.location, map.description.notes) = (location.map(Into::into), notes.into());
        map.assert_is_in(&open_bytes(&map.to_bytes(0.0)).unwrap());
    }
}

#[test]
fn a_map_gives_the_same_bytes_on_any_number_of_threads() {
    let map = Map::hills([20_000, 9], 6);
    let on =
        |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| map.to_bytes(0.0));
    assert!(on(1) == on(7));
}

#[test]
fn the_id_follows_every_height_and_text() {
    let id = |map: &Map| open_bytes(&map.to_bytes(0.0)).unwrap().id();
    let with_pit = |pit: [u32; 2]| Map::new([600, 9], |at| if at == pit.into() { -1.0 } else { 0.0 });
    let mut noted = with_pit([3, 3]);
    noted.description.notes = "a".into();
    assert_eq!(id(&with_pit([3, 3])), id(&with_pit([3, 3])));
    assert_ne!(id(&with_pit([3, 3])), id(&with_pit([5, 3])));
    assert_ne!(id(&with_pit([3, 3])), id(&noted));
}
