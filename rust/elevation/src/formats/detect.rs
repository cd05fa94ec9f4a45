//! Tells a file's format, and hands it to that format's reader.

use super::photo::Photo;
use super::{Context, Header, Input, Start, ascii, dted, exr, foreign, hgt, labelled, png, raw, tiff, xyz};
use crate::error::{Error, Result};
use crate::files::extension;
use crate::sample::SampleType;

pub(super) fn open(input: &mut Input, start: &Start, context: &mut Context) -> Result<Header> {
    let (head, length) = (start.head.as_slice(), start.length);
    match head {
        [] => Err(Error::Empty),
        [0x89, b'P', b'N', b'G', b'\r', b'\n', ..] => png::open(input, context),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => tiff::open(input, length, context),
        [0x76, 0x2f, 0x31, 0x01, ..] => exr::open(input, context),
        [0xff, 0xd8, 0xff, 0xc0..=0xc4 | 0xdb | 0xe0..=0xef | 0xfe, ..] => Photo::Jpeg.open(input, context),
        [b'R', b'I', b'F', b'F', a, b, c, d, b'W', b'E', b'B', b'P', ..] => {
            if length < u64::from(u32::from_le_bytes([*a, *b, *c, *d])) + 8 {
                return Err(Error::CutOff);
            }
            Photo::WebP.open(input, context)
        }
        [b'B', b'M', _, _, _, _, _, _, _, _, _, _, 0, 0, 12 | 40 | 52 | 56 | 108 | 124, 0, 0, 0, ..] => {
            Photo::Bmp.open(input, context)
        }
        _ if dted::has_signature(head) => dted::open(start, context),
        _ if ascii::has_signature(head) && extension(context.name) != "hdr" => ascii::open(input, length, context),
        _ => {
            foreign::refuse_stand_in(head)?;
            if !is_headerless(context) && !context.options.describes_raw() {
                foreign::refuse_by_signature(head)?;
            }
            match labelled::open(input, length, context)? {
                Some(header) => Ok(header),
                None => open_by_name(input, start, context),
            }
        }
    }
}

/// Whether the caller promises bare samples, whose first few could spell a short signature by chance.
pub(super) fn is_headerless(context: &Context) -> bool {
    context.options.sample_type.is_some() || matches!(extension(context.name).as_str(), "raw" | "r16" | "r32")
}

/// Opens a file that has no signature, or one too short to be trusted over its name.
fn open_by_name(input: &mut Input, start: &Start, context: &Context) -> Result<Header> {
    let (head, length) = (start.head.as_slice(), start.length);
    let mislabelled =
        |format| Err(Error::Unrecognised(format!("the file is named as {format}, but its content is not one")));
    let (extension, is_described) = (extension(context.name), context.options.describes_raw());
    if !is_described {
        foreign::refuse_by_extension(&extension)?;
    }
    match extension.as_str() {
        "hgt" => hgt::open(length, context),
        "raw" => raw::open(input, length, None, context),
        "r16" => raw::open(input, length, Some(SampleType::U16), context),
        "r32" => raw::open(input, length, Some(SampleType::F32), context),
        "tga" => Photo::Tga.open(input, context),
        _ if Photo::is_netpbm(head) && !is_described => Photo::Netpbm.open(input, context),
        _ if let Some(dialect) = xyz::Dialect::of(head).filter(|_| !is_described) => xyz::open(input, dialect, context),
        "asc" => ascii::open(input, length, context),
        "png" => mislabelled("a PNG"),
        "jpg" | "jpeg" => mislabelled("a JPEG"),
        "webp" => mislabelled("a WebP"),
        "tif" | "tiff" => mislabelled("a TIFF"),
        "exr" => mislabelled("an OpenEXR picture"),
        "zip" | "gz" => mislabelled("an archive"),
        _ if is_described => raw::open(input, length, None, context),
        "bmp" => mislabelled("a BMP"),
        "pgm" => mislabelled("a PGM"),
        "dt0" | "dt1" | "dt2" => mislabelled("a DTED tile"),
        "xyz" | "csv" => mislabelled("a list of points (x, y and height on each line, with no thousands separators)"),
        _ if labelled::EXTENSIONS.contains(&extension.as_str()) => Err(Error::Unrecognised(format!(
            "a .{extension} file needs the .hdr file that came with it, under the same name and in the same folder"
        ))),
        _ => open_by_length(input, start, context),
    }
}

fn open_by_length(input: &mut Input, start: &Start, context: &Context) -> Result<Header> {
    let length = start.length;
    if context.name.is_empty() {
        if hgt::is_tile_length(length) {
            return hgt::open(length, context);
        } else if let Some(sample_type) = raw::likely_sample_type(input, length)? {
            return raw::open(input, length, Some(sample_type), context);
        } else if Photo::may_be_tga(&start.head) {
            return Photo::Tga.open(input, context);
        }
    }
    Err(Error::Unrecognised(format!(
        "the {length} bytes are not PNG, JPEG, WebP, BMP, TGA, PGM, TIFF, EXR, SRTM, DTED, ESRI ASCII or XYZ text; for \
         headerless RAW, set the option `sample_type`"
    )))
}
