//! Ground that is made from another map, and follows its edits.

use std::cell::RefCell;
use std::sync::Arc;

use glam::{DVec2, UVec2};
use quadland_cdlod::internal::Ground;
use quadland_cdlod::{HeightRange, Heightfield, SampleRect};

use super::{FaultLog, Formula, Heights, Nature, Refinement, Source, assemble};
use crate::error::require;
use crate::store::joined;
use crate::{Change, Error, Lattice, Map, PageKey, Pyramid, Snapshot};

/// Reading goes down the whole chain, on a stack of bounded size.
const MOST_BASES: usize = 32;

const MOST_FACTOR: u32 = 64;
const MOST_ROUGHNESS: f32 = 16.0;

/// How one map shows another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum View {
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
            View::Crop(rect) => (rect.start.as_dvec2(), 1.0),
            View::Refined(refinement) => (DVec2::ZERO, 1.0 / refinement.factor as f32),
        };
        let (range, faults) = (view.range(&seen, pyramid.rect()), Arc::new(faults));
        let source = Derived { base: base.clone(), seen: Arc::clone(&seen), base_size, view, pyramid, range, faults };
        let location = seen.location().map(|location| location.resampled(first, step.into()));
        let contents = Self::of_source(Arc::new(source)).with_cell_size(seen.cell_size() * step)?;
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
            Self::Crop(crop) => base.range_in(SampleRect::new(crop.start + rect.start, rect.size())),
            Self::Refined(refinement) => Some(refinement.bounds(base.range())),
        }
    }

    /// The samples that some of the base's bear on. They may reach outside the map.
    fn shown(self, rect: SampleRect) -> SampleRect {
        match self {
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
}

impl Formula for Derived {
    fn read(&self, lattice: Lattice) -> Heights {
        if self.is_broken() {
            let fault = "the map that this one is made from has changed its size; make this one again";
            return self.faults.heights_or_holes(Err(fault), lattice.area());
        }
        match self.view {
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
            View::Crop(_) => self.view.range(&self.seen, corners),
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

    fn base(&self) -> Option<&Map> {
        Some(&self.base)
    }

    fn is_behind(&self) -> bool {
        self.base.snapshot().version() != self.seen.version()
    }

    fn caught_up(&self) -> Option<(Arc<dyn Source>, Vec<SampleRect>)> {
        let seen = self.base.snapshot();
        let all = self.pyramid.rect();
        let (changed, range) = match seen.change_since(Some(self.seen.version())) {
            Change::Nothing => return None,
            Change::Regions(regions) => {
                let shown = regions.into_iter().map(|rect| self.view.shown(rect).intersection(all));
                let changed: Vec<_> = shown.filter(|rect| !rect.is_empty()).collect();
                let range = changed.iter().map(|&rect| self.view.range(&seen, rect)).fold(self.range, joined);
                (changed, range)
            }
            Change::Everything => (vec![all], self.view.range(&seen, all)),
        };
        Some((Arc::new(Self { range, seen, ..self.clone() }), changed))
    }
}
