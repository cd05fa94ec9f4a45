//! How TIFF stores its samples.

use quadland_elevation::ByteOrder::{Big, Little};
use quadland_elevation::SampleType::{F16, F32, F64, I8, I16, I32, I64, U8, U16, U32};
use quadland_elevation::{Encoding, Options};

use crate::write::{Chunking, Field, Tiff};
use crate::{assert_heights, assert_refused, hills, options, read, scaled, whole_hills, with_bands, with_holes};

const SIZE: (usize, usize) = (37, 21);
const CHUNKINGS: [Chunking; 3] = [Chunking::Strips(21), Chunking::Strips(4), Chunking::Tiles(16)];

#[test]
fn every_sample_type_in_every_layout_and_compression() {
    let grounds = [
        (U8, whole_hills(37, 21, 0.0, 255.0)),
        (I8, whole_hills(37, 21, -128.0, 127.0)),
        (U16, whole_hills(37, 21, 0.0, 65_535.0)),
        (I16, whole_hills(37, 21, -30_000.0, 30_000.0)),
        (U32, whole_hills(37, 21, 0.0, 4e9)),
        (I32, whole_hills(37, 21, -2e9, 2e9)),
        (I64, whole_hills(37, 21, -5e9, 5e9)),
        (F16, whole_hills(37, 21, -2000.0, 2000.0)),
        (F32, hills(37, 21, -400.0, 8000.0)),
        (F64, hills(37, 21, -400.0, 8000.0)),
    ];
    for (sample_type, heights) in grounds {
        let predictors = if matches!(sample_type, F16 | F32 | F64) { 1..=3 } else { 1..=2 };
        let mut tiff = Tiff::new(SIZE, sample_type, &heights).in_utm();
        for (compression, predictor) in
            [1, 5, 8, 32946, 32773, 50000].into_iter().flat_map(|c| predictors.clone().map(move |p| (c, p)))
        {
            for (order, is_big) in [(Little, false), (Big, false), (Little, true), (Big, true)] {
                for chunking in CHUNKINGS {
                    tiff = Tiff { compression, predictor, order, is_big, chunking, ..tiff };
                    let name = format!("{sample_type:?} {compression} {predictor} {order:?} {is_big} {chunking:?}");
                    let map = read(tiff.write(), &name, &Options::default());
                    assert!(map.heights.iter().copied().eq(heights.iter().map(|&height| height as f32)), "{name}");
                    assert_eq!(map.size.to_array(), [37, 21]);
                }
            }
        }
    }
}

#[test]
fn a_file_from_another_writer() {
    use tiff::encoder::{TiffEncoder, colortype};
    let mut file = std::io::Cursor::new(Vec::new());
    TiffEncoder::new(&mut file).unwrap().write_image::<colortype::GrayI16>(3, 2, &[-5, 0, 5, 10, 15, 20]).unwrap();
    assert_heights(&read(file.into_inner(), "a.tif", &Options::default()), &[-5.0, 0.0, 5.0, 10.0, 15.0, 20.0], 0.0);
}

#[test]
fn the_first_band_is_the_height() {
    let heights = hills(37, 21, 0.0, 900.0);
    let tiff = Tiff::new(SIZE, F32, &with_bands(&heights, |height| [height, -1.0, height * 2.0, 7.0, 0.0]));
    for is_planar in [false, true] {
        for (chunking, predictor) in CHUNKINGS.into_iter().zip(1..) {
            let file = Tiff { is_planar, chunking, predictor, compression: 8, ..tiff.clone() }.write();
            assert_heights(&read(file, "bands.tif", &Options::default()), &heights, 0.0);
        }
    }
}

#[test]
fn overviews_are_passed_over_wherever_they_are() {
    let heights = whole_hills(37, 21, 0.0, 900.0);
    let full = Tiff::new(SIZE, I16, &heights);
    let overview = Tiff::new((4, 2), I16, &[1.0; 8]).with(254, Field::Longs(vec![1]));
    for (first, second) in [(&full, &overview), (&overview, &full)] {
        let file = Tiff { next_image: Some(Box::new(second.clone())), ..first.clone() }.write();
        assert_heights(&read(file, "overviews.tif", &Options::default()), &heights, 0.0);
    }
}

#[test]
fn unsigned_samples_are_shades_only_without_geo_tags() {
    let shades = [0.0, 65_535.0, 13_107.0, 0.0];
    let (plain, range) =
        (Tiff::new((2, 2), U16, &shades), options(|options| options.height_range = [10.0, 60.0].into()));
    assert_heights(&read(plain.write(), "plain.tif", &range), &[10.0, 60.0, 20.0, 10.0], 1e-5);
    assert_heights(&read(plain.clone().in_utm().write(), "geo.tif", &range), &shades, 0.0);
    assert_heights(
        &read(Tiff { photometric: 0, ..plain }.write(), "negative.tif", &range),
        &[60.0, 10.0, 50.0, 60.0],
        1e-5,
    );
    assert_heights(&read(Tiff::new((2, 2), I32, &shades).write(), "signed.tif", &range), &shades, 0.0);
}

#[test]
fn rgb_is_grey_or_an_encoding_in_pixels_and_in_planes() {
    let shades = whole_hills(37, 21, 0.0, 255.0);
    let terrarium = options(|options| options.encoding = Encoding::Terrarium);
    for (is_planar, chunking) in
        [false, true].into_iter().flat_map(|planar| CHUNKINGS.map(|chunking| (planar, chunking)))
    {
        let rgb =
            |values: Vec<f64>| Tiff { is_planar, chunking, photometric: 2, ..Tiff::new(SIZE, U8, &values) }.write();
        let grey = rgb(with_bands(&shades, |shade| [shade, shade, shade, 9.0]));
        assert_heights(&read(grey, "grey.tif", &Options::default()), &scaled(&shades, 100.0 / 255.0), 1e-4);
        let coloured = rgb(with_bands(&shades, |shade| [128.0, shade, 0.0]));
        assert_heights(&read(&coloured, "terrarium.tif", &terrarium), &shades, 0.0);
        assert_refused(&coloured, "terrarium.tif", &Options::default(), &["`encoding`"]);
    }
}

#[test]
fn a_palette_never_reorders_heights_in_silence() {
    let indexed = |shade: fn(u16) -> u16| {
        let palette = Field::Shorts((0..3 * 256).map(|index| shade(index % 256) * 257).collect());
        Tiff { photometric: 3, ..Tiff::new((2, 2), U8, &[0.0, 51.0, 255.0, 0.0]) }.with(320, palette)
    };
    let (plain, reversed) = (indexed(|index| index), indexed(|index| 255 - index));
    assert_heights(&read(plain.write(), "a.tif", &Options::default()), &[0.0, 20.0, 100.0, 0.0], 1e-5);
    assert_refused(reversed.write(), "a.tif", &Options::default(), &["palette"]);
    // In a GeoTIFF the values are heights, and the palette only colours them.
    assert_heights(&read(reversed.in_utm().write(), "a.tif", &Options::default()), &[0.0, 51.0, 255.0, 0.0], 0.0);
}

#[test]
fn an_absent_chunk_is_nodata_or_zero() {
    let sparse =
        Tiff { chunking: Chunking::Strips(1), absent_chunk: Some(1), ..Tiff::new((2, 2), F32, &[1.0, 2.0, 3.0, 4.0]) };
    assert_heights(&read(sparse.write(), "sparse.tif", &with_holes()), &[1.0, 2.0, 0.0, 0.0], 0.0);
    let marked = sparse.with(42113, Field::Text("-1".into()));
    assert_heights(&read(marked.write(), "sparse.tif", &with_holes()), &[1.0, 2.0, f64::NAN, f64::NAN], 0.0);
}

#[test]
fn forms_that_are_not_read_are_named() {
    let tiff = Tiff::new((2, 2), U8, &[0.0; 4]);
    let refused = |tiff: Tiff, parts| assert_refused(tiff.write(), "odd.tif", &Options::default(), parts);
    refused(Tiff { compression: 50002, ..tiff.clone() }, &["JPEG XL", "not supported"]);
    refused(Tiff { photometric: 5, ..tiff.clone() }, &["CMYK", "not supported"]);
    refused(tiff.clone().with(258, Field::Shorts(vec![40])), &["40-bit", "not supported"]);
    refused(tiff.with(256, Field::Longs(vec![3])), &["fewer samples than the header says"]);
}

#[test]
fn a_mask_or_an_alpha_band_marks_missing_samples() {
    let heights = whole_hills(37, 21, 0.0, 900.0);
    let opacity = |height: f64| if height < 400.0 { 0.0 } else { 1.0 };
    let expected: Vec<f64> = heights.iter().map(|&height| if height < 400.0 { f64::NAN } else { height }).collect();
    for chunking in CHUNKINGS {
        let mask =
            Tiff { chunking, photometric: 4, ..Tiff::new(SIZE, U8, &with_bands(&heights, |height| [opacity(height)])) };
        let mask = Some(Box::new(mask.with(254, Field::Longs(vec![4]))));
        let overview = Tiff { next_image: mask, ..Tiff::new((4, 2), I16, &[1.0; 8]).with(254, Field::Longs(vec![1])) };
        let masked = Tiff { next_image: Some(Box::new(overview)), ..Tiff::new(SIZE, I16, &heights) };
        let bands = Tiff::new(SIZE, F32, &with_bands(&heights, |height| [height, 0.0, opacity(height)]));
        let clear = Tiff { chunking, ..bands.with(338, Field::Shorts(vec![0, 2])) };
        for tiff in [masked, Tiff { is_planar: true, ..clear.clone() }, clear] {
            assert_heights(&read(tiff.write(), "a.tif", &with_holes()), &expected, 0.0);
        }
    }
}

#[test]
fn fewer_bits_have_a_lower_white() {
    let packed = Tiff::new((3, 2), U8, &[0x0f, 0x50, 0, 0, 0, 0].map(f64::from));
    let packed = packed.with(258, Field::Shorts(vec![4])).write();
    assert_heights(&read(packed, "a.tif", &Options::default()), &[0.0, 100.0, 100.0 / 3.0, 0.0, 0.0, 0.0], 1e-5);
}
