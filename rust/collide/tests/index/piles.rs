//! What objects on top of each other cost, in node visits and bytes.

use allocation_counter::measure;
use fastrand::Rng;
use glam::{Vec2, Vec3};
use quadland_collide::{Error, Id, Ray, Shape, SpatialIndex, Vector, Vicinity};

use crate::cost::{RADIUS, index_of, scatter};
use crate::model::vector;

const COUNT: usize = 10_000;

/// The visits of each kind of ordered query, from inside some of the objects and from outside.
fn visits<V: Vector>(index: &SpatialIndex<V>, centers: &[V]) -> [usize; 7] {
    let rng = &mut Rng::with_seed(1);
    let nearest = |point: V, count: usize| {
        let mut query = index.nearest(Vicinity::new(point, 200.0).unwrap(), 1);
        assert!(query.by_ref().take(count).count() > 0);
        query.visits()
    };
    let cast = |from: V, to: V, radius: f32, from_inside: bool| {
        let ray = Ray::segment(from, to).unwrap().with_radius(radius).unwrap();
        let mut query = index.ray_hits(ray.with_hit_from_inside(from_inside), 1);
        query.next();
        query.visits()
    };
    centers[..200].iter().fold([0; 7], |sums, &inside| {
        let outside = inside + V::narrow(vector::<V>(rng, 1.0).widen().normalize() * 50.0);
        let visits = [
            nearest(inside, 8),
            nearest(outside, 1),
            nearest(outside, 8),
            cast(outside, inside, 0.0, true),
            cast(outside, inside, 1.0, true),
            cast(inside, outside, 0.0, true),
            cast(inside, outside, 0.0, false),
        ];
        std::array::from_fn(|kind| sums[kind] + visits[kind])
    })
}

fn assert_piles_cost_little<V: Vector>() {
    let rng = &mut Rng::with_seed(0);
    let spread_out = scatter::<V>(rng, COUNT);
    let usual = visits(&index_of(&spread_out), &spread_out);
    for (spread, radius, sizes) in
        [(0.0, RADIUS, 1), (0.0, RADIUS, 3), (0.0, 0.0, 1), (0.01, RADIUS, 1), (1.0, RADIUS, 1)]
    {
        let centers: Vec<V> = (0..COUNT).map(|_| V::from_fn(|_| 70.3) + vector(rng, spread)).collect();
        let radii: Vec<f32> = (0..COUNT).map(|_| radius + f32::from(rng.u8(..sizes))).collect();
        let [mut built, mut added, mut gathered] = [(); 3].map(|()| SpatialIndex::new());
        built.set_balls(&centers, &radii, 1).unwrap();
        for (&center, &radius) in centers.iter().zip(&radii) {
            added.add(Shape::ball(center, radius).unwrap(), 1).unwrap();
        }
        gathered.set_balls(&spread_out, &radii, 1).unwrap();
        gathered.move_all(&centers).unwrap();
        for index in [built, added, gathered] {
            let piled = visits(&index, &centers);
            assert!((0..7).all(|kind| piled[kind] <= 20 * usual[kind]), "{piled:?} against {usual:?}, within {spread}");
        }
    }
}

#[test]
fn ordered_queries_do_not_search_a_whole_pile() {
    assert_piles_cost_little::<Vec2>();
    assert_piles_cost_little::<Vec3>();
}

#[test]
fn an_answer_past_the_limit_is_refused_before_its_memory_is_taken() {
    let index = index_of(&vec![Vec2::ONE; 100_000]);
    let ids: Vec<Id> = index.ids().collect();
    let balls = vec![Shape::ball(Vec2::ONE, 1.0).unwrap(); ids.len()];
    let calls: [&dyn Fn() -> Option<Error>; 5] = [
        &|| index.pair_list(1, 1).err(),
        &|| index.neighbors_many(&ids, 20.0, usize::MAX, 1).err(),
        &|| index.neighbors_many(&ids, 20.0, 3000, 1).err(),
        &|| index.within_many(&balls, 1).err(),
        &|| index.separation(&ids, 1).err(),
    ];
    for call in calls {
        let used = measure(|| assert!(matches!(call(), Some(Error::TooLarge { limit: 268_435_456, .. }))));
        assert!(used.bytes_max < 300 << 20, "{used:?}");
    }
}

#[test]
fn a_large_answer_within_the_limit_is_whole() {
    let index = index_of(&vec![Vec2::ONE; 4200]);
    assert_eq!(index.pair_list(1, 1).unwrap().len(), 4200 * 4199 / 2);
    let balls = vec![Shape::ball(Vec2::ONE, 1.0).unwrap(); 4200];
    assert_eq!(index.within_many(&balls, 1).unwrap().ids.len(), 4200 * 4200);
}
