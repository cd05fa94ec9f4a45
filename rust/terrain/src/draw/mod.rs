//! Drawing, short of the engine: whom detail follows, which patches show, and which pages the GPU should hold.

mod bounds;
mod detail;
mod layout;
mod marks;
mod meshes;
mod page_table;
mod plan;
mod residency;
mod shadows;
mod texels;
mod tile;
mod view;
mod wishes;

pub use bounds::FetchedBounds;
pub use detail::{Detail, Eye, Lens, Projection};
pub use layout::{TextureLayout, TextureLimits};
pub use marks::MarkUploads;
pub use meshes::{bake, build_meshes};
pub use page_table::PageTable;
pub use plan::Plan;
pub use residency::{Residency, Uploads};
pub use shadows::ShadowBatch;
pub use texels::Texels;
pub use tile::Pictures;
pub use view::View;
pub use wishes::Needs;
