//! Capsules, turned boxes and hulls.

use std::sync::Arc;

use glam::{DMat3, DVec3, Mat3};

use super::core::Core;
use super::hull::{Hull, MAX_POINTS};
use super::proxy::Proxy;
use crate::error::{check_point, check_points, check_radius};
use crate::{Error, Shape, Vector};

/// How far from even a scale may be, and from 1, and still count as that. Turns in single precision drift by less.
const SCALE_TOLERANCE: f64 = 1e-4;

/// A convex shape before its transform and its radius.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Segment([DVec3; 2]),
    /// Half of its size.
    Box(DVec3),
    Hull(Arc<Hull>),
}

impl Form {
    /// The hull of at least one point.
    pub fn of_points(points: &[DVec3]) -> Self {
        match *points {
            [point] => Self::Segment([point; 2]),
            [a, b] => Self::Segment([a, b]),
            _ => Self::Hull(Arc::new(Hull::new(points))),
        }
    }

    /// The points of a segment or a hull, or the one corner that a box is kept as.
    pub fn points(&self) -> &[DVec3] {
        match self {
            Self::Segment(ends) => ends,
            Self::Box(half) => std::slice::from_ref(half),
            Self::Hull(hull) => &hull.points,
        }
    }

    pub fn heap_bytes(&self) -> usize {
        if let Self::Hull(hull) = self { size_of::<Hull>() + size_of_val(&*hull.points) } else { 0 }
    }
}

/// All that makes up a [`Convex`] besides its form.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement<V> {
    pub basis: Mat3,
    pub origin: V,
    /// The radius before the transform scales it.
    pub radius: f32,
    /// The centre before the transform.
    pub middle: V,
    /// The centre after it. It is kept, so that it reads back as it was set.
    pub center: V,
}

/// A capsule, a turned box, or the hull of up to 64 points rounded by a radius.
///
/// It has a transform, an [`Affine2`](glam::Affine2) or an [`Affine3A`](glam::Affine3A), which may turn, mirror, scale
/// and shear it. The scale of a shape with a radius must be the same on every axis.
#[derive(Clone, Debug, PartialEq)]
pub struct Convex<V> {
    pub(crate) form: Form,
    pub(crate) placement: Placement<V>,
    /// A box round the points, with the scaled radius.
    pub(crate) bounds: Shape<V>,
}

impl<V: Vector> Convex<V> {
    /// Everything within `radius` of the segment from `a` to `b`. Its transform starts unturned, midway between them.
    pub fn capsule(a: V, b: V, radius: f32) -> Result<Self, Error> {
        check_point("a", a)?;
        check_point("b", b)?;
        Self::hull(&[a, b], radius)
    }

    /// A box centred on a transform. The size may be negative.
    pub fn oriented_box(transform: V::Transform, size: V) -> Result<Self, Error> {
        check_point("size", size)?;
        Self::placed(Form::Box(size.widen().abs() * 0.5), 0.0, V::ORIGIN, V::split(transform))
    }

    /// Everything within `radius` of the hull of 1 to 64 points. Its transform starts unturned, at their mean.
    pub fn hull(points: &[V], radius: f32) -> Result<Self, Error> {
        let mean = mean(points)?;
        let offsets: Vec<_> = points.iter().map(|point| point.widen() - mean.widen()).collect();
        Self::placed(Form::of_points(&offsets), radius, V::ORIGIN, (Mat3::IDENTITY, mean))
    }

    /// As [`hull`](Self::hull), for points that are relative to a transform.
    pub fn transformed_hull(transform: V::Transform, points: &[V], radius: f32) -> Result<Self, Error> {
        let mean = mean(points)?;
        let points: Vec<_> = points.iter().map(|point| point.widen()).collect();
        Self::placed(Form::of_points(&points), radius, mean, V::split(transform))
    }

    /// The same shape with another transform in place of its own.
    pub fn with_transform(&self, transform: V::Transform) -> Result<Self, Error> {
        Self::placed(self.form.clone(), self.placement.radius, self.placement.middle, V::split(transform))
    }

    /// The same shape round another centre.
    pub fn moved_to(&self, center: V) -> Result<Self, Error> {
        check_point("center", center)?;
        let origin = V::narrow(center.widen() - self.placement.basis.as_dmat3() * self.placement.middle.widen());
        Self::new(self.form.clone(), Placement { origin, center, ..self.placement })
    }

    /// The same points, with a radius that its transform scales to this one.
    pub(crate) fn with_radius(&self, radius: f32) -> Result<Self, Error> {
        check_radius("radius", radius)?;
        let scale = if radius > 0.0 { even_scale::<V>(self.placement.basis.as_dmat3())? } else { 1.0 };
        Self::new(self.form.clone(), Placement { radius: (f64::from(radius) / scale) as f32, ..self.placement })
    }

    /// Its transform.
    pub fn transform(&self) -> V::Transform {
        V::join(self.placement.basis, self.placement.origin)
    }

    /// The mean of its points.
    pub fn center(&self) -> V {
        self.placement.center
    }

    /// Its radius, as its transform scales it.
    pub fn radius(&self) -> f32 {
        self.bounds.radius
    }

    /// The lowest corner and the size of the box round it.
    pub fn bounding_box(&self) -> (V, V) {
        self.bounds.bounding_box()
    }

    pub(crate) fn of_shape(shape: Shape<V>) -> Self {
        let form = if shape.is_box() { Form::Box(shape.size.widen() * 0.5) } else { Form::Segment([DVec3::ZERO; 2]) };
        let (radius, center) = (shape.radius, shape.center());
        let placement = Placement { radius, basis: Mat3::IDENTITY, origin: center, middle: V::ORIGIN, center };
        Self { form, placement, bounds: shape }
    }

    /// Whether its bounds say all that there is to say of it.
    pub(crate) fn is_plain_ball(&self) -> bool {
        *self == Self::of_shape(self.bounds) && !self.bounds.is_box()
    }

    fn placed(form: Form, radius: f32, middle: V, (basis, origin): (Mat3, V)) -> Result<Self, Error> {
        let center = V::narrow(origin.widen() + basis.as_dmat3() * middle.widen());
        Self::new(form, Placement { radius, basis, origin, middle, center })
    }

    pub(crate) fn new(form: Form, placement: Placement<V>) -> Result<Self, Error> {
        check_radius("radius", placement.radius)?;
        check_point("the transform's origin", placement.origin)?;
        let basis = placement.basis.as_dmat3();
        (0..V::AXES).try_for_each(|axis| check_point("an axis of the transform", V::narrow(basis.col(axis))))?;
        let scale = if placement.radius > 0.0 { even_scale::<V>(basis)? } else { 1.0 };
        let radius = (f64::from(placement.radius) * scale) as f32;
        check_radius("the scaled radius", radius)?;

        let mut convex = Self { form, placement, bounds: Shape { corner: V::ORIGIN, size: V::ORIGIN, radius } };
        let Proxy { origin, core, .. } = convex.proxy();
        let end = |sign: f64| origin + DVec3::from_array([0, 1, 2].map(|i| core.support(DVec3::AXES[i] * sign)[i]));
        convex.bounds = Shape::enclosing(end(-1.0), end(1.0), radius);
        check_point("the shape's end", convex.bounds.far_corner())?;
        check_point("the shape's centre", placement.center)?;
        Ok(convex)
    }

    #[inline(always)]
    pub(crate) fn proxy(&self) -> Proxy<'_> {
        let basis = self.placement.basis.as_dmat3();
        let core = match &self.form {
            Form::Segment(ends) => Core::Segment(ends.map(|end| basis * end)),
            Form::Box(half) => Core::of_box(basis, *half),
            Form::Hull(hull) => Core::Hull(hull, basis),
        };
        Proxy { origin: self.placement.origin.widen(), core, radius: self.bounds.radius.into(), axes: V::AXES }
    }
}

fn mean<V: Vector>(points: &[V]) -> Result<V, Error> {
    if !(1..=MAX_POINTS).contains(&points.len()) {
        return Err(Error::invalid("the number of points", points.len(), "from 1 to 64"));
    }
    check_points("points", points)?;
    Ok(V::narrow(points.iter().map(|point| point.widen()).sum::<DVec3>() / points.len() as f64))
}

/// The scale of a basis under which a ball stays a ball.
fn even_scale<V: Vector>(basis: DMat3) -> Result<f64, Error> {
    let (products, scale) = (basis.transpose() * basis, basis.x_axis.length());
    let is_even = |(i, j): (usize, usize)| {
        let expected = if i == j { products.x_axis.x } else { 0.0 };
        (products.col(i)[j] - expected).abs() <= products.x_axis.x * 2.0 * SCALE_TOLERANCE
    };
    if !(0..V::AXES).flat_map(|i| (0..=i).map(move |j| (i, j))).all(is_even) {
        let scales = V::from_fn(|axis| basis.col(axis).length() as f32);
        let rule = "the same on every axis, and without skew, for a shape that has a radius";
        return Err(Error::invalid_vector("the transform's scale", scales, rule));
    }
    Ok(if (scale - 1.0).abs() <= SCALE_TOLERANCE { 1.0 } else { scale })
}
