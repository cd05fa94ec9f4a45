//! Where files come from, and the parts of their paths.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

/// Anything that a file can be read from.
pub trait Source: Read + Seek {}

impl<T: Read + Seek> Source for T {}

/// A place that holds files, such as the disk or a game's pack. Paths part their folders with `/` or `\`.
pub trait Files: Send + Sync {
    /// Opens a file for reading. It need not be buffered, and is used only on the thread that opened it.
    fn open(&self, path: &str) -> io::Result<Box<dyn Source>>;

    /// Whether there is a file at `path`. A folder is not one.
    fn exists(&self, path: &str) -> bool;
}

/// The files of the operating system.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Files for Disk {
    fn open(&self, path: &str) -> io::Result<Box<dyn Source>> {
        Ok(Box::new(File::open(path)?))
    }

    fn exists(&self, path: &str) -> bool {
        Path::new(path).is_file()
    }
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Everything before the file's name.
pub(crate) fn folder(path: &str) -> &str {
    &path[..path.len() - file_name(path).len()]
}

/// In lower case.
pub(crate) fn extension(path: &str) -> String {
    file_name(path).rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default()
}

pub(crate) fn without_extension(path: &str) -> &str {
    file_name(path).rfind('.').map_or(path, |dot| &path[..folder(path).len() + dot])
}
