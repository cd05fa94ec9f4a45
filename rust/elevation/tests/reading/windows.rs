//! One file, read a window at a time.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;

use fastrand::Rng;
use glam::UVec2;
use quadland_elevation::SampleType::{F32, I16};
use quadland_elevation::{ByteOrder, Elevation, Files, MAX_RASTER_SIDE, Options, Raster, Source};

use crate::folder::{Folder, assert_fails, bits, bits_of};
use crate::write::{self, Chunking, Field, Tiff};
use crate::{hills, options, read, whole_hills, with_holes};

/// Compares random windows, some of which leave the map, with the map read whole.
#[track_caller]
fn assert_windows_match(raster: &Raster, whole: &Elevation, seed: u64, name: &str) {
    let (mut random, size) = (Rng::with_seed(seed), whole.size);
    assert_eq!(
        (raster.size(), raster.cell_size(), raster.location()),
        (size, whole.cell_size, whole.location.as_ref())
    );
    for _ in 0..20 {
        let first = UVec2::new(random.u32(..size.x + 2), random.u32(..size.y + 2));
        let (step, count) = ([1, 1, 2, 7, 32][random.usize(..5)], UVec2::new(random.u32(..50), random.u32(..50)));
        let places = (0..count.y).flat_map(|z| (0..count.x).map(move |x| first + UVec2::new(x, z) * step));
        let at = |place: UVec2| place.cmplt(size).all().then(|| whole.heights[(place.y * size.x + place.x) as usize]);
        let expected: Vec<f32> = places.map(|place| at(place).unwrap_or(f32::NAN)).collect();
        assert!(bits(&raster.read(first, step, count).unwrap()) == bits(&expected), "{name}: {first} {step} {count}");
    }
    assert!(bits_of(raster) == bits(&whole.heights), "{name}");
}

#[test]
fn every_format_gives_the_windows_of_the_whole_map() {
    let mut heights = whole_hills(61, 61, 1.0, 255.0);
    heights[700..1100].fill(0.0);
    let turned = vec![-30.0, 0.0, 0.0, 5e5, 0.0, 20.0, 0.0, 4e6, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0];
    let mut files = write::one_of_each(61, &heights);
    let tiled = Tiff { chunking: Chunking::Tiles(16), ..Tiff::new((61, 61), F32, &heights) };
    files.push(("turned.tif", tiled.with(34264, Field::Doubles(turned)).with_keys(&[(3072, 32611)]).write()));
    for (name, file) in files {
        for mut options in [Options::default(), with_holes()] {
            options.nodata_value = Some(0.0);
            let (folder, whole) = (Folder::default().with(name, &file), read(&file, name, &options));
            assert_windows_match(&folder.raster(name, &options).unwrap(), &whole, 1, name);
            assert!(bits(&folder.load(name, &options).heights) == bits(&whole.heights), "{name}");
        }
    }
}

#[test]
fn filling_by_window_is_filling_whole_from_any_thread() {
    let mut random = Rng::with_seed(3);
    for (columns, rows) in [(1100, 531), (257, 770), (2000, 3), (513, 513)] {
        let mut heights = hills(columns, rows, 0.0, 900.0);
        for radius in [0.6, 3.0, 20.0, 90.0, 230.0] {
            let (x, z) = (random.usize(..columns) as f64, random.usize(..rows) as f64);
            let in_gap = |index: usize| ((index % columns) as f64 - x).hypot((index / columns) as f64 - z) < radius;
            heights
                .iter_mut()
                .enumerate()
                .filter(|(index, _)| in_gap(*index))
                .for_each(|(_, height)| *height = f64::NAN);
        }
        let file =
            Tiff { chunking: Chunking::Tiles(64), compression: 50000, ..Tiff::new((columns, rows), F32, &heights) };
        let (file, plain) = (file.write(), Options::default());
        let raster = Folder::default().with("a.tif", &file).raster("a.tif", &plain).unwrap();
        let (raster, whole) = (&raster, &read(&file, "a.tif", &plain));
        std::thread::scope(|scope| {
            for seed in 0..3 {
                scope.spawn(move || assert_windows_match(raster, whole, seed, "a.tif"));
            }
        });
    }
}

/// A square of `i16` that is made up as it is read.
#[derive(Clone, Copy)]
struct Vast {
    side: u64,
    position: u64,
}

impl Vast {
    /// A slope with a pond near its corner, and a sea further in.
    fn height(x: u64, z: u64) -> i16 {
        let is_in = |range: std::ops::Range<u64>| range.contains(&x) && range.contains(&z);
        if is_in(500..520) || is_in(9000..10_000) { i16::MIN } else { ((x + 3 * z) % 30_000) as i16 }
    }
}

impl Files for Vast {
    fn open(&self, _: &str) -> io::Result<Box<dyn Source>> {
        Ok(Box::new(*self))
    }

    fn exists(&self, path: &str) -> bool {
        path.ends_with(".raw")
    }
}

impl Read for Vast {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (samples, first) = (buffer.as_chunks_mut().0, self.position / 2);
        let (mut x, mut z) = (first % self.side, first / self.side);
        for sample in &mut *samples {
            *sample = Self::height(x, z).to_be_bytes();
            (x, z) = if x + 1 == self.side { (0, z + 1) } else { (x + 1, z) };
        }
        self.position += 2 * samples.len() as u64;
        Ok(2 * samples.len())
    }
}

impl Seek for Vast {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = match to {
            SeekFrom::Start(position) => position,
            SeekFrom::Current(offset) => self.position.strict_add_signed(offset),
            SeekFrom::End(offset) => (2 * self.side * self.side).strict_add_signed(offset),
        };
        Ok(self.position)
    }
}

fn open_vast(side: u32) -> Result<Raster, quadland_elevation::Error> {
    let signed = options(|options| options.sample_type = Some(I16));
    Raster::open(Arc::new(Vast { side: side.into(), position: 0 }), "vast.raw", &signed)
}

#[test]
fn the_largest_file_opens_and_reads_in_little_memory() {
    let memory = allocation_counter::measure(|| {
        let raster = open_vast(MAX_RASTER_SIDE).unwrap();
        assert_eq!(raster.size(), UVec2::splat(MAX_RASTER_SIDE));
        for (first, step) in [(0, 1 << 20), (MAX_RASTER_SIDE - 17, 1)] {
            let place = |index: u32| u64::from(first + index * step);
            let expected = (0..17 * 17).map(|index| f32::from(Vast::height(place(index % 17), place(index / 17))));
            assert!(raster.read(UVec2::splat(first), step, UVec2::splat(17)).unwrap().into_iter().eq(expected));
        }
        assert_fails(raster.into_elevation(), &["too large"]);
    });
    assert!(memory.bytes_max < 4 << 20, "{memory:?}");
    assert_fails(open_vast(MAX_RASTER_SIDE + 1), &["16777218 x 16777218", "16777217 a side"]);
}

#[test]
fn in_a_map_too_large_to_read_whole_a_pond_is_filled_and_a_sea_is_not() {
    let raster = open_vast(1 << 20).unwrap();
    let at = |place| raster.read(UVec2::splat(place), 1, UVec2::ONE).unwrap()[0];
    assert!((at(510) - 2040.0).abs() < 2.0, "{}", at(510));
    assert!(at(9500).is_nan());
}

#[test]
fn a_window_reads_only_its_own_part_of_the_file_and_only_once() {
    let heights = hills(1024, 1024, 0.0, 900.0);
    let tiff = |compression, chunking| Tiff { compression, chunking, ..Tiff::new((1024, 1024), F32, &heights) }.write();
    let files = [
        ("tiles.tif", tiff(50000, Chunking::Tiles(128)), true),
        ("strips.tif", tiff(50000, Chunking::Strips(8)), true),
        ("plain.tif", tiff(1, Chunking::Strips(1024)), false),
        ("floats.r32", write::raw(&heights, F32, ByteOrder::Big), false),
    ];
    for (name, file, is_cached) in files {
        let folder = Folder::default().with(name, &file);
        let raster = folder.raster(name, &Options::default()).unwrap();
        raster.read(UVec2::splat(400), 1, UVec2::splat(32)).unwrap();
        let first_time = folder.bytes_read();
        raster.read(UVec2::splat(400), 1, UVec2::splat(32)).unwrap();
        assert!(first_time < file.len() as u64 / 10, "{name}: {first_time}");
        assert_eq!(folder.bytes_read() == first_time, is_cached, "{name}");
    }
}

#[test]
fn bad_windows_and_changed_files_are_errors() {
    let grid = |side| write::ascii((side, 4 * 4 / side), &[1.0; 16]);
    let folder = Folder::default().with("a.asc", grid(4));
    let raster = folder.raster("a.asc", &Options::default()).unwrap();
    assert_fails(raster.read(UVec2::ZERO, 0, UVec2::ONE), &["`step`"]);
    assert_fails(raster.read(UVec2::ZERO, 1, UVec2::MAX), &["too large"]);
    assert!(raster.read(UVec2::MAX, u32::MAX, UVec2::ONE).unwrap()[0].is_nan());
    for other in [grid(2), grid(4) + "\n"] {
        folder.clone().with("a.asc", other);
        assert_fails(raster.read(UVec2::ZERO, 1, UVec2::ONE), &["changed"]);
    }
}
