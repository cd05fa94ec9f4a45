//! The S-curve that brushes, noise, layers and the scatter fade by.

/// 0 up to 0, 1 from 1, and smooth between.
#[inline]
pub fn ease(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// 0 at `from` and 1 at `to`, as in a shader. `to` may be the lesser.
#[inline]
pub fn smoothstep(from: f64, to: f64, value: f64) -> f64 {
    ease((value - from) / (to - from))
}

/// For loops that the compiler turns into SIMD.
pub mod single {
    /// Unlike `f32::max`, this is one instruction, and picks the same zero on every platform.
    #[inline(always)]
    pub fn at_least(value: f32, least: f32) -> f32 {
        if value > least { value } else { least }
    }

    /// See [`at_least`].
    #[inline(always)]
    pub fn at_most(value: f32, most: f32) -> f32 {
        if value < most { value } else { most }
    }

    /// [`ease`](super::ease) in single precision.
    #[inline(always)]
    pub fn ease(share: f32) -> f32 {
        let share = at_most(at_least(share, 0.0), 1.0);
        share * share * (3.0 - 2.0 * share)
    }
}
