//! A map that is read a window at a time: one file of any size, or many joined.

mod arrange;
mod mosaic;
mod names;
mod tiles;
mod unpack;
mod vrt;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use glam::{UVec2, Vec2};

use self::mosaic::Mosaic;
use self::tiles::{Opener, Tiles};
use crate::error::{Error, Result};
use crate::fill::Filler;
use crate::grid::{Grid, reverse_axes};
use crate::options::{Missing, Options};
use crate::place::{Location, Site};
use crate::window::Window;
use crate::{Elevation, Files, MAX_SAMPLES};

/// An open map of up to [`MAX_RASTER_SIDE`](crate::MAX_RASTER_SIDE) samples a side, north up.
///
/// Opening reads only headers, except of XYZ text. TIFF, RAW, `.hgt` and `.hdr` grids are then read by window; any other
/// file is decoded whole when it is first needed, and so must be within [`MAX_SAMPLES`]. What has been decoded is kept in
/// under 400 MiB, or in four times the largest such file if that is more. No file is held open.
///
/// Missing samples are filled exactly as [`read`](crate::read) fills them, and across the seams of tiles. In a map too
/// large for `read`, a gap that is more than 256 to 512 samples across both ways stays a hole.
pub struct Raster {
    tiles: Tiles,
    mosaic: Mosaic,
    site: Site,
    /// None if missing samples stay holes.
    filler: Option<Filler>,
    gap_height: f32,
    warnings: Vec<String>,
    sources: Vec<String>,
}

impl Raster {
    /// Opens one file, with those beside it that describe it. A `.vrt` joins its sources.
    pub fn open(files: Arc<dyn Files>, path: &str, options: &Options) -> Result<Self> {
        options.validate()?;
        let mut opener = Opener::new(files, options);
        opener.add(path)?;
        Self::new(opener, options)
    }

    /// Joins tiles, which are placed by their coordinates or else by `_x0_y0` in their names.
    ///
    /// They may abut, share a row, overlap, leave gaps or differ in resolution. The map has the finest cells of any. Where
    /// several have a height, the finest tile gives it, and of equally fine ones the last in `paths`.
    pub fn join(files: Arc<dyn Files>, paths: &[String], options: &Options) -> Result<Self> {
        options.validate()?;
        let mut opener = Opener::new(files, options);
        opener.add_all(paths)?;
        Self::new(opener, options)
    }

    fn new(opener: Opener, options: &Options) -> Result<Self> {
        let (tiles, sources) = opener.finish();
        let (mosaic, mut site) = arrange::arrange(&tiles, options)?;
        let warnings = tiles.warnings().into_iter().chain(site.warning.take()).collect();
        let filler = (options.nodata == Missing::Fill).then(|| Filler::new(mosaic.size));
        let mut seen = HashSet::new();
        let sources = sources.into_iter().filter(|path| seen.insert(path.clone())).collect();
        Ok(Self { tiles, mosaic, site, filler, gap_height: options.gap_height, warnings, sources })
    }

    /// Columns and rows, each at least 2.
    pub fn size(&self) -> UVec2 {
        self.mosaic.size
    }

    /// Metres between columns and between rows, where the files or the options give them.
    pub fn cell_size(&self) -> Option<Vec2> {
        self.site.cell_size
    }

    /// Where the map lies, if the files say.
    pub fn location(&self) -> Option<&Location> {
        self.site.location.as_ref()
    }

    /// What was assumed where a file was ambiguous.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The path of every file that the map depends on.
    pub fn sources(&self) -> &[String] {
        &self.sources
    }

    /// The samples `first + step * (i, j)`, row by row, in metres. NaN is a hole, or lies outside the map.
    ///
    /// The answer does not depend on what was read before, and many threads may read at once.
    pub fn read(&self, first: UVec2, step: u32, count: UVec2) -> Result<Vec<f32>> {
        if step == 0 {
            return Err(Error::InvalidOption { name: "step", rule: "must be at least 1".to_owned() });
        } else if count.as_u64vec2().element_product() > MAX_SAMPLES {
            return Err(Error::TooLarge(count.x.into(), count.y.into()));
        }
        let inside = |axis: usize| (first[axis]..self.size()[axis]).step_by(step as usize).take(count[axis] as usize);
        let window = Window { columns: inside(0).collect(), rows: inside(1).collect() };
        if window.len() == 0 {
            return Ok(Grid::reserve(count.x as usize, count.y as usize)?.into_heights());
        }
        let heights = self.read_window(&window)?;
        if window.len() == count.element_product() as usize {
            return Ok(heights);
        }
        let mut padded = Grid::reserve(count.x as usize, count.y as usize)?;
        for (row, heights) in heights.chunks_exact(window.columns.len()).enumerate() {
            padded.row_mut(row)[..heights.len()].copy_from_slice(heights);
        }
        Ok(padded.into_heights())
    }

    /// Decodes the large pictures and text files between two samples now, into a temporary file in `folder` that takes four
    /// bytes a sample. They are then read by window, and a PNG or an ASCII grid may have any size.
    ///
    /// `goes_on` hears of the part that is done, from 0 to 1. If it says no, this fails.
    #[doc(hidden)]
    pub fn unpack(&mut self, first: UVec2, end: UVec2, folder: &Path, goes_on: &dyn Fn(f32) -> bool) -> Result<()> {
        self.tiles.unpack(self.mosaic.tiles_in(&Window::rect(first, end.min(self.size()))), folder, goes_on)
    }

    /// The whole map, which must be within [`MAX_SAMPLES`] and [`MAX_SIDE`](crate::MAX_SIDE).
    pub fn into_elevation(self) -> Result<Elevation> {
        let size = Grid::check_size(self.size().x.into(), self.size().y.into())?;
        // One file needs no cache, and is filled faster all at once.
        if let Some(reversed_axes) = self.mosaic.as_one_whole_tile(&self.tiles) {
            let mut heights = self.tiles.read_all(0)?;
            reverse_axes(&mut heights, size.x as usize, reversed_axes);
            let nodata = if self.filler.is_some() { Missing::Fill } else { Missing::Hole };
            return Elevation::new(size, heights, self.site, self.warnings, nodata);
        }
        let heights = self.read(UVec2::ZERO, 1, size)?;
        Elevation::new(size, heights, self.site, self.warnings, Missing::Hole)
    }

    fn read_window(&self, window: &Window) -> Result<Vec<f32>> {
        let original = |window: &Window| self.mosaic.read(&self.tiles, window, self.gap_height);
        let mut heights = original(window)?;
        if let Some(filler) = &self.filler
            && heights.iter().any(|height| height.is_nan())
        {
            let is_covered = self.mosaic.coverage(window);
            filler.fill(&original, window, &mut heights, |index| is_covered[index])?;
        }
        Ok(heights)
    }
}
