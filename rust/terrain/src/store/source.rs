//! What a map asks of whatever its pages come from.

use std::sync::Arc;

use glam::UVec2;
use quadland_cdlod::{HeightRange, SampleRect};

use crate::lattice::paste;
use crate::{Channel, Error, Lattice, Map, PageKey, Pyramid, Snapshot};

/// Heights row by row, each within [`Heightfield::MAX_HEIGHT`](quadland_cdlod::Heightfield::MAX_HEIGHT) or NaN.
#[derive(Clone, Debug)]
pub struct Heights {
    /// Those that could not be had are holes.
    pub values: Vec<f32>,
    /// Why some could not be had.
    pub fault: Option<Arc<str>>,
}

impl From<Vec<f32>> for Heights {
    fn from(values: Vec<f32>) -> Self {
        Self { values, fault: None }
    }
}

impl Heights {
    /// The heights, unless a fault has made holes of some. Whatever is saved must ask for this.
    pub fn sound(self) -> Result<Vec<f32>, Error> {
        self.fault.map_or(Ok(self.values), |fault| Err(Error::Other(fault.to_string())))
    }
}

/// What the rest of the crate must know of a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Nature {
    /// Whether its heights are worked out, and not stored.
    pub is_computed: bool,
    /// Whether one range is all that is known of a page before it is fetched.
    pub has_only_a_stated_range: bool,
    /// Whether its range is that of its ground, and not just a bound.
    pub has_an_exact_range: bool,
    /// Whether our own threads may read it.
    pub suits_workers: bool,
}

impl Nature {
    pub(crate) const STORED: Self =
        Self { is_computed: false, has_only_a_stated_range: false, has_an_exact_range: true, suits_workers: true };
    pub(crate) const GENERATED: Self =
        Self { is_computed: true, has_only_a_stated_range: true, has_an_exact_range: false, suits_workers: true };
}

/// Gives the same heights whenever, and on whichever thread, it is asked.
pub(crate) trait Source: std::any::Any + Send + Sync {
    fn pyramid(&self) -> Pyramid;

    fn nature(&self) -> Nature;

    /// Holds all its ground. `None` if it has none.
    fn range(&self) -> Option<HeightRange>;

    /// Holds the ground of a full-detail page.
    fn page_range(&self, _index: UVec2) -> Option<HeightRange> {
        self.range()
    }

    /// The heights of [`Pyramid::window`].
    fn read_page(&self, key: PageKey) -> Heights;

    /// Itself, if a few samples cost much less than their page.
    fn as_formula(&self) -> Option<&dyn Formula> {
        None
    }

    /// Whether a channel of marks may have any.
    fn has_marks(&self, _channel: Channel) -> bool {
        false
    }

    /// The words of a channel of marks on a lattice, or `None` where there are none.
    fn marks(&self, _channel: Channel, _lattice: Lattice) -> Option<Vec<u32>> {
        None
    }

    /// Rectangles that hold all of a channel's marks.
    fn marked_areas(&self, _channel: Channel) -> Vec<SampleRect> {
        Vec::new()
    }

    /// Its [`Snapshot::identity`], if that must not follow its heights.
    fn identity(&self) -> Option<u64> {
        None
    }

    /// The map that it shows unchanged.
    fn mirrored(&self) -> Option<&Snapshot> {
        None
    }

    /// The map that it is made from.
    fn base(&self) -> Option<&Map> {
        None
    }

    /// Whether its base has changed.
    fn is_behind(&self) -> bool {
        false
    }

    /// The source for its base as that is now, and the samples that may differ. `None` if it is not behind.
    fn caught_up(&self) -> Option<(Arc<dyn Source>, Vec<SampleRect>)> {
        None
    }
}

/// Works out any samples of a map.
pub(crate) trait Formula {
    fn read(&self, lattice: Lattice) -> Heights;
}

/// A page's window, from its lattices.
pub(crate) fn assemble(pyramid: Pyramid, key: PageKey, read: impl Fn(Lattice) -> Heights) -> Heights {
    let window = pyramid.window(key);
    let mut whole = Heights::from(Vec::new());
    for (lattice, places) in pyramid.lattices(key) {
        let part = read(lattice);
        if places.size() == window.size() {
            return part;
        }
        whole.values.resize(window.area(), 0.0);
        paste(&mut whole.values, window.size().x, places, &part.values);
        whole.fault = whole.fault.or(part.fault);
    }
    whole
}
