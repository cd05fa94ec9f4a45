//! Latitudes and longitudes. The expected places are GDAL's.

use glam::DVec2;
use quadland_elevation::SampleType::I16;
use quadland_elevation::{Location, Options};

use crate::folder::assert_fails;
use crate::write::{self, Tiff};
use crate::{options, read};

/// Of a GeoTIFF whose first sample is at `first`.
fn location(code: u16, first: [f64; 2], cell: f64) -> Location {
    let keys = if cell < 0.1 { [(1024, 2), (1025, 2), (2048, code)] } else { [(1024, 1), (1025, 2), (3072, code)] };
    let tiff = Tiff::new((2, 2), I16, &[0.0; 4]).placed([cell, cell], first, &keys);
    read(tiff.write(), "a.tif", &Options::default()).location.expect("the code is known")
}

#[track_caller]
fn assert_place(location: &Location, sample: [f64; 2], geo: [f64; 2], degrees: f64) {
    let found = location.to_geo(sample.into()).unwrap();
    assert!(found.abs_diff_eq(geo.into(), degrees), "{found} is not {geo:?}, in {location:?}");
    assert!(location.to_sample(found).unwrap().abs_diff_eq(sample.into(), 1e-3));
}

#[test]
fn national_grids_with_their_datums() {
    let places = [
        (32611, [380_000.0, 3_790_000.0], [34.244_192, -118.303_134]),
        (32733, [500_000.0, 7_000_000.0], [-27.122_470, 15.000_000]),
        (27700, [216_600.0, 771_200.0], [56.796_088, -5.004_712]),
        (2056, [2_617_000.0, 1_091_700.0], [45.976_657, 7.657_983]),
        (28992, [155_000.0, 463_000.0], [52.155_172, 5.387_204]),
        (2154, [1_000_000.0, 6_530_000.0], [45.803_552, 6.864_076]),
        (2193, [1_928_800.0, 5_622_000.0], [-39.488_773, 176.823_026]),
        (2229, [6_500_000.0, 1_900_000.0], [34.213_111, -118.203_972]),
        (3035, [4_321_000.0, 2_700_000.0], [47.413_606, 10.000_000]),
        (3413, [100_000.0, -2_000_000.0], [71.666_105, -42.137_595]),
        (3857, [1_000_000.0, 8_399_738.0], [60.000_000, 8.983_153]),
        (26711, [380_000.0, 3_790_000.0], [34.245_954, -118.304_027]),
        (27572, [600_000.0, 2_200_000.0], [46.799_949, 2.336_534]),
        (9473, [124_755.684, -2_902_763.199], [-26.78, 133.27]),
    ];
    for (code, first, geo) in places {
        assert_place(&location(code, first, 30.0), [0.0, 0.0], geo, 1e-4);
    }
}

#[test]
fn a_sample_is_the_centre_of_its_cell_or_a_point() {
    let areas = Tiff::new((2, 2), I16, &[0.0; 4]).placed([0.5, 0.25], [10.0, 50.0], &[(1024, 2), (2048, 4326)]);
    assert_place(&read(areas.write(), "", &Options::default()).location.unwrap(), [1.0, 0.0], [49.875, 10.75], 1e-12);
    let tile = read(write::hgt(&[0.0; 9]), "S03W072.hgt", &Options::default());
    assert_place(&tile.location.unwrap(), [1.0, 2.0], [-3.0, -71.5], 1e-12);
    assert_eq!(read(write::hgt(&[0.0; 9]), "tile.hgt", &Options::default()).location, None);
    assert_eq!(read(write::ascii((2, 2), &[0.0; 4]), "", &Options::default()).location, None);
}

#[test]
fn esri_text_finds_its_datum_by_name() {
    let british = r#"PROJCS["British_National_Grid",GEOGCS["GCS_OSGB_1936",DATUM["D_OSGB_1936",SPHEROID["Airy_1830",
        6377563.396,299.3249646]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],
        PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",400000.0],PARAMETER["False_Northing",-100000.0],
        PARAMETER["Central_Meridian",-2.0],PARAMETER["Scale_Factor",0.9996012717],PARAMETER["Latitude_Of_Origin",49.0],
        UNIT["Meter",1.0]]"#;
    let grid = "ncols 2 nrows 2 xllcenter 216600 yllcenter 771200 cellsize 50 0 0 0 0";
    let map = read(grid, "", &options(|options| options.projection = Some(british.to_owned())));
    let expected = location(27700, [216_600.0, 771_200.0], 50.0).to_geo(DVec2::ZERO).unwrap();
    assert_place(&map.location.unwrap(), [0.0, 1.0], expected.into(), 1e-4);
}

#[test]
fn longitudes_wrap_and_the_far_side_is_not_on_the_map() {
    assert_place(&location(4326, [179.99, 0.0], 0.01), [3.0, 0.0], [0.0, -179.98], 1e-9);
    assert_place(&location(4326, [250.0, 0.0], 0.01), [0.0, 0.0], [0.0, -110.0], 1e-9);
    assert_eq!(location(4326, [0.0, 89.0], 0.01).to_geo(DVec2::new(0.0, -200.0)), None);
    let utm = location(32611, [5e5, 4e6], 30.0);
    for geo in [[36.0, 63.0], [-36.0, 63.0], [0.0, -27.0], [95.0, 0.0], [f64::NAN, 0.0], [0.0, 1e300]] {
        assert!(utm.to_sample(geo.into()).is_none_or(|sample| sample.length() > 1e5), "{geo:?}");
    }
}

#[test]
fn resampling_moves_the_samples_and_not_the_ground() {
    let original = location(2229, [6.5e6, 1.9e6], 10.0);
    let refined = original.resampled(DVec2::new(10.0, 20.0), 0.25);
    assert_place(&refined, [4.0, 8.0], original.to_geo(DVec2::new(11.0, 22.0)).unwrap().into(), 1e-12);
}

#[test]
fn text_is_exact_and_stable() {
    for code in [27700, 3857, 2229, 26711, 9822] {
        let original = location(code, [5e5 / 3.0, 4e6 / 7.0], 1.0 / 3.0).resampled(DVec2::splat(0.1), 1.0 / 64.0);
        assert_eq!(Location::from_text(&original.to_text()).unwrap(), original);
    }
    let saved = "1;30 0 0 -30 500000 4000000 500015;+proj=utm +zone=11 +datum=WGS84 +units=m +no_defs";
    assert_eq!(Location::from_text(saved).unwrap().to_text(), saved);
    assert_place(&Location::from_text(saved).unwrap(), [0.0, 0.0], [36.144_718_1, -117.0], 1e-7);
    assert_fails(Location::from_text(&saved.replacen('1', "2", 1)), &["format 2", "not supported"]);
    for damaged in ["", "1;", &saved.replace("-30", "0"), &saved.replace("500015", "nan"), &saved.replace("utm", "x")] {
        assert_fails(Location::from_text(damaged), &["damaged"]);
    }
}
