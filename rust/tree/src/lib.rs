//! Region trees in two and three dimensions.
//!
//! A [`Tree`] divides a square or a cube into ever smaller cells. Points are arrays, or anything that converts to one,
//! such as glam's vectors.
//!
//! ```
//! use glam::Vec2;
//! use quadland_tree::{Limits, QuadTree};
//!
//! let mut tree = QuadTree::new(Vec2::ZERO, 512.0)?;
//! tree.split_where(Limits::depth(5), |cell| cell.contains(Vec2::new(100.0, 30.0)))?;
//!
//! let leaf = tree.leaf_at(Vec2::new(100.0, 30.0)).unwrap();
//! assert_eq!(tree.bounds(leaf).span, 16.0);
//! assert_eq!(tree.leaf_neighbors(leaf, [1, 0]).count(), 1);
//! # Ok::<(), quadland_tree::Error>(())
//! ```
//!
//! Each leaf has a value: 0 is empty, and any other is solid. [`Tree::fill`] sets them, and [`Tree::raycast`],
//! [`Tree::find_path`], [`QuadTree::outline`] and [`OcTree::faces`] go by them.
//!
//! Cells are closed boxes, and a point on an inner border belongs to the lower cell. A child's index is `2x + y` in 2D
//! and `4y + 2x + z` in 3D. Lists are in pre-order unless stated.

#![forbid(unsafe_code)]

mod adjacency;
mod balance;
mod border;
mod bounds;
mod bytes;
mod cell;
mod error;
mod fill;
mod links;
mod neighbors;
mod path;
mod picture;
mod points;
mod query;
mod raster;
mod ray;
mod raycast;
mod split;
mod tree;
mod values;
mod walk;
mod z_order;

pub use bounds::{Bounds, Region};
pub use cell::{Cell, DEPTH_LIMIT};
pub use error::Error;
#[doc(hidden)]
pub use fill::Stencil;
pub use fill::{Ball, Polygon, Shape};
pub use links::Links;
pub use picture::{Picture, Pixels};
pub use query::Layer;
pub use raycast::Hit;
pub use split::Limits;
pub use tree::Tree;
pub use walk::Cursor;
#[doc(hidden)]
pub use z_order::ZCell;

/// A tree of squares, each a leaf or split in four.
pub type QuadTree = Tree<2>;

/// A tree of cubes, each a leaf or split in eight.
pub type OcTree = Tree<3>;
