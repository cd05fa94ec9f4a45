//! Runs the Rust samples of the manual as doc tests. They live here because this crate sees all that they use.

#[doc = include_str!("../../../docs/collisions.md")]
struct Collisions;

#[doc = include_str!("../../../docs/heightmaps.md")]
struct Heightmaps;

#[doc = include_str!("../../../docs/terrain.md")]
struct Terrain;

#[doc = include_str!("../../../docs/trees.md")]
struct Trees;
