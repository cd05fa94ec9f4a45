//! The promises of the level of detail, over random maps, settings and cameras.

mod culling;
mod meshes;
mod scenes;
mod selection;
mod tiles;
