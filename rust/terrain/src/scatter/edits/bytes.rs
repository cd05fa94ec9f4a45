//! Edits as bytes. `docs/scatter.md` describes the format.

use std::io::{self, BufReader, Read, Write};
use std::sync::Arc;

use flate2::Compression;
use flate2::bufread::ZlibDecoder;
use flate2::write::ZlibEncoder;
use glam::{DVec2, IVec2, Mat3};
use zerocopy::little_endian::{F32, F64, I32, U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::paint::{TILE_TEXELS, Texel};
use super::{Added, Edits, MOST_INSTANCES, new_revision};
use crate::Error;
use crate::error::require;

const MAGIC: &[u8; 4] = b"QLSC";
const VERSION: u32 = 1;
const DAMAGED: &str = "the bytes are damaged or cut short";

#[derive(FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct Counts {
    next_id: U32,
    removed: U32,
    added: U32,
    tiles: U32,
}

#[derive(FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct AddedRecord {
    id: U32,
    place: [F64; 2],
    lift: F32,
    basis: [F32; 9],
}

#[derive(FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct TileHead {
    index: [I32; 2],
    texels: U32,
}

impl Edits {
    /// The same edits give the same bytes, and no edits give none.
    pub fn to_bytes(&self) -> Vec<u8> {
        if self.is_empty() {
            return Vec::new();
        }
        let [removed, added, tiles] =
            [self.removed.len(), self.added.len(), self.paint.tiles.len()].map(|count| U32::new(count as u32));
        let mut body = Counts { next_id: self.next_id.into(), removed, added, tiles }.as_bytes().to_vec();
        let mut removed: Vec<_> = self.removed.iter().copied().map(U64::new).collect();
        removed.sort_unstable();
        body.extend(removed.as_bytes());
        for (&id, added) in &self.added {
            let (place, basis) = (added.place.to_array().map(F64::new), added.basis.to_cols_array().map(F32::new));
            body.extend(AddedRecord { id: id.into(), place, lift: added.lift.into(), basis }.as_bytes());
        }
        let mut tiles: Vec<_> = self.paint.tiles.iter().collect();
        tiles.sort_unstable_by_key(|(index, _)| (index.y, index.x));
        for (index, texels) in tiles {
            let head = TileHead { index: index.to_array().map(I32::new), texels: U32::new(texels.len() as u32) };
            body.extend(head.as_bytes());
            body.extend(texels.as_flattened());
        }
        let mut encoder = ZlibEncoder::new([*MAGIC, VERSION.to_le_bytes()].concat(), Compression::new(3));
        encoder.write_all(&body).and_then(|()| encoder.finish()).expect("a vector takes every write")
    }

    /// The edits that [`Self::to_bytes`] gave these for.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        if bytes.is_empty() {
            return Ok(Self::default());
        }
        require!(bytes.starts_with(MAGIC), "the bytes are not from a scatter's get_edits");
        let (version, body) = U32::read_from_prefix(&bytes[MAGIC.len()..]).map_err(|_| Error::Other(DAMAGED.into()))?;
        require!(version == VERSION, "the bytes are of format {version}; this Quadland reads format {VERSION}");
        Self::read(&mut BufReader::new(ZlibDecoder::new(body))).map_err(|_| Error::Other(DAMAGED.into()))
    }

    fn read(body: &mut impl Read) -> io::Result<Self> {
        let check = |is_sound: bool| if is_sound { Ok(()) } else { Err(io::Error::from(io::ErrorKind::InvalidData)) };
        let counts: Counts = record(body)?;
        check(counts.removed.max(counts.added).get() as usize <= MOST_INSTANCES)?;
        let mut edits = Self { next_id: counts.next_id.get(), revision: new_revision(), ..Self::default() };
        for _ in 0..counts.removed.get() {
            edits.removed.insert(record::<U64>(body)?.get());
        }
        for _ in 0..counts.added.get() {
            let AddedRecord { id, place, lift, basis } = record(body)?;
            let (place, basis) = (DVec2::from(place.map(F64::get)), Mat3::from_cols_array(&basis.map(F32::get)));
            check(id < counts.next_id && !edits.added.contains_key(&id.get()))?;
            check(place.is_finite() && lift.get().is_finite() && basis.is_finite())?;
            edits.file(id.get(), Added { place, lift: lift.get(), basis });
        }
        for _ in 0..counts.tiles.get() {
            let head: TileHead = record(body)?;
            let (index, count) = (IVec2::from(head.index.map(I32::get)), head.texels.get() as usize);
            check([1, TILE_TEXELS].contains(&count) && !edits.paint.tiles.contains_key(&index))?;
            let mut texels = vec![Texel::default(); count];
            body.read_exact(texels.as_flattened_mut())?;
            check(edits.paint.put(vec![(index, Arc::from(texels))]).is_ok())?;
        }
        // The checksum is tested at the end of the stream.
        check(body.read(&mut [0])? == 0).map(|()| edits)
    }
}

fn record<T: FromBytes + IntoBytes>(body: &mut impl Read) -> io::Result<T> {
    let mut record = T::new_zeroed();
    body.read_exact(record.as_mut_bytes()).map(|()| record)
}
