//! The points of a convex shape, and the faces between them.

use std::sync::OnceLock;

use glam::DVec3;

/// The most points of a convex shape. Every test of one looks at each.
pub const MAX_POINTS: usize = 64;

/// How far out of a face a point may lie, as a share of the hull's size, and how far two faces may differ and be one.
const FLATNESS: f64 = 1e-10;

#[derive(Debug)]
pub struct Hull {
    pub points: Box<[DVec3]>,
    /// The distance to the farthest point.
    pub reach: f64,
    normals: OnceLock<Box<[DVec3]>>,
}

impl PartialEq for Hull {
    fn eq(&self, other: &Self) -> bool {
        self.points == other.points
    }
}

impl Hull {
    pub fn new(points: &[DVec3]) -> Self {
        let reach = points.iter().map(|point| point.length()).fold(0.0, f64::max);
        Self { points: points.into(), reach, normals: OnceLock::new() }
    }

    /// The point that is farthest in a direction.
    #[inline]
    pub fn support(&self, direction: DVec3) -> DVec3 {
        let farther = |best: (f64, DVec3), &point: &DVec3| {
            let along = point.dot(direction);
            if along > best.0 { (along, point) } else { best }
        };
        self.points.iter().fold((f64::NEG_INFINITY, DVec3::ZERO), farther).1
    }

    /// The normal of each face, or of each edge in the plane, with either sign.
    ///
    /// Only a point inside the hull needs them, so they are found on demand. Trying every plane through the points takes
    /// a millisecond at most, and unlike a quicker way it has no trouble with flat and repeated ones.
    pub fn normals(&self, axes: usize) -> &[DVec3] {
        self.normals.get_or_init(|| {
            let mut normals: Vec<DVec3> = Vec::new();
            for (i, &a) in self.points.iter().enumerate() {
                for (j, &b) in self.points.iter().enumerate().skip(i + 1) {
                    let thirds = if axes == 2 { &[DVec3::Z][..] } else { &self.points[j + 1..] };
                    let edge = |&third: &DVec3| if axes == 2 { third } else { third - a };
                    for normal in thirds.iter().filter_map(|third| (b - a).cross(edge(third)).try_normalize()) {
                        let is_new = |known: &DVec3| known.cross(normal).length_squared() > FLATNESS * FLATNESS;
                        if (self.is_behind(a, normal) || self.is_behind(a, -normal)) && normals.iter().all(is_new) {
                            normals.push(normal);
                        }
                    }
                }
            }
            normals.into()
        })
    }

    fn is_behind(&self, on_plane: DVec3, normal: DVec3) -> bool {
        self.points.iter().all(|&point| (point - on_plane).dot(normal) <= self.reach * FLATNESS)
    }
}
