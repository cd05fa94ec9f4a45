//! How much memory reading takes, by an allocator that counts each thread's bytes.

use glam::UVec2;
use quadland_elevation::{MAX_SAMPLES, Options, SampleType};

use crate::write::{self, Field, Tiff};
use crate::{assert_refused, options, read, whole_hills};

/// The most bytes that `work` held at once.
fn peak_of(work: impl FnOnce()) -> usize {
    allocation_counter::measure(work).bytes_max as usize
}

#[test]
fn reading_and_filling_take_under_three_times_the_map() {
    const SIDE: usize = 600;
    let mut heights = whole_hills(SIDE, SIDE, 0.0, 255.0);
    heights[..SIDE * SIDE * 9 / 10].fill(0.0);
    let mostly_missing = options(|options| options.nodata_value = Some(0.0));
    for (name, file) in write::one_of_each(SIDE, &heights) {
        let maps = peak_of(|| drop(read(&file, name, &mostly_missing))) as f64 / (SIDE * SIDE * 4) as f64;
        assert!((1.0..3.0).contains(&maps), "{name} took {maps:.2} times its map");
    }
}

/// `file` with the first `old` in it changed.
fn patched(mut file: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    let start = file.windows(old.len()).position(|window| window == old).expect("the header has these bytes");
    file[start..start + new.len()].copy_from_slice(new);
    file
}

/// Small files whose headers claim to be squares of `side`.
fn claiming(side: u16) -> Vec<(&'static str, Vec<u8>)> {
    let (zeros, long) = ([0.0; 15], u32::from(side));
    let mut png = Vec::new();
    drop(png::Encoder::new(&mut png, long, long).write_header());
    let tiff = [256, 257, 278]
        .into_iter()
        .fold(Tiff::new((5, 3), SampleType::U8, &zeros), |tiff, tag| tiff.with(tag, Field::Longs(vec![long])));
    let exr = write::exr((5, 3), SampleType::F32, exr::image::Encoding::UNCOMPRESSED, &[("Y", &zeros)]);
    let window =
        |x: u32, y: u32| [&b"dataWindow\0box2i\0"[..], &[16, 0, 0, x, y].map(u32::to_le_bytes).concat()].concat();
    let exr = patched(patched(exr, &window(4, 2), &window(long - 1, long - 1)), b"chunkCount", b"chunkOther");
    vec![
        ("a.png", png),
        ("a.tif", tiff.write()),
        ("a.exr", exr),
        ("a.jpg", patched(write::jpeg((5, 3), &zeros), &[0, 3, 0, 5], &side.to_be_bytes().repeat(2))),
        ("a.asc", format!("ncols {side} nrows {side} cellsize 1 0 0 0").into_bytes()),
        ("a.bmp", patched(write::bmp((5, 3), &zeros), &[5, 0, 0, 0, 3, 0, 0, 0], &long.to_le_bytes().repeat(2))),
        ("a.tga", patched(write::tga((5, 3), &zeros), &[5, 0, 3, 0], &side.to_le_bytes().repeat(2))),
        ("a.pgm", write::pgm((side.into(), side.into()), 255, &zeros)),
        ("a.raw", vec![0; 8]),
    ]
}

#[test]
fn a_header_over_the_limit_is_refused_before_any_large_allocation() {
    let sized = options(|options| options.size = Some(UVec2::splat(60_000)));
    for (name, file) in claiming(60_000) {
        let peak = peak_of(|| assert_refused(&file, name, &sized, &["60000 x 60000", &MAX_SAMPLES.to_string()]));
        assert!(peak < 1 << 20, "{name} took {peak} bytes");
    }
}

#[test]
fn the_largest_usual_map_is_within_the_limit() {
    let header = "ncols 16385 nrows 16385 cellsize 1 0 0 0";
    assert!(peak_of(|| assert_refused(header, "a.asc", &Options::default(), &["cut off"])) < 1 << 20);
}
