//! Damaged files give an error or a sound map: never a panic, a hang or heights that are silently short.
//!
//! For a longer hunt, set `QUADLAND_MUTATIONS` to the number of mutants of each file.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use quadland_elevation::{Elevation, Error, Location, Options};

use crate::folder::Folder;
use crate::write::{self, Field, Tiff};
use crate::{read, try_read, whole_hills};

fn originals() -> Vec<(&'static str, Vec<u8>)> {
    let heights = whole_hills(19, 19, 0.0, 255.0);
    let metadata = r#"<GDALMetadata><Item sample="0" role="scale">2</Item></GDALMetadata>"#;
    let tagged = Tiff::new((19, 19), quadland_elevation::SampleType::U8, &heights)
        .placed([0.1, -0.1], [5.0, 50.0], &[(1024, 2), (2054, 9102), (4096, 6360), (4099, 9002)])
        .with(42112, Field::Text(metadata.into()))
        .with(42113, Field::Text("100".into()));
    let mut files = write::one_of_each(19, &heights);
    files.push(("tagged.tif", tagged.write()));
    files
}

fn mutate(file: &mut Vec<u8>, random: &mut Rng) {
    const EXTREMES: [&[u8]; 9] =
        [&[0], &[0xff], &[0x80], &[0; 4], &[0xff; 4], &[0xff, 0xff, 0xff, 0x7f], b"-", b"e99", b"nan "];
    // Headers and directories are at the ends.
    let near_an_end = random.usize(..file.len().min(300));
    let at = [random.usize(..file.len()), near_an_end, file.len() - 1 - near_an_end][random.usize(..3)];
    let end = file.len().min(at + random.usize(1..9));
    match random.u8(..8) {
        0 if at > 0 => drop(file.drain(at..end)),
        1 => drop(file.splice(at..at, file[at..end].to_vec())),
        2 | 3 => file[at] ^= 1 << random.u8(..8),
        4 => file[at] = random.u8(..),
        5 => file[at] = random.u8(..17),
        _ => file[at..].iter_mut().zip(EXTREMES[random.usize(..EXTREMES.len())]).for_each(|(old, new)| *old = *new),
    }
}

/// The files that GDAL wrote, by name.
fn fixtures() -> Vec<(String, Vec<u8>)> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/elevation")).unwrap();
    let read =
        |entry: std::fs::DirEntry| (entry.file_name().into_string().unwrap(), std::fs::read(entry.path()).unwrap());
    let is_ours = |name: &str| [".gdignore", "expected.json", "write.py"].contains(&name);
    folder.map(|entry| read(entry.unwrap())).filter(|(name, _)| !is_ours(name)).collect()
}

fn is_refused_or_sound(result: Result<Elevation, Error>) -> bool {
    let Ok(map) = result else { return true };
    let is_stable = |location: &Location| {
        location.to_geo([1.0, 1.0].into()).map(|geo| location.to_sample(geo));
        Location::from_text(&location.to_text()).is_ok_and(|again| again == *location)
    };
    map.size.min_element() >= 2
        && map.heights.len() == map.size.element_product() as usize
        && map.heights.iter().all(|height| height.abs() <= 1e30)
        && map.location.as_ref().is_none_or(is_stable)
        && map.cell_size.is_none_or(|cell| cell.is_finite() && cell.min_element() > 0.0)
}

/// The seeds of the mutants of `original` that `load` mishandles. `share` is of the usual number of mutants.
fn failures(original: &[u8], share: f64, load: impl Fn(&[u8]) -> Result<Elevation, Error>) -> Vec<u64> {
    let count = std::env::var("QUADLAND_MUTATIONS").map_or(1500, |count| count.parse().expect("a number of mutants"));
    let fails = |&seed: &u64| {
        let (mut file, mut random) = (original.to_vec(), Rng::with_seed(seed));
        (0..random.u8(1..5)).for_each(|_| mutate(&mut file, &mut random));
        !catch_unwind(AssertUnwindSafe(|| is_refused_or_sound(load(&file)))).unwrap_or(false)
    };
    (0..(f64::from(count) * share) as u64).filter(fails).collect()
}

#[test]
fn mutants_are_refused_or_sound() {
    for (name, original) in originals() {
        assert_eq!(failures(&original, 1.0, |file| try_read(file, name, &Options::default())), [0; 0], "{name}");
    }
}

#[test]
fn mutants_of_gdals_files_and_of_those_beside_them_are_refused_or_sound() {
    let files = fixtures();
    for (name, original) in &files {
        let folder = files.iter().fold(Folder::default(), |folder, (name, file)| folder.with(name, file));
        let is_beside = |name: &str| [".hdr", ".prj", ".tfw", ".xml", ".msk"].iter().any(|end| name.ends_with(end));
        let is_the_map = |other: &&String| other.split('.').next() == name.split('.').next() && !is_beside(other);
        let map = files.iter().map(|(name, _)| name).find(is_the_map).unwrap();
        folder.load(map, &Options::default());
        // A vast map may be right, but takes too long to try.
        let load = |file: &[u8]| match folder.clone().with(name, file).raster(map, &Options::default())? {
            raster if raster.size().as_u64vec2().element_product() > 1 << 20 => Err(Error::TooLarge(0, 0)),
            raster => raster.into_elevation(),
        };
        assert_eq!(failures(original, 0.5, load), [0; 0], "{name}");
    }
}

#[test]
fn a_cut_at_any_byte_is_noticed() {
    for (name, file) in originals() {
        let whole = read(&file, name, &Options::default());
        for length in 0..file.len() {
            let Ok(map) = try_read(&file[..length], name, &Options::default()) else { continue };
            // Nothing can show that bare samples stop at a smaller square, that a text lost its last digits, or
            // that a list had more points.
            let is_smaller_square = [".hgt", ".r16", ".r32"].iter().any(|end| name.ends_with(end)) && map.size.x < 19;
            let is_in_last_number = name.ends_with(".asc") && !file[length..].contains(&b' ');
            let is_fewer_points = name.ends_with(".xyz");
            assert!(
                map == whole || is_smaller_square || is_in_last_number || is_fewer_points,
                "{name} cut to {length} bytes was misread"
            );
        }
    }
}
