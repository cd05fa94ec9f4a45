//! Procedural mountains.

use fastnoise_lite::{FastNoiseLite, FractalType};
use glam::UVec2;

use super::{Heightfield, HeightfieldError, SampleRect};

impl Heightfield {
    /// Mountains of `size` samples. The same size and seed always give the same heights.
    pub fn from_noise(size: UVec2, seed: u64) -> Result<Self, HeightfieldError> {
        Self::check_size(size)?;
        let side = size.max_element() as f32;
        let mut noise = FastNoiseLite::with_seed((seed ^ seed >> 32) as i32);
        noise.set_fractal_type(Some(FractalType::Ridged));
        noise.set_fractal_octaves(Some(7));
        noise.set_frequency(Some(2.0 / side));
        let height = |at: UVec2| (noise.get_noise_2d(at.x as f32, at.y as f32) + 1.0) * side * 0.07;
        Self::new(size, SampleRect::new(UVec2::ZERO, size).samples().map(height).collect())
    }
}
