//! Decodes a raster's large pictures and text files ahead of time, so that they can be read by window.

use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::tiles::Tiles;
use crate::Source;
use crate::error::{Error, Result};
use crate::scratch::Scratch;

impl Tiles {
    /// See [`Raster::unpack`](super::Raster::unpack).
    pub fn unpack(&mut self, mut wanted: Vec<usize>, folder: &Path, goes_on: &dyn Fn(f32) -> bool) -> Result<()> {
        wanted.retain(|&index| self.all[index].dataset.is_worth_unpacking());
        if wanted.is_empty() {
            return Ok(());
        }
        // It has no name, so even a kill leaves nothing behind.
        let file = Arc::new(Mutex::new(tempfile::tempfile_in(folder).map_err(Error::Scratch)?));
        let total: u64 = wanted.iter().map(|&index| self.all[index].length).sum();
        let (mut start, mut bytes_read) = (0, 0);
        for index in wanted {
            let tile = &self.all[index];
            let scratch = Scratch { file: Arc::clone(&file), start, size: tile.dataset.size };
            let after_read = |count: usize| {
                bytes_read += count as u64;
                goes_on((bytes_read as f32 / total as f32).min(1.0))
            };
            let source = self.blame(tile, self.reopen(tile))?;
            match tile.dataset.unpack(&mut Watched { source, after_read }, &scratch) {
                Err(error @ Error::Scratch(_)) => return Err(error),
                unpacked => self.blame(tile, unpacked)?,
            }
            start = scratch.end();
            self.all[index].scratch = Some(scratch);
        }
        self.cache = Self::cache_for(&self.all);
        Ok(())
    }
}

/// A file whose reads fail once `after_read` says no, which stops any decoder.
struct Watched<F> {
    source: Box<dyn Source>,
    after_read: F,
}

impl<F: FnMut(usize) -> bool> Read for Watched<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        if (self.after_read)(count) { Ok(count) } else { Err(io::ErrorKind::ConnectionAborted.into()) }
    }
}

impl<F> Seek for Watched<F> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.source.seek(to)
    }
}
