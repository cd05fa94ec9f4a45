//! Sources that fail or change, and those that are read from elevation files.

use std::fs;
use std::sync::Arc;

use glam::UVec2;
use quadland_cdlod::{HeightRange, SampleRect};
use quadland_elevation::{Disk, Missing, Options, Raster};
use quadland_terrain::source::{Generator, save};
use quadland_terrain::{Ground, Lattice, Map, Progress, Snapshot, qland};

use crate::maps::*;

const SIZE: UVec2 = UVec2::new(770, 515);

fn all_of(map: &Map) -> Vec<f32> {
    map.snapshot().region(SampleRect::new(UVec2::ZERO, SIZE)).unwrap().values
}

#[test]
fn a_damaged_page_is_a_hole_with_one_fault_and_is_never_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map.qland");
    write(&whole(SIZE, hills), &path);
    let mut bytes = fs::read(&path).unwrap();
    let third = bytes.len() / 3;
    bytes[third] ^= 1;
    fs::write(&path, bytes).unwrap();

    let (faults, heard) = heard_faults();
    let map = open(&path, faults);
    map.set_budget(LEAST_BUDGET);
    for _ in 0..2 {
        let heights = all_of(&map);
        assert_eq!(heights.iter().filter(|height| height.is_nan()).count(), 256 * 256);
        assert!(
            heights.iter().zip(heights_of(SIZE, hills)).all(|(&found, expected)| found.is_nan() || found == expected)
        );
    }
    assert_eq!(heard.lock().unwrap().len(), 1);
    let copy = folder.path().join("copy.qland");
    assert!(matches!(save(&map, &map.snapshot(), &copy, 0.0, &Progress::default()), Err(qland::Error::Source(_))));
    assert!(!copy.exists() && Snapshot::clone(&map.snapshot()).into_whole().is_err());
}

#[test]
fn a_map_goes_on_after_saving_over_its_own_file_and_another_map_of_it_stops() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map.qland");
    write(&whole(SIZE, hills), &path);
    let (faults, heard) = heard_faults();
    let (map, other) = (open(&path, no_faults()), open(&path, faults));
    for precision in [0.0, 0.5] {
        map.set_region(SampleRect::new(UVec2::splat(9), UVec2::ONE), &[512.0 + precision * 2.0]).unwrap();
        let before = all_of(&map);
        save(&map, &map.snapshot(), &path, precision, &Progress::default()).unwrap();
        let after = all_of(&map);
        assert!(after == all_of(&open(&path, no_faults())));
        assert!(before.iter().zip(&after).all(|(before, after)| (before - after).abs() <= precision));
    }
    assert!(all_of(&other).iter().all(|height| height.is_nan()));
    assert!(matches!(&heard.lock().unwrap()[..], [fault] if fault.contains("replaced")));
}

#[test]
fn a_generator_is_clamped_and_its_wrong_answers_are_holes() {
    let (faults, heard) = heard_faults();
    let function = |lattice: Lattice| Ok(vec![f32::INFINITY; lattice.area() - usize::from(lattice.first.x > 500)]);
    let range = HeightRange { min: 1.0, max: 2.0 };
    let generator = Generator { size: SIZE, range, function: Box::new(function), suits_workers: true, faults };
    let map = Map::new(Snapshot::of_generator(generator).unwrap());
    assert_eq!(bits(&all_of(&map)), bits(&heights_of(SIZE, |at| if at.x < 512 { 2.0 } else { f32::NAN })));
    assert_eq!(heard.lock().unwrap().len(), 1);
}

#[test]
fn a_surveyed_raster_has_every_level_and_exact_ranges() {
    // Just past what a survey keeps whole, so that it has both kept levels and ones that are read.
    let size = UVec2::new(16_500, 1030);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map.r32");
    let height = |at: UVec2| if at == UVec2::new(300, 300) { f32::NAN } else { (at.x % 1001 + at.y * 3) as f32 };
    fs::write(&path, Vec::from_iter(heights_of(size, height).into_iter().flat_map(f32::to_le_bytes))).unwrap();
    let mut options = Options::default();
    (options.size, options.nodata) = (Some(size), Missing::Hole);
    options.byte_order = Some(quadland_elevation::ByteOrder::Little);
    let raster = Raster::open(Arc::new(Disk), path.to_str().unwrap(), &options).unwrap();
    let rect = SampleRect { start: UVec2::new(3, 1), end: size };
    let map = Snapshot::of_raster(raster, rect, no_faults()).unwrap();

    assert_eq!(map.height_range(), Some(HeightRange { min: 3.0, max: 1000.0 + 1029.0 * 3.0 }));
    assert_eq!(map.page_range(UVec2::ONE), map.page(UVec2::ONE).height_range());
    for step in [1, 2, 4, 64] {
        let count = ((map.size() - 1) / step + 1).min(UVec2::splat(400));
        for lattice in
            [Lattice { first: UVec2::ZERO, step, count }, Lattice { first: map.size() - 1, step, count: UVec2::ONE }]
        {
            let expected: Vec<_> = lattice.samples().map(|at| height(at + rect.start)).collect();
            assert!(bits(&map.read(lattice).values) == bits(&expected), "{lattice:?}");
        }
    }
}
