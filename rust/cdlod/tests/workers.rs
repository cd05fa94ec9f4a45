//! A program of its own, as it looks at the whole process.

use std::sync::atomic::{AtomicBool, Ordering};

use glam::{Affine3A, UVec2, Vec3};
use quadland_cdlod::{Heightfield, Surface, stop_workers, with_workers};

static HAS_ENDED: AtomicBool = AtomicBool::new(false);

struct Witness;

impl Drop for Witness {
    fn drop(&mut self) {
        HAS_ENDED.store(true, Ordering::SeqCst);
    }
}

#[test]
fn no_thread_outlives_stop_workers() {
    thread_local!(static WITNESS: Witness = const { Witness });
    let field = Heightfield::from_noise(UVec2::splat(600), 1).unwrap();
    let surface = Surface::new(&field, 1.0, Affine3A::IDENTITY).unwrap();
    let cast = || surface.segment_casts(5000, |_| [Vec3::Y * 900.0, Vec3::NEG_Y]);
    let hits = cast();
    with_workers(|| WITNESS.with(|_| ()));

    stop_workers();
    assert!(HAS_ENDED.load(Ordering::SeqCst));
    assert_eq!(cast(), hits, "the threads start again");
    assert!(rayon::ThreadPoolBuilder::new().build_global().is_ok(), "something has used the global pool");
}
