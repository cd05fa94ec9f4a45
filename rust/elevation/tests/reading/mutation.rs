//! Damaged files give an error or a sound map: never a panic, a hang or heights that are silently short.
//!
//! For a longer hunt, set `QUADLAND_MUTATIONS` to the number of mutants of each file.

use std::panic::catch_unwind;

use fastrand::Rng;
use quadland_elevation::Options;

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

fn is_refused_or_sound(file: &[u8], name: &str) -> bool {
    let Ok(map) = try_read(file, name, &Options::default()) else { return true };
    map.size.min_element() >= 2
        && map.heights.len() == map.size.element_product() as usize
        && map.heights.iter().all(|height| height.abs() <= 1e30)
        && map.cell_size.is_none_or(|cell| cell.is_finite() && cell.min_element() > 0.0)
}

#[test]
fn mutants_are_refused_or_sound() {
    let count = std::env::var("QUADLAND_MUTATIONS").map_or(1500, |count| count.parse().expect("a number of mutants"));
    let mut failures = Vec::new();
    for (name, original) in originals() {
        for seed in 0..count {
            let (mut file, mut random) = (original.clone(), Rng::with_seed(seed));
            (0..random.u8(1..5)).for_each(|_| mutate(&mut file, &mut random));
            if !catch_unwind(|| is_refused_or_sound(&file, name)).unwrap_or(false) {
                failures.push((name, seed));
            }
        }
    }
    assert_eq!(failures, []);
}

#[test]
fn a_cut_at_any_byte_is_noticed() {
    for (name, file) in originals() {
        let whole = read(&file, name, &Options::default());
        for length in 0..file.len() {
            let Ok(map) = try_read(&file[..length], name, &Options::default()) else { continue };
            // Nothing can show that bare samples stop at a smaller square, or that a text lost its last digits.
            let is_smaller_square = [".hgt", ".r16", ".r32"].iter().any(|end| name.ends_with(end)) && map.size.x < 19;
            let is_in_last_number = name.ends_with(".asc") && !file[length..].contains(&b' ');
            assert!(map == whole || is_smaller_square || is_in_last_number, "{name} cut to {length} bytes was misread");
        }
    }
}
