//! Writes a map as an elevation file, for other tools.

use std::cell::Cell;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use glam::UVec2;
use quadland_cdlod::{SampleRect, with_workers};
use quadland_elevation::export::{APPENDICES, Format, Ground};
use rayon::prelude::*;

use crate::qland::{Error, check_cancelled, draft_beside};
use crate::{Lattice, PageKey, Progress, Snapshot};

/// The pages that are fetched side by side.
const BATCH: usize = 32;

impl Snapshot {
    /// Writes the heights at `path`, with the files that describe them beside it. Unless all of them can be written, what
    /// was there stays as it was.
    pub fn export(&self, path: &Path, format: Format, progress: &Progress) -> Result<(), Error> {
        let total = self.size().as_dvec2().element_product() * f64::from(format.passes());
        let samples_read = Cell::new(0.0);
        let read = |first: UVec2, count: UVec2| {
            // The last hundredth stands for the wait for the disk.
            progress.reach(0.99 * (samples_read.get() / total) as f32);
            samples_read.update(|samples| samples + count.as_dvec2().element_product());
            self.read_in_passing(SampleRect::new(first, count), progress).map_err(io::Error::other)
        };
        let ground = Ground { size: self.size(), cell_size: self.cell_size(), location: self.location(), read: &read };

        let mut drafts = vec![(draft_beside(path)?, path.to_owned())];
        let mut file = BufWriter::new(drafts[0].0.as_file());
        let appendices =
            format.write(&ground, &mut file).map_err(|fault| fault.downcast().unwrap_or_else(Error::Io))?;
        file.into_inner().map_err(io::Error::from)?;
        for (appendix, text) in &appendices {
            let target = path.with_added_extension(appendix);
            drafts.push_mut((draft_beside(&target)?, target)).0.write_all(text.as_bytes())?;
        }
        drafts.iter().try_for_each(|(draft, _)| draft.as_file().sync_all())?;
        check_cancelled(progress)?;

        // Those of the file that is replaced would be taken for this one's.
        let outdated = APPENDICES.iter().filter(|appendix| appendices.iter().all(|(new, _)| new != *appendix));
        let outdated: Vec<PathBuf> = outdated.map(|appendix| path.with_added_extension(appendix)).collect();
        for (draft, target) in drafts {
            draft.persist(target).map_err(io::Error::from)?;
        }
        Ok(outdated.iter().filter(|path| path.is_file()).try_for_each(fs::remove_file)?)
    }

    /// It leaves the cache to those who will be back.
    fn read_in_passing(&self, rect: SampleRect, progress: &Progress) -> Result<Vec<f32>, Error> {
        let (lattice, pyramid) = (Lattice::over(rect), self.pyramid());
        let fetch = |&(index, _): &(UVec2, SampleRect)| {
            check_cancelled(progress)?;
            self.passing_window(index).sound().map_err(|fault| Error::Source(fault.to_string()))
        };
        let mut heights = vec![0.0; rect.area()];
        for batch in Vec::from_iter(lattice.by_page(pyramid.pages_at(0))).chunks(BATCH) {
            let windows: Result<Vec<_>, Error> = match self.nature().suits_workers {
                true => with_workers(|| batch.par_iter().map(fetch).collect()),
                false => batch.iter().map(fetch).collect(),
            };
            for (&(index, places), window) in batch.iter().zip(windows?) {
                lattice.pick(places, &window, pyramid.window(PageKey::finest(index)), &mut heights);
            }
        }
        Ok(heights)
    }
}
