//! Region trees.
//!
//! Cells live in an arena, and get an engine object when a script first sees them. Everything here is generic over the
//! dimension but `classes`, whose macros put the two sets of engine classes on it.
//!
//! Two rules keep threads and re-entrant scripts safe. No script runs, and so no cell object is dropped, while an arena
//! is locked. And an arena's lock is taken before a seat's, never after.

mod arena;
mod arguments;
mod classes;
mod edit;
mod handle;
mod image;
mod load;
mod objects;
mod outline;
mod query;
mod save;
mod seat;
mod space;
