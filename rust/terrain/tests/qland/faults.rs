//! What the reader makes of files that are not as they were written.

use std::{fs, io};

use glam::UVec2;
use quadland_terrain::qland::Error;

use crate::forging::*;
use crate::maps::{Map, are_same, key, keys, open, open_bytes};

/// It has three pages, then two, then one.
fn map() -> Map {
    Map::hills([600, 4], 1)
}

fn assert_only_the_second_page_is_lost(map: &Map, bytes: &[u8]) {
    let file = open_bytes(bytes).unwrap();
    assert_eq!(file.read_page(key(0, 1, 0)).unwrap_err().to_string(), "the file is damaged in page [1, 0] of level 0");
    for other in keys(map.description.pyramid).filter(|&other| other != key(0, 1, 0)) {
        assert!(are_same(&file.read_page(other).unwrap(), &map.page(other)));
    }
}

#[test]
fn other_files_are_not_taken_for_ours() {
    for bytes in [&b"II*\0"[..], b"\x89PNG\r\n\x1a\n", b"version https://git-lfs", &[0; 4096]] {
        assert!(matches!(open_bytes(bytes), Err(Error::NotQland)));
    }
}

#[test]
fn a_file_that_is_cut_off_anywhere_is_refused() {
    let mut map = map();
    map.description.notes = "Some notes".into();
    let bytes = map.to_bytes(0.0);
    for length in 0..bytes.len() {
        assert!(matches!(open_bytes(&bytes[..length]), Err(Error::CutOff)), "{length}");
    }
}

#[test]
fn any_flipped_bit_in_the_header_or_texts_is_damage() {
    let mut map = map();
    (map.description.location, map.description.notes) = (Some("here".into()), "note".into());
    let whole = map.to_bytes(0.0);
    for bit in 8 * VERSION..8 * (HEADER_BYTES + 8) {
        let mut bytes = whole.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        assert!(matches!(open_bytes(&bytes), Err(Error::Damaged(_))), "{bit}");
    }
}

#[test]
fn a_newer_version_is_named_whatever_follows_it() {
    let mut bytes = map().to_bytes(0.0);
    put(&mut bytes, VERSION, &2_u32.to_le_bytes());
    seal_header(&mut bytes);
    assert!(matches!(open_bytes(&bytes[..16]), Err(Error::NewerVersion(2))));
    assert!(matches!(open_bytes(&bytes), Err(Error::NewerVersion(2))));
}

#[test]
fn damaged_marks_are_an_error_and_leave_the_heights_alone() {
    let map = map();
    let mut bytes = map.to_bytes(0.0);
    let length = bytes.len() as u64;
    bytes.extend(b"paint");
    put(&mut bytes, MARKS_START, &length.to_le_bytes());
    put(&mut bytes, FILE_LENGTH, &(length + 5).to_le_bytes());
    seal_header(&mut bytes);
    let file = open_bytes(&bytes).unwrap();
    assert!(matches!(file.read_marks(), Err(Error::Damaged(_))));
    map.assert_is_in(&file);
}

#[test]
fn a_header_is_checked_beyond_its_checksum() {
    let whole = map().to_bytes(0.0);
    let claims = [
        (SIZE, 1),
        (SIZE, u32::MAX),
        (SIZE + 4, 1 << 24),
        (CELL_SIZE, 0),
        (RANGE, f32::NAN.to_bits()),
        (RANGE, 1e6_f32.to_bits()),
        (RANGE + 4, 2e30_f32.to_bits()),
        (NOTES_LENGTH, u32::MAX),
        (FILE_LENGTH, 100),
        (VERSION, 0),
    ];
    for (field, value) in claims {
        let mut bytes = whole.clone();
        put(&mut bytes, field, &value.to_le_bytes());
        seal_header(&mut bytes);
        assert!(matches!(open_bytes(&bytes), Err(Error::Damaged(_))), "{value} at {field}");
    }
}

#[test]
fn damage_to_a_page_or_its_entry_costs_that_page_alone() {
    let map = map();
    let whole = map.to_bytes(0.0);
    for position in (entry(1)..entry(2)).chain(page_of(&whole, entry(1))) {
        let mut bytes = whole.clone();
        bytes[position] ^= 1 << (position % 8);
        assert_only_the_second_page_is_lost(&map, &bytes);
        assert_eq!(open_bytes(&bytes).unwrap().page_range(UVec2::X).is_err(), position < entry(2));
    }
}

#[test]
fn an_entry_cannot_stand_in_for_another() {
    let map = Map::new([600, 4], |at| (at.x / 300) as f32);
    let mut bytes = map.to_bytes(0.0);
    bytes.copy_within(entry(0)..entry(1), entry(1));
    assert_only_the_second_page_is_lost(&map, &bytes);
}

#[test]
fn an_entry_is_checked_beyond_its_checksum() {
    let map = map();
    let whole = map.to_bytes(0.0);
    let lowest = open_bytes(&whole).unwrap().page_range(UVec2::X).unwrap().unwrap().min;
    let claims = [(4, u32::MAX), (PAGE_LENGTH, u32::MAX), (PAGE_LENGTH, 0), (PAGE_RANGE, (lowest + 1.0).to_bits())];
    for (field, value) in claims {
        let mut bytes = whole.clone();
        put(&mut bytes, entry(1) + field, &value.to_le_bytes());
        seal_entry(&mut bytes, entry(1));
        assert_only_the_second_page_is_lost(&map, &bytes);
    }
}

#[test]
fn a_file_that_changes_while_open_says_how() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map.qland");
    let map = map();
    map.write(&path, 0.0).unwrap();
    let whole = fs::read(&path).unwrap();
    let [used, unused] = [open(&path).unwrap(), open(&path).unwrap()];
    map.assert_is_in(&used);

    for other in [Map::hills([600, 4], 2).to_bytes(0.0), b"something else".to_vec(), Vec::new()] {
        fs::write(&path, other).unwrap();
        assert!(matches!(used.read_page(key(0, 0, 0)), Err(Error::Replaced)));
        assert!(matches!(unused.page_range(UVec2::ZERO), Err(Error::Replaced)));
    }
    fs::write(&path, &whole[..whole.len() - 1]).unwrap();
    assert!(matches!(used.read_page(key(2, 0, 0)), Err(Error::CutOff)));
    fs::remove_file(&path).unwrap();
    assert!(matches!(used.read_page(key(0, 0, 0)), Err(Error::Io(error)) if error.kind() == io::ErrorKind::NotFound));

    // No fault is remembered, and the same content is the same file.
    map.write(&path, 0.0).unwrap();
    map.assert_is_in(&unused);
}

#[test]
fn a_page_that_the_map_lacks_is_refused() {
    let file = open_bytes(&map().to_bytes(0.0)).unwrap();
    for key in [key(0, 3, 0), key(0, 0, 1), key(3, 0, 0), key(u32::MAX, u32::MAX, u32::MAX)] {
        assert!(matches!(file.read_page(key), Err(Error::Invalid(_))));
    }
    assert!(matches!(file.page_range(UVec2::MAX), Err(Error::Invalid(_))));
}
