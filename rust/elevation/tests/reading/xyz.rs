//! XYZ text as people save it.

use quadland_elevation::Options;

use crate::{assert_cell_size, assert_heights, assert_refused, read, with_holes};

const HEIGHTS: [f64; 6] = [1.5, 2.0, -3.25, 4.0, 5.0, 600.0];

/// Row by row from the north-west.
fn points() -> Vec<[f64; 3]> {
    let point = |index: usize| [500_000.5 + 2.0 * (index % 3) as f64, 4e6 - 2.5 * (index / 3) as f64, HEIGHTS[index]];
    (0..6).map(point).collect()
}

fn lines(points: impl IntoIterator<Item = [f64; 3]>) -> String {
    points.into_iter().map(|[x, y, z]| format!("{x} {y} {z}\n")).collect()
}

#[test]
fn every_spelling_gives_the_same_map() {
    let plain = lines(points());
    let spelled = |line: fn(usize, [f64; 3]) -> String| -> String {
        (0..).zip(points()).map(|(at, point)| line(at, point)).collect()
    };
    let mut texts = vec![
        lines(points().into_iter().rev()),
        lines([3, 0, 4, 1, 5, 2].map(|index| points()[index])),
        plain.repeat(2),
        format!("\u{feff}{plain}"),
        plain.replace('\n', "\r\n") + "\x1a",
        plain.replace('\n', "\r"),
        plain.trim_end().to_owned(),
        plain.replace('.', ","),
        plain.replace('.', ",").replace(' ', ";"),
        format!("Survey of 2024\n\n# metres\nX Y Z\n{plain}\n\n"),
        format!("//X,Y,Z\n{},,\n", plain.replace(' ', ",")),
        format!("Height (m);Latitude;Longitude\n{}", spelled(|_, [x, y, z]| format!("{z};{y};{x}\n"))),
        format!("id,easting,northing,ground\n{}", spelled(|at, [x, y, z]| format!("{at},{x},{y},{z}\n"))),
        spelled(|_, [x, y, z]| format!("\"{x}\",\"{y}\",\"{z}\"\n").replace('.', ",")),
        spelled(|_, [x, y, z]| format!("{x:e} {y:e} {z:+e} 255 0 0\n")),
        spelled(|_, [x, y, z]| format!("{x:>12} {y:>12} {z:>8}\n")),
    ];
    texts.extend([",", ";", "\t", "|", ", ", " \t "].map(|separator| plain.replace(' ', separator)));
    let utf16 = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in texts.into_iter().map(String::into_bytes).chain([utf16]) {
        for name in ["a.xyz", "a.csv", "a.asc", ""] {
            let map = read(&file, &format!("{}/{name}", file.escape_ascii()), &with_holes());
            assert_heights(&map, &HEIGHTS, 0.0);
            assert_eq!((map.size.to_array(), map.cell_size), ([3, 2], Some([2.0, 2.5].into())));
        }
    }
}

#[test]
fn absent_points_are_missing_samples() {
    const NAN: f64 = f64::NAN;
    let text = "x,y,z\n0,1,1\n1,1,\n3,1,-9999\n1,0,2\n3,0,3\n";
    assert_heights(&read(text, "a.xyz", &with_holes()), &[1.0, NAN, NAN, NAN, NAN, 2.0, NAN, 3.0], 0.0);
}

#[test]
fn rounded_degrees_are_still_a_grid() {
    let point = |index: u32| (10.0 + f64::from(index % 400) / 3600.0, 60.0 - f64::from(index / 400) / 3600.0);
    let text: String = (0..1200).map(point).map(|(x, y)| format!("{x:.5} {y:.7} 7\n")).collect();
    let map = read(text, "a.xyz", &with_holes());
    assert_heights(&map, &[7.0; 1200], 0.0);
    assert_cell_size(&map, 15.461, 30.87);
}

#[test]
fn scattered_points_are_named_however_they_are_rounded() {
    let mut random = fastrand::Rng::with_seed(1);
    for (count, digits) in [(10, 6), (5000, 6), (5000, 2), (300, 0)] {
        let point = |_| format!("{:.digits$} {:.digits$} 1\n", random.f64() * 100.0, random.f64() * 100.0);
        assert_refused((0..count).map(point).collect::<String>(), "a.xyz", &Options::default(), &["scattered"]);
    }
}

#[test]
fn faults_are_named_with_their_line() {
    let refused = |end: &str, parts| assert_refused(lines(points()) + end, "a.xyz", &Options::default(), parts);
    refused("500000.5 4000000 high", &["line 7", "\"high\" is not a number"]);
    refused("nan 4000000 1", &["line 7", "\"nan\""]);
    refused("500000.5 40", &["line 7", "lacks"]);
    refused("500000.5 4000000 9", &["line 7", "a second height"]);
    refused("500000.5 4000000 1,200", &["line 7", "\"1,200\" has a comma"]);
    assert_refused("x,y,z\n0,zero,1\n1,0,2\n", "a.xyz", &Options::default(), &["line 2", "\"zero\""]);
    assert_refused("0 0 1\n1 0 2\n", "a.xyz", &Options::default(), &["2 x 1", "at least 2 x 2"]);
    assert_refused("0 0\n1 0\n", "a.xyz", &Options::default(), &["x, y and height"]);
}
