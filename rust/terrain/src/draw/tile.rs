//! One page, made ready for the GPU.

use quadland_cdlod::TileLayout;
use quadland_cdlod::internal::BoundsTree;
use zerocopy::FromBytes;

use super::{Texels, marks};
use crate::{PAGE_SIDE, PageKey, Snapshot};

/// The two pictures of a layer, as [`TileLayout`] describes them.
pub struct Pictures<T> {
    /// The samples.
    pub heights: T,
    /// Their slopes, with mipmaps.
    pub slopes: T,
}

/// What is remembered of a page while the GPU has it.
pub(super) struct Summary {
    pub stamp: u64,
    pub has_holes: bool,
    /// `None` for a whole map, which has a better one.
    pub tree: Option<BoundsTree>,
}

/// A page that the GPU has.
pub(super) struct Resident {
    pub layer: u32,
    pub easing: u32,
    /// The last round of wishes that named it.
    pub wished: u64,
    pub summary: Summary,
}

pub(super) struct Tile<T> {
    pub pictures: Pictures<T>,
    pub marks: [Option<T>; 2],
    pub summary: Summary,
}

impl<T: Texels> Tile<T> {
    /// Fetches the page if it must.
    pub fn new(map: &Snapshot, layout: TileLayout, key: PageKey) -> Self {
        let [mut heights, mut slopes] = [layout.height_bytes(), layout.slope_bytes()].map(T::with_len);
        let summary = write(map, layout, key, heights.bytes_mut(), slopes.bytes_mut());
        Self { pictures: Pictures { heights, slopes }, marks: marks::pictures(map, key), summary }
    }
}

fn write(map: &Snapshot, layout: TileLayout, key: PageKey, heights: &mut [u8], slopes: &mut [u8]) -> Summary {
    let (held, corners) = (map.pyramid().window(key), map.pyramid().corners(key));
    let (marked, _) = <[f32]>::mut_from_prefix_with_elems(heights, held.area()).expect("a window fits its picture");
    let has_holes = map.read_marked_window(key, marked);
    let tree = (!map.is_whole()).then(|| BoundsTree::within(marked, held.size().x, corners.relative_to(held.start)));
    layout.complete(held, key.index * PAGE_SIDE, heights, slopes);
    Summary { stamp: map.stamp(key), has_holes, tree }
}
