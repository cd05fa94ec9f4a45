//! Changes a file's bytes by the offsets in `docs/qland-format.md`, and mends its checksums.

use std::ops::Range;

use twox_hash::XxHash3_64;

pub const VERSION: usize = 8;
pub const FILE_LENGTH: usize = 16;
pub const SIZE: usize = 24;
pub const CELL_SIZE: usize = 32;
pub const RANGE: usize = 40;
pub const NOTES_LENGTH: usize = 52;
pub const MARKS_START: usize = 72;
const ID: usize = 80;
pub const HEADER_BYTES: usize = 88;

pub const PAGE_LENGTH: usize = 16;
pub const PAGE_RANGE: usize = 20;
pub const ENTRY_BYTES: usize = 32;

pub fn put(bytes: &mut [u8], position: usize, value: &[u8]) {
    bytes[position..][..value.len()].copy_from_slice(value);
}

/// The position of an entry, in a file with no location or notes.
pub fn entry(number: usize) -> usize {
    HEADER_BYTES + number * ENTRY_BYTES
}

pub fn page_of(bytes: &[u8], entry: usize) -> Range<usize> {
    let start = u64::from_le_bytes(bytes[entry..][..8].try_into().unwrap()) as usize;
    let length = u32::from_le_bytes(bytes[entry + PAGE_LENGTH..][..4].try_into().unwrap()) as usize;
    start..start.saturating_add(length)
}

pub fn seal_header(bytes: &mut [u8]) {
    put(bytes, VERSION + 4, &XxHash3_64::oneshot(&bytes[VERSION..][..4]).to_le_bytes()[..4]);
    put(bytes, ID, &XxHash3_64::oneshot(&bytes[..ID]).to_le_bytes());
}

pub fn seal_entry(bytes: &mut [u8], entry: usize) {
    let page = bytes.get(page_of(bytes, entry)).unwrap_or_default();
    put(bytes, entry + 8, &XxHash3_64::oneshot(page).to_le_bytes());
    put(bytes, entry + 28, &XxHash3_64::oneshot_with_seed(entry as u64, &bytes[entry..][..28]).to_le_bytes()[..4]);
}
