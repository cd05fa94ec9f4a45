//! Files in memory, which count what is read from them.

use std::collections::HashMap;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use glam::UVec2;
use quadland_elevation::{Elevation, Error, Files, Options, Raster, Source};

#[derive(Clone, Default)]
pub struct Folder {
    files: Arc<Mutex<HashMap<String, Arc<[u8]>>>>,
    bytes_read: Arc<AtomicU64>,
}

impl Folder {
    pub fn with(self, path: &str, file: impl AsRef<[u8]>) -> Self {
        self.files.lock().unwrap().insert(path.to_owned(), file.as_ref().into());
        self
    }

    pub fn bytes_read(&self) -> u64 {
        self.bytes_read.load(Ordering::Relaxed)
    }

    pub fn raster(&self, path: &str, options: &Options) -> Result<Raster, Error> {
        Raster::open(Arc::new(self.clone()), path, options)
    }

    pub fn join(&self, paths: &[impl ToString], options: &Options) -> Result<Raster, Error> {
        Raster::join(Arc::new(self.clone()), &paths.iter().map(ToString::to_string).collect::<Vec<_>>(), options)
    }

    pub fn try_load(&self, path: &str, options: &Options) -> Result<Elevation, Error> {
        self.raster(path, options)?.into_elevation()
    }

    #[track_caller]
    pub fn load(&self, path: &str, options: &Options) -> Elevation {
        match self.try_load(path, options) {
            Ok(map) => map,
            Err(error) => panic!("{path}: {error}"),
        }
    }
}

impl Files for Folder {
    fn open(&self, path: &str) -> io::Result<Box<dyn Source>> {
        let file = self.files.lock().unwrap().get(path).ok_or(io::ErrorKind::NotFound)?.clone();
        Ok(Box::new(Counted(Cursor::new(file), self.bytes_read.clone())))
    }

    fn exists(&self, path: &str) -> bool {
        self.files.lock().unwrap().contains_key(path)
    }
}

struct Counted(Cursor<Arc<[u8]>>, Arc<AtomicU64>);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| _ = self.1.fetch_add(count as u64, Ordering::Relaxed))
    }
}

impl Seek for Counted {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

/// Every sample's bits, through [`Raster::read`].
pub fn bits_of(raster: &Raster) -> Vec<u32> {
    bits(&raster.read(UVec2::ZERO, 1, raster.size()).unwrap())
}

/// All NaNs are one.
pub fn bits(heights: &[f32]) -> Vec<u32> {
    heights.iter().map(|height| if height.is_nan() { u32::MAX } else { height.to_bits() }).collect()
}

/// Checks that the message has each of `parts`.
#[track_caller]
pub fn assert_fails<T>(result: Result<T, Error>, parts: &[&str]) {
    let Err(error) = result else { panic!("it worked, but should fail with {parts:?}") };
    assert!(parts.iter().all(|part| error.to_string().contains(part)), "\"{error}\" lacks some of {parts:?}");
}
