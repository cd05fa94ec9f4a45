//! What each library is asked to do. Answers are sums, so that they are cheap to make and can be compared.

use crate::scene::{Point, Ray};

/// One library in one configuration. A job that it has no means for gives `None`.
pub trait Contender<const D: usize> {
    fn library(&self) -> &'static str;

    /// Drops the index, and builds a new one.
    fn build(&mut self, centers: &[Point<D>]);

    /// Moves every ball, ready to query. A library that cannot returns `false`, and is timed by its build.
    fn move_all(&mut self, _centers: &[Point<D>]) -> bool {
        false
    }

    /// The sum of the indices of the balls that touch the query ball.
    fn overlap(&mut self, centers: &[Point<D>], point: Point<D>) -> usize;

    /// The sum of the distances to the surfaces of the nearest balls.
    fn nearest(&mut self, _centers: &[Point<D>], _point: Point<D>) -> Option<f64> {
        None
    }

    /// The distance to the first hit, or zero for a miss.
    fn raycast(&mut self, _centers: &[Point<D>], _ray: &Ray<D>) -> Option<f64> {
        None
    }

    /// The sum of the indices in all touching pairs.
    fn pairs(&mut self, _centers: &[Point<D>]) -> Option<usize> {
        None
    }
}

pub type Contenders<const D: usize> = Vec<Box<dyn Contender<D>>>;
