//! A plain list of objects, with geometry that shares no code and no formula with the index.

use std::collections::BTreeMap;

use fastrand::Rng;
use glam::DVec3;
use quadland_collide::{Id, Ray, RayHit, Shape, SpatialIndex, Vector};

pub type Model<V> = BTreeMap<Id, (Shape<V>, u32)>;

#[derive(Clone, Copy, Debug)]
pub enum Spread {
    Even,
    Clustered,
    MixedSizes,
    /// Small whole numbers, so that exact touches and ties are common.
    Lattice,
    /// Objects on top of each other, many of them alike, with some further off.
    Piled,
}

impl Spread {
    pub fn point<V: Vector>(self, rng: &mut Rng) -> V {
        match self {
            Self::Even | Self::MixedSizes => vector(rng, 100.0),
            Self::Clustered => {
                let cluster = rng.u64(..4);
                vector::<V>(&mut Rng::with_seed(cluster), 1000.0) + vector(rng, 3.0 * 3f32.powi(cluster as i32))
            }
            Self::Lattice => whole(vector(rng, 12.0)),
            Self::Piled => match rng.u8(..20) {
                0 => vector(rng, 30.0),
                1..8 => vector(rng, 1.0),
                _ => whole(vector(rng, 0.6)),
            },
        }
    }

    pub fn length(self, rng: &mut Rng) -> f32 {
        match self {
            Self::Even => rng.f32() * 8.0,
            Self::Clustered => rng.f32() * 2.0,
            Self::MixedSizes => 0.01 * 20_000f32.powf(rng.f32().powi(2)),
            Self::Lattice => rng.u8(..4).into(),
            Self::Piled => rng.u8(4..6).into(),
        }
    }

    pub fn shape<V: Vector>(self, rng: &mut Rng) -> Shape<V> {
        if rng.u8(..3) > 0 {
            return Shape::ball(self.point(rng), self.length(rng)).unwrap();
        }
        let sides = [(); 3].map(|()| self.length(rng) * if rng.bool() { 1.0 } else { -1.0 });
        Shape::aligned_box(self.point(rng), V::from_fn(|axis| sides[axis])).unwrap()
    }
}

/// A vector with each component between `-reach` and `reach`.
pub fn vector<V: Vector>(rng: &mut Rng, reach: f32) -> V {
    let components = [(); 3].map(|()| (rng.f32() * 2.0 - 1.0) * reach);
    V::from_fn(|axis| components[axis])
}

pub fn whole<V: Vector>(vector: V) -> V {
    V::from_fn(|axis| vector[axis].round())
}

fn corners<V: Vector>(shape: &Shape<V>) -> (DVec3, DVec3) {
    let (corner, size) = if shape.is_box() { shape.bounding_box() } else { (shape.center(), V::ORIGIN) };
    (corner.widen(), (corner + size).widen())
}

/// How far a point is outside a shape; negative inside.
pub fn signed_distance<V: Vector>(shape: &Shape<V>, point: DVec3) -> f64 {
    let (min, max) = corners(shape);
    let depth =
        (0..V::AXES).map(|axis| (point[axis] - min[axis]).min(max[axis] - point[axis])).fold(f64::MAX, f64::min);
    point.distance(point.clamp(min, max)) - depth.max(0.0) - f64::from(shape.radius())
}

pub fn touch<V: Vector>(a: &Shape<V>, b: &Shape<V>) -> bool {
    let ((a_min, a_max), (b_min, b_max)) = (corners(a), corners(b));
    let on_a = b_min.clamp(a_min, a_max);
    on_a.distance(on_a.clamp(b_min, b_max)) <= f64::from(a.radius()) + f64::from(b.radius())
}

/// The least of a convex function, by ternary search.
pub fn least(function: impl Fn(f64) -> f64, mut low: f64, mut high: f64) -> f64 {
    for _ in 0..80 {
        let third = (high - low) / 3.0;
        if function(low + third) < function(high - third) { high -= third } else { low += third }
    }
    function(low)
}

/// The quick ways to a ray's first hits give the start of all its hits.
pub fn assert_first_hits_lead<V: Vector>(index: &SpatialIndex<V>, ray: Ray<V>, mask: u32, all: &[RayHit<V>]) {
    assert_eq!(index.raycast(ray, mask), all.first().copied());
    for count in [0, 1, 2, 3, 5, 16, 17, usize::MAX] {
        let mut first = Vec::new();
        index.first_hits(ray, mask, count, &mut first);
        assert_eq!(first, all[..count.min(all.len())], "the first {count} of {ray:?}");
    }
}
