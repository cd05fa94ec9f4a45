//! rstar, bulk loaded with bare points, at its default node size and a larger one. It has no ordered ray query.

use rstar::primitives::GeomWithData;
use rstar::{DefaultParams, RStarInsertionStrategy, RTree, RTreeParams};

use crate::contender::{Contender, Contenders};
use crate::scene::{NEIGHBORS, Point, QUERY_RADIUS, RADIUS};

type Tree<const D: usize, Params> = RTree<GeomWithData<Point<D>, u32>, Params>;

struct LargeNodes;

impl RTreeParams for LargeNodes {
    const MIN_SIZE: usize = 5;
    const MAX_SIZE: usize = 12;
    const REINSERTION_COUNT: usize = 3;
    type DefaultInsertionStrategy = RStarInsertionStrategy;
}

pub fn contenders<const D: usize>() -> Contenders<D> {
    vec![Box::new(Tree::<D, DefaultParams>::new()), Box::new(Tree::<D, LargeNodes>::new_with_params())]
}

impl<const D: usize, Params: RTreeParams> Contender<D> for Tree<D, Params> {
    fn library(&self) -> &'static str {
        "rstar"
    }

    fn build(&mut self, centers: &[Point<D>]) {
        *self = Self::bulk_load_with_params(centers.iter().zip(0..).map(|(&at, i)| GeomWithData::new(at, i)).collect());
    }

    fn overlap(&mut self, _: &[Point<D>], point: Point<D>) -> usize {
        self.locate_within_distance(point, (RADIUS + QUERY_RADIUS).powi(2)).map(|ball| ball.data as usize).sum()
    }

    fn nearest(&mut self, _: &[Point<D>], point: Point<D>) -> Option<f64> {
        let nearest = self.nearest_neighbor_iter_with_distance_2(point).take(NEIGHBORS);
        Some(nearest.map(|(_, squared)| crate::surface_distance(squared)).sum())
    }

    fn pairs(&mut self, _: &[Point<D>]) -> Option<usize> {
        let partners = |ball: &GeomWithData<Point<D>, u32>| {
            let touching = self.locate_within_distance(*ball.geom(), 4.0 * RADIUS * RADIUS);
            (touching.count() - 1) * ball.data as usize
        };
        Some(self.iter().map(partners).sum())
    }
}
