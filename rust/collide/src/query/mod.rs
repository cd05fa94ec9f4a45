//! The queries. Each tests whole nodes in single precision, erring towards a hit, and settles doubts in double.

mod best_first;
mod cursor;
mod heap;
mod nearest;
mod overlap;
mod pairs;
mod ray;
mod ray_hits;
mod stack;
mod sweep;

pub use cursor::{Cursor, Query};
pub use nearest::{Nearest, Neighbor, Vicinity};
pub use overlap::Overlapping;
pub use pairs::Pairs;
pub use ray::Ray;
pub use ray_hits::{RayHit, RayHits};

/// Levels that a walk keeps without allocating. A built tree of this height holds billions of objects.
const INLINE_DEPTH: usize = 8;
