//! Lists of whole numbers, entropy-coded by `pco`.

use std::io;

use pco::errors::PcoResult;
use pco::wrapped::{FileCompressor, FileDecompressor};
use pco::{ChunkConfig, DeltaSpec, ModeSpec};

/// The first byte of a chunk in classic mode with no delta encoding. The others may claim large buffers.
const PLAIN_CHUNK: u8 = 0;

pub fn write(numbers: &[i32], bytes: &mut Vec<u8>) -> io::Result<()> {
    let packed = if numbers.is_empty() { Vec::new() } else { pack(numbers).map_err(io::Error::other)? };
    bytes.extend((numbers.len() as u32).to_le_bytes());
    bytes.extend((packed.len() as u32).to_le_bytes());
    bytes.extend(packed);
    Ok(())
}

/// Takes a list of up to `most` numbers off the front of `bytes`.
pub fn read(bytes: &mut &[u8], most: usize) -> Option<Vec<i32>> {
    let (count, length) = (read_word(bytes)? as usize, read_word(bytes)? as usize);
    let packed = bytes.split_off(..length)?;
    match count {
        0 => Some(Vec::new()),
        count if count <= most => unpack(packed, count),
        _ => None,
    }
}

/// Takes four bytes off the front of `bytes`.
pub fn read_word(bytes: &mut &[u8]) -> Option<u32> {
    Some(u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?))
}

fn pack(numbers: &[i32]) -> PcoResult<Vec<u8>> {
    let config = ChunkConfig::default().with_mode_spec(ModeSpec::Classic).with_delta_spec(DeltaSpec::NoOp);
    let file = FileCompressor::default();
    let mut chunk = file.chunk_compressor(numbers, &config)?;
    let bytes = chunk.write_meta(file.write_header(Vec::new())?)?;
    chunk.write_page(0, bytes)
}

fn unpack(packed: &[u8], count: usize) -> Option<Vec<i32>> {
    let (file, rest) = FileDecompressor::new(packed).ok()?;
    if rest.first() != Some(&PLAIN_CHUNK) {
        return None;
    }
    let (mut chunk, rest) = file.chunk_decompressor::<i32, _>(rest).ok()?;
    let mut numbers = vec![0; count];
    chunk.page_decompressor(rest, count).ok()?.read(&mut numbers).ok()?;
    Some(numbers)
}
