//! Going back to a snapshot, and bytes that are none.

use fastrand::Rng;
use glam::{Vec2, Vec3};
use quadland_collide::{Cursor, Error, Id, Ray, Shape, SpatialIndex, Vector};

use crate::oracle::World;

/// Changes the index in every way, and returns all that it answered.
fn play<V: Vector>(index: &mut SpatialIndex<V>, seed: u64, turns: usize) -> Vec<String> {
    let (rng, world) = (&mut Rng::with_seed(seed), World::Even);
    let turn = |_| {
        let added = [(); 3].map(|()| world.sample::<V>(rng).add_to(index, 2));
        let ball = index.add(Shape::ball(world.point(rng), 1.0).unwrap(), 1).unwrap();
        index.set_mass(ball, rng.f32() + 0.1).unwrap();
        index.move_to(added[0], world.point(rng)).unwrap();
        rng.choose_multiple(index.ids(), 3).into_iter().for_each(|id| _ = index.remove(id));
        let balls: Vec<Id> = index.ids().filter(|&id| index.layers(id) == Ok(1)).collect();
        let motions: Vec<V> = balls.iter().map(|_| world.offset(rng, 1.0)).collect();
        let centers = index.move_crowd(&balls, &motions, 2, 1, V::from_fn(|_| 1.0)).unwrap();
        let hits = Vec::from_iter(index.ray_hits(Ray::segment(world.point(rng), world.point(rng)).unwrap(), 3));
        format!("{added:?} {ball} {centers:?} {hits:?}")
    };
    (0..turns).map(turn).collect()
}

fn assert_replays<V: Vector>() {
    let mut index = SpatialIndex::<V>::new();
    play(&mut index, 0, 40);
    let snapshot = index.snapshot();
    let (answers, end) = (play(&mut index, 1, 40), index.snapshot());
    for mut index in [index, SpatialIndex::new()] {
        index.restore(&snapshot).unwrap();
        assert!(index.snapshot() == snapshot && play(&mut index, 1, 40) == answers && index.snapshot() == end);
    }
}

#[test]
fn after_a_restore_the_same_calls_give_the_same_ids_and_bits() {
    assert_replays::<Vec2>();
    assert_replays::<Vec3>();
}

#[test]
fn a_restore_ends_a_loop() -> Result<(), Error> {
    let mut index = SpatialIndex::new();
    index.set_balls(&[Vec2::ZERO; 20], &[1.0], 1)?;
    let mut cursor = Cursor::new(&index, Shape::ball(Vec2::ZERO, 1.0)?, 1);
    assert!(cursor.next(&index).is_some());
    index.restore(&index.snapshot())?;
    assert!(cursor.next(&index).is_none());
    Ok(())
}

#[test]
fn damaged_bytes_change_nothing() {
    let mut index = SpatialIndex::<Vec2>::new();
    play(&mut index, 0, 8);
    let good = index.snapshot();
    let flipped = (0..good.len()).map(|at| {
        let mut bytes = good.clone();
        bytes[at] ^= 1 << (at % 8);
        bytes
    });
    let cut = (0..good.len()).map(|len| good[..len].to_vec());
    for bytes in flipped.chain(cut).chain([SpatialIndex::<Vec3>::new().snapshot()]) {
        assert!(matches!(index.restore(&bytes), Err(Error::BadSnapshot(_))) && index.snapshot() == good);
    }
}

#[test]
fn odd_values_under_a_right_checksum_are_refused_or_harmless() {
    let mut index = SpatialIndex::<Vec3>::new();
    play(&mut index, 0, 8);
    let (good, mut refused) = (index.snapshot(), 0);
    for at in (0..good.len() - 4).step_by(4) {
        for word in [0, 3, 1 << 31, u32::MAX, f32::MAX.to_bits(), f32::INFINITY.to_bits(), (-1f32).to_bits()] {
            let mut bytes = good[..good.len() - 4].to_vec();
            bytes[at..at + 4].copy_from_slice(&u32::to_le_bytes(word));
            bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
            match index.restore(&bytes) {
                Ok(()) => {
                    let ray = Ray::new(Vec3::ZERO, Vec3::ONE).unwrap().with_radius(9.0).unwrap();
                    assert!(index.ray_hits(ray, 3).count() + index.pairs(3, 3).count() <= index.len().pow(2));
                    let id = index.add(Shape::ball(Vec3::ZERO, 1.0).unwrap(), 1).unwrap();
                    assert!(index.contains(id) && index.ids().count() == index.len());
                }
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 100);
}
