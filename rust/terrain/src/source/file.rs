//! Ground from a `.qland` file, and saving any map as one.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, RwLock};

use glam::UVec2;
use quadland_cdlod::{HeightRange, SampleRect};
use quadland_elevation::Location;

use super::{FaultLog, Heights, Nature, Source};
use crate::locks;
use crate::qland::{self, Description, Opener, PagedFile};
use crate::{Channel, Error, Lattice, Map, PAGE_SIDE, PageKey, Patch, Progress, Pyramid, Snapshot};

/// An open `.qland` file.
pub struct FileSource {
    open: Opener,
    /// Where it is on the disk, if it is in no pack.
    path: Option<PathBuf>,
    file: RwLock<Arc<PagedFile>>,
    pyramid: Pyramid,
    marks: Patch,
    /// How many jobs are saving this file's own map over it.
    saves: AtomicUsize,
    faults: FaultLog,
}

impl FileSource {
    /// Reads the header and the marks.
    pub fn open(open: Opener, path: Option<PathBuf>, faults: FaultLog) -> Result<Self, qland::Error> {
        let file = PagedFile::open(Arc::clone(&open))?;
        let (pyramid, path) = (file.description().pyramid, path.and_then(|path| path.canonicalize().ok()));
        let marks = file.read_marks()?;
        Ok(Self { open, path, file: RwLock::new(Arc::new(file)), pyramid, marks, saves: AtomicUsize::new(0), faults })
    }

    /// The text that its writer left for its reader.
    pub fn notes(&self) -> String {
        self.file().description().notes.clone()
    }

    /// Its ground.
    pub fn into_contents(self) -> Result<Snapshot, Error> {
        let Description { cell_size, location, .. } = self.file().description().clone();
        let location = location.map(|text| Location::from_text(&text)).transpose();
        let location = location.map_err(|fault| Error::Other(fault.to_string()))?;
        Ok(Snapshot::of_source(Arc::new(self)).with_cell_size(cell_size)?.with_location(location))
    }

    fn file(&self) -> Arc<PagedFile> {
        Arc::clone(&locks::read(&self.file))
    }

    fn reopen(&self) -> Result<Arc<PagedFile>, qland::Error> {
        let file = Arc::new(PagedFile::open(Arc::clone(&self.open))?);
        if file.description().pyramid != self.pyramid {
            return Err(qland::Error::Replaced);
        }
        *locks::write(&self.file) = Arc::clone(&file);
        Ok(file)
    }
}

impl Source for FileSource {
    fn pyramid(&self) -> Pyramid {
        self.pyramid
    }

    fn nature(&self) -> Nature {
        Nature::STORED
    }

    fn range(&self) -> Option<HeightRange> {
        locks::read(&self.file).height_range()
    }

    fn page_range(&self, index: UVec2) -> Option<HeightRange> {
        // Whatever is wrong comes up again, and is told, when the page is read.
        self.file().page_range(index).unwrap_or_else(|_| self.range())
    }

    fn read_page(&self, key: PageKey) -> Heights {
        let file = self.file();
        let read = file.read_page(key).or_else(|fault| {
            let is_our_doing = self.saves.load(Ordering::Acquire) > 0 || !Arc::ptr_eq(&file, &self.file());
            if matches!(fault, qland::Error::Replaced) && is_our_doing {
                self.reopen()?.read_page(key)
            } else {
                Err(fault)
            }
        });
        self.faults.heights_or_holes(read, self.pyramid.window(key).area())
    }

    fn has_marks(&self, channel: Channel) -> bool {
        !self.marks[channel].is_empty()
    }

    fn marks(&self, channel: Channel, lattice: Lattice) -> Option<Vec<u32>> {
        self.marks.lay_over(channel, lattice, None)
    }

    fn marked_areas(&self, channel: Channel) -> Vec<SampleRect> {
        self.marks[channel].areas()
    }
}

/// Writes `contents`, a snapshot of `map`, as a `.qland`. If that is the file that `map` reads, it goes on with the new one.
pub fn save(
    map: &Map,
    contents: &Snapshot,
    path: &Path,
    precision: f32,
    progress: &Progress,
) -> Result<(), qland::Error> {
    let own_file = contents.source().and_then(|source| (source as &dyn Any).downcast_ref::<FileSource>());
    let Some(own_file) = own_file.filter(|file| file.path.is_some() && file.path == path.canonicalize().ok()) else {
        return contents.write(path, precision, String::new(), progress);
    };
    own_file.saves.fetch_add(1, Ordering::AcqRel);
    let saved = contents.write(path, precision, String::new(), progress).and_then(|()| own_file.reopen());
    own_file.saves.fetch_sub(1, Ordering::AcqRel);
    if saved.is_ok() && precision > 0.0 {
        map.fetch_anew();
    }
    saved.map(drop)
}

impl Snapshot {
    /// Writes the ground as a `.qland`. It fails, and leaves `path` alone, if any page cannot be fetched.
    pub fn write(&self, path: &Path, precision: f32, notes: String, progress: &Progress) -> Result<(), qland::Error> {
        let location = self.location().map(Location::to_text);
        let description = Description { pyramid: self.pyramid(), cell_size: self.cell_size(), location, notes };
        let read = |window: SampleRect| {
            self.passing_window((window.start + PAGE_SIDE / 2) / PAGE_SIDE).sound().map_err(|fault| fault.to_string())
        };
        let marks = self.all_marks().map_err(|cause| qland::Error::Invalid(cause.to_string()))?;
        qland::write(path, &description, precision, &read, &marks, progress)
    }
}
