//! The first object that a moving convex shape hits.

use fearless_simd::{Simd, f32x16, mask32x16};

use super::best_first::Metric;
use super::corridor::Corridor;
use super::course::Course;
use crate::error::check_point;
use crate::lanes::Entries;
use crate::narrow::{Body, Line, Proxy, ProxyPassage, RoundedBox};
use crate::{Convex, Error, Id, RayHit, SpatialIndex, Vector};

struct ShapeCast<'a, V> {
    mover: Proxy<'a>,
    course: Course,
    corridor: Corridor<V>,
}

impl<'a, V: Vector> ShapeCast<'a, V> {
    fn new(shape: &'a Convex<V>, motion: V, hit_from_inside: bool) -> Self {
        let (min, max) = RoundedBox::of(&shape.bounds).squared_off(V::AXES).core;
        let half_size = (max - min) * 0.5;
        let course = Course::step(shape.center().widen(), motion.widen()).for_reach(half_size.max_element());
        let middle = Line { origin: min + half_size, ..course.line };
        let corridor = Corridor::new(&middle, half_size + course.skin, course.max_distance);
        Self { mover: shape.body().proxy(), course: Course { hit_from_inside, ..course }, corridor }
    }

    fn passage(&self, body: &Body<'a, V>) -> Option<ProxyPassage<'a>> {
        ProxyPassage::new(&self.course.line, self.mover, body.proxy())
    }
}

impl<V: Vector> Metric<V> for ShapeCast<'_, V> {
    #[inline(always)]
    fn lower_bounds<S: Simd>(&self, simd: S, entries: &Entries<V, S>) -> (f32x16<S>, mask32x16<S>) {
        self.corridor.lower_bounds(simd, entries)
    }

    fn distance(&self, _: Id, body: &Body<'_, V>) -> Option<f64> {
        self.course.distance(&ProxyPassage::new(&self.course.line, self.mover, body.proxy())?)
    }
}

impl<V: Vector> SpatialIndex<V> {
    /// The first object that a shape hits as it moves by `motion`, without turning.
    ///
    /// The rules are those of a [`Ray`](crate::Ray) that sweeps a ball. A hit from inside is at the shape's centre.
    pub fn cast(
        &self,
        shape: &Convex<V>,
        motion: V,
        mask: u32,
        hit_from_inside: bool,
    ) -> Result<Option<RayHit<V>>, Error> {
        check_point("motion", motion)?;
        let cast = ShapeCast::new(shape, motion, hit_from_inside);
        Ok(self.first(&cast, mask).and_then(|found| cast.course.hit(found.id, &cast.passage(&found.body(self))?)))
    }
}
