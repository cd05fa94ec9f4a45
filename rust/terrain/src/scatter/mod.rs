//! Things that grow on the ground: where they stand, and which of them are drawn or solid.
//!
//! A *place* is a local x and z counted from the map's centre, so neither the node's transform nor `origin_cell` moves
//! it. *Metres* are places and local heights times the node's scale. Saved games depend on every bit of the placing. So it
//! uses only arithmetic that IEEE 754 fixes, and no constant or order of operations in it may change.

mod area;
mod batches;
mod edits;
mod field;
mod footing;
mod pattern;
mod rules;
mod site;
mod solids;
mod stream;

pub use area::Area;
pub use batches::{Audience, Batch, Levels, Part};
pub use edits::{Added, Dab, Edits};
pub use field::{Field, Instance};
pub use rules::Rules;
pub use site::Site;
pub use solids::{MOST_SOLID, Solids, shape_transform};
pub use stream::{MOST_DRAWN, Stream};
