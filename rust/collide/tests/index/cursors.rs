//! Loops that change the index between their steps.

use std::collections::BTreeSet;

use fastrand::Rng;
use glam::Vec2;
use quadland_collide::{Cursor, Id, Query, Ray, Shape, SpatialIndex, Vicinity};

use crate::model::vector;

fn crowd(rng: &mut Rng) -> SpatialIndex<Vec2> {
    let mut index = SpatialIndex::new();
    index.set_balls(&(0..1000).map(|_| vector(rng, 50.0)).collect::<Vec<_>>(), &[2.0], 1).unwrap();
    index
}

/// Runs a query while adding, moving and removing enough to rebuild the tree several times.
fn assert_survives_changes<Q: Query<Vec2>>(query: Q, id_and_distance: fn(Q::Item) -> (Id, f64)) {
    for seed in 0..10 {
        let rng = &mut Rng::with_seed(seed);
        let mut index = crowd(rng);
        let mut cursor = Cursor::new(&index, query, 1);
        let mut owed: BTreeSet<_> =
            std::iter::from_fn(|| cursor.next(&index)).map(|item| id_and_distance(item).0).collect();
        assert!(owed.len() > 100);

        let (mut cursor, mut yielded, mut reached) = (Cursor::new(&index, query, 1), BTreeSet::new(), 0.0);
        while let Some((id, distance)) = cursor.next(&index).map(id_and_distance) {
            assert!(index.contains(id) && yielded.insert(id) && distance >= reached);
            reached = distance;
            owed.remove(&id);
            for other in rng.choose_multiple(index.ids(), 6) {
                owed.remove(&other);
                if rng.bool() {
                    index.move_to(other, vector(rng, 50.0)).unwrap();
                } else {
                    index.remove(other);
                    index.add(Shape::ball(vector(rng, 50.0), 2.0).unwrap(), 1).unwrap();
                }
            }
        }
        assert!(owed.is_empty(), "objects that nothing touched were left out");
    }
}

#[test]
fn no_repeat_no_removed_id_and_no_loss() {
    assert_survives_changes(Shape::ball(Vec2::ZERO, 25.0).unwrap(), |id| (id, 0.0));
    assert_survives_changes(Vicinity::new(Vec2::ZERO, 25.0).unwrap(), |near| (near.id, near.distance));
    let ray = Ray::new(Vec2::splat(-70.0), Vec2::ONE).unwrap().with_radius(6.0).unwrap();
    assert_survives_changes(ray, |hit| (hit.id, hit.distance));
}

#[test]
fn an_undisturbed_cursor_yields_what_the_iterator_does() {
    let index = crowd(&mut Rng::with_seed(0));
    let ball = Shape::ball(Vec2::ZERO, 30.0).unwrap();
    let mut cursor = Cursor::new(&index, ball, 1);
    assert!(std::iter::from_fn(|| cursor.next(&index)).eq(index.overlapping(ball, 1)));
}

#[test]
fn a_loop_that_keeps_adding_ends() {
    let mut index = crowd(&mut Rng::with_seed(0));
    let everything = Shape::ball(Vec2::ZERO, 100.0).unwrap();
    let mut cursor = Cursor::new(&index, everything, 1);
    while let Some(id) = cursor.next(&index) {
        index.remove(id);
        index.add_balls(&[Vec2::ZERO; 2], &[1.0], 1).unwrap();
    }
    assert_eq!(index.len(), 2000);
}

#[test]
fn starting_ids_afresh_ends_a_loop() {
    let mut index = crowd(&mut Rng::with_seed(0));
    let mut cursor = Cursor::new(&index, Shape::ball(Vec2::ZERO, 100.0).unwrap(), 1);
    assert!(cursor.next(&index).is_some());
    index.set_balls(&[Vec2::ZERO; 1000], &[1.0], 1).unwrap();
    assert!(cursor.next(&index).is_none());
}
