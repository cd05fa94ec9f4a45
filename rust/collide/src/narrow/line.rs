//! Where a line runs through a box that is grown by a radius, or through a capsule.

use glam::{BVec3, DVec3};

/// A stretch of a line, as distances from its origin.
#[derive(Clone, Copy)]
pub struct Span {
    pub entry: f64,
    pub exit: f64,
}

impl Span {
    pub const WHOLE: Self = Self { entry: f64::NEG_INFINITY, exit: f64::INFINITY };

    #[inline]
    pub fn within(self, other: Self) -> Option<Self> {
        self.clipped(other).unless_empty()
    }

    #[inline]
    pub fn clipped(self, other: Self) -> Self {
        Self { entry: self.entry.max(other.entry), exit: self.exit.min(other.exit) }
    }

    #[inline]
    pub fn unless_empty(self) -> Option<Self> {
        (self.entry <= self.exit).then_some(self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub origin: DVec3,
    /// Not a unit vector, as making it one would round away exact touches.
    pub direction: DVec3,
    pub direction_length: f64,
}

impl Line {
    /// The direction must not be zero.
    #[inline]
    pub fn new(origin: DVec3, direction: DVec3) -> Self {
        let length = direction.length();
        // Along an axis the unit vector is exact, and so are the distances that it gives.
        let along_axis = length == direction.abs().max_element();
        let (direction, direction_length) = if along_axis { (direction / length, 1.0) } else { (direction, length) };
        Self { origin, direction, direction_length }
    }

    #[inline]
    pub fn unit(&self) -> DVec3 {
        self.direction * self.direction_length.recip()
    }

    /// The stretch that is within `radius` of a box.
    #[inline]
    pub fn span(&self, (min, max): (DVec3, DVec3), radius: f64) -> Option<Span> {
        if min == max {
            self.span_near(min - self.origin, self.direction, radius)
        } else if radius == 0.0 {
            (0..3).try_fold(Span::WHOLE, |span, axis| span.within(self.slab(axis, min, max)?))
        } else {
            self.rounded_box_span(min, max, radius)
        }
    }

    /// The surface normal where the line enters, at `entry`, and the point of the box that is nearest to there.
    #[inline]
    pub fn contact(&self, (min, max): (DVec3, DVec3), radius: f64, entry: f64) -> (DVec3, DVec3) {
        let point = self.origin + self.unit() * entry;
        let nearest = point.clamp(min, max);
        let rounded = if radius > 0.0 { (point - nearest).try_normalize() } else { None };
        (rounded.unwrap_or_else(|| self.sharp_normal(min, max)), nearest)
    }

    /// The normal of the face that the line crosses last on its way into a box. A point faces the line.
    fn sharp_normal(&self, min: DVec3, max: DVec3) -> DVec3 {
        if min == max {
            return -self.unit();
        }
        let entry = |axis: usize| self.slab(axis, min, max).map_or(f64::NEG_INFINITY, |span| span.entry);
        let axis = DVec3::new(entry(0), entry(1), entry(2)).max_position();
        let mut normal = DVec3::ZERO;
        normal[axis] = -self.direction[axis].signum();
        normal
    }

    /// The stretch that is within `radius` of a segment.
    #[inline]
    pub fn capsule_span(&self, ends: [DVec3; 2], radius: f64) -> Option<Span> {
        let ([a, b], axis) = (ends.map(|end| end - self.origin), ends[1] - ends[0]);
        let length_squared = axis.length_squared();
        if length_squared == 0.0 {
            return self.span_near(a, self.direction, radius);
        }
        let across = |vector: DVec3| vector - axis * (vector.dot(axis) / length_squared);
        let tube = self.span_near(across(a), across(self.direction), radius)?;
        let side = self.between(self.direction.dot(axis), a.dot(axis), b.dot(axis)).and_then(|span| span.within(tube));
        let parts = [self.span_near(a, self.direction, radius), side, self.span_near(b, self.direction, radius)];
        parts.into_iter().flatten().reduce(|a, b| Span { entry: a.entry.min(b.entry), exit: a.exit.max(b.exit) })
    }

    /// The stretch on which something is from `low` to `high`, if it starts at zero and gains `step` by one `direction`.
    #[inline]
    pub fn between(&self, step: f64, low: f64, high: f64) -> Option<Span> {
        if step == 0.0 {
            return (low <= 0.0 && 0.0 <= high).then_some(Span::WHOLE);
        }
        let [a, b] = [low, high].map(|end| end / step * self.direction_length);
        Some(Span { entry: a.min(b), exit: a.max(b) })
    }

    /// The stretch between a box's two faces on one axis.
    #[inline]
    fn slab(&self, axis: usize, min: DVec3, max: DVec3) -> Option<Span> {
        self.between(self.direction[axis], min[axis] - self.origin[axis], max[axis] - self.origin[axis])
    }

    /// The stretch that is within `radius` of `target`, which is relative to the origin. Axes on which both `target`
    /// and `direction` are zeroed do not count, which turns the ball into a cylinder or a slab.
    #[inline]
    fn span_near(&self, target: DVec3, direction: DVec3, radius: f64) -> Option<Span> {
        let speed_squared = direction.length_squared();
        if speed_squared == 0.0 {
            return (target.length_squared() <= radius * radius).then_some(Span::WHOLE);
        }
        // The cross product keeps its precision for a small, far ball, where the usual discriminant cancels.
        let discriminant = radius * radius * speed_squared - target.cross(direction).length_squared();
        if discriminant < 0.0 {
            return None;
        }
        let (middle, half) = (target.dot(direction), discriminant.sqrt());
        let distance = |along: f64| along / speed_squared * self.direction_length;
        Some(Span { entry: distance(middle - half), exit: distance(middle + half) })
    }

    /// The planes of the box's faces cut the line into pieces. Along each piece, the nearest part of the box is one
    /// corner, edge or face.
    fn rounded_box_span(&self, min: DVec3, max: DVec3, radius: f64) -> Option<Span> {
        let slabs = [0, 1, 2].map(|axis| self.slab(axis, min, max));
        let mut cuts = [f64::NEG_INFINITY; 8];
        cuts[7] = f64::INFINITY;
        for (axis, slab) in slabs.iter().enumerate() {
            if let Some(slab) = slab {
                (cuts[2 * axis + 1], cuts[2 * axis + 2]) = (slab.entry, slab.exit);
            }
        }
        cuts.sort_unstable_by(f64::total_cmp);

        let piece_span = |piece: Span| {
            // The face that the piece is outside of, on each axis where there is one.
            let faces = [0, 1, 2].map(|axis| match slabs[axis] {
                None => Some(self.origin[axis].clamp(min[axis], max[axis])),
                Some(slab) if slab.entry <= piece.entry && piece.exit <= slab.exit => None,
                Some(slab) if (piece.exit <= slab.entry) == (self.direction[axis] > 0.0) => Some(min[axis]),
                Some(_) => Some(max[axis]),
            });
            let outside = BVec3::from_array(faces.map(|face| face.is_some()));
            let target = DVec3::from_array(faces.map(Option::unwrap_or_default)) - self.origin;
            let [target, direction] = [target, self.direction].map(|v| DVec3::select(outside, v, DVec3::ZERO));
            self.span_near(target, direction, radius)?.within(piece)
        };
        let pieces = cuts.windows(2).filter(|cut| cut[0] < cut[1]).map(|cut| Span { entry: cut[0], exit: cut[1] });
        pieces.filter_map(piece_span).reduce(|first, last| Span { entry: first.entry, exit: last.exit })
    }
}
