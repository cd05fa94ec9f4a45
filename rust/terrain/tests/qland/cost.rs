//! What a file costs, in bytes and reads.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use glam::UVec2;
use quadland_cdlod::SampleRect;
use quadland_terrain::Progress;
use quadland_terrain::qland::PagedFile;

use crate::forging::{ENTRY_BYTES, HEADER_BYTES};
use crate::maps::{Map, all_of, describe, key, keys, swell, write_heights};

/// Notes the length of each read.
struct Watched(Cursor<Arc<[u8]>>, Arc<Mutex<Vec<usize>>>);

impl Read for Watched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.lock().unwrap().push(buffer.len());
        self.0.read(buffer)
    }
}

impl Seek for Watched {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.0.seek(position)
    }
}

#[test]
fn opening_reads_the_header_and_a_block_serves_its_neighbourhood() {
    let bytes: Arc<[u8]> = Map::new([40_000, 2], |_| 1.0).to_bytes(0.0).into();
    let reads = Arc::new(Mutex::new(Vec::new()));
    let noted = reads.clone();
    let file = PagedFile::open(Arc::new(move || Ok(Box::new(Watched(Cursor::new(bytes.clone()), noted.clone())))));
    let (file, new_reads) = (file.unwrap(), || std::mem::take(&mut *reads.lock().unwrap()));
    assert_eq!(new_reads(), [HEADER_BYTES]);

    for index in all_of(UVec2::new(16, 1)).samples() {
        file.page_range(index).unwrap();
    }
    assert_eq!(new_reads(), [16 * ENTRY_BYTES, HEADER_BYTES]);
    file.read_page(key(0, 9, 0)).unwrap();
    assert_eq!(new_reads(), [5, HEADER_BYTES]);
}

#[test]
fn flat_and_empty_pages_take_five_bytes_and_an_entry() {
    for height in [12.3, f32::NAN] {
        let map = Map::new([1000, 600], |_| height);
        assert_eq!(map.to_bytes(0.0).len(), HEADER_BYTES + keys(map.description.pyramid).count() * (ENTRY_BYTES + 5));
    }
}

#[test]
fn a_page_costs_little_more_than_its_noise() {
    let bits_a_sample = |precision, height_of: fn(f32) -> f32| {
        let mut rng = Rng::with_seed(1);
        let map = Map::new([257, 257], |at| height_of(swell(at) + 4.0 * rng.f32()));
        8.0 * map.to_bytes(precision).len() as f32 / (257.0 * 257.0)
    };
    // The noise spans four steps, which is two bits, and the guess adds that of three neighbours.
    assert!(bits_a_sample(0.0, f32::floor) < 3.5);
    assert!(bits_a_sample(0.5, |height| height) < 3.5);
    assert!(bits_a_sample(0.0, |height| height.floor() * 0.0137 + 1000.0) < 3.6);
    assert!(bits_a_sample(0.0, |height| if height < 100.0 { f32::NAN } else { height.floor() }) < 2.2);
}

#[test]
fn writing_holds_only_a_batch_in_memory() {
    let folder = tempfile::tempdir().unwrap();
    // On a pool of one, the thread that is measured does all the work.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let read = |rect: SampleRect| Ok(vec![1.0; rect.area()]);
    let (path, description) = (folder.path().join("map.qland"), describe([200_000, 513]));
    let write = || write_heights(&path, &description, 0.0, &read, &Progress::default()).unwrap();
    let peak = pool.install(|| allocation_counter::measure(write).bytes_max);
    assert!(peak < 25_000_000, "{peak} bytes, for 400 MB of heights");
}
