//! The pictures of noise that stand in for textures, and that make borders wander. Each repeats without a seam.
//!
//! One look-up gives a shader six octaves and their slope, filtered for any angle, for less than one octave of arithmetic.

mod canvas;
mod pictures;

use std::sync::LazyLock;

use glam::DVec2;

use super::{TURN, Texel, corners, wrapped};

/// Texels along each side. The pictures share a texture array with pages of paint, which need this many.
pub const SIDE: usize = 264;

/// Every picture is laid so that it repeats a whole number of times in so many metres.
const PERIOD: f64 = 4096.0;

/// Red and green are the slope, blue is the brightness, and alpha is a second pattern. In each, 128 is none.
pub type Picture = Vec<Texel>;

static MOTTLE: LazyLock<Picture> = LazyLock::new(pictures::mottle);

/// Mottle, rock, grass and soil, as `grain.gdshaderinc` numbers them.
pub fn pictures() -> [&'static Picture; 4] {
    static OTHERS: LazyLock<[Picture; 3]> = LazyLock::new(|| [pictures::rock(), pictures::grass(), pictures::soil()]);
    [&MOTTLE, &OTHERS[0], &OTHERS[1], &OTHERS[2]]
}

/// What the shader adds to a position, so that the pictures stay on the ground with the node `origin` from the map's centre.
pub fn shift(origin: DVec2) -> DVec2 {
    wrapped(origin, PERIOD)
}

/// The brightness of the mottle, turned and about `size` metres wide, from -1 to 1, as a GPU reads it up close.
pub(super) fn mottle_at(position: DVec2, size: f64) -> f64 {
    let uv = (TURN * PERIOD / size).round().rotate(position) / PERIOD;
    let (point, texels) = ((uv - uv.floor()) * SIDE as f64 - 0.5, &*MOTTLE);
    let blend = corners(point - point.floor())
        .map(|(corner, share)| share * f64::from(texels[canvas::index(point.floor().as_ivec2() + corner)][2]));
    blend.into_iter().sum::<f64>() / 127.5 - 1.0
}
