//! Positions along a Hilbert curve through a grid of 2^24 cells, in two or three dimensions.
//!
//! The curve is a state machine: a cell's corner of its parent gives the next digit of the key, and the orientation
//! of the curve inside that cell. The tables take six bits a step.

use crate::Vector;

pub const KEY_BITS: usize = 24;
const STEP_BITS: usize = 6;
const STEP_MASK: u32 = (1 << STEP_BITS) - 1;

/// Room for the 24 orientations of three dimensions, rounded up so that a mask stands in for a bounds check.
const TABLE_LEN: usize = 32 << STEP_BITS;

/// Maps an orientation and a cell to the next orientation and the cell's digits, both as `orientation << 6 | bits`.
type Table = [u16; TABLE_LEN];

static TABLES: [Table; 2] = [table(2), table(3)];

/// How many cells the grid has along each axis.
pub fn grid_side<V: Vector>() -> u32 {
    1 << (KEY_BITS / V::AXES)
}

/// A cell's coordinates, shuffled so that the bits of each step are together. A loop of these is vectorised.
#[inline(always)]
pub fn steps<V: Vector>(cell: V::PerAxis<u32>) -> u32 {
    let levels = STEP_BITS / V::AXES;
    let (one, two) = ((1 << levels) - 1, (1 << (2 * levels)) - 1);
    let spread = |axis: usize| {
        let halves = cell[axis] & two | (cell[axis] >> (2 * levels) & two) << (2 * STEP_BITS);
        let low = one | one << (2 * STEP_BITS);
        (halves & low | (halves >> levels & low) << STEP_BITS) << (axis * levels)
    };
    (0..V::AXES).fold(0, |bits, axis| bits | spread(axis))
}

#[inline(always)]
pub fn key<V: Vector>(steps: u32) -> u32 {
    let table = &TABLES[V::AXES - 2];
    let (mut key, mut entry) = (0, 0);
    for step in (0..KEY_BITS / STEP_BITS).rev() {
        let bits = steps >> (step * STEP_BITS) & STEP_MASK;
        entry = u32::from(table[(entry & !STEP_MASK | bits) as usize % TABLE_LEN]);
        key = key << STEP_BITS | entry & STEP_MASK;
    }
    key
}

/// An orientation is the corner by which the curve enters a cell, and how far its axes are rotated.
const fn table(axes: usize) -> Table {
    let levels = STEP_BITS / axes;
    let mut table = [0; TABLE_LEN];
    let mut input = 0;
    while input < (axes << axes) << STEP_BITS {
        let orientation = input >> STEP_BITS;
        let (mut entrance, mut rotation) = (orientation % (1 << axes), orientation >> axes);
        let mut digits = 0;
        let mut level = levels;
        while level > 0 {
            level -= 1;
            let (mut corner, mut axis) = (0, 0);
            while axis < axes {
                corner |= (input >> (axis * levels + level) & 1) << axis;
                axis += 1;
            }
            let gray = rotate_left(corner ^ entrance, axes - (rotation + 1) % axes, axes);
            let digit = gray ^ gray >> 1 ^ gray >> 2;
            if digit > 0 {
                let even = (digit - 1) & !1;
                entrance ^= rotate_left(even ^ even >> 1, (rotation + 1) % axes, axes);
                rotation += ((digit - 1) | 1).trailing_ones() as usize;
            }
            rotation = (rotation + 1) % axes;
            digits = digits << axes | digit;
        }
        table[input] = ((rotation << axes | entrance) << STEP_BITS | digits) as u16;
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

    /// The curve fills the block of 2^18 cells at the origin first, through three steps of the table.
    fn assert_walks_from_neighbor_to_neighbor<V: Vector>() {
        let bits = 18 / V::AXES;
        let cell = |number: u32| V::per_axis(|axis| number >> (axis * bits) & ((1 << bits) - 1));
        let mut path: Vec<_> = (0..1 << 18).map(|number| (key::<V>(steps::<V>(cell(number))), cell(number))).collect();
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
