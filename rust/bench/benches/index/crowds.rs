//! Crowds, snapshots and piles. Each is timed against another of our own calls.

use glam::{Affine2, Vec2};
use quadland_bench::{Table, best_of, is_wanted};
use quadland_collide::{Convex, Id, Ray, SpatialIndex};

const COUNT: usize = 10_000;
const RADIUS: f32 = 6.0;
const SIDE: f32 = 2000.0;
const CROWD: u32 = 1;
const WALLS: u32 = 2;

fn scatter(side: f32) -> Vec<Vec2> {
    let rng = &mut fastrand::Rng::with_seed(1);
    (0..COUNT).map(|_| (Vec2::new(rng.f32(), rng.f32()) - 0.5) * side).collect()
}

fn index_of(centers: &[Vec2]) -> SpatialIndex<Vec2> {
    let mut index = SpatialIndex::new();
    index.set_balls(centers, &[RADIUS], CROWD).unwrap();
    index
}

pub fn show() {
    if is_wanted("Index: a crowd of 10,000") {
        let mut table = Table::new("Index: a crowd of 10,000");
        crowd(&mut table);
        snapshots(&mut table);
        piles(&mut table);
    }
}

/// The crowd walks to the middle, so it starts loose and ends packed. Each figure is the median of 50 frames.
fn crowd(table: &mut Table) {
    let mut centers = scatter(SIDE);
    let mut index = index_of(&centers);
    let ids: Vec<Id> = index.ids().collect();
    for (number, &center) in centers[..60].iter().enumerate() {
        let wall = Convex::oriented_box(Affine2::from_angle_translation(number as f32, center), Vec2::new(160.0, 16.0));
        index.add_convex(wall.unwrap(), WALLS).unwrap();
    }
    let mut step = || {
        let motions: Vec<Vec2> = centers.iter().map(|center| -center.clamp_length_max(1.0)).collect();
        let rival = best_of(1, || index.separation(&ids, CROWD | WALLS));
        [best_of(1, || centers = index.move_crowd(&ids, &motions, WALLS, CROWD, Vec2::ONE).unwrap()), rival]
    };
    let frames: Vec<[f64; 2]> = (0..600).map(|_| step()).collect();
    for (job, frames) in [("move_crowd among 60 walls, loose", &frames[..50]), ("The same, packed", &frames[550..])] {
        let [ours, rival] = [0, 1].map(|side| {
            let mut times: Vec<f64> = frames.iter().map(|frame| frame[side]).collect();
            *times.select_nth_unstable_by(frames.len() / 2, f64::total_cmp).1
        });
        table.compare(job, ours, &[("separation", rival)]);
    }
}

fn snapshots(table: &mut Table) {
    let centers = scatter(SIDE);
    let mut index = index_of(&centers);
    let (bytes, rival) = (index.snapshot(), [("set_balls", best_of(200, || index.set_balls(&centers, &[RADIUS], 1)))]);
    table.compare("snapshot", best_of(200, || index.snapshot()), &rival);
    table.compare("restore", best_of(200, || index.restore(&bytes).unwrap()), &rival);
}

fn piles(table: &mut Table) {
    let times = |side: f32| {
        let centers = scatter(side);
        let index = index_of(&centers);
        let ids: Vec<Id> = index.ids().collect();
        let cast = |(number, &to): (usize, &Vec2)| {
            index.raycast(Ray::segment(to + Vec2::from_angle(number as f32) * 50.0, to).unwrap(), CROWD)
        };
        [
            best_of(3, || index.neighbors_many(&ids, 20.0, 7, CROWD)),
            best_of(3, || centers.iter().enumerate().filter_map(cast).count()),
        ]
    };
    let spread_out = times(SIDE);
    for (place, side) in [("at one point", 0.0), ("all overlapping", RADIUS)] {
        for ((job, ours), usual) in ["7 neighbours", "A ray"].into_iter().zip(times(side)).zip(spread_out) {
            table.compare(&format!("{job} each, {place}"), ours, &[("spread out", usual)]);
        }
    }
}
