//! The queries. Each tests whole nodes in single precision, erring towards a hit, and settles doubts in double.

mod batch;
mod best_first;
mod cursor;
mod heap;
mod limit;
mod nearest;
mod overlap;
mod pairs;
mod ray;
mod ray_hits;
mod stack;

pub use batch::Groups;
pub use cursor::{Cursor, Query};
pub use limit::Limit;
pub use nearest::{Nearest, Neighbor, Vicinity};
pub use overlap::Overlapping;
pub use pairs::Pairs;
pub use ray::Ray;
pub use ray_hits::{RayHit, RayHits};

/// Levels that a walk keeps without allocating. A built tree of this height holds billions of objects.
const INLINE_DEPTH: usize = 8;
