//! Tells a file's format, and hands it to that format's reader.

mod ascii;
mod exr;
mod hgt;
mod photo;
mod png;
mod raw;
mod tiff;
mod words;

use std::io::{BufReader, Read, Seek, SeekFrom};

use crate::Source;
use crate::error::{Error, Result};
use crate::grid::Grid;
use crate::options::Options;
use crate::sample::SampleType;

/// What the readers read from. One concrete type keeps the codecs from being compiled once for each caller.
type Input<'a> = BufReader<&'a mut dyn Source>;

/// Whether a `.prj` file beside the file of this name belongs in [`Options::projection`].
pub fn wants_projection(name: &str) -> bool {
    matches!(extension(name).as_str(), "asc" | "txt" | "grd")
}

pub(crate) fn read(input: &mut Input, name: &str, options: &Options) -> Result<Grid> {
    let length = input.seek(SeekFrom::End(0))?;
    input.rewind()?;
    let mut head = Vec::new();
    input.by_ref().take(4096).read_to_end(&mut head)?;
    input.rewind()?;

    match head.as_slice() {
        [] => Err(Error::Empty),
        [0x89, b'P', b'N', b'G', b'\r', b'\n', ..] => png::read(input, options),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => tiff::read(input, length, options),
        [0x76, 0x2f, 0x31, 0x01, ..] => exr::read(input, options),
        [0xff, 0xd8, 0xff, 0xc0..=0xc4 | 0xdb | 0xe0..=0xef | 0xfe, ..] => photo::read_jpeg(input, options),
        [b'R', b'I', b'F', b'F', a, b, c, d, b'W', b'E', b'B', b'P', ..] => {
            if length < u64::from(u32::from_le_bytes([*a, *b, *c, *d])) + 8 {
                return Err(Error::CutOff);
            }
            photo::read_webp(input, options)
        }
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => hgt::read_zip(input, options),
        [0x1f, 0x8b, 8, 0..0x20, ..] if !is_headerless(name, options) => hgt::read_gzip(input, name, options),
        _ if ascii::has_signature(&head) => ascii::read(input, length, options),
        _ => {
            refuse_stand_in(&head)?;
            read_by_name(input, length, name, options)
        }
    }
}

/// Reads a file that has no signature.
fn read_by_name(input: &mut Input, length: u64, name: &str, options: &Options) -> Result<Grid> {
    let mislabelled =
        |format| Err(Error::Unrecognised(format!("the file is named as {format}, but its content is not one")));
    match extension(name).as_str() {
        "hgt" => hgt::read(input, length, name, options),
        "raw" | "r16" => raw::read(input, length, SampleType::U16, options),
        "r32" => raw::read(input, length, SampleType::F32, options),
        "asc" => ascii::read(input, length, options),
        "png" => mislabelled("a PNG"),
        "jpg" | "jpeg" => mislabelled("a JPEG"),
        "webp" => mislabelled("a WebP"),
        "tif" | "tiff" => mislabelled("a TIFF"),
        "exr" => mislabelled("an OpenEXR picture"),
        "zip" | "gz" => mislabelled("an archive"),
        _ if options.describes_raw() => raw::read(input, length, SampleType::U16, options),
        _ if name.is_empty() && hgt::is_tile_length(length) => hgt::read(input, length, name, options),
        _ => match raw::likely_sample_type(length).filter(|_| name.is_empty()) {
            Some(sample_type) => raw::read(input, length, sample_type, options),
            None => Err(Error::Unrecognised(format!(
                "the {length} bytes are not PNG, JPEG, WebP, TIFF, EXR, SRTM or ESRI ASCII; for headerless RAW, set the \
                 option `sample_type`"
            ))),
        },
    }
}

/// Names what failed downloads and checkouts leave in a file's place, as any bytes would pass for RAW.
fn refuse_stand_in(head: &[u8]) -> Result<()> {
    let text = head.trim_ascii_start().to_ascii_lowercase();
    let starts_with = |starts: &[&str]| starts.iter().any(|start| text.starts_with(start.as_bytes()));
    if starts_with(&["<!doctype", "<html", "<?xml"]) {
        Err(Error::Unrecognised("the file holds a web page, not heights; download it again".to_owned()))
    } else if starts_with(&["version https://git-lfs"]) {
        Err(Error::Unrecognised("the file is a Git LFS pointer, not heights; run `git lfs pull`".to_owned()))
    } else {
        Ok(())
    }
}

/// Whether the caller promises bare samples, whose first few could spell a short signature by chance.
fn is_headerless(name: &str, options: &Options) -> bool {
    options.sample_type.is_some() || matches!(extension(name).as_str(), "raw" | "r16" | "r32")
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn extension(path: &str) -> String {
    file_name(path).rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default()
}
