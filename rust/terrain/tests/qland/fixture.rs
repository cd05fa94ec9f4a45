//! Files that every later version must read.

use glam::UVec2;

use crate::maps::{Map, open_bytes};

const VERSION_1: &[u8] = include_bytes!("../../../../tests/fixtures/heightmaps/version_1.qland");

/// What the fixture holds. From left to right, its pages are a grid, a table, bits, flat, a coast, and all holes.
pub fn version_1() -> Map {
    let mut map = Map::new([1400, 5], |at| {
        let number = (at.x * at.x / 97 + at.y * 5) % 61;
        match at.x {
            _ if at.x % 100 < 3 && at.x < 700 && at.y > 1 => f32::NAN,
            0..258 => number as f32 / 4.0 - 5.0,
            258..514 => number as f32 * -0.1,
            514..767 => (at.x * 5 + at.y) as f32 / 7.0,
            767..1100 => 12.5,
            _ => f32::NAN,
        }
    });
    map.description.location = Some("nowhere".into());
    map.description.notes = "Made-up heights, für Tests.".into();
    map
}

#[test]
fn version_1_still_opens() {
    let file = open_bytes(VERSION_1).unwrap();
    version_1().assert_is_in(&file);
    assert_eq!(file.description().pyramid.pages_at(0), UVec2::new(6, 1));
    assert_eq!(file.id(), 0xafee_5afa_3f71_42df);
}
