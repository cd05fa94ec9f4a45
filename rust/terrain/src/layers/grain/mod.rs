//! The pictures of noise that stand in for textures, and that make borders wander. Each repeats without a seam.
//!
//! One look-up gives a shader six octaves and their slope, filtered for any angle, for less than one octave of arithmetic.

mod canvas;
mod pictures;

use std::sync::LazyLock;

use glam::DVec2;

use super::{Texel, corners};

/// Texels along each side. The pictures share a texture array with pages of paint, which need this many.
pub const SIDE: usize = 264;

/// Red and green are the slope, blue is the brightness, and alpha is a second pattern. In each, 128 is none.
pub type Picture = Vec<Texel>;

static MOTTLE: LazyLock<Picture> = LazyLock::new(pictures::mottle);

/// Mottle, rock, grass and soil, as `grain.gdshaderinc` numbers them.
pub fn pictures() -> [&'static Picture; 4] {
    static OTHERS: LazyLock<[Picture; 3]> = LazyLock::new(|| [pictures::rock(), pictures::grass(), pictures::soil()]);
    [&MOTTLE, &OTHERS[0], &OTHERS[1], &OTHERS[2]]
}

/// The mottle's brightness, from -1 to 1, as a GPU reads it up close.
pub(super) fn mottle_at(uv: DVec2) -> f64 {
    let (point, texels) = ((uv - uv.floor()) * SIDE as f64 - 0.5, &*MOTTLE);
    let blend = corners(point - point.floor())
        .map(|(corner, share)| share * f64::from(texels[canvas::index(point.floor().as_ivec2() + corner)][2]));
    blend.into_iter().sum::<f64>() / 127.5 - 1.0
}
