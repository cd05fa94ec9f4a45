//! Zips and gzips as portals deliver them.

use quadland_elevation::Options;

use crate::{assert_refused, read, whole_hills, write};

#[test]
fn every_format_reads_the_same_in_an_archive() {
    let plain = Options::default();
    for (name, file) in write::one_of_each(17, &whole_hills(17, 17, 0.0, 255.0)) {
        if !name.ends_with(".zip") && !name.ends_with(".gz") {
            let expected = read(&file, name, &plain);
            let zip = write::zip(&[("README.txt", b"1 2 3"), (&format!("data/{name}"), &file), ("about.xml", b"<a/>")]);
            assert_eq!(read(zip, "", &plain), expected, "{name}");
            assert_eq!(read(write::gzip(&file), &format!("{name}.gz"), &plain), expected, "{name}");
        }
    }
}

#[test]
fn a_gzip_may_be_packed_in_parts() {
    let text = write::ascii((40, 40), &whole_hills(40, 40, 0.0, 255.0));
    for cut in [10, text.len() / 2, text.len()] {
        let parts = [write::gzip(&text.as_bytes()[..cut]), write::gzip(&text.as_bytes()[cut..])].concat();
        assert_eq!(read(parts, "a.asc.gz", &Options::default()), read(&text, "", &Options::default()));
    }
}

#[test]
fn heights_are_told_from_previews_and_quality_grids() {
    let (heights, other) = (write::ascii((2, 2), &[5.0; 4]).into_bytes(), write::ascii((2, 2), &[0.0; 4]).into_bytes());
    let zip = write::zip(&[("browse.png", b""), ("N44_num.asc", &other), ("N44_dem.asc", &heights), ("a.txt", b"")]);
    assert_eq!(read(zip, "a.zip", &Options::default()).heights, [5.0; 4]);
    assert_refused(write::zip(&[("a.asc", &other), ("b.tif", b"")]), "", &Options::default(), &["2 elevation files"]);
    assert_refused(write::zip(&[("a.nc", b"CDF\x01")]), "", &Options::default(), &["NetCDF"]);
}
