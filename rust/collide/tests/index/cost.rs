//! What the index costs, counted in node visits, allocations and bytes, never in time.

use allocation_counter::measure;
use fastrand::Rng;
use glam::{Vec2, Vec3, vec2};
use quadland_collide::{Id, Ray, Shape, SpatialIndex, Vector, Vicinity};

use crate::model::vector;

const COUNT: usize = 100_000;
pub const RADIUS: f32 = 4.0;

/// Half the side of a world in which each of so many balls has a square or cube of side 20.
pub fn reach<V: Vector>(count: usize) -> f32 {
    10.0 * (count as f32).powf(1.0 / V::AXES as f32)
}

pub fn scatter<V: Vector>(rng: &mut Rng, count: usize) -> Vec<V> {
    (0..count).map(|_| vector(rng, reach::<V>(count))).collect()
}

pub fn index_of<V: Vector>(centers: &[V]) -> SpatialIndex<V> {
    let mut index = SpatialIndex::new();
    index.set_balls(centers, &[RADIUS], 1).unwrap();
    index
}

/// The mean number of nodes that a small query visits, round some of the points.
fn visits(index: &SpatialIndex<Vec2>, points: &[Vec2], radius: f32) -> f64 {
    let visits = |&point: &Vec2| {
        let mut query = index.overlapping(Shape::ball(point, radius).unwrap(), 1);
        query.by_ref().for_each(drop);
        query.visits()
    };
    points[..500].iter().map(visits).sum::<usize>() as f64 / 500.0
}

fn assert_as_quick_as_fresh(index: &SpatialIndex<Vec2>, centers: &[Vec2], radius: f32) {
    let (now, fresh) = (visits(index, centers, radius), visits(&index_of(centers), centers, radius));
    assert!(now < fresh * 1.4, "{now} visits, against {fresh} in a fresh index");
}

#[test]
fn the_first_of_many_hits_costs_a_few_nodes() {
    let index = index_of(&(1..=COUNT).map(|i| vec2(i as f32 * 10.0, 0.0)).collect::<Vec<_>>());
    let mut hits = index.ray_hits(Ray::new(Vec2::ZERO, Vec2::X).unwrap(), 1);
    let mut nearest = index.nearest(Vicinity::new(Vec2::ZERO, f64::INFINITY).unwrap(), 1);
    let mut touching = index.overlapping(Shape::ball(Vec2::ZERO, 1e7).unwrap(), 1);
    assert!(hits.next().is_some() && nearest.next().is_some() && touching.next().is_some());
    assert!([hits.visits(), nearest.visits(), touching.visits()].iter().all(|&visits| visits <= 6));
    assert_eq!([hits.count(), nearest.count(), touching.count()], [COUNT - 1; 3]);
}

#[test]
fn a_mask_prunes_whole_nodes() {
    let mut index = index_of::<Vec2>(&scatter(&mut Rng::with_seed(0), COUNT));
    index.set_layers(Id::from(7), 2).unwrap();
    let mut query = index.overlapping(Shape::ball(Vec2::ZERO, 1e7).unwrap(), 2);
    assert!(query.by_ref().eq([Id::from(7)]) && query.visits() <= 6);
}

fn assert_queries_allocate_nothing<V: Vector>() {
    let rng = &mut Rng::with_seed(0);
    let (index, mut found) = (index_of::<V>(&scatter(rng, COUNT)), 0);
    let allocations = measure(|| {
        for _ in 0..200 {
            let point = vector(rng, reach::<V>(COUNT));
            found += index.overlapping(Shape::ball(point, 100.0).unwrap(), 1).count();
            found += index.nearest(Vicinity::new(point, f64::INFINITY).unwrap(), 1).take(8).count();
            found += index.ray_hits(Ray::new(point, vector(rng, 1.0)).unwrap(), 1).take(100).count();
        }
        found += index.pairs(1, 1).count();
    });
    assert!(allocations.count_total == 0 && found > 20_000, "{allocations:?}");
}

#[test]
fn queries_allocate_nothing() {
    assert_queries_allocate_nothing::<Vec2>();
    assert_queries_allocate_nothing::<Vec3>();
}

#[test]
fn far_outliers_do_not_slow_ordinary_queries() {
    let mut centers = scatter(&mut Rng::with_seed(0), 10_000);
    let before = visits(&index_of(&centers), &centers, 30.0);
    centers.extend([vec2(1e23, 0.0), vec2(0.0, 3e38), vec2(-3e38, -3e38)]);
    let mut one_by_one = SpatialIndex::new();
    for &center in centers.iter().rev() {
        one_by_one.add(Shape::ball(center, RADIUS).unwrap(), 1).unwrap();
    }
    assert!([index_of(&centers), one_by_one].iter().all(|index| visits(index, &centers, 30.0) < before * 1.6));
}

#[test]
fn a_circle_takes_at_most_64_bytes_however_it_was_added() {
    let centers = scatter::<Vec2>(&mut Rng::with_seed(0), COUNT);
    let mut index = None;
    let held = measure(|| index = Some(index_of(&centers))).bytes_current as usize;
    assert_eq!(index.unwrap().heap_bytes(), held);
    assert!(held <= 40 * COUNT);

    let mut index = SpatialIndex::new();
    for center in centers {
        index.add(Shape::ball(center, RADIUS).unwrap(), 1).unwrap();
        assert!(index.len() < 1000 || index.heap_bytes() <= 64 * index.len(), "at {}", index.len());
    }
}

#[test]
fn interleaved_changes_drift_and_churn_keep_queries_quick_and_memory_flat() {
    let rng = &mut Rng::with_seed(0);
    let mut centers = scatter::<Vec2>(rng, COUNT);
    let mut index = index_of(&centers);
    let mut ids: Vec<Id> = index.ids().collect();
    let mut rebuilds = 0;
    for frame in 1..=10_000 {
        let allocations = measure(|| {
            for _ in 0..10 {
                let (drifter, leaver) = (rng.usize(..COUNT), rng.usize(..COUNT));
                centers[drifter] += vector::<Vec2>(rng, 40.0);
                index.move_to(ids[drifter], centers[drifter]).unwrap();
                index.remove(ids[leaver]);
                centers[leaver] = vector(rng, reach::<Vec2>(COUNT));
                ids[leaver] = index.add(Shape::ball(centers[leaver], RADIUS).unwrap(), 1).unwrap();
                assert!(index.overlapping(Shape::ball(centers[leaver], 0.0).unwrap(), 1).any(|id| id == ids[leaver]));
            }
        });
        rebuilds += usize::from(allocations.count_total > 4);
        assert!(index.heap_bytes() <= 64 * COUNT, "{} bytes at frame {frame}", index.heap_bytes());
        if frame % 500 == 0 {
            assert_as_quick_as_fresh(&index, &centers, 30.0);
        }
    }
    assert!(rebuilds <= 10, "{rebuilds} rebuilds in 300,000 changes");
}

#[test]
fn moving_everything_keeps_queries_quick_and_memory_flat() {
    let rng = &mut Rng::with_seed(0);
    let mut centers = scatter::<Vec2>(rng, 5000);
    let velocities: Vec<Vec2> = centers.iter().map(|_| vector(rng, 1.0)).collect();
    let mut index = index_of(&centers);
    let (bytes, reach) = (index.heap_bytes(), reach::<Vec2>(centers.len()));
    for frame in 1..=10_000 {
        for (center, &velocity) in centers.iter_mut().zip(&velocities) {
            let next = *center + velocity;
            *center = if next.abs().max_element() > reach { -*center } else { next };
        }
        index.move_all(&centers).unwrap();
        if frame % 97 == 0 {
            assert_as_quick_as_fresh(&index, &centers, 30.0);
            assert_eq!(index.heap_bytes(), bytes);
        }
    }
}

#[test]
fn a_crowd_that_gathers_and_mixes_keeps_queries_quick() {
    let rng = &mut Rng::with_seed(0);
    let mut index = index_of(&scatter::<Vec2>(rng, 10_000).iter().map(|&center| center * 100.0).collect::<Vec<_>>());
    let gathered = scatter(rng, 10_000);
    index.move_all(&gathered).unwrap();
    assert_as_quick_as_fresh(&index, &gathered, 30.0);
}
