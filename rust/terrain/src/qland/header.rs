//! The start of a file, which says what it holds.

use glam::{UVec2, Vec2};
use quadland_cdlod::{HeightRange, Heightfield};
use twox_hash::XxHash3_64;
use zerocopy::little_endian::{F32, U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::{Error, range};
use crate::Pyramid;

/// The most samples in a file's map.
pub const MAX_SAMPLES: u64 = 1 << 40;
/// The most bytes in a description's location, and in its notes.
pub const MAX_TEXT_BYTES: usize = 1 << 20;

pub const VERSION: u32 = 1;
const MAGIC: [u8; 8] = *b"\x89QLAND\r\n";
const NO_LOCATION: u32 = u32::MAX;

/// All that a file says of its map, besides the heights.
#[derive(Clone, Debug, PartialEq)]
pub struct Description {
    /// Its size, of at most [`MAX_SAMPLES`].
    pub pyramid: Pyramid,
    /// The distance between samples along x and along z, from 1e-6 to 1e9.
    pub cell_size: Vec2,
    /// Where it lies on the Earth, as text of at most [`MAX_TEXT_BYTES`].
    pub location: Option<String>,
    /// Any text of at most [`MAX_TEXT_BYTES`].
    pub notes: String,
}

impl Description {
    pub(super) fn check(&self) -> Result<(), Error> {
        let text = |what, text: &str| (what, "bytes", text.len() as u64, MAX_TEXT_BYTES as u64);
        let sizes = [
            ("the map", "samples", self.pyramid.size().as_u64vec2().element_product(), MAX_SAMPLES),
            text("the location", self.location.as_deref().unwrap_or_default()),
            text("the text of the notes", &self.notes),
        ];
        if let Some((what, unit, found, limit)) = sizes.into_iter().find(|(.., found, limit)| found > limit) {
            return Err(Error::TooLarge { what, unit, found, limit });
        }
        if Heightfield::check_cell_size(self.cell_size).is_err() {
            return Err(Error::Invalid(format!("the cell size must be from 1e-6 to 1e9, not {}", self.cell_size)));
        }
        Ok(())
    }

    /// The bytes that follow the header.
    pub(super) fn texts(&self) -> Vec<u8> {
        [self.location.as_deref().unwrap_or_default(), &self.notes].concat().into_bytes()
    }
}

/// What every version starts with. It has a checksum of its own, which tells a newer file from a damaged one.
#[derive(Clone, Copy, PartialEq, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct Signature {
    magic: [u8; 8],
    version: U32,
    checksum: U32,
}

impl Signature {
    fn new(version: u32) -> Self {
        let checksum = XxHash3_64::oneshot(&version.to_le_bytes()) as u32;
        Self { magic: MAGIC, version: version.into(), checksum: checksum.into() }
    }

    fn check(bytes: &[u8]) -> Result<(), Error> {
        if !bytes.iter().zip(&MAGIC).all(|(found, expected)| found == expected) {
            return Err(Error::NotQland);
        }
        let (signature, _) = Self::read_from_prefix(bytes).map_err(|_| Error::CutOff)?;
        match signature.version.get() {
            version if version == 0 || signature != Self::new(version) => Err(damaged()),
            VERSION => Ok(()),
            newer => Err(Error::NewerVersion(newer)),
        }
    }
}

/// The first bytes of a file, as they are stored.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct Header {
    signature: Signature,
    file_length: U64,
    size: [U32; 2],
    cell_size: [F32; 2],
    range: [F32; 2],
    location_length: U32,
    notes_length: U32,
    texts_checksum: U64,
    /// Stands for every page and the marks, so that the id does too.
    pages_digest: U64,
    /// 0 if there are none. They end with the file.
    marks_start: U64,
    /// The checksum of all that is above.
    id: U64,
}

impl Header {
    pub const BYTES: usize = size_of::<Self>();

    /// The description must have passed its check.
    pub fn new(description: &Description, range: Option<HeightRange>, file_length: u64, pages_digest: u64) -> Self {
        let header = Self {
            signature: Signature::new(VERSION),
            file_length: file_length.into(),
            size: description.pyramid.size().to_array().map(U32::new),
            cell_size: description.cell_size.to_array().map(F32::new),
            range: range::to_stored(range),
            location_length: description.location.as_ref().map_or(NO_LOCATION, |text| text.len() as u32).into(),
            notes_length: (description.notes.len() as u32).into(),
            texts_checksum: XxHash3_64::oneshot(&description.texts()).into(),
            pages_digest: pages_digest.into(),
            marks_start: U64::ZERO,
            id: U64::ZERO,
        };
        Self { id: header.checksum().into(), ..header }
    }

    /// The header of the same file with marks at its end.
    pub fn followed_by(self, marks: &[u8]) -> Self {
        let header = Self {
            marks_start: self.file_length,
            file_length: self.file_length + marks.len() as u64,
            pages_digest: XxHash3_64::oneshot_with_seed(self.pages_digest.get(), marks).into(),
            ..self
        };
        Self { id: header.checksum().into(), ..header }
    }

    /// Takes a file's first [`Self::BYTES`], or as many as it has.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        Signature::check(bytes)?;
        let header = Self::read_from_bytes(bytes).map_err(|_| Error::CutOff)?;
        let is_sound = header.id() == header.checksum()
            && header.location_length().unwrap_or(0).max(header.notes_length()) <= MAX_TEXT_BYTES
            && header.index_start().max(header.marks_start.get()) <= header.file_length()
            && range::is_within(header.range(), Some(range::ANY_HEIGHT));
        is_sound.then_some(header).ok_or_else(damaged)
    }

    /// Takes the [`Self::texts_length`] bytes that follow the header.
    pub fn description(&self, texts: &[u8]) -> Result<Description, Error> {
        let damaged_texts = || Error::Damaged("its location or notes".into());
        if XxHash3_64::oneshot(texts) != self.texts_checksum.get() {
            return Err(damaged_texts());
        }
        let (location, notes) = texts.split_at(self.location_length().unwrap_or(0));
        let text = |bytes: &[u8]| String::from_utf8(bytes.to_vec()).map_err(|_| damaged_texts());
        let description = Description {
            pyramid: Pyramid::new(UVec2::from(self.size.map(U32::get))).ok_or_else(damaged)?,
            cell_size: Vec2::from(self.cell_size.map(F32::get)),
            location: self.location_length().map(|_| text(location)).transpose()?,
            notes: text(notes)?,
        };
        description.check().map_err(|_| damaged())?;
        Ok(description)
    }

    pub fn id(&self) -> u64 {
        self.id.get()
    }

    pub fn file_length(&self) -> u64 {
        self.file_length.get()
    }

    pub fn marks_start(&self) -> Option<u64> {
        Some(self.marks_start.get()).filter(|&start| start > 0)
    }

    pub fn range(&self) -> Option<HeightRange> {
        range::from_stored(self.range)
    }

    pub fn texts_length(&self) -> usize {
        self.location_length().unwrap_or(0) + self.notes_length()
    }

    pub fn index_start(&self) -> u64 {
        (Self::BYTES + self.texts_length()) as u64
    }

    fn location_length(&self) -> Option<usize> {
        (self.location_length != NO_LOCATION).then_some(self.location_length.get() as usize)
    }

    fn notes_length(&self) -> usize {
        self.notes_length.get() as usize
    }

    fn checksum(&self) -> u64 {
        XxHash3_64::oneshot(&self.as_bytes()[..std::mem::offset_of!(Self, id)])
    }
}

pub fn damaged() -> Error {
    Error::Damaged("its header".into())
}
