//! Why a file could not be read.

use std::fmt::Display;
use std::io;

use crate::{MAX_SAMPLES, MAX_SIDE};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file could not be read. The message gives the cause, and is meant to follow the file's path.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system could not read the file.
    #[error("{0}")]
    Io(io::Error),
    /// The temporary file that holds a large file's heights could not be written or read.
    #[error("its heights cannot be kept in a temporary file: {0}")]
    Scratch(io::Error),
    /// The file has no bytes.
    #[error("the file is empty")]
    Empty,
    /// The file ends before its last sample.
    #[error("the file is cut off: it ends before its data does")]
    CutOff,
    /// The content is in no known format, or not in the one that the name promises.
    #[error("{0}")]
    Unrecognised(String),
    /// The file breaks the rules of its format.
    #[error("the file is damaged: {0}")]
    Damaged(String),
    /// The file is valid, but in a form that is not read.
    #[error("{0} is not supported")]
    Unsupported(String),
    /// The header claims more than [`MAX_SAMPLES`] or [`MAX_SIDE`].
    #[error("{0} x {1} samples is too large: the limit is {MAX_SAMPLES} in all, and {MAX_SIDE} a side")]
    TooLarge(u64, u64),
    /// There are fewer than two columns or rows.
    #[error("{0} x {1} samples is too small: a heightmap needs at least 2 x 2")]
    TooSmall(u64, u64),
    /// The heights do not fit in memory.
    #[error("there is not enough memory for {0} x {1} samples")]
    OutOfMemory(u64, u64),
    /// A picture that is read as grey has colours.
    #[error(
        "the picture is in colour, not grey; if its colours encode heights, set the option `encoding` to \"terrarium\" \
         or \"terrain_rgb\""
    )]
    Color,
    /// The length of a headerless file does not match its size.
    #[error("{0}")]
    WrongLength(String),
    /// An option has a value that cannot be used, at all or on this file.
    #[error("the option `{name}` {rule}")]
    InvalidOption {
        /// The field of [`Options`](crate::Options).
        name: &'static str,
        /// What it must be.
        rule: String,
    },
    /// There is nothing to fill the missing samples from.
    #[error("every sample is missing (nodata)")]
    AllMissing,
    /// The file is no longer the one that was opened.
    #[error("the file has changed since it was opened")]
    Changed,
    /// The files do not make one map.
    #[error("{0}")]
    Unjoinable(String),
    /// The fault is in one of several files.
    #[error("\"{path}\": {cause}")]
    InFile {
        /// That file.
        path: String,
        /// What is wrong with it.
        cause: Box<Error>,
    },
}

impl Error {
    pub(crate) fn damaged(cause: impl Display) -> Self {
        Self::Damaged(cause.to_string())
    }

    pub(crate) fn in_file(self, path: &str) -> Self {
        Self::InFile { path: path.to_owned(), cause: Box::new(self) }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::CutOff,
            // Decompressors report bad data through `Read`.
            io::ErrorKind::InvalidData | io::ErrorKind::InvalidInput | io::ErrorKind::Other => Self::damaged(error),
            _ => Self::Io(error),
        }
    }
}
