//! The index against `packed_spatial_index`, parry and rstar, on one thread. Each rival is run in several
//! configurations, and its best time at each job is shown.

mod contender;
mod crowds;
mod ours;
mod packed;
mod parry;
mod r_star;
mod scene;
mod shapes;
mod upkeep;

use glam::{Vec2, Vec3};
use quadland_bench::{Table, best_of, is_wanted};
use quadland_collide::{SpatialIndex, Vector};

use contender::{Contender, Contenders};
use scene::{Point, RADIUS, Scene, Spread};

/// The last job is shown apart, as the first six make up the mean.
const JOBS: [&str; 7] = [
    "Build",
    "Move all, ready to query",
    "Overlap with radius 30",
    "8 nearest",
    "First ray hit within 1,000",
    "All overlapping pairs",
    "Move all, each to anywhere",
];

/// A job's time in seconds, and its answer.
type Outcome = Option<(f64, f64)>;

fn main() {
    let plane = || [packed::plane::contenders(), parry::plane::contenders(), r_star::contenders()];
    let space = || [packed::space::contenders(), parry::space::contenders(), r_star::contenders()];
    compare::<Vec2, 2>("100,000 circles, even", 100_000, Spread::Even, plane());
    compare::<Vec2, 2>("100,000 circles, clustered", 100_000, Spread::Clustered, plane());
    compare::<Vec3, 3>("100,000 spheres, even", 100_000, Spread::Even, space());
    compare::<Vec3, 3>("100,000 spheres, clustered", 100_000, Spread::Clustered, space());
    compare::<Vec2, 2>("1,000,000 circles, even", 1_000_000, Spread::Even, plane());
    shapes::show();
    crowds::show();
    upkeep::show(100_000);
    upkeep::show(1_000_000);
}

fn compare<V, const D: usize>(title: &str, count: usize, spread: Spread, mut rivals: [Contenders<D>; 3])
where
    V: Vector + From<Point<D>>,
{
    if !is_wanted(title) {
        return;
    }
    let scene = Scene::new(count, spread);
    let (mut ours, turns) = (SpatialIndex::<V>::new(), rivals.iter().map(Vec::len).max().unwrap_or(1));
    // Taking turns spreads any noise over all of them. A best time falls with each turn, so we get as many as the rival
    // that has the most configurations.
    let mut outcomes = Vec::new();
    for turn in (0..if count > 100_000 { 2 } else { 6 }).flat_map(|_| 0..turns) {
        outcomes.push((ours::LIBRARY, run(&mut ours, &scene)));
        for rival in rivals.iter_mut().filter_map(|configurations| configurations.get_mut(turn)) {
            outcomes.push((rival.library(), run(rival.as_mut(), &scene)));
        }
    }

    let mut table = Table::new(&format!("Index: {title}"));
    for (job, name) in JOBS.iter().enumerate() {
        let (_, expected) = outcomes[0].1[job].expect("we do every job");
        let mut best: Vec<(&str, f64)> = Vec::new();
        for &(library, results) in &outcomes {
            let Some((seconds, answer)) = results[job] else { continue };
            let tolerance = if expected.fract() == 0.0 { 0.0 } else { expected * 1e-6 };
            assert!((answer - expected).abs() <= tolerance, "{name}: {library} answers {answer}, and we {expected}");
            match best.iter_mut().find(|(known, _)| *known == library) {
                Some((_, least)) => *least = seconds.min(*least),
                None => best.push((library, seconds)),
            }
        }
        if job == JOBS.len() - 1 {
            table.print_mean();
        }
        table.compare(name, best[0].1, &best[1..]);
    }
    let mut index = SpatialIndex::<V>::new();
    index.build(&scene.centers);
    table.figure("Memory", index.heap_bytes() as f64 / count as f64, "bytes a ball");
}

/// Runs the [`JOBS`]. A change is answered by the overlap queries that follow it.
fn run<const D: usize>(contender: &mut dyn Contender<D>, scene: &Scene<D>) -> [Outcome; 7] {
    let Scene { centers, rays, .. } = scene;
    let overlaps = |contender: &mut dyn Contender<D>, centers: &[Point<D>]| {
        Some(rays.iter().map(|ray| contender.overlap(centers, ray.origin)).sum::<usize>() as f64)
    };
    let is_ours = contender.library() == ours::LIBRARY;
    let build = best_of(3, || contender.build(centers));
    let overlap = time(rays.len(), || overlaps(contender, centers));
    let nearest = time(rays.len(), || rays.iter().map(|ray| contender.nearest(centers, ray.origin)).sum());
    let raycast = time(rays.len(), || rays.iter().map(|ray| contender.raycast(centers, ray)).sum());
    let pairs = time(1, || contender.pairs(centers).map(|sum| sum as f64));

    let mut play = |frames: &[Vec<Point<D>>], may_move: bool| {
        let (last, mut moved) = (frames.last()?, false);
        let seconds = best_of(1, || moved = may_move && frames.iter().all(|frame| contender.move_all(frame)));
        if !moved {
            contender.build(last);
        }
        Some((if moved { seconds / frames.len() as f64 } else { build }, overlaps(contender, last)?))
    };
    // After jumps, a rival that only refits would leave a tree that every query must search in full.
    let (drift, jumps) = (play(&scene.drift, true), play(&scene.jumps, is_ours));
    [overlap.map(|(_, answer)| (build, answer)), drift, overlap, nearest, raycast, pairs, jumps]
}

fn time(count: usize, mut job: impl FnMut() -> Option<f64>) -> Outcome {
    let mut answer = None;
    let seconds = best_of(2, || answer = job());
    Some((seconds / count as f64, answer?))
}

fn surface_distance(center_distance_squared: f32) -> f64 {
    (center_distance_squared.sqrt() - RADIUS).max(0.0).into()
}
