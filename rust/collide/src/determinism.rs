//! Every answer is the same whatever the history, the thread and the processor.

use std::fmt::Write;

use glam::{Mat3, Vec2, Vec3};

use crate::simd::tests::{FORCED, levels};
use crate::{Cone, Convex, Id, Planes, Ray, Shape, SpatialIndex, Vector, Vicinity};

/// The checksums of the answers in the plane and in space. Lockstep games rely on them: a change to them parts two
/// versions of the library, so make it only on purpose.
const COMMITTED: [u32; 2] = [570_561_496, 306_860_580];

const BALLS: usize = 729;

#[derive(Clone, Copy, Debug)]
enum History {
    AtOnce,
    OneByOne,
    Gathered,
    Restored,
}

/// A point of a regular grid, where distances tie and shapes just touch.
fn grid<V: Vector>(number: usize, spacing: f32) -> V {
    let side = if V::AXES == 2 { 27usize } else { 9 };
    V::from_fn(|axis| (number / side.pow(axis as u32) % side) as f32 * spacing)
}

fn turned_box<V: Vector>(center: V) -> Convex<V> {
    let turn = Mat3::from_cols_array(&[0.6, 0.8, 0.0, -0.8, 0.6, 0.0, 0.0, 0.0, 1.0]);
    Convex::oriented_box(V::join(turn, center), V::from_fn(|axis| 9.0 - 3.0 * axis as f32)).unwrap()
}

/// A formation of overlapping balls, the last of them in a heap, among solids of each kind.
fn formation<V: Vector>(history: History) -> SpatialIndex<V> {
    let centers: Vec<V> = (0..BALLS).map(|number| grid(number.min(BALLS - 40), 3.0)).collect();
    let mut index = SpatialIndex::new();
    match history {
        History::AtOnce | History::Restored => index.set_balls(&centers, &[2.5], 1).unwrap(),
        History::OneByOne => centers.iter().for_each(|&at| _ = index.add(Shape::ball(at, 2.5).unwrap(), 1)),
        History::Gathered => {
            index.set_balls(&Vec::from_iter((0..BALLS).map(|number| grid(number * 7, 50.0))), &[2.5], 1).unwrap();
            centers.iter().enumerate().rev().for_each(|(id, &at)| index.move_to(Id::from(id as i64), at).unwrap());
        }
    }
    for at in (0..BALLS).step_by(61).map(|number| grid::<V>(number, 4.0)) {
        let step = V::from_fn(|axis| 4.0 - axis as f32);
        index.add(Shape::aligned_box(at, step).unwrap(), 2).unwrap();
        index.add_convex(turned_box(at + step * 3.0), 2).unwrap();
        index.add_convex(Convex::capsule(at - step, at - step * 3.0, 1.0).unwrap(), 2).unwrap();
        index
            .add_convex(Convex::hull(&[1, 28, 90, 200].map(|corner| at + grid(corner, 0.7)), 0.5).unwrap(), 2)
            .unwrap();
    }
    if let History::Restored = history {
        let snapshot = index.snapshot();
        index.clear();
        index.restore(&snapshot).unwrap();
    }
    index
}

fn by_id<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.sort();
    items
}

fn checksum<V: Vector>(history: History) -> u32 {
    let (mut index, mut text) = (formation::<V>(history), String::new());
    let mut note = |answer: &dyn std::fmt::Debug| write!(text, "{answer:?}").unwrap();
    let (ids, diagonal) = (Vec::from_iter(index.ids().take(BALLS)), V::from_fn(|_| 1.0));
    for _ in 0..3 {
        note(&by_id(index.pairs(3, 3)));
        note(&index.separation(&ids, 3));
        for at in (0..BALLS).step_by(31).map(|number| grid::<V>(number, 3.0)) {
            let ray = Ray::new(at, if at[0] > 12.0 { grid(1, -1.0) } else { diagonal }).unwrap();
            note(&by_id(index.overlapping(Shape::ball(at, 3.5).unwrap(), 3)));
            note(&by_id(index.within(turned_box(at), 3)));
            note(&by_id(index.within(Cone::new(at, diagonal, std::f64::consts::FRAC_PI_4, 15.0).unwrap(), 3)));
            note(&by_id(index.within(Planes::new(&[(diagonal, at[0])]).unwrap(), 3)));
            note(&Vec::from_iter(index.nearest(Vicinity::new(at, 20.0).unwrap(), 3).take(50)));
            note(&[0.0, 0.5].map(|radius| Vec::from_iter(index.ray_hits(ray.with_radius(radius).unwrap(), 3))));
            note(&index.cast(&turned_box(at), diagonal * 40.0, 3, false));
            note(&index.slide_many(&[at], &[diagonal * 12.0], 1.0, 2));
        }
        for _ in 0..5 {
            note(&index.move_crowd(&ids, &[diagonal * 0.25; BALLS], 2, 1, diagonal));
        }
    }
    note(&index.snapshot());
    crc32fast::hash(text.as_bytes())
}

/// A thread for each level, all at once.
#[test]
fn every_history_at_every_level_gives_the_committed_answers() {
    std::thread::scope(|scope| {
        for level in levels() {
            scope.spawn(move || {
                FORCED.set(Some(level));
                for history in [History::AtOnce, History::OneByOne, History::Gathered, History::Restored] {
                    assert_eq!(
                        [checksum::<Vec2>(history), checksum::<Vec3>(history)],
                        COMMITTED,
                        "{history:?} at {level:?}"
                    );
                }
            });
        }
    });
}
