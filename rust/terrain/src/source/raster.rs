//! Ground from elevation files that are too large to hold: one huge file, or many joined.
//!
//! Such files have no coarse levels and no index of heights. One pass over them, the survey, makes both.

use std::path::Path;
use std::sync::Arc;

use glam::{UVec2, Vec2};
use quadland_cdlod::{HeightRange, SampleRect, with_workers};
use quadland_elevation::Raster;
use rayon::prelude::*;

use super::{FaultLog, Heights, Nature, Source, assemble};
use crate::error::require;
use crate::lattice::{cut, paste};
use crate::{Error, Lattice, PAGE_SIDE, PageKey, Progress, Pyramid, Snapshot, qland};

/// The most samples of the finest level that a survey keeps: 64 MiB.
const OVERVIEW_SAMPLES: usize = 1 << 24;

/// The most samples that are surveyed. It takes some minutes.
const MOST_SAMPLES: u64 = 1 << 36;

/// Pages that are read side by side.
const BATCH: usize = 64;

struct RasterSource {
    raster: Raster,
    /// The raster's sample that is the map's first.
    first: UVec2,
    pyramid: Pyramid,
    survey: Option<Survey>,
    faults: FaultLog,
}

struct Survey {
    level: u32,
    overview: Vec<f32>,
    page_ranges: Vec<Option<HeightRange>>,
    range: Option<HeightRange>,
}

impl Snapshot {
    /// The samples `rect` of a raster, surveyed now and then read as they are needed.
    pub fn of_raster(raster: Raster, rect: SampleRect, faults: FaultLog) -> Result<Self, Error> {
        let mut source = RasterSource::new(raster, rect, faults)?;
        source.survey = Some(source.surveyed()?);
        source.into_contents()
    }

    /// The same with no survey. It is good only for [`Self::write`] and [`Self::into_whole`], which make their own pass.
    pub fn of_unsurveyed_raster(raster: Raster, rect: SampleRect) -> Result<Self, Error> {
        RasterSource::new(raster, rect, FaultLog::new(|_| {}))?.into_contents()
    }
}

/// Writes the samples `rect` of a raster as a `.qland`, in little memory however large its files are.
pub fn import(
    mut raster: Raster,
    rect: SampleRect,
    path: &Path,
    precision: f32,
    notes: String,
    progress: &Progress,
) -> Result<(), qland::Error> {
    /// About the part of the time that unpacking takes, where there is any.
    const UNPACKING: f32 = 0.4;
    let goes_on = |done: f32| {
        progress.reach(UNPACKING * done);
        !progress.is_cancelled()
    };
    // The system's own folder for temporary files may lie in memory.
    let unpacked = raster.unpack(rect.start, rect.end, path.parent().unwrap_or(path), &goes_on);
    qland::check_cancelled(progress)?;
    unpacked.map_err(|fault| match fault {
        quadland_elevation::Error::Scratch(fault) => qland::Error::Io(fault),
        fault => qland::Error::Source(fault.to_string()),
    })?;
    progress.start_stage();
    let contents = Snapshot::of_unsurveyed_raster(raster, rect);
    contents.map_err(|fault| qland::Error::Source(fault.to_string()))?.write(path, precision, notes, progress)
}

impl RasterSource {
    fn new(raster: Raster, rect: SampleRect, faults: FaultLog) -> Result<Self, Error> {
        let pyramid = super::View::Crop(rect).pyramid(raster.size())?;
        Ok(Self { raster, first: rect.start, pyramid, survey: None, faults })
    }

    fn into_contents(self) -> Result<Snapshot, Error> {
        let cell_size = self.raster.cell_size().unwrap_or(Vec2::ONE);
        let location = self.raster.location().map(|location| location.resampled(self.first.as_dvec2(), 1.0));
        Ok(Snapshot::of_source(Arc::new(self)).with_cell_size(cell_size)?.with_location(location))
    }

    fn read(&self, lattice: Lattice) -> Result<Vec<f32>, quadland_elevation::Error> {
        self.raster.read(self.first + lattice.first, lattice.step, lattice.count)
    }

    fn surveyed(&self) -> Result<Survey, Error> {
        let (pyramid, size) = (self.pyramid, self.pyramid.size());
        require!(
            size.as_u64vec2().element_product() <= MOST_SAMPLES,
            "the files span {} x {} samples, and at most {MOST_SAMPLES} are opened as they are; join them into a .qland",
            size.x,
            size.y
        );
        let level = (0..PAGE_SIDE.ilog2()).find(|&level| pyramid.samples_at(level).area() <= OVERVIEW_SAMPLES);
        let level = level.unwrap_or(PAGE_SIDE.ilog2());
        let survey_page = |&index: &UVec2| {
            let corners = pyramid.corners(PageKey::finest(index));
            let heights = self.read(Lattice::over(corners)).map_err(|fault| Error::Other(fault.to_string()))?;
            let part = pyramid.part_of_level(level, corners);
            let within = part.samples().map(|at| pyramid.sample_of(level, at) - corners.start);
            let kept: Vec<_> = within.map(|at| heights[(at.y * corners.size().x + at.x) as usize]).collect();
            Ok((HeightRange::of(heights), part, kept))
        };

        let (mut overview, mut page_ranges) = (vec![0.0; pyramid.samples_at(level).area()], Vec::new());
        for batch in Vec::from_iter(pyramid.pages(0).samples()).chunks(BATCH) {
            let pages: Result<Vec<_>, Error> = with_workers(|| batch.par_iter().map(survey_page).collect());
            for (range, part, kept) in pages? {
                page_ranges.push(range);
                paste(&mut overview, pyramid.samples_at(level).size().x, part, &kept);
            }
        }
        let range = page_ranges.iter().flatten().copied().reduce(HeightRange::union);
        Ok(Survey { level, overview, page_ranges, range })
    }
}

impl Source for RasterSource {
    fn pyramid(&self) -> Pyramid {
        self.pyramid
    }

    fn nature(&self) -> Nature {
        Nature::STORED
    }

    fn range(&self) -> Option<HeightRange> {
        self.survey.as_ref()?.range
    }

    fn page_range(&self, index: UVec2) -> Option<HeightRange> {
        self.survey.as_ref()?.page_ranges[index.y as usize * self.pyramid.pages_at(0).x as usize + index.x as usize]
    }

    fn read_page(&self, key: PageKey) -> Heights {
        let Some(survey) = self.survey.as_ref().filter(|survey| survey.level <= key.level) else {
            return assemble(self.pyramid, key, |lattice| {
                self.faults.heights_or_holes(self.read(lattice), lattice.area())
            });
        };
        let (window, last) = (self.pyramid.window(key), self.pyramid.cells_at(survey.level));
        if survey.level == key.level {
            return cut(&survey.overview, last.x + 1, window).into();
        }
        let kept = window.samples().map(|at| (at << (key.level - survey.level)).min(last));
        Vec::from_iter(kept.map(|at| survey.overview[at.y as usize * (last.x as usize + 1) + at.x as usize])).into()
    }
}
