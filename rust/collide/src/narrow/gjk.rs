//! The closest points of two convex cores, by the method of Gilbert, Johnson and Keerthi.
//!
//! The differences of their points make up one convex set. A simplex of those creeps through it towards the origin.

use glam::DVec3;

use super::core::Core;

/// Each step comes nearer, and even two hulls of 64 points seldom take 15.
const MAX_STEPS: usize = 64;

pub struct Closest {
    /// From the second core to the first, or zero if they meet.
    pub away: DVec3,
    pub distance: f64,
    /// The point of the second core.
    pub point: DVec3,
}

/// The first core is at `offset` from the second. The search ends early when `is_settled` by the least and the most that
/// the distance can be.
#[inline]
pub fn closest(
    first: &Core,
    offset: DVec3,
    second: &Core,
    tolerance: f64,
    is_settled: impl Fn(f64, f64) -> bool,
) -> Closest {
    let vertex_against = |direction: DVec3| {
        let point = second.support(direction);
        Vertex { at: offset + first.support(-direction) - point, point }
    };
    // For a point, a guess is mostly right. Failing that, its search mostly ends on the edge that it starts from.
    if let Some(point) = matches!(first, Core::Point).then(|| second.point_near(offset)).flatten() {
        let (away, distance) = (offset - point, offset.distance(point));
        if distance > tolerance && away.dot(second.support(away) - point) <= tolerance * distance {
            return Closest { away, distance, point };
        }
    }
    let mut simplex = match matches!(first, Core::Point).then(|| second.edge_near(offset)).flatten() {
        Some([a, b]) => Simplex::segment(Vertex { at: offset - a, point: a }, Vertex { at: offset - b, point: b }),
        None => Simplex::point(vertex_against(offset)),
    };
    for _ in 0..MAX_STEPS {
        let (away, most) = (simplex.nearest.at, simplex.distance_squared().sqrt());
        if most <= tolerance {
            return Closest { away: DVec3::ZERO, distance: 0.0, point: simplex.nearest.point };
        }
        let vertex = vertex_against(away);
        let least = away.dot(vertex.at) / most;
        if most - least <= tolerance || is_settled(least, most) {
            break;
        }
        let next = simplex.with(vertex);
        if next.distance_squared() >= simplex.distance_squared() {
            break;
        }
        simplex = next;
    }
    Closest { away: simplex.nearest.at, distance: simplex.nearest.at.length(), point: simplex.nearest.point }
}

#[derive(Clone, Copy)]
struct Vertex {
    /// A point of the first core, less `point`.
    at: DVec3,
    /// A point of the second core.
    point: DVec3,
}

/// The point nearest to the origin so far, and the fewest corners that it lies between.
#[derive(Clone, Copy)]
struct Simplex {
    nearest: Vertex,
    corners: [Vertex; 3],
    len: usize,
}

// The nearest point is worked out from normals, not from the corners' weights, so that its direction stays precise
// however short it is. The newest corner is always one of those kept, so parts without it are not tried.
impl Simplex {
    #[inline]
    fn distance_squared(&self) -> f64 {
        self.nearest.at.length_squared()
    }

    #[inline]
    fn nearer(self, other: Self) -> Self {
        if other.distance_squared() < self.distance_squared() { other } else { self }
    }

    #[inline]
    fn with(&self, new: Vertex) -> Self {
        let [a, b, c] = self.corners;
        match self.len {
            1 => Self::segment(new, a),
            2 => Self::triangle(new, a, b),
            _ => Self::tetrahedron(new, a, b, c),
        }
    }

    #[inline]
    fn point(new: Vertex) -> Self {
        Self { nearest: new, corners: [new; 3], len: 1 }
    }

    #[inline]
    fn segment(new: Vertex, a: Vertex) -> Self {
        let edge = a.at - new.at;
        let (along, length_squared) = (-new.at.dot(edge), edge.length_squared());
        if along <= 0.0 || along >= length_squared {
            return Self::point(if along <= 0.0 { new } else { a });
        }
        let at = edge.cross(new.at.cross(edge)) / length_squared;
        let point = new.point.lerp(a.point, along / length_squared);
        Self { nearest: Vertex { at, point }, corners: [new, a, a], len: 2 }
    }

    fn triangle(new: Vertex, a: Vertex, b: Vertex) -> Self {
        let plane = Plane::new(a.at - new.at, b.at - new.at);
        let [u, v] = plane.weights(-new.at);
        if u >= 0.0 && v >= 0.0 && u + v <= 1.0 {
            let at = new.at.project_onto(plane.normal());
            let point = new.point + (a.point - new.point) * u + (b.point - new.point) * v;
            if at.is_finite() {
                return Self { nearest: Vertex { at, point }, corners: [new, a, b], len: 3 };
            }
        }
        Self::segment(new, a).nearer(Self::segment(new, b))
    }

    fn tetrahedron(new: Vertex, a: Vertex, b: Vertex, c: Vertex) -> Self {
        let (plane, third) = (Plane::new(a.at - new.at, b.at - new.at), c.at - new.at);
        let w = -new.at.dot(plane.normal()) / third.dot(plane.normal());
        let [u, v] = plane.weights(-new.at - third * w);
        if u >= 0.0 && v >= 0.0 && w >= 0.0 && u + v + w <= 1.0 {
            let point = new.point + (a.point - new.point) * u + (b.point - new.point) * v + (c.point - new.point) * w;
            return Self::point(Vertex { at: DVec3::ZERO, point });
        }
        Self::triangle(new, a, b).nearer(Self::triangle(new, b, c)).nearer(Self::triangle(new, a, c))
    }
}

/// The plane of two edges. The second is kept at right angles to the first, or a sliver's normal would be mostly rounding.
struct Plane {
    first: DVec3,
    upright: DVec3,
    /// How much of the first edge was taken out of the second.
    lean: f64,
}

impl Plane {
    #[inline]
    fn new(first: DVec3, second: DVec3) -> Self {
        let lean = first.dot(second) / first.length_squared();
        Self { first, upright: second - first * lean, lean }
    }

    #[inline]
    fn normal(&self) -> DVec3 {
        self.first.cross(self.upright)
    }

    /// How much of each edge leads to the foot of a point. They are NaN if the edges are in line.
    #[inline]
    fn weights(&self, point: DVec3) -> [f64; 2] {
        let along = point.dot(self.first) / self.first.length_squared();
        let second = (point - self.first * along).dot(self.upright) / self.upright.length_squared();
        [along - second * self.lean, second]
    }
}
