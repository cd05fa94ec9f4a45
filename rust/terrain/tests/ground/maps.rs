//! Made-up ground, and every kind of map that can hold it.

use std::fs::File;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use glam::{Affine3A, DVec2, IVec2, Mat3, UVec2, Vec2};
use quadland_cdlod::{HeightRange, SampleRect};
use quadland_terrain::edit::{Action, Dab, Profile, Road, Stamp, StampMode};
use quadland_terrain::qland::ReadSeek;
use quadland_terrain::source::{FaultLog, FileSource, Generator, View};
use quadland_terrain::{Channel, Lattice, Map, Placement, Progress, Snapshot};
use tempfile::TempDir;

pub const LEAST_BUDGET: u64 = 1 << 20;

/// Hills with rough ground and a cliff, from -40 to 140.
pub fn hills(at: UVec2) -> f32 {
    let grain = (at.x.wrapping_mul(0x9E37_79B9) ^ at.y.wrapping_mul(0x85EB_CA6B)) >> 24;
    let swell = (f64::from(at.x) * 0.021).sin() * (f64::from(at.y) * 0.017).cos();
    30.0 * swell as f32 + grain as f32 / 128.0 + if (at.x + at.y / 4) % 700 > 500 { 90.0 } else { 0.0 }
}

/// The same with holes, some of them on the borders of pages.
pub fn holed_hills(at: UVec2) -> f32 {
    let is_hole = at.x.abs_diff(257) < 3 && at.y % 50 < 9 || at.x % 97 == 5 && at.y.is_multiple_of(64);
    if is_hole { f32::NAN } else { hills(at) }
}

pub fn heights_of(size: UVec2, height: impl Fn(UVec2) -> f32) -> Vec<f32> {
    SampleRect::new(UVec2::ZERO, size).samples().map(height).collect()
}

pub fn whole(size: UVec2, height: impl Fn(UVec2) -> f32) -> Map {
    Map::new(Snapshot::of_heights(size, heights_of(size, height)).unwrap())
}

/// A generated map, and how many samples have been asked of it.
pub fn generated(size: UVec2, height: fn(UVec2) -> f32) -> (Map, Arc<AtomicUsize>) {
    let asked = Arc::new(AtomicUsize::new(0));
    let count = Arc::clone(&asked);
    let function = move |lattice: Lattice| {
        assert!(lattice.last().cmplt(size).all(), "{lattice:?} leaves the map");
        count.fetch_add(lattice.area(), Ordering::Relaxed);
        Ok(lattice.samples().map(height).collect())
    };
    let range = HeightRange { min: -50.0, max: 150.0 };
    let generator = Generator { size, range, function: Box::new(function), suits_workers: true, faults: no_faults() };
    (Map::new(Snapshot::of_generator(generator).unwrap()), asked)
}

pub fn no_faults() -> FaultLog {
    FaultLog::new(|fault| panic!("{fault}"))
}

/// A log, and what it is told.
pub fn heard_faults() -> (FaultLog, Arc<Mutex<Vec<String>>>) {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let list = Arc::clone(&heard);
    (FaultLog::new(move |fault| list.lock().unwrap().push(fault.to_owned())), heard)
}

pub fn open(path: &Path, faults: FaultLog) -> Map {
    let name = path.to_owned();
    let open = Arc::new(move || Ok(Box::new(File::open(&name)?) as Box<dyn ReadSeek>));
    Map::new(FileSource::open(open, Some(path.to_owned()), faults).unwrap().into_contents().unwrap())
}

pub fn write(map: &Map, path: &Path) {
    map.snapshot().write(path, 0.0, String::new(), &Progress::default()).unwrap();
}

/// The same ground as a whole map, a file, a generator, and a crop at an odd place. The folder holds the file.
pub fn every_kind(size: UVec2, height: fn(UVec2) -> f32) -> ([(&'static str, Map); 4], TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let (plain, path, margin) = (whole(size, height), folder.path().join("map.qland"), UVec2::new(37, 2));
    write(&plain, &path);
    let wider = whole(size + 2 * margin, |at| if at.cmpge(margin).all() { height(at - margin) } else { 500.0 });
    let crop = Snapshot::of_view(&wider, View::Crop(SampleRect::new(margin, size)), no_faults()).unwrap();
    let kinds = [
        ("whole", plain),
        ("file", open(&path, no_faults())),
        ("generator", generated(size, height).0),
        ("crop", Map::new(crop)),
    ];
    (kinds, folder)
}

pub fn centred(map: &Snapshot) -> Placement {
    Placement { frame: map.frame(1.0, IVec2::ZERO), transform: Affine3A::IDENTITY }
}

pub fn random_rect(random: &mut Rng, size: UVec2, most: u32) -> SampleRect {
    let start = UVec2::new(random.u32(..size.x), random.u32(..size.y));
    SampleRect { start, end: (start + UVec2::new(random.u32(1..most), random.u32(1..most))).min(size) }
}

/// Floats in a form that compares bit for bit, with every NaN alike.
pub fn bits(heights: &[f32]) -> Vec<u32> {
    heights.iter().map(|height| if height.is_nan() { u32::MAX } else { height.to_bits() }).collect()
}

pub fn all_of(map: &Map) -> Vec<u32> {
    let map = map.snapshot();
    bits(&map.region(map.pyramid().rect()).unwrap().values)
}

pub fn marks_of(map: &Map, channel: Channel) -> Vec<[u8; 4]> {
    let (map, all) = (map.snapshot(), Lattice::over(map.snapshot().pyramid().rect()));
    map.marks(channel, all).unwrap_or_else(|| vec![[0; 4]; all.area()])
}

/// Everything that a map holds for its samples.
pub fn state_of(map: &Map) -> (Vec<u32>, [Vec<[u8; 4]>; 3]) {
    (all_of(map), [Channel::Buried, Channel::Paint, Channel::Tint].map(|channel| marks_of(map, channel)))
}

/// A soft brush at a column, a height and a row.
pub fn dab(map: &Map, at: [f32; 3], radius: f32, action: Action) {
    let placement = centred(&map.snapshot());
    let centre = placement.position_of(Vec2::new(at[0], at[2]).as_dvec2(), at[1]);
    map.edit(|map| Dab { centre, radius, profile: Profile::Soft }.patch(action, map, &placement)).unwrap();
}

/// Any kind of edit, somewhere in `area`.
pub fn random_edit(map: &Map, random: &mut Rng, area: SampleRect) {
    let placement = centred(&map.snapshot());
    let mut spot = || {
        let at = area.start.as_dvec2() + area.size().as_dvec2() * DVec2::new(random.f64(), random.f64());
        placement.position_of(at, random.f32() * 60.0)
    };
    let (points, radius, strength) = ([spot(), spot(), spot()], 1.0 + random.f32() * 30.0, random.f32());
    let layer = random.bool().then(|| random.u8(..32));
    let actions = [
        Action::Raise(strength * 9.0 - 4.0),
        Action::Flatten { strength },
        Action::Smooth(strength),
        Action::Hole(true),
        Action::Hole(false),
        Action::Paint { layer, strength },
        Action::Paint { layer: Some(random.u8(..4)), strength },
        Action::Tint { color: [random.u8(..), 200, 0], strength },
    ];
    let profile = [Profile::Soft, Profile::Hard, Profile::Rough][random.usize(..3)];
    let mode = [StampMode::Add, StampMode::Max, StampMode::Min, StampMode::Replace][random.usize(..4)];
    let turn = Mat3::from_cols_array(&[0.8, 0.0, 0.6, 0.0, strength, 0.0, -0.9, 0.0, 1.2]);
    let (shape, choice) = (whole(UVec2::new(20, 30), |at| (at.x * at.y) as f32 / 16.0).snapshot(), random.usize(..10));
    let edited = map.edit(|map| match choice {
        8 => Road { points: &points, width: radius / 3.0, falloff: strength * 8.0, layer }.patch(map, &placement),
        9 => Stamp { shape: &shape, transform: Affine3A::from_mat3_translation(turn, points[0]), mode }
            .patch(map, &placement),
        _ => Dab { centre: points[0], radius, profile }.patch(actions[choice], map, &placement),
    });
    edited.unwrap();
}
