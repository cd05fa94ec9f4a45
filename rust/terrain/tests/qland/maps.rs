//! Made-up maps, and the brute force that files are compared with.

use std::fs::{self, File};
use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;
use glam::{UVec2, Vec2};
use quadland_cdlod::{HeightRange, SampleRect};
use quadland_terrain::qland::{self, Description, Error, PagedFile};
use quadland_terrain::{PageKey, Patch, Progress, Pyramid};

pub struct Map {
    pub description: Description,
    heights: Vec<f32>,
}

impl Map {
    pub fn new(size: impl Into<UVec2>, height_at: impl FnMut(UVec2) -> f32) -> Self {
        let size = size.into();
        Self { description: describe(size), heights: all_of(size).samples().map(height_at).collect() }
    }

    /// Whole metres, with some noise.
    pub fn hills(size: impl Into<UVec2>, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        Self::new(size, |at| (swell(at) + 3.0 * rng.f32()).round() + 0.0)
    }

    pub fn at(&self, sample: UVec2) -> f32 {
        self.heights[(sample.y * self.description.pyramid.size().x + sample.x) as usize]
    }

    pub fn read(&self, rect: SampleRect) -> Result<Vec<f32>, String> {
        Ok(rect.samples().map(|sample| self.at(sample)).collect())
    }

    pub fn page(&self, key: PageKey) -> Vec<f32> {
        let pyramid = self.description.pyramid;
        pyramid.window(key).samples().map(|at| self.at(pyramid.sample_of(key.level, at))).collect()
    }

    pub fn range(&self, rect: SampleRect) -> Option<HeightRange> {
        HeightRange::of(rect.samples().map(|sample| self.at(sample)))
    }

    pub fn write(&self, path: &Path, precision: f32) -> Result<(), Error> {
        write_heights(path, &self.description, precision, &|rect| self.read(rect), &Progress::default())
    }

    pub fn to_bytes(&self, precision: f32) -> Vec<u8> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("map.qland");
        self.write(&path, precision).unwrap();
        fs::read(path).unwrap()
    }

    /// Puts together the full-detail pages of a file.
    pub fn of(file: &PagedFile) -> Self {
        let pyramid = file.description().pyramid;
        let mut heights = vec![0.0; all_of(pyramid.size()).area()];
        for key in keys(pyramid).filter(|key| key.level == 0) {
            for (at, height) in pyramid.window(key).samples().zip(file.read_page(key).unwrap()) {
                heights[(at.y * pyramid.size().x + at.x) as usize] = height;
            }
        }
        Self { description: file.description().clone(), heights }
    }

    pub fn assert_is_in(&self, file: &PagedFile) {
        let pyramid = self.description.pyramid;
        assert_eq!(file.description(), &self.description);
        assert_eq!(file.height_range(), self.range(all_of(pyramid.size())));
        for key in keys(pyramid) {
            assert!(are_same(&file.read_page(key).unwrap(), &self.page(key)), "{key:?} of {pyramid:?}");
            if key.level == 0 {
                assert_eq!(file.page_range(key.index).unwrap(), self.range(pyramid.corners(key)), "{key:?}");
            }
        }
    }
}

/// Smooth ground, from -300 to 500.
pub fn swell(at: UVec2) -> f32 {
    100.0 + 400.0 * (at.x as f32 / 90.0).sin() * (at.y as f32 / 70.0).cos()
}

pub fn describe(size: impl Into<UVec2>) -> Description {
    let pyramid = Pyramid::new(size.into()).unwrap();
    Description { pyramid, cell_size: Vec2::new(30.0, 0.5), location: None, notes: String::new() }
}

pub fn all_of(size: UVec2) -> SampleRect {
    SampleRect::new(UVec2::ZERO, size)
}

pub fn key(level: u32, column: u32, row: u32) -> PageKey {
    PageKey { level, index: UVec2::new(column, row) }
}

pub fn keys(pyramid: Pyramid) -> impl Iterator<Item = PageKey> {
    let pages = move |level| all_of(pyramid.pages_at(level)).samples().map(move |index| PageKey { level, index });
    (0..=pyramid.top_level()).flat_map(pages)
}

/// Bit for bit, but any NaN is a hole.
pub fn are_same(a: &[f32], b: &[f32]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan()))
}

/// Writes a file with no marks.
pub fn write_heights(
    path: &Path,
    description: &Description,
    precision: f32,
    read: &(dyn Fn(SampleRect) -> Result<Vec<f32>, String> + Sync),
    progress: &Progress,
) -> Result<(), Error> {
    qland::write(path, description, precision, read, &Patch::default(), progress)
}

pub fn open(path: &Path) -> Result<PagedFile, Error> {
    let path = path.to_owned();
    PagedFile::open(Arc::new(move || Ok(Box::new(File::open(&path)?))))
}

pub fn open_bytes(bytes: &[u8]) -> Result<PagedFile, Error> {
    let bytes: Arc<[u8]> = bytes.into();
    PagedFile::open(Arc::new(move || Ok(Box::new(Cursor::new(bytes.clone())))))
}
