//! Maps in pages, against plain arrays.

mod brushes;
mod detail;
mod edits;
mod gpu;
mod history;
mod layers;
mod maps;
mod queries;
mod scatter;
mod shadows;
mod sources;
mod streaming;
mod tools;
