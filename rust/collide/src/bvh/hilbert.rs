//! Positions along a Hilbert curve through a grid of 2^24 cells, in two or three dimensions.
//!
//! The curve is a state machine: a cell's corner of its parent gives the next digit of the key, and the orientation
//! of the curve inside that cell. In space, a table takes six bits a step.

use crate::Vector;

pub const KEY_BITS: usize = 24;
const BLOCK: usize = 64;
const STEP_BITS: usize = 6;
const STEP_MASK: u32 = (1 << STEP_BITS) - 1;

/// Room for the 24 orientations of three dimensions, rounded up so that a mask stands in for a bounds check.
const TABLE_LEN: usize = 32 << STEP_BITS;

/// Maps an orientation and a cell to the next orientation and the cell's digits, both as `orientation << 6 | bits`.
type Table = [u16; TABLE_LEN];

static TABLE: Table = table();

/// How many cells the grid has along each axis.
pub fn grid_side<V: Vector>() -> u32 {
    1 << (KEY_BITS / V::AXES)
}

/// Writes the key of each point's cell. Only as many low bits of a coordinate count as the grid needs.
#[inline(always)]
pub fn find_keys<V: Vector>(points: &[V], cell_of: impl Fn(V) -> V::PerAxis<u32>, keys: &mut [u32]) {
    if V::AXES > 2 {
        for (&point, key) in points.iter().zip(&mut *keys) {
            let cell = cell_of(point);
            *key = steps([cell[0], cell[1], cell[2]]);
        }
        return keys.iter_mut().for_each(|key| *key = space_key(*key));
    }
    // Each loop has numbers of one width, which fills the registers.
    let (mut xs, mut ys) = ([0; BLOCK], [0; BLOCK]);
    for (points, keys) in points.chunks(BLOCK).zip(keys.chunks_mut(BLOCK)) {
        for ((x, y), &point) in xs.iter_mut().zip(&mut ys).zip(points) {
            (*x, *y) = (cell_of(point)[0] as u16, cell_of(point)[1] as u16);
        }
        for (x, y) in xs.iter_mut().zip(&mut ys) {
            [*x, *y] = plane_digits(*x, *y);
        }
        for ((key, &upper), &lower) in keys.iter_mut().zip(&xs).zip(&ys) {
            *key = spread(upper) << 1 | spread(lower);
        }
    }
}

/// Puts a zero before each bit.
#[inline(always)]
fn spread(bits: u16) -> u32 {
    let bits = u32::from(bits);
    let bits = (bits | bits << 8) & 0x00FF_00FF;
    let bits = (bits | bits << 4) & 0x0F0F_0F0F;
    let bits = (bits | bits << 2) & 0x3333_3333;
    (bits | bits << 1) & 0x5555_5555
}

/// A cell's coordinates in space, shuffled so that the bits of each step are together. A loop of these is vectorised.
#[inline(always)]
fn steps(cell: [u32; 3]) -> u32 {
    let spread = |bits: u32| {
        let halves = bits & 0xF | (bits & 0xF0) << 8;
        halves & 0x3003 | (halves & 0xC00C) << 4
    };
    spread(cell[0]) | spread(cell[1]) << 2 | spread(cell[2]) << 4
}

#[inline(always)]
fn space_key(steps: u32) -> u32 {
    let (mut key, mut entry) = (0, 0);
    for step in (0..KEY_BITS / STEP_BITS).rev() {
        let bits = steps >> (step * STEP_BITS) & STEP_MASK;
        entry = u32::from(TABLE[(entry & !STEP_MASK | bits) as usize % TABLE_LEN]);
        key = key << STEP_BITS | entry & STEP_MASK;
    }
    key
}

/// The upper and the lower bit of each level's digit, in the plane. With no table, a loop of these is vectorised.
///
/// There a cell's orientation is two bits. Whether the axes are exchanged flips at each level that takes the first or the last
/// quarter, and whether they are mirrored at each that takes the last.
#[inline(always)]
fn plane_digits(x: u16, y: u16) -> [u16; 2] {
    let (x, y) = (x << 4, y << 4);
    // Each level maps the orientation (p, q) to (a p + b q + e, c p + d q + f), modulo 2. Each round joins twice as many
    // levels' maps, for all levels at once. Here p is "exchanged" plus "mirrored", and q is "mirrored".
    let differs = x ^ y;
    let [mut a, mut b, mut c, mut d] = [u16::MAX, !differs, differs, u16::MAX];
    let [mut e, mut f] = [!(x | y), x & !y];
    for round in 0..4 {
        let shift = 1 << round;
        let [a0, b0, c0, d0, e0, f0] = [a >> shift, b >> shift, c >> shift, d >> shift, e >> shift, f >> shift];
        (e, f) = (e ^ a & e0 ^ b & f0, f ^ c & e0 ^ d & f0);
        [a, b, c, d] = [a & a0 ^ b & c0, a & b0 ^ b & d0, c & a0 ^ d & c0, c & b0 ^ d & d0];
    }
    let (p, q) = (e >> 1, f >> 1);
    [(x ^ q ^ (p ^ q) & differs) >> 4, differs >> 4]
}

/// An orientation is the corner by which the curve enters a cell, and how far its axes are rotated.
const fn table() -> Table {
    const AXES: usize = 3;
    let levels = STEP_BITS / AXES;
    let mut table = [0; TABLE_LEN];
    let mut input = 0;
    while input < (AXES << AXES) << STEP_BITS {
        let orientation = input >> STEP_BITS;
        let (mut entrance, mut rotation) = (orientation % (1 << AXES), orientation >> AXES);
        let mut digits = 0;
        let mut level = levels;
        while level > 0 {
            level -= 1;
            let (mut corner, mut axis) = (0, 0);
            while axis < AXES {
                corner |= (input >> (axis * levels + level) & 1) << axis;
                axis += 1;
            }
            let gray = rotate_left(corner ^ entrance, AXES - (rotation + 1) % AXES, AXES);
            let digit = gray ^ gray >> 1 ^ gray >> 2;
            if digit > 0 {
                let even = (digit - 1) & !1;
                entrance ^= rotate_left(even ^ even >> 1, (rotation + 1) % AXES, AXES);
                rotation += ((digit - 1) | 1).trailing_ones() as usize;
            }
            rotation = (rotation + 1) % AXES;
            digits = digits << AXES | digit;
        }
        table[input] = ((rotation << AXES | entrance) << STEP_BITS | digits) as u16;
        input += 1;
    }
    table
}

const fn rotate_left(bits: usize, by: usize, width: usize) -> usize {
    (bits << by | bits >> (width - by)) & ((1 << width) - 1)
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, Vec3};

    use super::*;

    /// The curve fills the block of 2^18 cells at the origin first.
    fn assert_walks_from_neighbor_to_neighbor<V: Vector>() {
        let bits = 18 / V::AXES;
        let cell = |number: u32| V::per_axis(|axis| number >> (axis * bits) & ((1 << bits) - 1));
        let mut keys = vec![0; 1 << 18];
        let numbers: Vec<_> = (0..1 << 18).map(|number| V::from_fn(|_| number as f32)).collect();
        find_keys(&numbers, |number: V| cell(number[0] as u32), &mut keys);
        let mut path: Vec<_> = keys.into_iter().zip((0..).map(cell)).collect();
        path.sort_by_key(|&(key, _)| key);
        for (position, step) in path.windows(2).enumerate() {
            assert_eq!(step[0].0 as usize, position);
            assert_eq!((0..V::AXES).map(|axis| step[0].1[axis].abs_diff(step[1].1[axis])).sum::<u32>(), 1);
        }
    }

    #[test]
    fn the_curve_is_continuous() {
        assert_walks_from_neighbor_to_neighbor::<Vec2>();
        assert_walks_from_neighbor_to_neighbor::<Vec3>();
    }
}
