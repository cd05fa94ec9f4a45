//! Continuous distance-dependent level of detail (CDLOD) for heightfields.
//!
//! A [`Cdlod`] cuts a map into small squares near the camera and large ones far from it. Every square is drawn with the
//! same grid, whose vertices slide onto the next coarser grid as they recede, so nothing pops and no seam opens.
//!
//! ```
//! use glam::{UVec2, Vec3};
//! use quadland_cdlod::{Cdlod, CdlodConfig, Heightfield, Region, Viewer};
//!
//! let elevation = Heightfield::from_noise(UVec2::splat(257), 7)?;
//! let (region, origin) = (Region::of(&elevation), Vec3::ZERO);
//! // Over column 20 and row 30, two cells from the ground. `Cdlod::camera_at` makes one from a position.
//! let camera = Viewer::new([20.0, 30.0].into(), 2.0).into();
//!
//! let cdlod = Cdlod::new(region, CdlodConfig::default());
//! let nodes = cdlod.select(camera);
//! let patches = cdlod.build_meshes(camera, &elevation, origin, 1.0);
//!
//! assert_eq!(nodes.len(), patches.len());
//! assert_eq!((nodes[0].level, nodes[0].morph), (0, 0.0));
//! # Ok::<(), quadland_cdlod::HeightfieldError>(())
//! ```
//!
//! A [`Heightfield`] holds the samples, and answers height and ray queries on the full-detail surface.

#![forbid(unsafe_code)]

mod lod;
mod surface;
mod workers;

pub use lod::{Camera, Cdlod, CdlodConfig, Patch, PatchMesh, Region, Viewer, grid_indices};
#[doc(hidden)]
pub use lod::{Frustum, TileLayout};
pub use surface::{BakedMesh, HeightRange, Heightfield, HeightfieldError, SampleRect, Surface, SurfaceHit};
#[doc(hidden)]
pub use workers::{stop_workers, with_workers};

/// What lets ground in pages share this crate's algorithms. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::lod::marked_height;
    pub use crate::surface::{Bounds, BoundsTree, Frame, Ground, Samples, bake, fill_stand_ins};
    pub use crate::workers::STACK_BYTES;
}
