//! The files that lie beside a map and describe it: their names, and their text.

pub(crate) mod gdal_xml;

use std::borrow::Cow;
use std::io::Read;

use crate::error::Result;
use crate::files::{extension, without_extension};

/// Room for the mask of a very large map.
const MOST_BYTES: u64 = 64 << 20;

/// Every file that may count for the map at `path`, with its extension in lower case.
pub(crate) fn possible_paths(path: &str) -> Vec<String> {
    let siblings = world_file_extensions(path).into_iter().chain(["prj", "hdr"].map(String::from));
    let appendices = ["aux.xml", "msk", "hdr"].map(|extension| format!("{path}.{extension}"));
    siblings.map(|extension| format!("{}.{extension}", without_extension(path))).chain(appendices).collect()
}

pub(crate) fn read(file: &mut dyn Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(MOST_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(crate) fn text(file: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(file).0
}

/// For a `.tif`, they are `.tfw`, `.tifw` and `.wld`.
pub(crate) fn world_file_extensions(path: &str) -> Vec<String> {
    let extension = extension(path);
    let short = extension.chars().next().zip(extension.chars().last()).map(|(first, last)| format!("{first}{last}w"));
    short.into_iter().chain([format!("{extension}w"), "wld".to_owned()]).collect()
}
