//! A zip or gzip that holds one elevation file. It is unpacked into memory, as far as its reader goes.

use std::io::{self, BufReader, Read, Seek, SeekFrom};

use flate2::bufread::MultiGzDecoder;
use glam::UVec2;
use zip::ZipArchive;
use zip::result::ZipError;

use super::{Context, Header, Input, Start, Whole, detect, hgt, open_bare};
use crate::error::{Error, Result};
use crate::files::{extension, file_name, folder, without_extension};
use crate::grid::Grid;
use crate::pixels::Conversion;
use crate::sidecars;
use crate::window::Window;

const MOST_UNPACKED_BYTES: u64 = 2 << 30;

/// The extensions of a zip's elevation file, from the most certain down. Portals add previews and notes to their grids.
const RANKS: [&[&str]; 5] = [
    &["hgt"],
    &["tif", "tiff", "asc", "flt", "bil", "bip", "bsq", "dt0", "dt1", "dt2", "xyz", "raw", "r16", "r32", "exr"],
    &["dem", "img", "dat", "grd", "nc", "adf", "las", "laz", "gpkg", "jp2"],
    &["png", "pgm", "bmp", "tga", "webp", "jpg", "jpeg"],
    &["csv", "txt"],
];

#[derive(Clone, Copy)]
pub(super) enum Packing {
    Zip,
    Gzip,
}

/// The file in an archive.
struct Member {
    /// Its place in a zip; none in a gzip.
    index: Option<usize>,
    length: u64,
}

impl Packing {
    pub fn of(start: &Start, context: &Context) -> Option<Self> {
        match start.head.as_slice() {
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Self::Zip),
            [0x1f, 0x8b, 8, 0..0x20, ..] if !detect::is_headerless(context) || extension(context.name) == "gz" => {
                Some(Self::Gzip)
            }
            _ => None,
        }
    }
}

pub(super) fn open(input: &mut Input, packing: Packing, context: &mut Context) -> Result<Header> {
    let options = context.options;
    match packing {
        Packing::Zip => {
            let mut archive = ZipArchive::new(&mut *input).map_err(explain)?;
            let name = choose_member(&archive)?;
            let sidecars = unpack_sidecars(&mut archive, &name)?;
            let index = archive.index_for_name(&name).ok_or_else(|| explain(ZipError::FileNotFound))?;
            let member = Member { index: Some(index), length: archive.by_index(index).map_err(explain)?.size() };
            let mut beside = |path: &str| {
                Ok(sidecars.iter().find(|(name, _)| name.eq_ignore_ascii_case(path)).map(|(_, bytes)| bytes.clone()))
            };
            member.open(input, &mut Context { name: &name, options, beside: &mut beside, is_whole: true })
        }
        Packing::Gzip => {
            let mut name = gzip_member_name(input, context.name);
            let member = Member { index: None, length: gzip_member_length(input)? };
            if hgt::is_tile_length(member.length) && !RANKS.concat().contains(&extension(&name).as_str()) {
                name += ".hgt";
            }
            member.open(input, &mut Context { name: &name, options, beside: context.beside, is_whole: true })
        }
    }
}

impl Member {
    fn open(self, input: &mut Input, context: &mut Context) -> Result<Header> {
        if self.length > MOST_UNPACKED_BYTES {
            let cause = format!("the archive holds over {MOST_UNPACKED_BYTES} bytes; unpack it first");
            return Err(Error::Unrecognised(cause));
        }
        let mut header = self.unpack(input, |unpacked| {
            let input = &mut BufReader::new(unpacked as _);
            let start = Start::read(input)?;
            open_bare(input, &start, context)
        })?;
        let (size, inner) = (header.size, header.decoder);
        header.decoder = Box::new(Whole(move |input: &mut Input, conversion: &Conversion| -> Result<Grid> {
            self.unpack(input, |unpacked| {
                let window = Window::rect(UVec2::ZERO, size);
                let grid = inner.decode(&mut BufReader::new(&mut *unpacked), conversion, &window)?;
                unpacked.check_to_the_end().map(|()| grid)
            })
        }));
        Ok(header)
    }

    fn unpack<T>(&self, input: &mut Input, work: impl FnOnce(&mut Unpacked) -> Result<T>) -> Result<T> {
        let with =
            |stream: &mut dyn Read| work(&mut Unpacked { stream, length: self.length, bytes: Vec::new(), position: 0 });
        input.rewind()?;
        match self.index {
            Some(index) => with(&mut ZipArchive::new(input).map_err(explain)?.by_index(index).map_err(explain)?),
            None => with(&mut MultiGzDecoder::new(input)),
        }
    }
}

fn choose_member(archive: &ZipArchive<impl Read + Seek>) -> Result<String> {
    // macOS adds a hidden twin of each file.
    let names: Vec<String> =
        archive.file_names().flatten().filter(|name| !file_name(name).starts_with("._")).map(String::from).collect();
    let is_note = |name: &str| ["readme", "licen"].iter().any(|word| name.to_ascii_lowercase().contains(word));
    let of_rank = |rank: &[&str]| -> Vec<&String> {
        names.iter().filter(|name| rank.contains(&extension(name).as_str()) && !is_note(file_name(name))).collect()
    };
    let found = RANKS.into_iter().map(of_rank).find(|found| !found.is_empty()).unwrap_or_default();
    // ASTER's and ALOS's heights come with grids of their quality.
    let is_heights = |name: &&&String| {
        ["_dem", "_dsm", "_dtm"].iter().any(|end| without_extension(name).to_ascii_lowercase().ends_with(end))
    };
    let fault = match (found.as_slice(), found.iter().filter(is_heights).collect::<Vec<_>>().as_slice()) {
        (&[name], _) | (_, &[&name]) => return Ok(name.clone()),
        ([], _) => "no elevation file that is known by its extension".to_owned(),
        ([first, ..], _) if found.iter().all(|name| extension(name) == extension(first)) => {
            format!("{} .{} files, not one", found.len(), extension(first))
        }
        _ => format!("{} elevation files, not one", found.len()),
    };
    Err(Error::Unrecognised(format!("the zip holds {fault}; unpack it and load from there")))
}

/// The files that may describe `member`, with their names. They cannot be reached while it is being unpacked.
fn unpack_sidecars(archive: &mut ZipArchive<impl Read + Seek>, member: &str) -> Result<Vec<(String, Vec<u8>)>> {
    let wanted = sidecars::possible_paths(member);
    let is_wanted = |name: &str| wanted.iter().any(|path| path.eq_ignore_ascii_case(name));
    let names: Vec<String> = archive.file_names().flatten().filter(|name| is_wanted(name)).map(String::from).collect();
    let mut found = Vec::new();
    for name in names.into_iter().take(wanted.len()) {
        let bytes = sidecars::read(&mut archive.by_name(&name).map_err(explain)?)?;
        found.push((name, bytes));
    }
    Ok(found)
}

/// The archive's own name without `.gz`, unless that tells nothing and the header has one.
fn gzip_member_name(input: &mut Input, path: &str) -> String {
    let name = if extension(path) == "gz" { without_extension(path) } else { path };
    let decoder = MultiGzDecoder::new(input);
    match decoder.header().and_then(|header| header.filename()).filter(|_| extension(name).is_empty()) {
        Some(stored) => format!("{}{}", folder(path), file_name(&String::from_utf8_lossy(stored))),
        None => name.to_owned(),
    }
}

/// The length is the last thing in the file. It is wrong if that is cut off or was packed in parts, so an unlikely one
/// is counted instead.
fn gzip_member_length(input: &mut Input) -> Result<u64> {
    let packed = input.seek(SeekFrom::End(-4))? + 4;
    let mut stated = [0; 4];
    input.read_exact(&mut stated)?;
    let stated = u32::from_le_bytes(stated).into();
    if (packed..packed * 16).contains(&stated) {
        return Ok(stated);
    }
    input.rewind()?;
    Ok(io::copy(&mut MultiGzDecoder::new(input).take(MOST_UNPACKED_BYTES + 1), &mut io::sink())?)
}

/// A stream that keeps what it has given, so that it can seek.
struct Unpacked<'a> {
    stream: &'a mut dyn Read,
    /// As the archive states it.
    length: u64,
    bytes: Vec<u8>,
    position: u64,
}

impl Unpacked<'_> {
    /// An archive checks its checksum on reaching the end.
    fn check_to_the_end(&mut self) -> Result<()> {
        let room = (self.length + 1).saturating_sub(self.bytes.len() as u64);
        let rest = io::copy(&mut self.stream.take(room), &mut io::sink())?;
        let has_ended = self.stream.read(&mut [0])? == 0 && (rest == 0 || rest < room);
        if has_ended { Ok(()) } else { Err(Error::damaged("it holds more than its archive says")) }
    }
}

impl Read for Unpacked<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let end = self.position.saturating_add(buffer.len() as u64).min(MOST_UNPACKED_BYTES) as usize;
        while self.bytes.len() < end {
            let step = (end - self.bytes.len()).min(1 << 20);
            if self.bytes.len() + step > self.bytes.capacity() {
                let to_the_end = (self.length as usize).checked_sub(self.bytes.len()).unwrap_or(usize::MAX);
                self.bytes.try_reserve_exact(self.bytes.len().min(to_the_end).max(step))?;
            }
            if self.stream.take(step as u64).read_to_end(&mut self.bytes)? < step {
                break;
            }
        }
        let count = self.bytes.get(self.position.min(end as u64) as usize..).unwrap_or_default().read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Unpacked<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(offset) => self.length.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok(self.position)
    }
}

fn explain(error: ZipError) -> Error {
    match error {
        ZipError::Io(error) => error.into(),
        ZipError::InvalidArchive(cause) => Error::Damaged(format!("the zip is cut off or invalid ({cause})")),
        other => Error::Unsupported(format!("this zip ({other})")),
    }
}
