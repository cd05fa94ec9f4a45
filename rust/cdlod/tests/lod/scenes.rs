//! Random maps, settings and cameras.

use glam::{UVec2, Vec2, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use quadland_cdlod::{Camera, Cdlod, CdlodConfig, Heightfield, Region, SampleRect};

/// The same cases on every run.
pub fn cases(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

#[derive(Clone, Debug)]
pub struct Scene {
    pub field: Heightfield,
    pub cdlod: Cdlod,
    /// From one to four, with the map's first sample at the origin.
    pub positions: Vec<Vec3>,
}

impl Scene {
    pub fn camera(&self) -> Camera {
        let viewer_at = |&position| self.cdlod.viewer_at(position, &self.field, Vec3::ZERO, 1.0);
        Camera::from_viewers(&self.positions.iter().map(viewer_at).collect::<Vec<_>>()).unwrap()
    }

    pub fn camera_at(&self, position: Vec3) -> Camera {
        self.cdlod.camera_at(position, &self.field, Vec3::ZERO, 1.0)
    }
}

pub fn config(patch_size: u32, detail_range: f32, morph_ratio: f32) -> CdlodConfig {
    let mut config = CdlodConfig::default();
    (config.patch_size, config.detail_range, config.morph_ratio) = (patch_size, detail_range, morph_ratio);
    config
}

/// Rough ground, crossed by a cliff of up to 1,000 at any angle.
pub fn rough_map(size: UVec2, seed: u64) -> Heightfield {
    let mut random = fastrand::Rng::with_seed(seed);
    let facing = Vec2::from_angle(random.f32() * 7.0);
    let brink = size.as_vec2() * random.f32();
    let cliff = [0.0, 20.0, 1000.0][random.usize(..3)];
    let height = |at: UVec2| random.f32() * 3.0 + if (at.as_vec2() - brink).dot(facing) > 0.0 { cliff } else { 0.0 };
    Heightfield::new(size, SampleRect::new(UVec2::ZERO, size).samples().map(height).collect()).unwrap()
}

/// Half of the settings ask for less range than is safe, and so end up at the very limit.
pub fn scenes() -> impl Strategy<Value = Scene> {
    let side = || prop_oneof![1 => 2u32..12, 6 => 12u32..260, 1 => Just(129), 1 => Just(256)];
    let map = (side(), side(), any::<u64>(), 0.25f32..4.0, 0.25f32..4.0);
    let settings = (1u32..=16, prop_oneof![Just(0.0), 0.0f32..70.0], prop_oneof![4 => 0.0f32..0.6, 1 => 0.6f32..=1.0]);
    let altitude = prop_oneof![4 => -2.0f32..6.0, 1 => 6.0f32..300.0];
    let places = prop::collection::vec((-0.2f32..1.2, -0.2f32..1.2, altitude), 1..=4);

    (map, settings, places).prop_map(|((width, depth, seed, cell_x, cell_z), (patch, range, ratio), places)| {
        let mut field = rough_map(UVec2::new(width, depth), seed);
        field.set_cell_size(Vec2::new(cell_x, cell_z)).unwrap();
        let position = |(x, z, altitude)| {
            let cell = Vec2::new(x, z) * field.size().as_vec2();
            Vec3::new(cell.x * cell_x, field.filled_sample(cell.as_uvec2()) + altitude, cell.y * cell_z)
        };
        let positions = places.into_iter().map(position).collect();
        Scene { cdlod: Cdlod::new(Region::of(&field), config(patch, range, ratio)), field, positions }
    })
}
