//! The table that finds each page. Its entries come in square blocks, so that one read serves a neighbourhood.

use glam::UVec2;
use quadland_cdlod::{HeightRange, SampleRect};
use twox_hash::XxHash3_64;
use zerocopy::little_endian::{F32, U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::range;
use crate::lattice::index_in;
use crate::{PageKey, Pyramid};

/// Pages along the side of a block.
pub const BLOCK_SIDE: u32 = 16;

/// What the index says of a page, as it is stored.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct Entry {
    page_start: U64,
    page_checksum: U64,
    page_length: U32,
    range: [F32; 2],
    /// Of all that is above, and of the entry's own position, so that it cannot pass for another page's.
    checksum: U32,
}

impl Entry {
    pub const BYTES: usize = size_of::<Self>();

    pub fn new(position: u64, page_start: u64, page: &[u8], range: Option<HeightRange>) -> Self {
        let entry = Self {
            page_start: page_start.into(),
            page_checksum: XxHash3_64::oneshot(page).into(),
            page_length: (page.len() as u32).into(),
            range: range::to_stored(range),
            checksum: U32::ZERO,
        };
        Self { checksum: entry.checksum_at(position).into(), ..entry }
    }

    /// `None` unless these bytes were written at `position`.
    pub fn parse(position: u64, bytes: &[u8]) -> Option<Self> {
        Self::read_from_bytes(bytes).ok().filter(|entry| entry.checksum == entry.checksum_at(position))
    }

    pub fn page_start(&self) -> u64 {
        self.page_start.get()
    }

    pub fn page_length(&self) -> usize {
        self.page_length.get() as usize
    }

    /// Of the full-detail ground under the page's corners.
    pub fn range(&self) -> Option<HeightRange> {
        range::from_stored(self.range)
    }

    pub fn is_of(&self, page: &[u8]) -> bool {
        self.page_checksum == XxHash3_64::oneshot(page)
    }

    fn checksum_at(&self, position: u64) -> u32 {
        XxHash3_64::oneshot_with_seed(position, &self.as_bytes()[..std::mem::offset_of!(Self, checksum)]) as u32
    }
}

/// Where in a file the entries lie.
#[derive(Clone, Copy)]
pub struct Index {
    pub pyramid: Pyramid,
    pub start: u64,
}

impl Index {
    /// The pages of all levels.
    pub fn page_count(self) -> u64 {
        self.pages_below(self.pyramid.top_level() + 1)
    }

    pub fn end(self) -> u64 {
        self.start + self.page_count() * Entry::BYTES as u64
    }

    /// The pages whose entries share a block with this page's. They are stored row by row.
    pub fn block_of(self, key: PageKey) -> SampleRect {
        let start = key.index / BLOCK_SIDE * BLOCK_SIDE;
        SampleRect { start, end: (start + BLOCK_SIDE).min(self.pyramid.pages_at(key.level)) }
    }

    pub fn position_of(self, key: PageKey) -> u64 {
        let block = self.block_of(key);
        let above = u64::from(block.start.y) * u64::from(self.pyramid.pages_at(key.level).x);
        let beside = u64::from(block.start.x * block.size().y);
        let before = self.pages_below(key.level) + above + beside + index_in(block, key.index) as u64;
        self.start + before * Entry::BYTES as u64
    }

    /// The pages of a level, in the order of their entries.
    pub fn keys(self, level: u32) -> impl Iterator<Item = PageKey> {
        let key = move |index| PageKey { level, index };
        let blocks = SampleRect::new(UVec2::ZERO, (self.pyramid.pages_at(level) - 1) / BLOCK_SIDE + 1);
        blocks.samples().flat_map(move |block| self.block_of(key(block * BLOCK_SIDE)).samples()).map(key)
    }

    fn pages_below(self, level: u32) -> u64 {
        (0..level).map(|finer| self.pyramid.pages_at(finer).as_u64vec2().element_product()).sum()
    }
}
