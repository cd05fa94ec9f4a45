//! Random maps and places for them, and their triangles worked out the slow way.

use fastrand::Rng;
use glam::{Affine3A, DVec3, Quat, UVec2, Vec2, Vec3};
use quadland_cdlod::{Heightfield, SampleRect, Surface};

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + rng.f32() * (high - low)
}

/// Flat, rolling, rough or stepped heights, a third of the time with holes.
pub fn random_heights(rng: &mut Rng, size: UVec2) -> Vec<f32> {
    let (kind, base) = (rng.u8(0..4), between(rng, -50.0, 50.0));
    let hole_share = if rng.u8(0..3) == 0 { rng.f32().powi(3) } else { 0.0 };
    let height = |sample: UVec2| {
        let rolling = 6.0 * (sample.x as f32 * 0.13).sin() * (sample.y as f32 * 0.09).cos();
        let relief = match kind {
            0 => 0.0,
            1 => rolling,
            2 => between(rng, -4.0, 4.0),
            _ => rolling + if sample.x + sample.y / 2 > size.x / 2 { 300.0 } else { 0.0 },
        };
        if rng.f32() < hole_share { f32::NAN } else { base + relief }
    };
    SampleRect::new(UVec2::ZERO, size).samples().map(height).collect()
}

pub fn random_size(rng: &mut Rng) -> UVec2 {
    let mut side = || if rng.u8(0..4) == 0 { [2, 3, 9, 17, 33, 65][rng.usize(0..6)] } else { rng.u32(2..90) };
    UVec2::new(side(), side())
}

pub fn random_rect(rng: &mut Rng, size: UVec2) -> SampleRect {
    let start = UVec2::new(rng.u32(0..size.x), rng.u32(0..size.y));
    SampleRect { start, end: UVec2::new(rng.u32(start.x..=size.x), rng.u32(start.y..=size.y)) }
}

/// A map in the world.
pub struct Scene {
    pub field: Heightfield,
    pub height_scale: f32,
    pub transform: Affine3A,
}

impl Scene {
    pub fn plain(size: UVec2, heights: Vec<f32>) -> Self {
        Self { field: Heightfield::new(size, heights).unwrap(), height_scale: 1.0, transform: Affine3A::IDENTITY }
    }

    /// Most are moved, turned and scaled, with oblong cells. A few are tilted, flattened or upside down.
    pub fn random(rng: &mut Rng) -> Self {
        let size = random_size(rng);
        let mut scene = Self::plain(size, random_heights(rng, size));
        if rng.u8(0..4) > 0 {
            scene.field.set_cell_size(Vec2::new(between(rng, 0.3, 4.0), between(rng, 0.3, 4.0))).unwrap();
            scene.height_scale = [0.0, -1.5, 0.3, 1.0, 2.0, 0.7][rng.usize(0..6)];
            let tilt = if rng.u8(0..8) == 0 { Quat::from_rotation_x(0.2) } else { Quat::IDENTITY };
            scene.transform = Affine3A::from_scale_rotation_translation(
                Vec3::from([(); 3].map(|()| between(rng, 0.5, 2.0))),
                tilt * Quat::from_rotation_y(between(rng, 0.0, 6.3)),
                Vec3::from([(); 3].map(|()| between(rng, -200.0, 200.0))),
            );
        }
        scene
    }

    pub fn surface(&self) -> Surface<'_> {
        Surface::new(&self.field, self.height_scale, self.transform).unwrap()
    }

    /// The world position of a column and a row, at an unscaled height.
    pub fn place(&self, point: Vec2, height: f32) -> DVec3 {
        let flat = (point.as_dvec2() - (self.field.size() - 1).as_dvec2() / 2.0) * self.field.cell_size().as_dvec2();
        let height = f64::from(height) * f64::from(self.height_scale);
        self.transform.as_daffine3().transform_point3(DVec3::new(flat.x, height, flat.y))
    }

    /// A point over, under or a little beside the map.
    pub fn random_point(&self, rng: &mut Rng) -> Vec3 {
        let point = Vec2::new(between(rng, -0.2, 1.2), between(rng, -0.2, 1.2)) * (self.field.size() - 1).as_vec2();
        let clearance = [0.05, 3.0, 60.0][rng.usize(0..3)] * between(rng, -0.5, 1.0);
        self.place(point, self.field.filled_sample(point.as_uvec2())).as_vec3() + Vec3::Y * clearance
    }

    pub fn triangles(&self) -> Vec<[DVec3; 3]> {
        let cells = SampleRect::new(UVec2::ZERO, self.field.size() - 1).samples();
        let corner = |sample: UVec2| self.place(sample.as_vec2(), self.field.sample(sample));
        cells
            .flat_map(|at| [[at, at + UVec2::X, at + UVec2::Y], [at + UVec2::X, at + 1, at + UVec2::Y]])
            .map(|samples| samples.map(corner))
            .filter(|corners| corners.iter().all(|corner| corner.is_finite()))
            .collect()
    }
}

/// The distance to the nearest triangle along a unit ray, and that triangle's normal, by Cramer's rule.
pub fn brute_force_hit(triangles: &[[DVec3; 3]], origin: DVec3, direction: DVec3) -> Option<(f64, DVec3)> {
    let hits = triangles.iter().filter_map(|&[a, b, c]| {
        let (to_origin, normal) = (origin - a, (c - a).cross(b - a));
        let across = to_origin.cross(direction) / direction.dot(normal);
        let (u, v) = (across.dot(c - a), -across.dot(b - a));
        let distance = -to_origin.dot(normal) / direction.dot(normal);
        (u >= -1e-9 && v >= -1e-9 && u + v <= 1.0 + 1e-9 && distance >= 0.0).then(|| (distance, normal.normalize()))
    });
    hits.min_by(|one, other| one.0.total_cmp(&other.0))
}
