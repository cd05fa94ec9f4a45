//! The SplitMix64 sequence. It is written out because a library may change its numbers, and worlds are made of them.

/// From one state to the next.
pub const STRIDE: u64 = 0x9E37_79B9_7F4A_7C15;

/// Steps a state, and returns its number.
pub fn next(state: &mut u64) -> u64 {
    *state = state.wrapping_add(STRIDE);
    mix(*state)
}

/// The number of a state, which serves as a hash of it.
#[inline]
pub fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}
