//! Making the contents of a new map.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{UVec2, Vec2};
use quadland_cdlod::internal::Ground;
use quadland_cdlod::{HeightRange, Heightfield, SampleRect};
use quadland_elevation::Location;

use super::fetched::FetchedPages;
use super::journal::Journal;
use super::snapshot::Pages;
use super::source::Source;
use super::whole::WholePages;
use super::{DEFAULT_BUDGET, Edits, Patch, Snapshot};
use crate::lattice::cut;
use crate::{Error, PageKey, Pyramid};

impl Snapshot {
    /// Ground that is all in memory, from its heights row by row. Cells are 1 x 1.
    pub fn of_heights<'a>(size: UVec2, heights: impl Into<Cow<'a, [f32]>>) -> Result<Self, Error> {
        let pages = WholePages::new(size, heights.into())?;
        Ok(Self::of_pages(Pyramid::new(size).ok_or(Error::Size(size))?, Pages::Whole(pages)))
    }

    /// Ground that is fetched as it is needed. Cells are 1 x 1.
    pub(crate) fn of_source(source: Arc<dyn Source>) -> Self {
        Self::of_pages(source.pyramid(), Pages::Fetched(FetchedPages::new(source, Edits::default(), DEFAULT_BUDGET)))
    }

    /// The same ground, all in memory. It fails where a page cannot be fetched.
    pub fn into_whole(self) -> Result<Self, Error> {
        Heightfield::check_size(self.size())?;
        let solid_page = |corners: SampleRect| {
            let key = PageKey::over(corners.start, 0);
            let (window, held) = (self.passing_window(key.index), self.pyramid.window(key));
            let heights = cut(&window.values, held.size().x, corners.relative_to(held.start));
            heights.iter().all(|height| !height.is_nan()).then(|| Heightfield::new(corners.size(), heights).ok())?
        };
        let pages = match WholePages::of(self.pyramid, solid_page) {
            Some(pages) => pages,
            None => WholePages::new(self.size(), self.region(self.pyramid.rect())?.sound()?.into())?,
        };
        Ok(Self {
            marks: self.all_marks()?,
            cell_size: self.cell_size,
            location: self.location,
            ..Self::of_pages(self.pyramid, Pages::Whole(pages))
        })
    }

    /// The contents with another distance between samples.
    pub fn with_cell_size(self, cell_size: Vec2) -> Result<Self, Error> {
        Heightfield::check_cell_size(cell_size)?;
        Ok(Self { cell_size, ..self })
    }

    /// The contents with a place on the globe.
    pub fn with_location(self, location: Option<Location>) -> Self {
        Self { location, ..self }
    }

    /// The contents with the [`Self::original_range`] that they were saved with.
    pub fn with_original_range(self, range: HeightRange) -> Self {
        let now = self.range();
        Self { original_range: (now.min < now.max || now != range).then_some(range), ..self }
    }

    /// The contents with these as their [`Self::own_marks`].
    pub fn with_marks(mut self, marks: Patch) -> Self {
        self.journal.twin = None;
        Self { marks, ..self }
    }

    /// New contents that show `base` as it is, so that what was drawn, built or planted for that one can be kept.
    ///
    /// An edited map's pages have other stamps, and a whole one's are drawn in another way.
    pub(crate) fn with_twin(mut self, base: &Self) -> Self {
        self.journal.twin = Some(base.version()).filter(|version| version.revision == 0 && !base.is_whole());
        self
    }

    /// Fetched contents with these edits in place of their own, and an empty cache.
    pub fn with_edits(mut self, edits: Edits) -> Self {
        if let Pages::Fetched(pages) = &mut self.pages {
            *pages = FetchedPages::new(Arc::clone(&pages.source), edits, pages.budget);
            self.journal = Journal::new();
        }
        self
    }

    fn of_pages(pyramid: Pyramid, pages: Pages) -> Self {
        let (journal, cell_size) = (Journal::new(), Vec2::ONE);
        let (marks, history, location, original_range, roughness, samples_edited) = Default::default();
        let contents = Self {
            pyramid,
            pages,
            journal,
            marks,
            history,
            cell_size,
            location,
            original_range,
            roughness,
            samples_edited,
        };
        let range = contents.range();
        contents.with_original_range(range)
    }
}
