//! Writes a file beside its target, a batch of pages at a time, and then puts it in place.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Arc;

use quadland_cdlod::{HeightRange, Heightfield, SampleRect, with_workers};
use rayon::prelude::*;
use tempfile::NamedTempFile;
use twox_hash::XxHash3_64;
use zerocopy::IntoBytes;

use super::coarsen::Coarsener;
use super::header::Header;
use super::index::{BLOCK_SIDE, Entry, Index};
use super::{Description, Error, PagedFile, codec, range};
use crate::{PageKey, Patch, Progress};

/// Writes a map as a `.qland` file, on all cores. Unless it succeeds, a file that was at `path` stays as it was, and
/// `read` may draw on that file.
///
/// `read` gives full-detail samples row by row, with NaN for holes. It is asked once for the window of each
/// full-detail page, a few neighbours at a time, along one row of pages and then the next.
///
/// A `precision` of 0 keeps every bit. Otherwise no height moves by more than `precision`. The `marks` follow the pages.
pub fn write(
    path: &Path,
    description: &Description,
    precision: f32,
    read: &(dyn Fn(SampleRect) -> Result<Vec<f32>, String> + Sync),
    marks: &Patch,
    progress: &Progress,
) -> Result<(), Error> {
    description.check()?;
    if !(precision.is_finite() && precision >= 0.0) {
        return Err(Error::Invalid(format!("the precision must be finite and 0 or more, not {precision}")));
    }
    let pyramid = description.pyramid;
    let (mut draft, written) = Draft::beside(path, description, progress)?;

    // Any other order would have a source that is stored in strips decode each of them many times.
    for batch in batches(pyramid.keys(0)) {
        draft.add(&batch, |key| {
            let mut heights = read_checked(read, pyramid.window(key))?;
            round(&mut heights, precision);
            Ok((range::of_corners(pyramid, key, &heights), heights))
        })?;
    }
    let mut coarsener = Coarsener::new(written);
    for level in 1..=pyramid.top_level() {
        draft.flush()?;
        for batch in batches(draft.index.keys(level)) {
            coarsener.prepare(&batch)?;
            draft.add(&batch, |key| Ok((coarsener.range(key)?, coarsener.heights(key))))?;
        }
    }
    draft.finish(path, description, marks)
}

/// Other parallel calls get their turn between batches, so each is only a few pages for each worker. The least is a
/// row of a block, which lets the next batch of coarse pages share its sources; the most bounds the memory.
fn batches(mut keys: impl Iterator<Item = PageKey>) -> impl Iterator<Item = Vec<PageKey>> {
    let length = (4 * with_workers(rayon::current_num_threads)).clamp(BLOCK_SIDE as usize, 128);
    std::iter::from_fn(move || Some(keys.by_ref().take(length).collect::<Vec<_>>()).filter(|batch| !batch.is_empty()))
}

fn read_checked(read: impl Fn(SampleRect) -> Result<Vec<f32>, String>, window: SampleRect) -> Result<Vec<f32>, Error> {
    let heights = read(window).map_err(Error::Source)?;
    if heights.len() != window.area() {
        return Err(Error::Source(format!("the source gave {} heights for {} samples", heights.len(), window.area())));
    }
    let is_invalid = |height: &f32| height.abs() > Heightfield::MAX_HEIGHT;
    // Counting takes several samples at once, which searching cannot.
    if heights.iter().filter(|height| is_invalid(height)).count() > 0
        && let Some((sample, height)) = window.samples().zip(&heights).find(|(_, height)| is_invalid(height))
    {
        return Err(Error::Source(format!("the height at {sample} must be within 1e30 or NaN, not {height:e}")));
    }
    Ok(heights)
}

/// Rounds to multiples of a power of two. An `f32` holds those exactly, so the pages themselves need lose nothing.
fn round(heights: &mut [f32], precision: f32) {
    const EXPONENT_BITS: u64 = f64::INFINITY.to_bits();
    if precision == 0.0 {
        return;
    }
    let step = f64::from_bits((2.0 * f64::from(precision)).to_bits() & EXPONENT_BITS);
    for height in heights {
        let rounded = ((f64::from(*height) / step).round() * step) as f32;
        // Adding zero turns -0.0, which is on no grid, into 0.0.
        *height = rounded.clamp(-Heightfield::MAX_HEIGHT, Heightfield::MAX_HEIGHT) + 0.0;
    }
}

struct EncodedPage {
    key: PageKey,
    range: Option<HeightRange>,
    bytes: Vec<u8>,
}

/// The file while it is being written. Dropping it removes the file.
struct Draft<'a> {
    file: NamedTempFile,
    index: Index,
    progress: &'a Progress,
    /// The last batch, which is stored while the next is encoded.
    pending: Vec<EncodedPage>,
    stored_pages: u64,
    length: u64,
    range: Option<HeightRange>,
    digest: u64,
}

impl<'a> Draft<'a> {
    /// Also gives a reader of the levels that have been flushed.
    fn beside(target: &Path, description: &Description, progress: &'a Progress) -> Result<(Self, PagedFile), Error> {
        let mut file = draft_beside(target)?;
        // With this length, what a kill leaves behind reads as cut off.
        let header = Header::new(description, Some(range::ANY_HEIGHT), u64::MAX, 0);
        file.as_file_mut().write_all(&[header.as_bytes(), &description.texts()].concat())?;

        let path = file.path().to_owned();
        let written = PagedFile::new(Arc::new(move || Ok(Box::new(File::open(&path)?))), header, description.clone());
        let index = Index { pyramid: description.pyramid, start: header.index_start() };
        let length = index.end();
        Ok((
            Self { file, index, progress, pending: Vec::new(), stored_pages: 0, length, range: None, digest: 0 },
            written,
        ))
    }

    /// `make` gives the range that a page's entry states, and its heights.
    fn add(
        &mut self,
        batch: &[PageKey],
        make: impl Fn(PageKey) -> Result<(Option<HeightRange>, Vec<f32>), Error> + Sync,
    ) -> Result<(), Error> {
        let (pyramid, progress) = (self.index.pyramid, self.progress);
        let encode = |&key: &PageKey| {
            check_cancelled(progress)?;
            let (range, heights) = make(key)?;
            Ok(EncodedPage { key, range, bytes: codec::encode(&heights, pyramid.window(key).size())? })
        };
        let (flushed, encoded): (_, Result<_, Error>) =
            with_workers(|| rayon::join(|| self.flush(), || batch.par_iter().map(encode).collect()));
        flushed?;
        self.pending = encoded?;
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        for page in std::mem::take(&mut self.pending) {
            let position = self.index.position_of(page.key);
            let entry = Entry::new(position, self.length, &page.bytes, page.range);
            self.write_at(self.length, &page.bytes)?;
            self.write_at(position, entry.as_bytes())?;
            self.length += page.bytes.len() as u64;
            self.range = range::union(self.range.into_iter().chain(page.range));
            self.digest = XxHash3_64::oneshot_with_seed(self.digest, entry.as_bytes());
            self.stored_pages += 1;
        }
        // The last hundredth stands for the wait for the disk.
        self.progress.reach(0.99 * self.stored_pages as f32 / self.index.page_count() as f32);
        Ok(())
    }

    fn finish(mut self, target: &Path, description: &Description, marks: &Patch) -> Result<(), Error> {
        self.flush()?;
        let mut header = Header::new(description, self.range, self.length, self.digest);
        if let Some(marks) = marks.to_stored_marks(description.pyramid.size()) {
            self.write_at(self.length, &marks)?;
            header = header.followed_by(&marks);
        }
        self.write_at(0, header.as_bytes())?;
        self.file.as_file().sync_all()?;
        check_cancelled(self.progress)?;
        self.file.persist(target).map_err(io::Error::from)?;
        self.progress.reach(1.0);
        Ok(())
    }

    fn write_at(&mut self, position: u64, bytes: &[u8]) -> io::Result<()> {
        let file = self.file.as_file_mut();
        file.seek(SeekFrom::Start(position))?;
        file.write_all(bytes)
    }
}

/// An empty file that can later be renamed to `target`. Dropping it removes it.
pub(crate) fn draft_beside(target: &Path) -> io::Result<NamedTempFile> {
    // The rename would find this out only after all the work.
    let folder = target.parent().filter(|_| !target.is_dir()).ok_or(io::ErrorKind::IsADirectory)?;
    // The editor passes over hidden files. A file of tempfile's own making would be private to its owner.
    tempfile::Builder::new().prefix(".qland-").suffix(".tmp").make_in(folder, |path| File::create_new(path))
}

pub(crate) fn check_cancelled(progress: &Progress) -> Result<(), Error> {
    if progress.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
}
