//! The data and the queries that every contender gets.

use std::f32::consts::TAU;

pub const RADIUS: f32 = 4.0;
pub const QUERY_RADIUS: f32 = 30.0;
pub const NEIGHBORS: usize = 8;
pub const RAY_LENGTH: f32 = 1000.0;

const QUERIES: usize = 20_000;
/// The side of the square or cube that each ball has to itself: 100,000 circles fill a square of side 6,325.
const SPACING: f32 = 20.0;
const BALLS_PER_CLUSTER: usize = 1000;
const DRIFT_FRAMES: usize = 30;
/// How far a ball may drift along each axis in a frame.
const MAX_SPEED: f32 = 2.0;

pub type Point<const D: usize> = [f32; D];

#[derive(Clone, Copy)]
pub enum Spread {
    Even,
    /// Gaussian clumps of several sizes. Queries fall where the balls are.
    Clustered,
}

pub struct Ray<const D: usize> {
    pub origin: Point<D>,
    pub direction: Point<D>,
}

pub struct Scene<const D: usize> {
    pub centers: Vec<Point<D>>,
    /// The centres on successive frames, as each ball flies straight.
    pub drift: Vec<Vec<Point<D>>>,
    /// Frames on which every ball jumps to another's place.
    pub jumps: Vec<Vec<Point<D>>>,
    pub rays: Vec<Ray<D>>,
}

impl<const D: usize> Scene<D> {
    pub fn new(count: usize, spread: Spread) -> Self {
        let rng = &mut fastrand::Rng::with_seed(1);
        let side = SPACING * (count as f32).powf(1.0 / D as f32);
        let anywhere = |rng: &mut fastrand::Rng| [(); D].map(|()| rng.f32() * side);
        let cluster_side = SPACING * (BALLS_PER_CLUSTER as f32).powf(1.0 / D as f32);
        let cluster = |_| (anywhere(rng), cluster_side * (0.05 + 0.15 * rng.f32()));
        let clusters: Vec<_> = (0..count / BALLS_PER_CLUSTER).map(cluster).collect();
        let point = |rng: &mut fastrand::Rng| {
            let (middle, deviation) = clusters[rng.usize(..clusters.len())];
            match spread {
                Spread::Even => anywhere(rng).map(snap),
                Spread::Clustered => middle.map(|x| snap(x + gaussian(rng) * deviation)),
            }
        };

        let centers: Vec<_> = (0..count).map(|_| point(rng)).collect();
        let rays = (0..QUERIES).map(|_| Ray { origin: point(rng), direction: unit_vector(rng) }).collect();
        let velocities: Vec<_> =
            (0..count).map(|_| [(); D].map(|()| snap((rng.f32() * 2.0 - 1.0) * MAX_SPEED))).collect();
        let frame = |frame: usize| {
            let fly = |(center, velocity): (&Point<D>, &Point<D>)| {
                std::array::from_fn(|axis| center[axis] + velocity[axis] * frame as f32)
            };
            centers.iter().zip(&velocities).map(fly).collect()
        };
        let shuffled = |_| {
            let mut centers = centers.clone();
            rng.shuffle(&mut centers);
            centers
        };
        Self { drift: (1..=DRIFT_FRAMES).map(frame).collect(), jumps: (0..2).map(shuffled).collect(), centers, rays }
    }
}

/// On a grid of sixteenths, single and double precision agree on what touches.
fn snap(x: f32) -> f32 {
    (x * 16.0).round() / 16.0
}

fn gaussian(rng: &mut fastrand::Rng) -> f32 {
    (-2.0 * (1.0 - rng.f32()).ln()).sqrt() * (TAU * rng.f32()).cos()
}

fn unit_vector<const D: usize>(rng: &mut fastrand::Rng) -> Point<D> {
    let vector = [(); D].map(|()| gaussian(rng));
    vector.map(|x| x / distance_squared(vector, [0.0; D]).sqrt())
}

#[inline]
pub fn distance_squared<const D: usize>(a: Point<D>, b: Point<D>) -> f32 {
    (0..D).map(|axis| (a[axis] - b[axis]).powi(2)).sum()
}

impl<const D: usize> Ray<D> {
    /// The rivals' exact test: how far the ray goes to enter a ball from outside.
    #[inline]
    pub fn entry(&self, center: Point<D>) -> Option<f64> {
        let offset: [f64; D] = std::array::from_fn(|axis| f64::from(center[axis] - self.origin[axis]));
        let direction = self.direction.map(f64::from);
        let dot = |a: [f64; D], b: [f64; D]| (0..D).map(|axis| a[axis] * b[axis]).sum::<f64>();
        let (along, outside) = (dot(offset, direction), dot(offset, offset) - f64::from(RADIUS * RADIUS));
        let discriminant = along * along - dot(direction, direction) * outside;
        (outside >= 0.0 && along >= 0.0 && discriminant >= 0.0)
            .then(|| along - discriminant.sqrt())
            .filter(|&entry| entry <= f64::from(RAY_LENGTH))
    }
}
