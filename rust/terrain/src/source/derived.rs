//! Ground that is made from another map, and follows its edits.

use std::cell::RefCell;
use std::sync::Arc;

use glam::{BVec2, DVec2, UVec2};
use quadland_cdlod::internal::Ground;
use quadland_cdlod::{HeightRange, Heightfield, SampleRect};
use twox_hash::XxHash3_64;

use super::{FaultLog, Formula, Heights, Nature, Refinement, Source, assemble};
use crate::edit::colors::blended;
use crate::error::require;
use crate::lattice::index_in;
use crate::store::joined;
use crate::{Change, Channel, Error, Lattice, Map, PageKey, Pyramid, Snapshot};

/// Reading goes down the whole chain, on a stack of bounded size.
const MOST_BASES: usize = 32;

const MOST_FACTOR: u32 = 64;
const MOST_ROUGHNESS: f32 = 16.0;

/// How one map shows another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum View {
    /// All of it, as it is.
    Same,
    /// These of its samples.
    Crop(SampleRect),
    /// All of it, with smaller cells.
    Refined(Refinement),
}

#[derive(Clone)]
struct Derived {
    base: Map,
    seen: Arc<Snapshot>,
    /// The size that the base must keep.
    base_size: UVec2,
    view: View,
    pyramid: Pyramid,
    range: Option<HeightRange>,
    faults: Arc<FaultLog>,
}

impl Snapshot {
    /// Ground that is worked out from `base` as it is needed. `faults` hears if that changes its size.
    pub fn of_view(base: &Map, view: View, faults: FaultLog) -> Result<Self, Error> {
        let seen = base.snapshot();
        require!(
            seen.bases().count() < MOST_BASES,
            "the map is made from a chain of {MOST_BASES} others, which is the most"
        );
        let (base_size, pyramid) = (seen.size(), view.pyramid(seen.size())?);
        let (first, step) = match view {
            View::Same => (DVec2::ZERO, 1.0),
            View::Crop(rect) => (rect.start.as_dvec2(), 1.0),
            View::Refined(refinement) => (DVec2::ZERO, 1.0 / refinement.factor as f32),
        };
        let (range, faults) = (view.range(&seen, pyramid.rect()), Arc::new(faults));
        let source = Derived { base: base.clone(), seen: Arc::clone(&seen), base_size, view, pyramid, range, faults };
        let location = seen.location().map(|location| location.resampled(first, step.into()));
        let contents = Self::of_source(Arc::new(source)).with_cell_size(seen.cell_size() * step)?;
        let contents = if view == View::Same { contents.with_twin(&seen) } else { contents };
        Ok(contents.with_location(location).with_original_range(seen.original_range()))
    }
}

impl Refinement {
    /// Whether its settings are within their limits.
    pub fn check(self) -> Result<(), Error> {
        let Self { factor, roughness, .. } = self;
        require!(
            factor.is_power_of_two() && factor <= MOST_FACTOR,
            "factor is {factor}; ground is refined by a power of two, from 1 to {MOST_FACTOR}"
        );
        require!(
            (0.0..=MOST_ROUGHNESS).contains(&roughness),
            "roughness is {roughness}; it must be from 0 to {MOST_ROUGHNESS}"
        );
        Ok(())
    }
}

impl View {
    /// The levels and pages of this view of a map of `base_size`, or why there can be none.
    pub fn pyramid(self, base_size: UVec2) -> Result<Pyramid, Error> {
        let size = match self {
            Self::Same => base_size,
            Self::Crop(rect) => {
                require!(
                    rect.end.cmple(base_size).all() && rect.size().min_element() >= 2,
                    "rect is {} x {} at ({}, {}); it must hold at least 2 x 2 of the map's {} x {} samples, and no others",
                    rect.size().x,
                    rect.size().y,
                    rect.start.x,
                    rect.start.y,
                    base_size.x,
                    base_size.y
                );
                rect.size()
            }
            Self::Refined(refinement) => refinement.check().map(|()| (base_size - 1) * refinement.factor + 1)?,
        };
        Pyramid::new(size).ok_or(Error::Size(size))
    }

    /// A range that holds some of the view's own samples.
    fn range(self, base: &Snapshot, rect: SampleRect) -> Option<HeightRange> {
        match self {
            Self::Same => base.range_in(rect),
            Self::Crop(crop) => base.range_in(SampleRect::new(crop.start + rect.start, rect.size())),
            Self::Refined(refinement) => Some(refinement.bounds(base.range())),
        }
    }

    /// The samples that some of the base's bear on. They may reach outside the map.
    fn shown(self, rect: SampleRect) -> SampleRect {
        match self {
            Self::Same => rect,
            Self::Crop(crop) => rect.intersection(crop).relative_to(crop.start),
            Self::Refined(Refinement { factor, .. }) => {
                let near = rect.grown(Refinement::REACH + 1);
                SampleRect { start: near.start * factor, end: near.end * factor }
            }
        }
    }
}

impl Derived {
    fn is_broken(&self) -> bool {
        self.seen.size() != self.base_size
    }

    /// Its samples that some of the base's bear on.
    fn shown(&self, rects: Vec<SampleRect>) -> Vec<SampleRect> {
        let shown = rects.into_iter().map(|rect| self.view.shown(rect).intersection(self.pyramid.rect()));
        shown.filter(|rect| !rect.is_empty()).collect()
    }
}

impl Formula for Derived {
    fn read(&self, lattice: Lattice) -> Heights {
        if self.is_broken() {
            let fault = "the map that this one is made from has changed its size; restore that, or make this one anew";
            return self.faults.heights_or_holes(Err(fault), lattice.area());
        }
        match self.view {
            View::Same => self.seen.read(lattice),
            View::Crop(rect) => self.seen.read(Lattice { first: rect.start + lattice.first, ..lattice }),
            View::Refined(refinement) => {
                let fault = RefCell::new(None);
                let mut values = refinement.read(lattice, self.base_size, |originals| {
                    let heights = self.seen.read(originals);
                    fault.replace_with(|earlier| earlier.take().or(heights.fault));
                    heights.values
                });
                let most = Heightfield::MAX_HEIGHT;
                values.iter_mut().for_each(|height| *height = height.clamp(-most, most));
                Heights { values, fault: fault.into_inner() }
            }
        }
    }
}

impl Source for Derived {
    fn pyramid(&self) -> Pyramid {
        self.pyramid
    }

    fn nature(&self) -> Nature {
        let base = self.seen.nature();
        Nature {
            is_computed: base.is_computed || matches!(self.view, View::Refined(_)),
            has_an_exact_range: false,
            ..base
        }
    }

    fn range(&self) -> Option<HeightRange> {
        self.range
    }

    fn page_range(&self, index: UVec2) -> Option<HeightRange> {
        let corners = self.pyramid.corners(PageKey::finest(index));
        match self.view {
            _ if self.is_broken() => None,
            View::Same | View::Crop(_) => self.view.range(&self.seen, corners),
            View::Refined(refinement) => {
                let cells =
                    SampleRect { start: corners.start / refinement.factor, end: corners.end / refinement.factor + 1 };
                Some(refinement.bounds(self.seen.close_range_in(cells.grown(Refinement::REACH))?))
            }
        }
    }

    fn read_page(&self, key: PageKey) -> Heights {
        assemble(self.pyramid, key, |lattice| self.read(lattice))
    }

    fn as_formula(&self) -> Option<&dyn Formula> {
        Some(self)
    }

    fn has_marks(&self, channel: Channel) -> bool {
        // The heights between a refined map's original samples were never its base's.
        let is_shown = channel != Channel::Buried || !matches!(self.view, View::Refined(_));
        is_shown && !self.is_broken() && self.seen.has_marks(channel)
    }

    fn marks(&self, channel: Channel, lattice: Lattice) -> Option<Vec<u32>> {
        match self.view {
            _ if !self.has_marks(channel) => None,
            View::Same => self.seen.mark_words(channel, lattice),
            View::Crop(rect) => self.seen.mark_words(channel, Lattice { first: rect.start + lattice.first, ..lattice }),
            View::Refined(Refinement { factor, .. }) => enlarged_marks(&self.seen, channel, lattice, factor),
        }
    }

    fn marked_areas(&self, channel: Channel) -> Vec<SampleRect> {
        let areas = if self.has_marks(channel) { self.seen.marked_areas(channel) } else { Vec::new() };
        self.shown(areas)
    }

    fn identity(&self) -> Option<u64> {
        let settings = match self.view {
            View::Same => return Some(self.seen.identity()),
            View::Crop(rect) => [0, rect.start.x.into(), rect.start.y.into()],
            View::Refined(Refinement { factor, roughness, seed }) => [factor.into(), roughness.to_bits().into(), seed],
        };
        Some(XxHash3_64::oneshot_with_seed(self.seen.identity(), settings.map(u64::to_le_bytes).as_flattened()))
    }

    fn mirrored(&self) -> Option<&Snapshot> {
        (self.view == View::Same && !self.is_broken()).then_some(&self.seen)
    }

    fn base(&self) -> Option<&Map> {
        Some(&self.base)
    }

    fn is_behind(&self) -> bool {
        let now = self.base.snapshot();
        now.version() != self.seen.version() || now.cell_size() != self.seen.cell_size()
    }

    fn caught_up(&self) -> Option<(Arc<dyn Source>, Vec<SampleRect>)> {
        let seen = self.base.snapshot();
        let all = self.pyramid.rect();
        let (changed, range) = match seen.change_since(Some(self.seen.version())) {
            Change::Nothing if seen.cell_size() == self.seen.cell_size() => return None,
            Change::Nothing => (Vec::new(), self.range),
            Change::Regions(regions) => {
                let changed = self.shown(regions);
                let range = changed.iter().map(|&rect| self.view.range(&seen, rect)).fold(self.range, joined);
                (changed, range)
            }
            Change::Everything => (vec![all], self.view.range(&seen, all)),
        };
        Some((Arc::new(Self { range, seen, ..self.clone() }), changed))
    }
}

/// The marks of `base` on a lattice of samples that are `factor` times closer.
fn enlarged_marks(base: &Snapshot, channel: Channel, lattice: Lattice, factor: u32) -> Option<Vec<u32>> {
    let first = lattice.first / factor;
    if lattice.step >= factor {
        return base.mark_words(channel, Lattice { first, step: lattice.step / factor, ..lattice });
    }
    let last = (lattice.last() / factor + 1).min(base.size() - 1);
    let rect = SampleRect { start: first, end: last + 1 };
    let words = base.mark_words(channel, Lattice::over(rect))?;
    let blend = |sample: UVec2| {
        let corner = |is_far: BVec2| {
            let at = (sample / factor + UVec2::from(is_far)).min(last);
            let parts = UVec2::select(is_far, sample % factor, factor - sample % factor);
            (words[index_in(rect, at)], parts.element_product())
        };
        let corners = [BVec2::FALSE, BVec2::new(true, false), BVec2::new(false, true), BVec2::TRUE];
        blended(channel, corners.map(corner), factor * factor)
    };
    Some(lattice.samples().map(blend).collect())
}
