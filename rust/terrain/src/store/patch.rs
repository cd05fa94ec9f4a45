//! New words for some samples, on any channels. A brush makes one, and so do a saved game and an undo step.

use std::io::{self, Read};
use std::ops::{Index, IndexMut};

use glam::UVec2;
use quadland_cdlod::SampleRect;
use twox_hash::XxHash3_64;
use zerocopy::little_endian::{U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::Channel;
use super::sheet::Sheet;
use crate::error::require;
use crate::{Error, Lattice};

const MAGIC: [u8; 4] = *b"QLED";
const VERSION: u32 = 1;

/// A sheet for each channel.
#[derive(Clone, Default)]
pub struct Patch([Sheet; Channel::ALL.len()]);

/// The map that a patch's bytes are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Addressee {
    /// Its columns and rows.
    pub size: UVec2,
    /// See [`Snapshot::identity`](super::Snapshot::identity). It is 0 in bytes that stay with their map.
    pub identity: u64,
}

#[derive(FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct Header {
    magic: [u8; 4],
    version: U32,
    size: [U32; 2],
    identity: U64,
    block_counts: [U32; Channel::ALL.len()],
}

impl Patch {
    /// The word by which an undo step lets a sample follow the map's source again. No channel admits it.
    pub(super) const UNSET: u32 = u32::MAX;

    /// The most blocks that go to, or come from, another machine: up to a gibibyte in memory.
    pub(super) const MOST_BLOCKS: usize = 1 << 18;

    /// Whether it changes nothing.
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Sheet::is_empty)
    }

    /// The smallest rectangle that holds its samples.
    pub(super) fn bounds(&self) -> Option<SampleRect> {
        self.0.iter().flat_map(Sheet::areas).reduce(SampleRect::union)
    }

    /// `docs/qland-format.md` gives the bytes.
    pub(super) fn to_bytes(&self, addressee: Addressee) -> Vec<u8> {
        let header = Header {
            magic: MAGIC,
            version: VERSION.into(),
            size: addressee.size.to_array().map(U32::new),
            identity: addressee.identity.into(),
            block_counts: self.0.each_ref().map(|sheet| U32::new(sheet.block_count() as u32)),
        };
        let compressed = || -> io::Result<_> {
            let mut encoder = zstd::Encoder::new(header.as_bytes().to_vec(), 1)?;
            self.0.iter().try_for_each(|sheet| sheet.write_to(&mut encoder))?;
            encoder.finish()
        };
        let mut bytes = compressed().expect("a vector takes every byte");
        bytes.extend(XxHash3_64::oneshot(&bytes).to_le_bytes());
        bytes
    }

    /// Reads bytes that must be for `addressee`, and hold at most `most_blocks`.
    pub(super) fn from_bytes(bytes: &[u8], addressee: Addressee, most_blocks: usize) -> Result<Self, Error> {
        require!(bytes.starts_with(&MAGIC), "the bytes are not a map's edits");
        let damaged = || Error::Other("the edits are damaged or cut off".into());
        let (body, checksum) = bytes.split_last_chunk().ok_or_else(damaged)?;
        let is_sound = XxHash3_64::oneshot(body) == u64::from_le_bytes(*checksum);
        let (header, compressed) = Header::read_from_prefix(body).ok().filter(|_| is_sound).ok_or_else(damaged)?;
        let version = header.version.get();
        require!(
            version == VERSION,
            "the edits are in format version {version}, and this Quadland reads {VERSION}; update the addon"
        );
        let found = Addressee { size: header.size.map(U32::get).into(), identity: header.identity.get() };
        let is_ours = found.size == addressee.size && [0, addressee.identity].contains(&found.identity);
        require!(is_ours, "the edits were made on another map, of {} x {} samples", found.size.x, found.size.y);
        Self::check_blocks(header.block_counts.iter().map(|count| u64::from(count.get())).sum(), most_blocks)?;

        let mut decoder = io::BufReader::new(zstd::Decoder::with_buffer(compressed).map_err(|_| damaged())?);
        let mut patch = Self::default();
        for (channel, count) in Channel::ALL.into_iter().zip(header.block_counts) {
            (0..count.get())
                .try_for_each(|_| patch[channel].read_block(&mut decoder, found.size))
                .ok_or_else(damaged)?;
            if !patch[channel].words().all(|word| channel.admits(word) || word == Self::UNSET) {
                return Err(damaged());
            }
        }
        decoder.read(&mut [0]).is_ok_and(|left| left == 0).then_some(patch).ok_or_else(damaged)
    }

    /// Reads the marks that are stored inside a map of `size`.
    pub fn from_stored_marks(bytes: &[u8], size: UVec2) -> Option<Self> {
        let patch = Self::from_bytes(bytes, Addressee { size, identity: 0 }, usize::MAX).ok()?;
        let is_unset = |sheet: &Sheet| sheet.words().any(|word| word == Self::UNSET);
        (patch[Channel::Height].is_empty() && !patch.0.iter().any(is_unset)).then_some(patch)
    }

    /// The bytes for [`Self::from_stored_marks`], or none if it is empty.
    pub fn to_stored_marks(&self, size: UVec2) -> Option<Vec<u8>> {
        (!self.is_empty()).then(|| self.to_bytes(Addressee { size, identity: 0 }))
    }

    pub(super) fn check_blocks(count: u64, most: usize) -> Result<(), Error> {
        require!(
            count <= most as u64,
            "the edits cover {count} squares of 32 x 32 samples; one call takes at most {most}"
        );
        Ok(())
    }

    pub(super) fn block_count(&self) -> u64 {
        self.0.iter().map(|sheet| sheet.block_count() as u64).sum()
    }

    pub(super) fn from_fn(sheet_of: impl FnMut(Channel) -> Sheet) -> Self {
        Self(Channel::ALL.map(sheet_of))
    }

    /// Puts a channel's words over the marks `below` on a lattice, where `None` is no marks.
    pub(crate) fn lay_over(&self, channel: Channel, lattice: Lattice, below: Option<Vec<u32>>) -> Option<Vec<u32>> {
        if !self[channel].touches(lattice.bounds()) {
            return below;
        }
        let mut words = below.unwrap_or_else(|| vec![0; lattice.area()]);
        self[channel].visit(lattice, |at, word| words[at] = word);
        Some(words)
    }
}

impl Index<Channel> for Patch {
    type Output = Sheet;

    fn index(&self, channel: Channel) -> &Sheet {
        &self.0[channel as usize]
    }
}

impl IndexMut<Channel> for Patch {
    fn index_mut(&mut self, channel: Channel) -> &mut Sheet {
        &mut self.0[channel as usize]
    }
}
