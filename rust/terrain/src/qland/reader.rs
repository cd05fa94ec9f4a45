//! Reads pages from a file, on any thread.

use std::fmt;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;

use glam::UVec2;
use quadland_cdlod::HeightRange;
use quick_cache::sync::Cache;
use zerocopy::IntoBytes;

use super::header::{self, Header};
use super::index::{Entry, Index};
use super::{Description, Error, codec, range};
use crate::lattice::index_in;
use crate::{PageKey, Patch};

/// Blocks of the index that are kept: 4 MB, which holds all of a 65,536² map's.
const CACHED_BLOCKS: usize = 512;

/// An open file.
pub trait ReadSeek: Read + Seek {}

impl<T: Read + Seek> ReadSeek for T {}

/// Opens the file anew, at its start. The engine's handles cannot change threads, so none is kept between reads.
pub type Opener = Arc<dyn Fn() -> io::Result<Box<dyn ReadSeek>> + Send + Sync>;

/// A `.qland` file. A fault in one page, or in its entry in the index, is an error for that page alone.
pub struct PagedFile {
    opener: Opener,
    header: Header,
    description: Description,
    index: Index,
    /// By their first page. A damaged entry is `None`.
    blocks: Cache<PageKey, Arc<[Option<Entry>]>>,
}

impl PagedFile {
    /// Reads the header alone, so it takes the same time at any size.
    pub fn open(opener: Opener) -> Result<Self, Error> {
        let mut file = opener()?;
        let header = Header::parse(&read_up_to(&mut *file, 0, Header::BYTES)?)?;
        let texts = read_up_to(&mut *file, Header::BYTES as u64, header.texts_length())?;
        if texts.len() < header.texts_length() || file.seek(SeekFrom::End(0))? < header.file_length() {
            return Err(Error::CutOff);
        }
        let paged = Self::new(opener, header, header.description(&texts)?);
        if paged.index.end() > header.file_length() {
            return Err(header::damaged());
        }
        Ok(paged)
    }

    pub(super) fn new(opener: Opener, header: Header, description: Description) -> Self {
        let index = Index { pyramid: description.pyramid, start: header.index_start() };
        Self { opener, header, description, index, blocks: Cache::new(CACHED_BLOCKS) }
    }

    /// What the file was written with.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// A hash of all that the file holds.
    pub fn id(&self) -> u64 {
        self.header.id()
    }

    /// The lowest and highest ground, or `None` if there are only holes.
    pub fn height_range(&self) -> Option<HeightRange> {
        self.header.range()
    }

    /// The samples of a page's [window](crate::Pyramid::window), row by row, with NaN for holes.
    pub fn read_page(&self, key: PageKey) -> Result<Vec<f32>, Error> {
        let (pyramid, entry) = (self.index.pyramid, self.entry(key)?);
        let bytes = self.read(entry.page_start(), entry.page_length())?;
        let decoded = entry.is_of(&bytes).then(|| codec::decode(&bytes, pyramid.window(key).size())).flatten();
        decoded
            .filter(|heights| range::is_within(range::of_corners(pyramid, key, heights), entry.range()))
            .ok_or_else(|| Error::damaged_page(key))
    }

    /// Its paint and its other marks.
    pub fn read_marks(&self) -> Result<Patch, Error> {
        let Some(start) = self.header.marks_start() else { return Ok(Patch::default()) };
        let bytes = self.read(start, (self.header.file_length() - start) as usize)?;
        Patch::from_stored_marks(&bytes, self.index.pyramid.size()).ok_or_else(|| Error::Damaged("its paint".into()))
    }

    /// The range of a full-detail page's [corners](crate::Pyramid::corners), or `None` if they are all holes. It comes
    /// from the index, and seldom needs a read.
    pub fn page_range(&self, index: UVec2) -> Result<Option<HeightRange>, Error> {
        self.range_under(PageKey::finest(index))
    }

    /// The range of the full-detail ground under a page of any level.
    pub(super) fn range_under(&self, key: PageKey) -> Result<Option<HeightRange>, Error> {
        Ok(self.entry(key)?.range())
    }

    fn entry(&self, key: PageKey) -> Result<Entry, Error> {
        let pyramid = self.index.pyramid;
        if key.level > pyramid.top_level() || key.index.cmpge(pyramid.pages_at(key.level)).any() {
            return Err(Error::Invalid(format!("the map has no page {} on level {}", key.index, key.level)));
        }
        let block = self.index.block_of(key);
        let first = PageKey { index: block.start, ..key };
        // Two threads may both read a block, which is better than one of them waiting for the other.
        let entries = match self.blocks.get(&first) {
            Some(entries) => entries,
            None => {
                let entries = self.read_entries(self.index.position_of(first), block.area())?;
                self.blocks.insert(first, entries.clone());
                entries
            }
        };
        entries[index_in(block, key.index)].ok_or_else(|| Error::damaged_page(key))
    }

    fn read_entries(&self, start: u64, count: usize) -> Result<Arc<[Option<Entry>]>, Error> {
        let is_sound = |entry: &Entry| {
            entry.page_length() <= codec::MAX_PAGE_BYTES
                && entry.page_start().saturating_add(entry.page_length() as u64) <= self.header.file_length()
                && range::is_within(entry.range(), self.height_range())
        };
        let bytes = self.read(start, count * Entry::BYTES)?;
        let entries = (start..).step_by(Entry::BYTES).zip(bytes.chunks(Entry::BYTES));
        Ok(entries.map(|(position, bytes)| Entry::parse(position, bytes).filter(is_sound)).collect())
    }

    fn read(&self, start: u64, length: usize) -> Result<Vec<u8>, Error> {
        let mut file = (self.opener)()?;
        let bytes = read_up_to(&mut *file, start, length)?;
        // The header comes last, to catch a file that is overwritten in place during the read.
        if read_up_to(&mut *file, 0, Header::BYTES)? != self.header.as_bytes() {
            return Err(Error::Replaced);
        }
        if bytes.len() < length { Err(Error::CutOff) } else { Ok(bytes) }
    }
}

impl fmt::Debug for PagedFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PagedFile").field("id", &self.id()).field("description", &self.description).finish()
    }
}

/// Gives fewer bytes only where the file ends.
fn read_up_to(file: &mut dyn ReadSeek, start: u64, length: usize) -> io::Result<Vec<u8>> {
    file.seek(SeekFrom::Start(start))?;
    // `read_to_end` would ask for the bytes in several growing pieces.
    let (mut bytes, mut filled) = (vec![0; length], 0);
    while filled < length {
        match file.read(&mut bytes[filled..]) {
            Ok(0) => break,
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    bytes.truncate(filled);
    Ok(bytes)
}
