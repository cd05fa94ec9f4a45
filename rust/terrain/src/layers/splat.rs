//! A material's `splat_map`.

use glam::{DVec2, DVec4, IVec2, U8Vec4, UVec2};

use super::{Texel, Weights, corners, first_four};

/// A picture stretched over the map, whose channels weigh the first four layers.
#[derive(Debug, PartialEq, Eq)]
pub struct Splat {
    size: IVec2,
    texels: Vec<Texel>,
}

impl Splat {
    /// `None` unless there are texels, and as many as `size` says.
    pub fn new(size: UVec2, texels: Vec<Texel>) -> Option<Self> {
        let is_whole = !texels.is_empty() && texels.len() as u64 == size.as_u64vec2().element_product();
        is_whole.then_some(Self { size: size.as_ivec2(), texels })
    }

    /// The first layer gets the weight of any from `count` on.
    pub(super) fn weights(&self, uv: DVec2, count: usize) -> Weights {
        let point = uv * self.size.as_dvec2() - 0.5;
        let blend = corners(point - point.floor()).map(|(corner, share)| {
            let at = (point.floor().as_ivec2() + corner).clamp(IVec2::ZERO, self.size - 1);
            U8Vec4::from(self.texels[(at.y * self.size.x + at.x) as usize]).as_dvec4() * share / 255.0
        });
        let color: DVec4 = blend.into_iter().sum();
        // A picture without alpha reads as opaque, so the fourth layer gets only what the other three leave.
        let weights = color.with_w(color.w.min(1.0 - color.truncate().element_sum()).max(0.0));
        let total = weights.element_sum();
        let mut weights = first_four(if total > 0.004 { weights / total } else { DVec4::X }.to_array());
        weights[0] += weights[count..].iter().sum::<f64>();
        weights
    }
}
