//! The queries. Each tests whole nodes in single precision, erring towards a hit, and settles doubts in double.

mod batch;
mod best_first;
mod cone;
mod corridor;
mod course;
mod cursor;
mod first;
mod heap;
mod keys;
mod limit;
mod nearest;
mod overlap;
mod pairs;
mod planes;
mod ray;
mod ray_hits;
mod region;
mod shape_cast;
mod stack;

pub use batch::Groups;
pub use best_first::Metric;
pub use cone::Cone;
pub use corridor::Corridor;
pub use course::RayHit;
pub use cursor::{Cursor, Query, Resumable};
pub use limit::Limit;
pub use nearest::{Nearest, Neighbor, Vicinity};
pub use overlap::Overlapping;
pub use pairs::Pairs;
pub use planes::Planes;
pub use ray::Ray;
pub use ray_hits::RayHits;
pub use region::{Reach, Region};
