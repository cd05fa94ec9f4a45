//! Why a file could not be read or written.

use std::io;

use super::header::VERSION;
use crate::PageKey;

/// Why a `.qland` file could not be read or written. The caller adds its name to the message.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is some other kind of file.
    #[error("it is not a .qland file")]
    NotQland,
    /// It is shorter than it was written.
    #[error("the file is cut off; copy or download it again")]
    CutOff,
    /// The part that is named fails its checksum, or breaks the format's rules.
    #[error("the file is damaged in {0}")]
    Damaged(String),
    /// It has this version of the format.
    #[error("the file has format {0}, and this version of Quadland reads up to {VERSION}; update the addon")]
    NewerVersion(u32),
    /// It is no longer the file that was opened.
    #[error("the file was replaced while it was open; load it again")]
    Replaced,
    /// The map or its description is past a limit.
    #[error("{what} is too large: it has {found} {unit}, and a .qland file holds at most {limit}")]
    TooLarge {
        /// The map, its location or its notes.
        what: &'static str,
        /// What is counted.
        unit: &'static str,
        /// How many it has.
        found: u64,
        /// How many it may have.
        limit: u64,
    },
    /// An argument breaks the rule that is stated.
    #[error("{0}")]
    Invalid(String),
    /// The heights to be written could not be had, or were not valid.
    #[error("{0}")]
    Source(String),
    /// [`Progress::cancel`](crate::Progress::cancel) stopped the writing.
    #[error("it was cancelled")]
    Cancelled,
}

impl Error {
    pub(super) fn damaged_page(key: PageKey) -> Self {
        Self::Damaged(format!("page {} of level {}", key.index, key.level))
    }
}
