//! Files that are written here, read back.

use std::io::{self, Cursor};

use glam::{DVec2, UVec2, Vec2};
use quadland_elevation::export::{Format, Ground};
use quadland_elevation::{Elevation, Location};

use crate::folder::{Folder, bits};
use crate::{assert_heights, hills, with_holes};

const NAMES: [&str; 4] = ["a.tif", "a.exr", "a.png", "a.R16"];
const CELL: Vec2 = Vec2::new(0.005, 0.125);

fn round_trip(name: &str, size: UVec2, heights: &[f32], location: Option<&Location>) -> Elevation {
    let read = |first: UVec2, count: UVec2| {
        let row = |z: u32| &heights[(z * size.x + first.x) as usize..][..count.x as usize];
        Ok((first.y..first.y + count.y).flat_map(row).copied().collect())
    };
    let (ground, mut file) = (Ground { size, cell_size: CELL, location, read: &read }, Cursor::new(Vec::new()));
    let beside = Format::of(name).unwrap().write(&ground, &mut file).unwrap();
    let folder = Folder::default().with(name, file.into_inner());
    let folder =
        beside.iter().fold(folder, |folder, (appendix, text)| folder.with(&format!("{name}.{appendix}"), text));
    let map = folder.load(name, &with_holes());
    assert_eq!((map.size, map.warnings.as_slice()), (size, &[][..]), "{name}");
    map
}

#[test]
fn heights_holes_and_cells_come_back_to_each_formats_precision() {
    for size in [(2, 2), (257, 300), (8200, 3), (3, 513)].map(UVec2::from) {
        for has_holes in [false, true] {
            let mut heights = hills(size.x as usize, size.y as usize, -430.0, 8848.0);
            heights.iter_mut().skip(1).step_by(97).filter(|_| has_holes).for_each(|height| *height = f64::NAN);
            let stored = Vec::from_iter(heights.iter().map(|&height| height as f32));
            let span =
                stored.iter().copied().fold(f32::NAN, f32::max) - stored.iter().copied().fold(f32::NAN, f32::min);
            for name in NAMES {
                let map = round_trip(name, size, &stored, None);
                assert_eq!((map.cell_size, &map.location), (Some(CELL), &None), "{name}");
                let shades = if has_holes { 1.0 } else { 0.5 };
                match Format::of(name).unwrap() {
                    Format::GeoTiff | Format::Exr => assert!(bits(&map.heights) == bits(&stored), "{name}"),
                    _ => assert_heights(&map, &heights, shades * f64::from(span) / 65_535.0 + 1e-3),
                }
            }
        }
    }
}

#[test]
fn level_ground_and_no_ground_come_back() {
    for name in NAMES {
        for heights in [[-7.25; 4], [f32::NAN; 4], [3.0, f32::NAN, 3.0, 3.0]] {
            assert_eq!(bits(&round_trip(name, UVec2::splat(2), &heights, None).heights), bits(&heights), "{name}");
        }
    }
}

#[test]
fn every_kind_of_place_comes_back() {
    let places = [
        "30 0 0 -30 380000 3790000 0;+proj=utm +zone=11 +datum=WGS84 +units=m +no_defs",
        "0.001 0 0 -0.002 179.999 45 180;+proj=longlat +datum=WGS84 +no_defs",
        "0.01 0 0 -0.01 20 -30 20;+proj=longlat +a=1737400 +b=1737400",
        "0.01 0 0 -0.01 2 48 2;+proj=longlat +ellps=intl +towgs84=-87,-98,-121",
        "8 6 6 -8 500000 5000000 0;+proj=utm +zone=32 +ellps=GRS80 +towgs84=0,0,0,0,0,0,0 +units=m +no_defs",
        "3 0 0 -3 900 -700 0;+proj=lcc +lat_1=35 +lat_2=34 +lat_0=33.5 +lon_0=-118 +ellps=GRS80 +units=us-ft",
    ];
    for place in places {
        let location = Location::from_text(&format!("1;{place}")).unwrap();
        for name in NAMES {
            let found = round_trip(name, UVec2::new(3, 2), &[0.0; 6], Some(&location)).location.expect(place);
            for sample in [DVec2::ZERO, DVec2::new(2.0, 1.0), DVec2::new(100.0, -70.0)] {
                let [found, expected] = [&found, &location].map(|location| location.to_geo(sample).unwrap());
                assert!(found.abs_diff_eq(expected, 1e-10), "{name}, {place}: {found} is not {expected}");
            }
        }
    }
}

#[test]
fn a_large_map_is_written_in_little_memory_and_a_readers_error_comes_through() {
    let size = UVec2::new(512, 8192);
    for name in NAMES {
        let format = Format::of(name).unwrap();
        let write = |read: &dyn Fn(UVec2, UVec2) -> io::Result<Vec<f32>>| {
            format.write(&Ground { size, cell_size: CELL, location: None, read }, &mut io::empty())
        };
        let level = |_, count: UVec2| Ok(vec![1.0; count.element_product() as usize]);
        let peak = allocation_counter::measure(|| drop(write(&level).unwrap())).bytes_max;
        assert!(peak < u64::from(size.element_product()), "{name} took {peak} bytes");
        let failing =
            |first: UVec2, count| if first.y < 512 { level(first, count) } else { Err(io::Error::other("no")) };
        assert_eq!(write(&failing).unwrap_err().to_string(), "no");
    }
}
