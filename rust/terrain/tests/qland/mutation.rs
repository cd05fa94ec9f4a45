//! Seeded damage. `QUADLAND_MUTATIONS` sets how many copies of each file to try.

use fastrand::Rng;
use quadland_cdlod::HeightRange;
use quadland_terrain::qland::PagedFile;

use crate::fixture;
use crate::forging::{HEADER_BYTES, entry, page_of, put, seal_entry, seal_header};
use crate::maps::{Map, all_of, are_same, describe, keys, open_bytes, swell};

/// Between them they have each kind of page, and long lists as well as short.
fn maps() -> [Map; 2] {
    let mut rng = Rng::with_seed(1);
    let rough = Map::new([300, 12], |at| if rng.u8(..) < 40 { f32::NAN } else { swell(at) + rng.f32() });
    let mut varied = fixture::version_1();
    varied.description = describe(varied.description.pyramid.size());
    [varied, rough]
}

fn for_each_mutant(check: impl Fn(&Map, Vec<u8>)) {
    let count = std::env::var("QUADLAND_MUTATIONS").map_or(1500, |count| count.parse().unwrap());
    for map in maps() {
        let (whole, page_count) = (map.to_bytes(0.0), keys(map.description.pyramid).count());
        for seed in 0..count {
            let (mut rng, mut bytes) = (Rng::with_seed(seed), whole.clone());
            for _ in 0..rng.u32(1..5) {
                // Most of what can go wrong is near the start of a part.
                let page = page_of(&whole, entry(rng.usize(..page_count)));
                let parts = [0..HEADER_BYTES, entry(0)..entry(page_count), page.start..page.start + 48, page];
                let part = parts[rng.choice([0, 1, 2, 2, 2, 3, 3, 3]).unwrap()].clone();
                let position = rng.usize(part).min(bytes.len() - 4);
                match rng.u8(..4) {
                    0 => bytes[position] ^= 1 << rng.u8(..8),
                    1 => bytes[position] = rng.u8(..),
                    2 => put(&mut bytes, position, &(rng.u32(..) >> rng.u32(..32)).to_le_bytes()),
                    _ => put(&mut bytes, position, &[rng.choice([0, 0x7f, 0x80, 0xff]).unwrap(); 4]),
                }
            }
            check(&map, bytes);
        }
    }
}

#[test]
fn damage_never_gives_wrong_heights() {
    for_each_mutant(|map, bytes| {
        let Ok(file) = open_bytes(&bytes) else { return };
        let pyramid = map.description.pyramid;
        assert_eq!((file.description(), file.height_range()), (&map.description, map.range(all_of(pyramid.size()))));
        for key in keys(pyramid) {
            assert!(file.read_page(key).ok().is_none_or(|heights| are_same(&heights, &map.page(key))));
        }
        for key in keys(pyramid).filter(|key| key.level == 0) {
            assert!(file.page_range(key.index).ok().is_none_or(|range| range == map.range(pyramid.corners(key))));
        }
    });
}

#[test]
fn damage_with_mended_checksums_gives_valid_heights_in_little_memory() {
    for_each_mutant(|map, mut bytes| {
        seal_header(&mut bytes);
        (0..keys(map.description.pyramid).count()).for_each(|number| seal_entry(&mut bytes, entry(number)));
        let peak = allocation_counter::measure(|| open_bytes(&bytes).iter().for_each(assert_is_valid)).bytes_max;
        assert!(peak < 4_000_000, "{peak}");
    });
}

fn assert_is_valid(file: &PagedFile) {
    let pyramid = file.description().pyramid;
    for key in keys(pyramid) {
        let Ok(heights) = file.read_page(key) else { continue };
        assert_eq!(heights.len(), pyramid.window(key).area());
        assert!(HeightRange::of(heights).is_none_or(|range| range.min >= -1e30 && range.max <= 1e30));
    }
}
