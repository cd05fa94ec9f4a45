//! Large files that can only be read from their start, through a temporary file.

use std::cell::Cell;
use std::env::temp_dir;

use glam::UVec2;
use png::{BitDepth, ColorType};
use quadland_elevation::{Options, Raster, SampleType};

use crate::folder::{Folder, assert_fails, bits};
use crate::{with_holes, write};

/// Two bands, and a little more.
const SIZE: (usize, usize) = (2049, 2060);
const BAND_BYTES: u64 = 16 << 20;

fn height_at(x: usize, z: usize) -> f64 {
    ((x / 9 + z / 5) % 256) as f64
}

fn heights() -> Vec<f64> {
    Vec::from_iter((0..SIZE.0 * SIZE.1).map(|index| height_at(index % SIZE.0, index / SIZE.0)))
}

fn png(is_interlaced: bool) -> Vec<u8> {
    write::png_with(SIZE, ColorType::Grayscale, BitDepth::Eight, &heights(), |info| info.interlaced = is_interlaced)
}

/// With these, a shade is its own height.
fn options() -> Options {
    crate::options(|options| options.height_range.y = 255.0)
}

fn unpack(raster: &mut Raster, goes_on: impl Fn(f32) -> bool) -> Result<(), quadland_elevation::Error> {
    raster.unpack(UVec2::ZERO, raster.size(), &temp_dir(), &goes_on)
}

#[test]
fn each_streamed_format_is_unpacked_in_one_bands_memory_and_not_read_again() {
    let tiled = exr::image::Encoding::FAST_LOSSLESS;
    let files = [
        ("a.png", png(false), 0),
        ("interlaced.png", png(true), 0),
        ("a.asc", write::ascii(SIZE, &heights()).into_bytes(), 0),
        ("a.xyz", write::xyz(SIZE.0, &heights()).into_bytes(), 0),
        ("a.exr", write::exr(SIZE, SampleType::F16, tiled, &[("Y", &heights())]), 0),
        ("a.pgm", write::pgm(SIZE, 255, &heights()), SIZE.0 * SIZE.1),
    ];
    for (name, file, pixel_bytes) in files {
        let folder = Folder::default().with(name, file);
        let mut raster = folder.raster(name, &options()).unwrap();
        let peak = allocation_counter::measure(|| unpack(&mut raster, |_| true).unwrap()).bytes_max;
        assert!(peak < BAND_BYTES * 3 / 4 + pixel_bytes as u64, "{name} took {peak} bytes");
        let bytes_read = folder.bytes_read();
        for (first, step) in [(UVec2::ZERO, 16), (UVec2::new(1920, 1931), 1), (UVec2::new(3, 1000), 1)] {
            let expected =
                |at: usize| height_at(first.x as usize + at % 129 * step, first.y as usize + at / 129 * step);
            let found = raster.read(first, step as u32, UVec2::splat(129)).unwrap();
            assert!(found.iter().enumerate().all(|(at, &height)| f64::from(height) == expected(at)), "{name}: {first}");
        }
        assert_eq!(folder.bytes_read(), bytes_read, "{name}");
    }
}

#[test]
fn a_band_of_rows_with_no_points_is_missing() {
    let has_points = |z: &usize| !(4..SIZE.1 - 4).contains(z);
    let row = |z: usize| (0..SIZE.0).map(move |x| format!("{} {} 7\n", 500_000 + 2 * x, 4_000_000 - 2 * z));
    let text: String = (0..SIZE.1).filter(has_points).flat_map(row).collect();
    let mut raster = Folder::default().with("a.xyz", text).raster("a.xyz", &with_holes()).unwrap();
    unpack(&mut raster, |_| true).unwrap();
    let column = raster.read(UVec2::ZERO, 1, UVec2::new(1, SIZE.1 as u32)).unwrap();
    let expected = Vec::from_iter((0..SIZE.1).map(|z| if has_points(&z) { 7.0 } else { f32::NAN }));
    assert!(bits(&column) == bits(&expected));
}

#[test]
fn only_the_wanted_tiles_are_unpacked_and_each_keeps_its_own_heights() {
    let level = write::png(SIZE, ColorType::Grayscale, BitDepth::Eight, &vec![9.0; SIZE.0 * SIZE.1]);
    let (names, hills) = (["a.png", "b.png", "c.png"], png(false));
    let folder = Folder::default().with(names[0], &hills).with(names[1], level).with(names[2], &hills[..999]);
    let folder = folder.with("a.pgw", "1 0 0 -1 0 0").with("b.pgw", "1 0 0 -1 2049 0").with("c.pgw", "1 0 0 -1 4098 0");
    let mut raster = folder.join(&names, &options()).unwrap();
    raster.unpack(UVec2::ZERO, UVec2::splat(3000), &temp_dir(), &|_| true).unwrap();
    let row = raster.read(UVec2::new(900, 2000), 2000, UVec2::new(2, 1)).unwrap();
    assert_eq!(row, [height_at(900, 2000) as f32, 9.0]);
    assert_fails(unpack(&mut raster, |_| true), &["c.png", "cut off"]);
}

#[test]
fn unpacking_stops_at_once_when_it_is_told_to_or_has_no_folder() {
    let text = write::ascii(SIZE, &heights());
    let folder = Folder::default().with("a.asc", &text);
    let (mut raster, reached) = (folder.raster("a.asc", &options()).unwrap(), Cell::new(0.0));
    assert!(unpack(&mut raster, |done| reached.replace(done) < 0.1).is_err());
    assert!(reached.get() < 0.11 && folder.bytes_read() < text.len() as u64 / 8);
    assert_fails(raster.unpack(UVec2::ZERO, UVec2::MAX, &temp_dir().join("no/such"), &|_| true), &["temporary file"]);
}

#[test]
fn a_picture_too_large_to_hold_opens_but_is_read_only_by_unpacking() {
    let mut file = Vec::new();
    let mut writer = png::Encoder::new(&mut file, 60_000, 60_000).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &[0x78, 0x9c]).unwrap();
    drop(writer);
    let mut raster = Folder::default().with("a.png", file).raster("a.png", &options()).unwrap();
    assert_fails(raster.read(UVec2::ZERO, 1, UVec2::ONE), &["60000 x 60000", "too large"]);
    assert_fails(unpack(&mut raster, |_| true), &["the file is"]);
}
