//! What a GeoTIFF says about units, north and missing samples.

use quadland_elevation::SampleType::{F32, I16, U16};
use quadland_elevation::{Elevation, Options};

use crate::write::{Field, Tiff};
use crate::{assert_cell_size, assert_heights, options, read, scaled, with_holes};

const HEIGHTS: [f64; 6] = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
const PROJECTED: (u16, u16) = (1024, 1);
const GEOGRAPHIC: (u16, u16) = (1024, 2);

fn ground() -> Tiff {
    Tiff::new((3, 2), I16, &HEIGHTS)
}

fn load(tiff: Tiff) -> Elevation {
    read(tiff.write(), "geo.tif", &with_holes())
}

fn with_metadata(tiff: Tiff, items: &[(&str, u8, &str)]) -> Tiff {
    let item = |&(role, band, value): &(&str, u8, &str)| {
        format!("  <Item name=\"X\" sample=\"{band}\" role=\"{role}\">{value}</Item>\n")
    };
    let items: String = items.iter().map(item).collect();
    let latin_1 = b"<GDALMetadata>\n  <Item name=\"TITLE\">H\xf6he</Item>\n";
    tiff.with(42112, Field::Text([latin_1, items.as_bytes(), b"</GDALMetadata>"].concat()))
}

#[test]
fn cells_become_metres() {
    let cells = |cell, north, keys: &[_]| load(ground().placed([cell, cell], [10.0, north], keys));
    assert_cell_size(&load(ground().in_utm()), 30.0, 20.0);
    assert_cell_size(&load(ground().with(33550, Field::Floats(vec![2.0, 3.0, 0.0]))), 2.0, 3.0);
    assert_cell_size(&cells(0.001, 60.001, &[GEOGRAPHIC]), 55.66, 111.132);
    assert_cell_size(&cells(0.001, -60.0, &[(2048, 4326)]), 55.66, 111.132);
    assert_cell_size(&cells(3.6, 216_000.0, &[GEOGRAPHIC, (2054, 9104)]), 55.66, 111.132);
    assert_cell_size(&cells(10.0, 5e5, &[PROJECTED, (3076, 9002)]), 3.048, 3.048);
    assert_cell_size(&cells(10.0, 5e5, &[PROJECTED, (3076, 9003)]), 3.048, 3.048);
    assert_cell_size(&cells(0.001, 60.0, &[PROJECTED]), 0.001, 0.001);
    // Web Mercator at 60 degrees north stretches the ground to twice its size.
    assert_cell_size(&cells(10.0, 8_399_738.0, &[PROJECTED, (3072, 3857), (3076, 9001)]), 5.0, 5.0);
}

#[test]
fn a_projection_implies_its_unit() {
    for (code, metres) in [(2229, 0.3048), (6423, 1.0), (6424, 0.3048), (6425, 1.0), (26910, 1.0), (27700, 1.0)] {
        assert_cell_size(&load(ground().placed([1.0, 1.0], [5e5, 5e5], &[PROJECTED, (3072, code)])), metres, metres);
    }
}

#[test]
fn without_keys_small_cells_on_the_globe_are_degrees() {
    assert_cell_size(&load(ground().placed([0.001, 0.001], [10.0, 60.0], &[])), 55.66, 111.132);
    assert_cell_size(&load(ground().placed([2.0, 2.0], [10.0, 60.0], &[])), 2.0, 2.0);
}

#[test]
fn the_option_overrides_the_file_and_nonsense_is_dropped() {
    let given = options(|options| options.cell_size = Some([4.0, 5.0].into()));
    assert_cell_size(&read(ground().in_utm().write(), "geo.tif", &given), 4.0, 5.0);
    assert_eq!(load(ground()).cell_size, None);
    assert_eq!(load(ground().placed([0.0, f64::NAN], [0.0, 0.0], &[PROJECTED])).cell_size, None);
}

#[test]
fn the_map_comes_out_north_up() {
    let transformed = |[xx, xy, yx, yy]: [f64; 4]| {
        let matrix = vec![xx, xy, 0.0, 5e5, yx, yy, 0.0, 4e6, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0];
        load(ground().with(34264, Field::Doubles(matrix)).with_keys(&[PROJECTED]))
    };
    let forms = [
        (load(ground().placed([30.0, -20.0], [5e5, 4e6], &[PROJECTED])), HEIGHTS),
        (transformed([30.0, 0.0, 0.0, -20.0]), HEIGHTS),
        (transformed([30.0, 0.0, 0.0, 20.0]), [4.0, 5.0, 6.0, 1.0, 2.0, 3.0]),
        (transformed([-30.0, 0.0, 0.0, -20.0]), [3.0, 2.0, 1.0, 6.0, 5.0, 4.0]),
        (transformed([-30.0, 0.0, 0.0, 20.0]), [6.0, 5.0, 4.0, 3.0, 2.0, 1.0]),
        (transformed([24.0, 12.0, 18.0, -16.0]), HEIGHTS),
    ];
    for (map, heights) in forms {
        assert_heights(&map, &heights, 0.0);
        assert_cell_size(&map, 30.0, 20.0);
    }
}

#[test]
fn scale_and_offset_follow_the_nodata_test() {
    let stored = Tiff::new((2, 2), U16, &[0.0, 10.0, 65_535.0, 1000.0]).with(42113, Field::Text("65535".into()));
    let tiff = with_metadata(stored, &[("scale", 1, "7"), ("offset", 0, "-100"), ("scale", 0, "0.25")]);
    assert_heights(&load(tiff), &[-100.0, -97.5, f64::NAN, 150.0], 0.0);
}

#[test]
fn a_vertical_system_may_carry_the_scale() {
    let scaled_by_tags = |keys: &[_]| {
        let tiff = ground().with_keys(keys).with(33550, Field::Doubles(vec![1.0, 1.0, 2.0]));
        load(tiff.with(33922, Field::Doubles(vec![0.0, 0.0, 0.0, 5e5, 4e6, 10.0])))
    };
    assert_heights(&scaled_by_tags(&[PROJECTED, (4096, 5703)]), &HEIGHTS.map(|height| height * 2.0 + 10.0), 0.0);
    assert_heights(&scaled_by_tags(&[PROJECTED]), &HEIGHTS, 0.0);
}

#[test]
fn heights_in_feet_become_metres_when_the_file_says_so() {
    let in_feet = [
        ground().placed([1.0, 1.0], [5e5, 5e5], &[PROJECTED, (4099, 9002)]),
        ground().placed([1.0, 1.0], [5e5, 5e5], &[PROJECTED, (4096, 6360)]),
        with_metadata(ground().in_utm(), &[("unittype", 0, "US survey foot")]),
    ];
    for tiff in in_feet {
        assert_heights(&load(tiff), &scaled(&HEIGHTS, 0.3048), 1e-5);
    }
    assert_heights(&load(ground().placed([1.0, 1.0], [5e5, 5e5], &[PROJECTED, (3076, 9002)])), &HEIGHTS, 0.0);
}

#[test]
fn a_marker_matches_however_many_digits_it_is_given() {
    for (text, stored) in [("-9999", -9999.0), ("-9999.9", -9999.9), (" -9999.900390625 ", -9999.9), ("nan", f64::NAN)]
    {
        let tiff = Tiff::new((2, 2), F32, &[stored, 1.0, 1.0, 1.0]).with(42113, Field::Text(text.into()));
        assert_heights(&load(tiff.clone()), &[f64::NAN, 1.0, 1.0, 1.0], 0.0);
        assert_heights(&read(tiff.write(), "geo.tif", &Options::default()), &[1.0; 4], 0.0);
    }
}

#[test]
fn cells_in_feet_with_no_unit_of_height_are_warned_of_until_the_option_gives_one() {
    let file = ground().placed([1.0, 1.0], [6.5e6, 1.9e6], &[PROJECTED, (3072, 2229)]).write();
    assert!(read(&file, "", &Options::default()).warnings.concat().contains("`height_unit`"));
    let map = read(&file, "", &options(|options| options.height_unit = Some(0.3048)));
    assert_heights(&map, &scaled(&HEIGHTS, 0.3048), 1e-6);
    assert_eq!(map.warnings, [""; 0]);
}

#[test]
fn depths_are_negative_heights() {
    for (code, metres) in [(5715, -1.0), (6357, -1.0), (8051, -0.3048), (5714, 1.0)] {
        let tiff = ground().placed([1.0, 1.0], [5e5, 5e5], &[PROJECTED, (4096, code)]);
        assert_heights(&load(tiff), &scaled(&HEIGHTS, metres), 1e-6);
    }
    for vertical in
        [r#"VERTCS["a",PARAMETER["Direction",-1.0]]"#, r#"VERTCRS["a",CS[vertical,1],AXIS["depth (D)",down]]"#]
    {
        let described = options(|options| options.projection = Some(vertical.to_owned()));
        assert_heights(&read(ground().write(), "", &described), &scaled(&HEIGHTS, -1.0), 0.0);
    }
}

#[test]
fn mercator_has_its_true_scale_under_every_name() {
    let at_sixty = |code, north| ground().placed([10.0, 10.0], [0.0, north], &[PROJECTED, (3072, code)]);
    for code in [3785, 102_100_u32 as u16, 900_913_u32 as u16] {
        assert_cell_size(&load(at_sixty(code, 8_399_738.0)), 5.0, 5.0);
    }
    let cited = at_sixty(32767, 8_399_738.0).with(34737, Field::Text("WGS_1984_Web_Mercator|".into()));
    assert_cell_size(&load(cited), 5.0, 5.0);
    assert_cell_size(&load(at_sixty(3395, 8_362_698.0)), 5.0126, 5.0126);
}

#[test]
fn degrees_on_another_body_have_its_radius() {
    let keys = vec![1, 1, 0, 3, 1024, 0, 1, 2, 2048, 0, 1, 32767, 2057, 34736, 1, 0];
    let moon = ground().placed([0.01, 0.01], [10.0, 60.01], &[]).with(34735, Field::Shorts(keys));
    assert_cell_size(&load(moon.with(34736, Field::Doubles(vec![1_737_400.0]))), 151.617, 303.234);
}
