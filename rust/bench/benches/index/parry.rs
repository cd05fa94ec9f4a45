//! parry's `Bvh`, with each of its build strategies. It has no query for several nearest.

macro_rules! dimension {
    ($module:ident, $D:literal, $parry:ident) => {
        pub mod $module {
            use $parry::bounding_volume::Aabb;
            use $parry::math::Vector;
            use $parry::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};

            use crate::contender::{Contender, Contenders};
            use crate::scene::{Point, QUERY_RADIUS, RADIUS, RAY_LENGTH, Ray, distance_squared};

            struct Parry {
                bvh: Bvh,
                strategy: BvhBuildStrategy,
                workspace: BvhWorkspace,
            }

            pub fn contenders() -> Contenders<$D> {
                let with = |strategy| Box::new(Parry { bvh: Bvh::new(), strategy, workspace: Default::default() });
                vec![with(BvhBuildStrategy::Binned), with(BvhBuildStrategy::Ploc)]
            }

            fn cube(center: Point<$D>, half_side: f32) -> Aabb {
                Aabb::from_half_extents(center.into(), Vector::splat(half_side))
            }

            impl Contender<$D> for Parry {
                fn library(&self) -> &'static str {
                    "parry"
                }

                fn build(&mut self, centers: &[Point<$D>]) {
                    self.bvh = Bvh::from_iter(self.strategy, centers.iter().map(|&at| cube(at, RADIUS)).enumerate());
                }

                // A game would also pay for `optimize_incremental`, to keep its queries fast.
                fn move_all(&mut self, centers: &[Point<$D>]) -> bool {
                    for (i, &center) in centers.iter().enumerate() {
                        self.bvh.insert_or_update_partially(cube(center, RADIUS), i as u32, 0.0);
                    }
                    self.bvh.refit(&mut self.workspace);
                    true
                }

                fn overlap(&mut self, centers: &[Point<$D>], point: Point<$D>) -> usize {
                    let touches = |i: usize| distance_squared(centers[i], point) <= (RADIUS + QUERY_RADIUS).powi(2);
                    let area = cube(point, QUERY_RADIUS);
                    self.bvh.intersect_aabb(&area).map(|i| i as usize * usize::from(touches(i as usize))).sum()
                }

                fn raycast(&mut self, centers: &[Point<$D>], ray: &Ray<$D>) -> Option<f64> {
                    let cast = $parry::query::Ray::new(ray.origin.into(), ray.direction.into());
                    let exact = |i: u32, _| ray.entry(centers[i as usize]).map(|entry| entry as f32);
                    Some(self.bvh.cast_ray(&cast, RAY_LENGTH, exact).map_or(0.0, |(_, entry)| entry.into()))
                }

                fn pairs(&mut self, centers: &[Point<$D>]) -> Option<usize> {
                    let mut sum = 0;
                    self.bvh.traverse_bvtt_single_tree::<false>(&mut self.workspace, &mut |a, b| {
                        let (a, b) = (a as usize, b as usize);
                        sum += (a + b) * usize::from(distance_squared(centers[a], centers[b]) <= 4.0 * RADIUS * RADIUS);
                    });
                    Some(sum)
                }
            }
        }
    };
}

dimension!(plane, 2, parry2d);
dimension!(space, 3, parry3d);
