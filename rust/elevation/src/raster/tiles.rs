//! The files of a raster, and the cache of what has been decoded from them.

use std::io::{Seek, SeekFrom};
use std::sync::Arc;

use glam::{DVec2, UVec2};

use super::vrt;
use crate::cache::BlockCache;
use crate::dataset::Dataset;
use crate::description::Description;
use crate::error::{Error, Result};
use crate::files::{Files, Source, extension};
use crate::formats::{Access, Context};
use crate::options::Options;
use crate::place::Frame;
use crate::scratch::Scratch;
use crate::sidecars;
use crate::window::Window;

const CACHE_BYTES: u64 = 288 << 20;

/// A window may lie where four blocks meet, so the cache has room for that many, however large they are.
const FEWEST_BLOCKS: u64 = 4;

pub(super) struct Tile {
    pub path: String,
    pub dataset: Dataset,
    /// The low and high edges of the part that is used, in the file's columns and rows.
    pub visible: [DVec2; 2],
    /// Its place among the others, where a `.vrt` without coordinates gives one.
    pub slot: Option<Frame>,
    /// A cheap sign of whether the file is still the one whose header was read.
    pub length: u64,
    /// Its heights, if they have been unpacked.
    pub scratch: Option<Scratch>,
}

pub(super) struct Opener<'a> {
    files: Arc<dyn Files>,
    options: &'a Options,
    tiles: Vec<Tile>,
    sources: Vec<String>,
    is_joined: bool,
}

pub(super) struct Tiles {
    pub all: Vec<Tile>,
    files: Arc<dyn Files>,
    pub cache: BlockCache<(usize, UVec2)>,
    /// Whether a message must say which file it is about.
    is_joined: bool,
}

impl<'a> Opener<'a> {
    pub fn new(files: Arc<dyn Files>, options: &'a Options) -> Self {
        Self { files, options, tiles: Vec::new(), sources: Vec::new(), is_joined: false }
    }

    pub fn add_all(&mut self, paths: &[String]) -> Result<()> {
        self.is_joined = true;
        paths.iter().try_for_each(|path| self.add(path).map_err(|error| error.in_file(path)))?;
        if paths.len() > 1 {
            // A slot says nothing of where one `.vrt` lies beside another file.
            self.tiles.iter_mut().for_each(|tile| tile.slot = None);
        }
        Ok(())
    }

    pub fn add(&mut self, path: &str) -> Result<()> {
        if extension(path) != "vrt" {
            return self.add_tile(path, Description::default()).map(drop);
        }
        self.is_joined = true;
        let file = sidecars::read(&mut self.files.open(path)?)?;
        self.sources.push(path.to_owned());
        for source in vrt::sources(&sidecars::text(&file), path)? {
            if !self.files.exists(&source.path) {
                return Err(Error::Unrecognised("there is no such file".to_owned()).in_file(&source.path));
            }
            let tile = self.add_tile(&source.path, source.description).map_err(|error| error.in_file(&source.path))?;
            tile.visible = [tile.visible[0].max(source.visible[0]), tile.visible[1].min(source.visible[1])];
            tile.slot = source.slot;
        }
        Ok(())
    }

    fn add_tile(&mut self, path: &str, overrides: Description) -> Result<&mut Tile> {
        let mut source = self.files.open(path)?;
        self.sources.push(path.to_owned());
        let mut beside = |path: &str| {
            if !self.files.exists(path) {
                return Ok(None);
            }
            self.sources.push(path.to_owned());
            let file = self.files.open(path).map_err(Error::from).and_then(|mut file| sidecars::read(&mut file));
            file.map(Some).map_err(|error| error.in_file(path))
        };
        let mut context = Context { name: path, options: self.options, beside: &mut beside, is_whole: false };
        let dataset = Dataset::open(&mut source, &mut context, overrides)?;
        let visible = [DVec2::splat(-0.5), dataset.size.as_dvec2() - 0.5];
        let length = source.seek(SeekFrom::End(0))?;
        Ok(self.tiles.push_mut(Tile { path: path.to_owned(), dataset, visible, slot: None, length, scratch: None }))
    }

    /// The tiles, and the paths of all the files that were read.
    pub fn finish(self) -> (Tiles, Vec<String>) {
        let cache = Tiles::cache_for(&self.tiles);
        (Tiles { all: self.tiles, files: self.files, cache, is_joined: self.is_joined }, self.sources)
    }
}

impl Tile {
    /// None if the system's own cache of the file is all that is needed.
    fn block_size(&self) -> Option<UVec2> {
        match self.dataset.access() {
            Access::Anywhere => None,
            Access::Blocks(size) => Some(size),
            Access::Whole => self.scratch.is_none().then_some(self.dataset.size),
        }
    }
}

impl Tiles {
    pub fn cache_for(tiles: &[Tile]) -> BlockCache<(usize, UVec2)> {
        let block_bytes = |tile: &Tile| tile.block_size().map(|size| 4 * size.as_u64vec2().element_product() + 1024);
        let largest = tiles.iter().filter_map(block_bytes).max().unwrap_or(0);
        BlockCache::new(CACHE_BYTES.max(FEWEST_BLOCKS * largest))
    }

    /// The samples of one tile, by its file's own columns and rows.
    pub fn read(&self, index: usize, window: &Window) -> Result<Vec<f32>> {
        let (tile, mut source) = (&self.all[index], None);
        let mut decode = |window: &Window| {
            let source = if let Some(source) = &mut source { source } else { source.insert(self.reopen(tile)?) };
            tile.dataset.decode(source, window)
        };
        let heights = match (tile.block_size(), tile.dataset.size) {
            _ if let Some(scratch) = &tile.scratch => scratch.read(window).map_err(Error::Scratch),
            (None, _) => decode(window),
            (Some(block_size), size) => window.gather(block_size, size, |block| {
                self.cache.get((index, block), || decode(&Window::block(block, block_size, size)))
            }),
        };
        self.blame(tile, heights)
    }

    /// All of one tile, past the cache.
    pub fn read_all(&self, index: usize) -> Result<Vec<f32>> {
        let tile = &self.all[index];
        self.blame(tile, self.reopen(tile).and_then(|mut source| tile.dataset.decode_all(&mut source)))
    }

    /// Each warning once, however many tiles have it.
    pub fn warnings(&self) -> Vec<String> {
        let mut found: Vec<(&String, &Tile, usize)> = Vec::new();
        for (warning, tile) in
            self.all.iter().flat_map(|tile| tile.dataset.warnings.iter().map(move |text| (text, tile)))
        {
            match found.iter_mut().find(|(known, ..)| *known == warning) {
                Some((.., others)) => *others += 1,
                None => found.push((warning, tile, 0)),
            }
        }
        let worded = |(warning, tile, others): (&String, &Tile, usize)| match others {
            _ if !self.is_joined => warning.clone(),
            0 => format!("\"{}\": {warning}", tile.path),
            _ => format!("\"{}\", and {others} more: {warning}", tile.path),
        };
        found.into_iter().map(worded).collect()
    }

    pub fn reopen(&self, tile: &Tile) -> Result<Box<dyn Source>> {
        let mut source = self.files.open(&tile.path)?;
        if source.seek(SeekFrom::End(0))? == tile.length { Ok(source) } else { Err(Error::Changed) }
    }

    pub fn blame<T>(&self, tile: &Tile, result: Result<T>) -> Result<T> {
        result.map_err(|error| if self.is_joined { error.in_file(&tile.path) } else { error })
    }
}
