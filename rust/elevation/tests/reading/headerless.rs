//! RAW and SRTM, and telling formats apart.

use glam::UVec2;
use quadland_elevation::ByteOrder::{Big, Little};
use quadland_elevation::Options;
use quadland_elevation::SampleType::{F32, I16, U8, U16};

use crate::write::{self, hgt, raw};
use crate::{assert_cell_size, assert_heights, assert_refused, hills, options, read, scaled, whole_hills, with_holes};

#[test]
fn raw_is_square_typed_by_its_extension_and_in_the_smoother_order() {
    let shades = whole_hills(33, 33, 0.0, 65_535.0);
    for order in [Little, Big] {
        for name in ["a.raw", "a.r16", "folder.png/A.R16", ""] {
            assert_heights(
                &read(raw(&shades, U16, order), name, &Options::default()),
                &scaled(&shades, 100.0 / 65_535.0),
                1e-5,
            );
        }
        for heights in [hills(33, 33, -50.0, 900.0), whole_hills(33, 33, 0.0, 9.0), vec![7.0; 33 * 33]] {
            assert_heights(&read(raw(&heights, F32, order), "a.r32", &Options::default()), &heights, 0.0);
        }
    }
}

#[test]
fn voids_and_lowlands_do_not_fool_the_byte_order() {
    let mut heights = whole_hills(33, 33, 0.0, 200.0);
    heights[40..60].fill(f64::NAN);
    let stored: Vec<f64> = heights.iter().map(|height| if height.is_nan() { -32_768.0 } else { *height }).collect();
    for (sample_type, order) in [(I16, Little), (I16, Big), (F32, Little), (F32, Big)] {
        let mut options = with_holes();
        options.sample_type = Some(sample_type);
        assert_heights(&read(raw(&stored, sample_type, order), "a.raw", &options), &heights, 0.0);
    }
}

#[test]
fn eight_bits_widened_to_sixteen_keep_their_height() {
    let shades = scaled(&whole_hills(33, 33, 0.0, 255.0), 256.0);
    assert_heights(
        &read(raw(&shades, U16, Little), "a.r16", &Options::default()),
        &scaled(&shades, 100.0 / 65_535.0),
        1e-5,
    );
}

#[test]
fn options_describe_any_raw_file() {
    let values = whole_hills(5, 3, 0.0, 255.0);
    for (sample_type, factor) in [(U8, 100.0 / 255.0), (U16, 100.0 / 65_535.0), (I16, 1.0), (F32, 1.0)] {
        let described = options(|options| {
            (options.size, options.sample_type, options.byte_order) =
                (Some(UVec2::new(5, 3)), Some(sample_type), Some(Big));
        });
        let map = read(raw(&values, sample_type, Big), "terrain.bin", &described);
        assert_heights(&map, &scaled(&values, factor), 1e-5);
        assert_eq!(map.size, UVec2::new(5, 3));
    }
    let forced = options(|options| (options.sample_type, options.byte_order) = (Some(I16), Some(Big)));
    assert_heights(
        &read(raw(&[1.0, 2.0, 3.0, 4.0], I16, Little), "a.raw", &forced),
        &[256.0, 512.0, 768.0, 1024.0],
        0.0,
    );
}

#[test]
fn a_wrong_length_gives_the_count_and_the_sizes_that_fit() {
    let plain = Options::default();
    assert_refused(vec![0; 65 * 65 * 2 - 1], "short.r16", &plain, &["8449 bytes", "65 x 65 (8450 bytes)"]);
    assert_refused(vec![0; 100 * 37 * 2], "oblong.r16", &plain, &["7400 bytes", "100 x 37", "`size`"]);
    assert_refused(vec![0; 128 * 32 * 4 + 4], "odd.r32", &plain, &["16388 bytes", "241 x 17"]);
    assert_refused(vec![0; 65 * 65], "bytes.r16", &plain, &["4225 bytes", "65 x 65 with `sample_type` \"u8\""]);
    let sized = options(|options| options.size = Some(UVec2::new(10, 4)));
    assert_refused(vec![0; 79], "short.raw", &sized, &["79 bytes", "10 x 4 u16 samples need 80"]);
}

#[test]
fn an_srtm_tile_takes_its_latitude_from_its_name() {
    let heights = whole_hills(11, 11, -20.0, 3000.0);
    let widths = [
        ("N59W072.hgt", 5649.9),
        ("a/s60e010.SRTMGL1.HGT", 5649.9),
        ("N10E010/n00e000.hgt", 11_131.6),
        ("tile.hgt", 11_132.0),
    ];
    for (name, width) in widths {
        let map = read(hgt(&heights), name, &Options::default());
        assert_heights(&map, &heights, 0.0);
        assert_cell_size(&map, width, 11_113.2);
    }
}

#[test]
fn an_srtm_tile_in_an_archive_or_with_no_name() {
    let tile = hgt(&whole_hills(11, 11, -20.0, 3000.0));
    let expected = read(&tile, "N59W072.hgt", &Options::default());
    let archive =
        write::zip(&[("readme.txt", b"hello"), ("__MACOSX/._N59W072.hgt", b"x"), ("srtm/N59W072.HGT", &tile)]);
    assert_eq!(read(archive, "download", &Options::default()), expected);
    assert_eq!(read(write::gzip(&tile), "N59W072.hgt.gz", &Options::default()), expected);
    assert_refused(write::zip(&[("readme.txt", b"hello")]), "a.zip", &Options::default(), &["no elevation file"]);
    assert_refused(write::zip(&[("a.hgt", &tile), ("b.hgt", &tile)]), "a.zip", &Options::default(), &["2 .hgt files"]);
    assert_eq!(read([1, 2].repeat(1201 * 1201), "", &Options::default()).heights[0], 258.0);
}

#[test]
fn a_signature_outranks_the_name() {
    for (name, file) in write::one_of_each(17, &whole_hills(17, 17, 0.0, 255.0)) {
        let expected = read(&file, name, &Options::default());
        assert_eq!(read(&file, &name.to_uppercase(), &Options::default()), expected, "{name}");
        if ![".hgt", ".gz", ".r16", ".r32", ".tga", ".pgm", ".xyz"].iter().any(|ending| name.ends_with(ending)) {
            for other in ["", "a.png", "a.tif", "a.raw", "a.hgt", "a.txt"] {
                assert_eq!(read(&file, other, &Options::default()), expected, "{name} as {other}");
            }
        }
    }
}

#[test]
fn what_is_no_heightmap_is_named_for_what_it_is() {
    let plain = Options::default();
    for (name, format) in
        [("a.png", "PNG"), ("a.JPG", "JPEG"), ("a.tiff", "TIFF"), ("a.exr", "EXR"), ("a.webp", "WebP")]
    {
        assert_refused("some words", name, &plain, &["named as", format]);
        assert_refused("", name, &plain, &["empty"]);
    }
    assert_refused("some words", "a.asc", &plain, &["line 1", "\"some\"", "ESRI ASCII"]);
    assert_refused([0; 32], "", &plain, &["32 bytes", "`sample_type`"]);
    assert_refused("<!DOCTYPE html><p>", "a.r16", &plain, &["web page"]);
    assert_refused("version https://git-lfs.github.com/spec/v1", "a.tif", &plain, &["git lfs pull"]);
}

#[test]
fn impossible_options_are_refused() {
    let file = write::ascii((2, 2), &[0.0; 4]);
    for bad in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert_refused(&file, "", &options(|options| options.cell_size = Some([1.0, bad].into())), &["`cell_size`"]);
    }
    assert_refused(&file, "", &options(|options| options.height_range.y = f32::NAN), &["`height_range`"]);
}

#[test]
fn a_square_of_bytes_is_eight_bit_unless_it_is_plainly_of_wider_samples() {
    for (side, name) in [(65, "a.raw"), (65, ""), (64, "a.raw")] {
        let shades = whole_hills(side, side, 0.0, 255.0);
        assert_heights(
            &read(raw(&shades, U8, Little), name, &Options::default()),
            &scaled(&shades, 100.0 / 255.0),
            1e-4,
        );
    }
    for file in [raw(&hills(32, 32, 0.0, 900.0), F32, Little), raw(&hills(64, 32, 0.0, 6000.0), U16, Little)] {
        assert_refused(file, "a.raw", &Options::default(), &["4096 bytes", "`sample_type`", "64 x 32"]);
    }
}

#[test]
fn a_far_northern_srtm_tile_has_half_the_columns() {
    let map = read([0, 9].repeat(1801 * 3601), "N60E010.hgt", &with_holes());
    assert_eq!(map.size, UVec2::new(1801, 3601));
    assert_cell_size(&map, 30.454, 30.87);
}

#[test]
fn dted_runs_by_column_from_the_south_with_a_sign_and_a_magnitude() {
    let file = write::dted((3, 2), &[1.0, -2.0, 3000.0, -32_767.0, 0.0, -400.0]);
    let labelled = [format!("{:80}{:80}", "VOL1", "HDR1").into_bytes(), file.clone()].concat();
    for file in [file, labelled] {
        let map = read(file, "", &with_holes());
        assert_heights(&map, &[1.0, -2.0, 3000.0, f64::NAN, 0.0, -400.0], 0.0);
        assert_cell_size(&map, 92.78, 92.61);
        let south_east = map.location.unwrap().to_geo([2.0, 1.0].into()).unwrap();
        assert!(south_east.abs_diff_eq([-60.0, 10.5 + 12.0 / 3600.0].into(), 1e-9), "{south_east}");
    }
}

#[test]
fn a_format_that_is_not_read_is_named_with_no_advice_about_raw() {
    let files: [(&[u8], _, _); 6] = [
        (b"CDF\x01\0\0", "", "NetCDF"),
        (b"EHFA_HEADER_TAG\0", "a.img", "ERDAS"),
        (b"DSAA\n2 2\n0 1\n0 1\n0 9\n1 2 3 4\n", "a.grd", "Surfer"),
        (b"LASF\0\0", "a.bin", "point cloud"),
        (b"   quad 1 2 3 4\n", "a.dem", "USGS DEM"),
        (b"\0\0\0\0\0\0\0\0", "a.flt", ".hdr"),
    ];
    for (file, name, format) in files {
        let message = crate::try_read(file, name, &Options::default()).unwrap_err().to_string();
        assert!(message.contains(format) && !message.contains("sample_type"), "{message}");
    }
}
