//! `packed_spatial_index`, with its SIMD layouts in both precisions and at two node sizes. The balls are all of one
//! size, so it is also tried with bare points, which needs no exact test for the nearest.

use std::ops::ControlFlow;

use packed_spatial_index as psi;

use crate::contender::{Contender, Contenders};
use crate::scene::{NEIGHBORS, Point, QUERY_RADIUS, RADIUS, RAY_LENGTH, Ray, distance_squared};

const LIBRARY: &str = "packed_spatial_index";
const REACH: f32 = RADIUS + QUERY_RADIUS;

struct Packed<Index> {
    index: Option<Index>,
    node_size: usize,
    /// Half the side of the box that is stored for a ball: its radius, or zero.
    half_side: f32,
    found: Vec<usize>,
    workspace: psi::NeighborWorkspace,
}

impl<Index> Packed<Index> {
    fn new(node_size: usize, half_side: f32) -> Box<Self> {
        Box::new(Self { index: None, node_size, half_side, found: Vec::new(), workspace: Default::default() })
    }
}

macro_rules! shared_jobs {
    ($D:literal, $Builder:ident, $finish:ident) => {
        fn library(&self) -> &'static str {
            LIBRARY
        }

        fn build(&mut self, centers: &[Point<$D>]) {
            self.index = None;
            let mut builder = psi::$Builder::new(centers.len()).node_size(self.node_size).parallel(false);
            centers.iter().for_each(|&center| builder.add(cube(center, self.half_side)));
            self.index = builder.$finish().ok();
        }

        fn overlap(&mut self, centers: &[Point<$D>], point: Point<$D>) -> usize {
            self.index.as_ref().unwrap().search_into(cube(point, REACH - self.half_side), &mut self.found);
            self.found.iter().map(|&i| i * usize::from(distance_squared(centers[i], point) <= REACH * REACH)).sum()
        }
    };
}

macro_rules! dimension {
    ($module:ident, $D:literal, $Builder:ident, $Wide:ident, $Narrow:ident, $Box:ident, $Point:ident, $Ray:ident,
     $($axis:literal),+) => {
        pub mod $module {
            use super::*;

            pub fn contenders() -> Contenders<$D> {
                let configurations = [(8, RADIUS), (16, RADIUS), (8, 0.0), (16, 0.0)].into_iter();
                let both = |(node_size, half_side)| -> Contenders<$D> {
                    vec![Packed::<psi::$Wide>::new(node_size, half_side), Packed::<psi::$Narrow>::new(node_size, half_side)]
                };
                configurations.flat_map(both).collect()
            }

            fn cube(center: Point<$D>, half_side: f32) -> psi::$Box {
                psi::$Box::new($((center[$axis] - half_side).into(),)+ $((center[$axis] + half_side).into()),+)
            }

            fn point(point: Point<$D>) -> psi::$Point {
                psi::$Point::new($(point[$axis].into()),+)
            }

            impl Contender<$D> for Packed<psi::$Narrow> {
                shared_jobs!($D, $Builder, finish_simd_f32);
            }

            impl Contender<$D> for Packed<psi::$Wide> {
                shared_jobs!($D, $Builder, finish_simd);

                fn nearest(&mut self, centers: &[Point<$D>], at: Point<$D>) -> Option<f64> {
                    let index = self.index.as_ref().filter(|_| self.half_side == 0.0)?;
                    let found = index.neighbors_with(point(at), NEIGHBORS, f64::INFINITY, &mut self.workspace);
                    Some(found.iter().map(|&i| crate::surface_distance(distance_squared(centers[i], at))).sum())
                }

                fn raycast(&mut self, centers: &[Point<$D>], ray: &Ray<$D>) -> Option<f64> {
                    let index = self.index.as_ref().filter(|_| self.half_side > 0.0)?;
                    let cast = psi::$Ray::new(point(ray.origin), $(ray.direction[$axis].into(),)+ RAY_LENGTH.into());
                    let mut best = f64::INFINITY;
                    let _ = index.raycast_each(cast, |i, box_entry| {
                        if box_entry > best {
                            return ControlFlow::Break(());
                        }
                        best = ray.entry(centers[i]).map_or(best, |entry| entry.min(best));
                        ControlFlow::Continue(())
                    });
                    Some(if best.is_finite() { best } else { 0.0 })
                }

                fn pairs(&mut self, centers: &[Point<$D>]) -> Option<usize> {
                    let (index, mut sum) = (self.index.as_ref()?, 0);
                    let visit = |a: usize, b: usize| {
                        sum += (a + b) * usize::from(distance_squared(centers[a], centers[b]) <= 4.0 * RADIUS * RADIUS);
                        ControlFlow::<()>::Continue(())
                    };
                    let _ = match self.half_side {
                        0.0 => index.pairs_within_each((2.0 * RADIUS).into(), visit),
                        _ => index.pairs_each(visit),
                    };
                    Some(sum)
                }
            }
        }
    };
}

dimension!(plane, 2, Index2DBuilder, SimdIndex2D, SimdIndex2DF32, Box2D, Point2D, Ray2D, 0, 1);
dimension!(space, 3, Index3DBuilder, SimdIndex3D, SimdIndex3DF32, Box3D, Point3D, Ray3D, 0, 1, 2);
