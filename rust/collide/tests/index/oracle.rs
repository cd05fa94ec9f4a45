//! Shapes of every kind, each with a twin that parry measures.

use fastrand::Rng;
use glam::{DVec3, EulerRot, Mat3, Vec3};
use parry3d_f64::math::{Pose, Vector as ParryVector};
use parry3d_f64::query::details::distance_support_map_support_map;
use parry3d_f64::shape::SupportMap;
use quadland_collide::{Convex, Id, Shape, SpatialIndex, Vector};

use crate::model::{vector, whole};

/// The hull of some points, grown by a radius.
#[derive(Clone, Debug)]
pub struct Cloud {
    pub points: Vec<DVec3>,
    pub radius: f64,
}

impl SupportMap for Cloud {
    fn local_support_point(&self, direction: ParryVector) -> ParryVector {
        let along = |point: &&DVec3| point.dot(direction.to_array().into());
        self.points.iter().max_by(|a, b| along(a).total_cmp(&along(b))).unwrap().to_array().into()
    }
}

impl Cloud {
    pub fn ball(center: DVec3, radius: f64) -> Self {
        Self { points: vec![center], radius }
    }

    pub fn shifted(&self, offset: DVec3) -> Self {
        self.swept(offset, offset)
    }

    /// All that it covers between two offsets.
    pub fn swept(&self, from: DVec3, to: DVec3) -> Self {
        let points = self.points.iter().flat_map(|&point| [point + from, point + to]).collect();
        Self { points, radius: self.radius }
    }

    /// The distance between the surfaces. Where the hulls meet, it stops at minus the radii.
    pub fn gap(&self, other: &Self) -> f64 {
        let [a, b] = [self, other].map(|cloud| cloud.shifted(-self.points[0]));
        distance_support_map_support_map(&Pose::IDENTITY, &a, &b) - self.radius - other.radius
    }

    /// How far it reaches from a point, along a unit vector.
    pub fn reach(&self, from: DVec3, direction: DVec3) -> f64 {
        self.points.iter().map(|&point| (point - from).dot(direction)).fold(f64::MIN, f64::max) + self.radius
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum World {
    Even,
    /// Small whole numbers and quarter turns, so that exact touches, flat shapes and repeated points are common.
    Lattice,
    /// Needles and sheets.
    Thin,
    /// A million units from the origin.
    Far,
}

#[derive(Clone, Debug)]
pub enum Form<V> {
    Plain(Shape<V>),
    Convex(Convex<V>),
}

#[derive(Clone, Debug)]
pub struct Sample<V> {
    pub form: Form<V>,
    pub cloud: Cloud,
}

impl<V: Vector> Sample<V> {
    pub fn add_to(&self, index: &mut SpatialIndex<V>, layers: u32) -> Id {
        match &self.form {
            Form::Plain(shape) => index.add(*shape, layers).unwrap(),
            Form::Convex(convex) => index.add_convex(convex.clone(), layers).unwrap(),
        }
    }
}

impl World {
    pub fn point<V: Vector>(self, rng: &mut Rng) -> V {
        self.offset::<V>(rng, if self == Self::Thin { 3.0 } else { 16.0 })
            + V::from_fn(|_| if self == Self::Far { 1e6 } else { 0.0 })
    }

    pub fn offset<V: Vector>(self, rng: &mut Rng, reach: f32) -> V {
        if self == Self::Lattice { whole(vector(rng, reach * 0.6)) } else { vector(rng, reach) }
    }

    pub fn radius(self, rng: &mut Rng) -> f32 {
        match self {
            _ if rng.bool() => 0.0,
            Self::Lattice => rng.u8(1..3).into(),
            Self::Thin => rng.f32() * 0.1,
            _ => rng.f32() * 3.0,
        }
    }

    /// A turn, which may mirror and scale. Unless it must be even, it may also shear.
    fn basis<V: Vector>(self, rng: &mut Rng, is_even: bool) -> Mat3 {
        let mut angle = || match self {
            Self::Lattice => f32::from(rng.u8(..4)) * std::f32::consts::FRAC_PI_2,
            _ => rng.f32() * 7.0,
        };
        let [z, y, x] = [0, 1, 2].map(|axis| if axis == 0 || V::AXES == 3 { angle() } else { 0.0 });
        let mut turn = Mat3::from_euler(EulerRot::ZYX, z, y, x);
        if self == Self::Lattice {
            turn = Mat3::from_cols_array(&turn.to_cols_array().map(f32::round));
        }
        match rng.u8(..6) {
            0 => turn * Mat3::from_diagonal(Vec3::new(-1.0, 1.0, 1.0)),
            1 => turn * 2.0,
            2 if !is_even => turn * Mat3::from_cols(Vec3::X, Vec3::new(1.0, 0.5, 0.0), Vec3::Z),
            _ => turn,
        }
    }

    fn extent<V: Vector>(self, rng: &mut Rng) -> V {
        let thinness = [(); 3].map(|()| if self == Self::Thin { [1.0, 1e-3, 1e-6, 0.0][rng.usize(..4)] } else { 1.0 });
        let offset = self.offset::<V>(rng, 7.0);
        V::from_fn(|axis| offset[axis] * if axis == 0 { 1.0 } else { thinness[axis] })
    }

    pub fn sample<V: Vector>(self, rng: &mut Rng) -> Sample<V> {
        let (at, radius, size) = (self.point::<V>(rng), self.radius(rng), self.extent::<V>(rng));
        let corners = |low: DVec3, high: DVec3| -> Vec<DVec3> {
            (0..8).map(|bits| DVec3::from_array([0, 1, 2].map(|i| [low, high][bits >> i & 1][i]))).collect()
        };
        let placed = |basis: Mat3, points: Vec<DVec3>| -> Vec<DVec3> {
            points.into_iter().map(|point| at.widen() + basis.as_dmat3() * point).collect()
        };
        let (form, points, radius) = match rng.u8(..8) {
            0 => (Form::Plain(Shape::ball(at, radius).unwrap()), vec![at.widen()], radius.into()),
            1 => {
                let shape = Shape::aligned_box(at, size).unwrap();
                let (corner, size) = shape.bounding_box();
                (Form::Plain(shape), corners(corner.widen(), (corner + size).widen()), 0.0)
            }
            2 | 3 => {
                let capsule = Convex::capsule(at, at + size, radius).unwrap();
                (Form::Convex(capsule), vec![at.widen(), (at + size).widen()], radius.into())
            }
            4 | 5 => {
                let (basis, half) = (self.basis::<V>(rng, false), size.widen() * 0.5);
                let turned = Convex::oriented_box(V::join(basis, at), size).unwrap();
                (Form::Convex(turned), placed(basis, corners(-half, half)), 0.0)
            }
            _ => {
                let (count, basis) = ([1, 2, 3, 4, 7, 64][rng.usize(..6)], self.basis::<V>(rng, radius > 0.0));
                let shares =
                    |rng: &mut Rng| if self == Self::Lattice { whole(vector(rng, 1.4)) } else { vector(rng, 0.6) };
                let point = |share: V| V::from_fn(|axis| share[axis] * size[axis]);
                let points: Vec<V> = (0..count).map(|_| point(shares(rng))).collect();
                let hull = Convex::transformed_hull(V::join(basis, at), &points, radius).unwrap();
                assert!((hull.radius() - radius * basis.x_axis.length()).abs() < 1e-5);
                let radius = hull.radius().into();
                (Form::Convex(hull), placed(basis, points.iter().map(|point| point.widen()).collect()), radius)
            }
        };
        Sample { form, cloud: Cloud { points, radius } }
    }
}
