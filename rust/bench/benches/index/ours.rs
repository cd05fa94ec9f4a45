//! Quadland's index, through its public iterators.

use quadland_collide::{ALL_LAYERS, Shape, SpatialIndex, Vector, Vicinity};

use crate::contender::Contender;
use crate::scene::{NEIGHBORS, Point, QUERY_RADIUS, RADIUS, RAY_LENGTH, Ray};

pub const LIBRARY: &str = "quadland";

pub fn vectors<V: From<Point<D>>, const D: usize>(points: &[Point<D>]) -> Vec<V> {
    points.iter().map(|&point| point.into()).collect()
}

// Converting the centres is timed, as it is for the rivals.
impl<V: Vector + From<Point<D>>, const D: usize> Contender<D> for SpatialIndex<V> {
    fn library(&self) -> &'static str {
        LIBRARY
    }

    fn build(&mut self, centers: &[Point<D>]) {
        *self = Self::new();
        self.set_balls(&vectors(centers), &[RADIUS], 1).unwrap();
    }

    fn move_all(&mut self, centers: &[Point<D>]) -> bool {
        SpatialIndex::move_all(self, &vectors(centers)).is_ok()
    }

    fn overlap(&mut self, _: &[Point<D>], point: Point<D>) -> usize {
        self.overlapping(Shape::ball(point.into(), QUERY_RADIUS).unwrap(), ALL_LAYERS).map(|id| id.slot()).sum()
    }

    fn nearest(&mut self, _: &[Point<D>], point: Point<D>) -> Option<f64> {
        let vicinity = Vicinity::new(point.into(), f64::INFINITY).unwrap();
        Some(SpatialIndex::nearest(self, vicinity, ALL_LAYERS).take(NEIGHBORS).map(|near| near.distance).sum())
    }

    fn raycast(&mut self, _: &[Point<D>], ray: &Ray<D>) -> Option<f64> {
        let ray = quadland_collide::Ray::new(ray.origin.into(), ray.direction.into()).unwrap();
        let hit = SpatialIndex::raycast(self, ray.with_max_distance(RAY_LENGTH.into()).unwrap(), ALL_LAYERS);
        Some(std::hint::black_box(hit).map_or(0.0, |hit| hit.distance))
    }

    fn pairs(&mut self, _: &[Point<D>]) -> Option<usize> {
        Some(SpatialIndex::pairs(self, ALL_LAYERS, ALL_LAYERS).map(|(a, b)| a.slot() + b.slot()).sum())
    }
}
