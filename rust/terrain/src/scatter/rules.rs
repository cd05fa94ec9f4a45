//! Where instances grow, and how each differs from the next.

use glam::{DVec2, IVec2, Mat3, Vec2, Vec3};

use super::pattern::fraction;
use crate::easing::ease;
use crate::split_mix::{STRIDE, mix};

/// Each octave of the clumps: its weight, and the cosine and sine of its turn times its frequency.
const CLUMP_OCTAVES: [(f64, DVec2); 3] =
    [(2.2, DVec2::new(0.48, 0.36)), (1.3, DVec2::new(0.5, -1.2)), (0.7, DVec2::new(2.8, 0.96))];

/// What a scatter's properties say of its instances.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    /// Every seed gives other places.
    pub seed: u64,
    /// Instances a square metre.
    pub density: f32,
    /// From 0 to 1: how much sparser clearings are, and how much denser clumps.
    pub clumping: f32,
    /// About how many metres wide a clump is.
    pub clump_size: f32,
    /// The share of the density where nothing is painted.
    pub coverage: f32,
    /// In degrees.
    pub slope_range: Vec2,
    /// In local heights.
    pub height_range: Vec2,
    /// A bit for each layer that bears instances.
    pub on_layers: u32,
    /// The least and the greatest size.
    pub scale_range: Vec2,
    /// From upright, at 0, to square with the ground, at 1.
    pub align_to_ground: f32,
    /// Metres below the ground.
    pub sink: f32,
    /// From 0 to 1.
    pub color_variation: f32,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            seed: 0,
            density: 0.01,
            clumping: 0.0,
            clump_size: 50.0,
            coverage: 1.0,
            slope_range: Vec2::new(0.0, 90.0),
            height_range: Vec2::new(-1e9, 1e9),
            on_layers: u32::MAX,
            scale_range: Vec2::new(0.8, 1.2),
            align_to_ground: 0.0,
            sink: 0.0,
            color_variation: 0.0,
        }
    }
}

impl Rules {
    /// What the density is multiplied by, so many metres from the map's centre. Its mean is 1.
    #[inline]
    pub(super) fn clump_factor(&self, metres: DVec2) -> f64 {
        if self.clumping == 0.0 {
            return 1.0;
        }
        let at = metres / f64::from(self.clump_size);
        let octaves = CLUMP_OCTAVES.iter().zip(1..);
        let noise = octaves.map(|(&(weight, turn), number)| weight * value_noise(self.hash(number), turn.rotate(at)));
        1.0 + f64::from(self.clumping) * noise.sum::<f64>().clamp(-1.0, 1.0)
    }

    /// The turn and size of an instance on ground with this unit normal.
    #[inline]
    pub(super) fn basis(&self, id: u64, normal: Vec3) -> Mat3 {
        let hash = self.hash(id);
        // Nearly the cosine and sine of half the heading, whose square is then nearly uniform round the circle.
        let quarters = 2.0 * fraction(hash, 0) - 1.0;
        let half = Vec2::new(1.0 - quarters * quarters, quarters * (1.57 - 0.3 * quarters * quarters));
        let heading = half.rotate(half);
        let up = (Vec3::Y + (normal - Vec3::Y) * self.align_to_ground).normalize();
        let back = Vec3::new(heading.x, 0.0, heading.y).cross(up).normalize();
        let size = self.scale_range.x + (self.scale_range.y - self.scale_range.x) * fraction(hash, 1);
        Mat3::from_cols(up.cross(back) * size, up * size, back * size)
    }

    /// What an instance's colour is multiplied by: lighter or darker, and warmer or cooler.
    #[inline]
    pub(super) fn color(&self, id: u64) -> Vec3 {
        let [light, warmth] = [2, 3].map(|which| (2.0 * fraction(self.hash(id), which) - 1.0) * self.color_variation);
        (1.0 + 0.6 * light) * (1.0 + Vec3::new(0.4, 0.0, -0.4) * warmth)
    }

    #[inline]
    pub(super) fn hash(&self, id: u64) -> u64 {
        mix(self.seed.wrapping_mul(STRIDE).wrapping_add(id.rotate_left(29)))
    }
}

/// From -1 to 1.
#[inline]
fn value_noise(seed: u64, at: DVec2) -> f64 {
    let corner = at.floor();
    let value = |step: IVec2| {
        let knot = corner.as_i64vec2() + step.as_i64vec2();
        f64::from(fraction(mix(seed ^ (knot.x as u64).wrapping_add((knot.y as u64) << 32)), 0))
    };
    let eased = (at - corner).map(ease);
    let row = |z: i32| value(IVec2::new(0, z)) * (1.0 - eased.x) + value(IVec2::new(1, z)) * eased.x;
    2.0 * (row(0) * (1.0 - eased.y) + row(1) * eased.y) - 1.0
}
