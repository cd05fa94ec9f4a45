//! Maps in pages, against plain arrays.

mod detail;
mod edits;
mod gpu;
mod maps;
mod queries;
mod shadows;
mod sources;
mod streaming;
