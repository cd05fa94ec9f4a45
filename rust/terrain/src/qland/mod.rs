//! The `.qland` file, which holds a map of any size as pages on every level. `docs/qland-format.md` gives its bytes.

mod coarsen;
mod codec;
mod error;
mod header;
mod index;
mod range;
mod reader;
mod writer;

pub use error::Error;
pub use header::{Description, MAX_SAMPLES, MAX_TEXT_BYTES};
pub use reader::{Opener, PagedFile, ReadSeek};
pub use writer::write;
pub(crate) use writer::{check_cancelled, draft_beside};
