//! The files beside a map: headers, world files, `.prj` and `.aux.xml`.

use glam::DVec2;
use png::{BitDepth, ColorType};
use quadland_elevation::ByteOrder::{Big, Little};
use quadland_elevation::Options;
use quadland_elevation::SampleType::{F32, I16, U16};

use crate::folder::{Folder, assert_fails};
use crate::write::{self, Tiff, raw};
use crate::{assert_cell_size, assert_heights, options, read, scaled, with_bands, with_holes};

const HEIGHTS: [f64; 6] = [400.0, 410.0, 420.0, 430.0, 440.0, 450.0];
const WORLD_FILE: &str = "5.0\r\n0\r\n0\r\n-4,0\r\n500002.5\r\n3999998\r\n";

fn grid(name: &str, samples: Vec<u8>, header: &str) -> Folder {
    Folder::default().with(name, samples).with("a.hdr", header)
}

#[test]
fn an_esri_header_in_every_layout() {
    let second = [7.0; 3];
    let by_row = [&HEIGHTS[..3], &second, &[0.0], &HEIGHTS[3..], &second, &[0.0]].concat();
    let files = [
        ("a.flt", raw(&HEIGHTS, F32, Little), "byteorder LSBFIRST"),
        ("a.flt", raw(&HEIGHTS, F32, Big), "BYTEORDER MSBFIRST"),
        ("a.DEM", raw(&HEIGHTS, I16, Big), ""),
        ("a.raw", [vec![9; 5], raw(&HEIGHTS, U16, Little)].concat(), "skipbytes 5\nnbits 16\npixeltype UNSIGNEDINT"),
        ("a.bil", raw(&by_row, I16, Little), "nbands 2\nnbits 16\nbyteorder I\ntotalrowbytes 14"),
        ("a.bip", raw(&with_bands(&HEIGHTS, |height| [height, 7.0]), I16, Little), "nbands 2\nbyteorder I"),
        ("a.bil", raw(&[HEIGHTS, [7.0; 6]].concat(), F32, Big), "nbands 2\nlayout BSQ\npixeltype FLOAT\nbyteorder M"),
    ];
    let corners =
        ["xllcorner 10\nyllcorner 59.998\ncellsize 0.001", "ULXMAP 10.0005\nULYMAP 59.9995\nXDIM .001\nYDIM .001"];
    for (name, samples, keys) in files {
        for corner in corners {
            let map = grid(name, samples.clone(), &format!("NCOLS 3\r\nnrows   2\n{corner}\n{keys}"))
                .load(name, &with_holes());
            assert_heights(&map, &HEIGHTS, 0.0);
            assert!(map.location.unwrap().to_geo(DVec2::ZERO).unwrap().abs_diff_eq(DVec2::new(59.9995, 10.0005), 1e-9));
        }
    }
}

#[test]
fn an_envi_header_with_its_place_and_scale() {
    let header = "ENVI\ndescription = {a = b,\n over lines}\nsamples = 3\nlines   = 2\nbands = 1\nheader offset = 0\n\
                  data type = 12\ninterleave = bsq\nbyte order = 1\ndata ignore value = 450\ndata gain values = {0.5}\n\
                  map info = {UTM, 1.5, 1.5, 500000, 4000000, 30, 20, 11, North, WGS-84, units=Meters}\n";
    let map =
        Folder::default().with("a.dat", raw(&HEIGHTS, U16, Big)).with("a.dat.hdr", header).load("a.dat", &with_holes());
    assert_heights(&map, &[200.0, 205.0, 210.0, 215.0, 220.0, f64::NAN], 0.0);
    assert_cell_size(&map, 30.0, 20.0);
    assert!(map.location.unwrap().to_geo(DVec2::ZERO).unwrap().abs_diff_eq(DVec2::new(36.144_718, -117.0), 1e-6));
}

#[test]
fn a_header_that_is_absent_wrong_or_a_picture() {
    let fails =
        |header, parts| assert_fails(grid("a.flt", vec![0; 24], header).try_load("a.flt", &with_holes()), parts);
    fails("ncols 3\nnrows 3", &["24 bytes", "36"]);
    fails("ncols 3\nnrows two", &["`nrows`", "\"two\""]);
    fails("ncols 3", &["no `nrows`"]);
    fails("ncols 3\nnrows 2\nnbits 4", &["4-bit", "not supported"]);
    fails("#?RADIANCE\n", &["needs the .hdr"]);
    assert_fails(grid("a.flt", vec![0; 24], "ncols 3").try_load("a.hdr", &with_holes()), &[".hdr"]);
    assert_eq!(grid("a.r16", vec![0; 8], "#?RADIANCE\n").load("a.r16", &with_holes()).heights, [0.0; 4]);
}

#[test]
fn a_world_file_makes_shades_metres_unless_a_range_is_given() {
    let range = options(|options| options.height_range.y = 6553.5);
    let tiff = Tiff::new((3, 2), U16, &HEIGHTS).write();
    let picture = write::png((3, 2), ColorType::Grayscale, BitDepth::Sixteen, &HEIGHTS);
    let files = [
        ("a.tif", &tiff, "a.tfw"),
        ("a.TIFF", &tiff, "a.TIFFW"),
        ("a.tif", &tiff, "a.wld"),
        ("a.png", &picture, "a.pgw"),
    ];
    for (name, file, world_file) in files {
        let folder = Folder::default().with(name, file).with(world_file, WORLD_FILE).with("a.prj", "EPSG:32611");
        let map = folder.load(name, &Options::default());
        assert_heights(&map, &HEIGHTS, 0.0);
        assert_cell_size(&map, 5.0, 4.0);
        assert!(map.location.is_some());
        assert_eq!(map.warnings.concat().contains("`height_range`"), name == "a.png");
        assert_heights(&folder.load(name, &range), &scaled(&HEIGHTS, 0.1), 1e-5);
    }
}

#[test]
fn an_aux_file_outranks_the_map_which_outranks_a_world_file() {
    let folder =
        Folder::default().with("a.tif", Tiff::new((3, 2), I16, &HEIGHTS).in_utm().write()).with("a.tfw", WORLD_FILE);
    assert_cell_size(&folder.load("a.tif", &with_holes()), 30.0, 20.0);
    let aux = r#"<PAMDataset><GeoTransform>5e5, 2, 0, 4e6, 0, 3</GeoTransform><PAMRasterBand band="1">
        <NoDataValue>4.0E+02</NoDataValue><Offset>10</Offset><UnitType>cm</UnitType></PAMRasterBand></PAMDataset>"#;
    let utf16: Vec<u8> = format!("\u{feff}{aux}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let map = folder.with("a.tif.aux.xml", utf16).load("a.tif", &with_holes());
    assert_heights(&map, &[4.4, 4.5, 4.6, f64::NAN, 4.2, 4.3], 1e-6);
    assert_cell_size(&map, 2.0, 3.0);
}

#[test]
fn one_that_makes_no_sense_is_passed_over_with_a_warning() {
    for kind in ["tfw", "prj", "tif.aux.xml", "tif.msk"] {
        let folder = Folder::default().with("a.tif", Tiff::new((3, 2), I16, &HEIGHTS).write());
        let map = folder.with(&format!("a.{kind}"), "1 2 three").load("a.tif", &with_holes());
        assert_heights(&map, &HEIGHTS, 0.0);
        assert!(
            matches!(&map.warnings[..], [warning] if warning.contains(&kind[kind.len() - 3..])),
            "{:?}",
            map.warnings
        );
    }
}

#[test]
fn they_count_inside_a_zip_and_beside_a_gzip() {
    let (samples, header) = (raw(&HEIGHTS, F32, Little), "ncols 3\nnrows 2\ncellsize 10");
    let zip =
        write::zip(&[("x/A.flt", &samples), ("x/a.HDR", header.as_bytes()), ("x/a.prj", b"Units 100"), ("a.jpg", b"")]);
    let beside = grid("a.flt.gz", write::gzip(&samples), header).with("a.prj", "Units 100");
    for map in [read(zip, "", &with_holes()), beside.load("a.flt.gz", &with_holes())] {
        assert_heights(&map, &HEIGHTS, 0.0);
        assert_cell_size(&map, 0.1, 0.1);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn they_count_under_a_name_that_is_not_unicode() {
    use std::os::unix::ffi::OsStrExt;
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(std::ffi::OsStr::from_bytes(b"H\xf6he.asc"));
    std::fs::write(&path, write::ascii((3, 2), &HEIGHTS)).unwrap();
    std::fs::write(path.with_extension("prj"), "Units 100").unwrap();
    assert_cell_size(&quadland_elevation::read_file(&path, &with_holes()).unwrap(), 0.025, 0.025);
}
