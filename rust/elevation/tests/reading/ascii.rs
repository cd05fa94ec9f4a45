//! ESRI ASCII grids as people save them.

use quadland_elevation::{Elevation, Options, read_file};

use crate::{assert_cell_size, assert_heights, assert_refused, read, with_holes};

const HEADER: &str = "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 4000000\ncellsize 2.5\nNODATA_value -9999\n";
const ROWS: &str = "-9999 1.5 200\n-3.25 0 1000\n";

fn at(place: &str, projection: Option<&str>) -> Elevation {
    let mut options = Options::default();
    options.projection = projection.map(String::from);
    read(format!("ncols 2 nrows 2 {place} 10 10 10 10"), "grid.asc", &options)
}

#[test]
fn every_spelling_gives_the_same_map() {
    let plain = format!("{HEADER}{ROWS}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{plain}").encode_utf16().flat_map(bytes).collect();
    let texts = [
        plain.clone(),
        format!("\u{feff}{plain}"),
        plain.replace('\n', "\r\n") + "\x1a",
        plain.replace('\n', "\r"),
        plain.replace(' ', "\t"),
        plain.replace(' ', "   ").replace('\n', " \n\n  "),
        plain.to_uppercase(),
        plain.trim_end().to_owned(),
        plain.replace("corner", "center"),
        plain.replace("corner", "centre"),
        plain.replace("cellsize 2.5", "DY 2.5\ndx 2.5"),
        plain.replace("ncols 3", "# Exported grid\nncols: 3.0").replace("nrows ", "nrows="),
        plain.replace('.', ","),
        plain.replace('.', ",").replace(' ', ";"),
        HEADER.lines().rev().collect::<Vec<_>>().join("\n") + "\n" + ROWS,
        format!("{HEADER}{}", ROWS.replace(' ', ", ")),
        format!("{HEADER}-9999 1.5\n200 -3.25\n0\n1000"),
        format!("{HEADER}-9.999e3 15E-1 +2e+02 -3,25e0 -0.0 1.0D+03"),
        format!("{HEADER}{}", ROWS.replace("-9999", "-9999.000")),
        plain.replace("NODATA_value -9999\n", "").replace("-9999", "nan"),
        plain.replace("-9999", "NaN"),
        plain.replace("-9999", "-1.#IND"),
        plain.replace("-9999", "-3.4028234663852886e+38"),
    ];
    for file in texts.map(String::into_bytes).into_iter().chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]) {
        let map = read(&file, &file.escape_ascii().to_string(), &with_holes());
        assert_heights(&map, &[f64::NAN, 1.5, 200.0, -3.25, 0.0, 1000.0], 0.0);
        assert_eq!((map.size.to_array(), map.cell_size), ([3, 2], Some([2.5, 2.5].into())));
    }
}

#[test]
fn cells_are_degrees_only_where_metres_would_be_odd() {
    assert_cell_size(&at("xllcorner 10 yllcorner 59.999 cellsize 0.001", None), 55.66, 111.132);
    assert_cell_size(&at("xllcenter 250 yllcenter -60.05 cellsize 0.1", None), 5566.0, 11_113.2);
    assert_cell_size(&at("xllcorner 0 yllcorner 0 cellsize 0.000833333", None), 92.77, 92.61);
    assert_cell_size(&at("xllcorner 0 yllcorner 0 cellsize 0.05", None), 0.05, 0.05);
    assert_cell_size(&at("xllcorner 10 yllcorner 20 cellsize 0.5", None), 0.5, 0.5);
    assert_cell_size(&at("xllcorner 5e5 yllcorner 4e6 dx 0.005 dy 7", None), 0.005, 7.0);
    assert_eq!(at("", None).cell_size, None);

    let globe = format!("ncols 360 nrows 180 xllcorner -180 yllcorner -90 cellsize 1 {}", "0 ".repeat(360 * 180));
    assert_cell_size(&read(globe, "globe.asc", &Options::default()), 111_320.0, 111_132.0);
}

#[test]
fn a_projection_file_settles_the_units() {
    let degrees = r#"GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984"],UNIT["Degree",0.0174532925199433]]"#;
    let feet = format!(r#"PROJCS["State_Plane",{degrees},PROJECTION["Lambert"],UNIT["Foot_US",0.3048006096012192]]"#);
    let place = "xllcorner 10 yllcorner 59 cellsize 1";
    assert_cell_size(&at(place, Some(degrees)), 55_660.0, 111_132.0);
    assert_cell_size(&at(place, Some(&feet)), 0.3048, 0.3048);
    assert_heights(&at(place, Some(&feet)), &[10.0; 4], 0.0);
    assert_cell_size(&at(place, Some("nonsense [")), 1.0, 1.0);
    for both in [
        format!(r#"{feet},VERTCS["NAVD88",UNIT["Foot",0.3048]]"#),
        "Projection STATEPLANE\nZunits FEET\nUnits FEET".into(),
    ] {
        assert_cell_size(&at(place, Some(&both)), 0.3048, 0.3048);
        assert_heights(&at(place, Some(&both)), &[3.048; 4], 1e-6);
    }
}

#[test]
fn the_projection_file_is_found_beside_the_grid() {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("in_feet.asc");
    std::fs::write(&path, format!("{HEADER}{ROWS}")).unwrap();
    std::fs::write(path.with_extension("prj"), "Units FEET").unwrap();
    assert_cell_size(&read_file(&path, &Options::default()).unwrap(), 0.762, 0.762);
}

#[test]
fn faults_are_named_with_their_line() {
    let faults: [(String, &[&str]); 9] = [
        (format!("{HEADER}1 2 3\n4 five 6").replace('\n', "\r\n"), &["line 8", "\"five\" is not a number"]),
        (format!("{HEADER}1 2 3\n4 5 1,234.5"), &["line 8", "\"1,234.5\""]),
        (format!("{HEADER}1 2 3\n4 5"), &["cut off"]),
        (format!("{HEADER}{ROWS}7"), &["line 9", "3 x 2"]),
        (format!("{HEADER}zunits 1\n{ROWS}"), &["line 7", "\"zunits\""]),
        (format!("{HEADER}ncols 2\n{ROWS}"), &["line 7", "twice"]),
        (HEADER.replace("nrows 2", "") + ROWS, &["no nrows"]),
        (HEADER.replace("ncols 3", "ncols -3") + ROWS, &["ncols", "-3"]),
        (HEADER.replace("2.5", "0") + ROWS, &["cell size", "positive"]),
    ];
    for (text, parts) in faults {
        assert_refused(&text, "grid.asc", &Options::default(), parts);
    }
    assert_refused("ncols 1 nrows 3 1 2 3", "grid.asc", &Options::default(), &["1 x 3", "at least 2 x 2"]);
}

#[test]
fn the_usual_marker_counts_unless_another_is_named() {
    let grid = |key| read(format!("ncols 2 nrows 2 {key} -9999 1 2 3"), "", &with_holes());
    assert_heights(&grid(""), &[f64::NAN, 1.0, 2.0, 3.0], 0.0);
    assert_heights(&grid("nodata_value 3"), &[-9999.0, 1.0, 2.0, f64::NAN], 0.0);
}

#[test]
fn arcinfo_counts_the_units_in_a_metre() {
    let map = at("xllcorner 5e5 yllcorner 4e6 cellsize 1", Some("Projection UTM\nZone 11\nUnits 3.2808\nZunits 100"));
    assert_cell_size(&map, 0.3048, 0.3048);
    assert_heights(&map, &[0.1; 4], 1e-7);
}

#[test]
fn only_a_doubtful_guess_of_the_units_is_warned_of() {
    let warnings = |cell| at(&format!("xllcorner 10 yllcorner 20 cellsize {cell}"), None).warnings.concat();
    assert_eq!([warnings(0.001), warnings(30.0)], ["", ""]);
    assert!(warnings(0.1).contains("as degrees") && warnings(0.1).contains("`cell_size`"));
    assert!(warnings(0.5).contains("as metres"));
}
