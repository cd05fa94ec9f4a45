//! The ways to give heights whole numbers, in order and without loss. The closer together those are, the smaller the page.

use std::io;

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};

use super::list;

const GRID: u8 = 1;
const BITS: u8 = 2;
const TABLE: u8 = 3;

/// Up to this many steps from zero, an `f32` holds every point of a grid.
const EXACT_STEPS: f32 = (1 << 24) as f32;
/// A grid with more steps than this may be only that of `f32` itself, with the real one hidden in it.
const COARSE_STEPS: f32 = (1 << 20) as f32;

pub enum Numbering {
    /// Multiples of this power of two: whole metres, or heights that were rounded.
    Grid(f32),
    /// The floats' own bits, which suit anything.
    Bits,
    /// Places in this rising list of [`ordered`] bits. It suits heights that were scaled from 16 bits, or given in
    /// decimetres.
    Table(Vec<i32>),
}

impl Numbering {
    /// The one or two that are worth trying. The heights must be finite.
    pub fn candidates(ground: &[f32]) -> impl Iterator<Item = Self> {
        let step = common_step(ground);
        let greatest = f32::from_bits(ground.iter().map(|height| height.abs().to_bits()).fold(0, u32::max));
        let grid_within = |steps: f32| step.filter(|step| greatest / step <= steps);
        let table = if grid_within(COARSE_STEPS).is_some() { None } else { table_of(ground) };
        std::iter::once(grid_within(EXACT_STEPS).map_or(Self::Bits, Self::Grid)).chain(table.map(Self::Table))
    }

    pub fn numbers_of(&self, ground: &[f32]) -> Vec<i32> {
        match self {
            Self::Grid(step) => ground.iter().map(|height| (height / step) as i32).collect(),
            Self::Bits => ground.iter().map(|&height| ordered(height)).collect(),
            Self::Table(table) => {
                let mut places = HashMap::with_capacity(table.len());
                places.extend(table.iter().copied().zip(0..));
                ground.iter().map(|&height| places[&ordered(height)]).collect()
            }
        }
    }

    /// Gives NaN for a number that stands for no height.
    pub fn heights_of(&self, numbers: &[i32]) -> Vec<f32> {
        let numbers = numbers.iter().copied();
        match self {
            Self::Grid(step) => numbers.map(|number| number as f32 * step).collect(),
            Self::Bits => numbers.map(from_ordered).collect(),
            Self::Table(table) => {
                numbers.map(|place| table.get(place as usize).copied().map_or(f32::NAN, from_ordered)).collect()
            }
        }
    }

    pub fn write(&self, bytes: &mut Vec<u8>) -> io::Result<()> {
        match self {
            Self::Grid(step) => bytes.extend([GRID].into_iter().chain(step.to_le_bytes())),
            Self::Bits => bytes.push(BITS),
            Self::Table(table) => {
                bytes.push(TABLE);
                let gaps = table.iter().scan(0, |last, &bits| Some(bits.wrapping_sub(std::mem::replace(last, bits))));
                list::write(&gaps.collect::<Vec<_>>(), bytes)?;
            }
        }
        Ok(())
    }

    /// Takes the numbering of a page of `area` samples off the front of `bytes`.
    pub fn read(bytes: &mut &[u8], area: usize) -> Option<Self> {
        match *bytes.split_off_first()? {
            GRID => Some(Self::Grid(f32::from_bits(list::read_word(bytes)?))),
            BITS => Some(Self::Bits),
            TABLE => {
                let mut table = list::read(bytes, area)?;
                for place in 1..table.len() {
                    table[place] = table[place].wrapping_add(table[place - 1]);
                }
                Some(Self::Table(table))
            }
            _ => None,
        }
    }
}

/// The greatest power of two that divides every height. There is none if one is -0.0, or if all are 0.0.
fn common_step(ground: &[f32]) -> Option<f32> {
    const FRACTION_BITS: u32 = (1 << 23) - 1;
    const NEGATIVE_ZERO: u32 = (-0.0_f32).to_bits();
    // The value of a height's lowest set bit. Floats that are not negative sort as their bits do.
    let step_of = |height: &f32| match (height.to_bits(), height.abs().to_bits()) {
        (0, _) => u32::MAX,
        (NEGATIVE_ZERO, _) => 0,
        (_, bits) if bits & FRACTION_BITS == 0 => bits,
        (_, bits) => (height.abs() - f32::from_bits(bits & (bits - 1))).to_bits(),
    };
    Some(f32::from_bits(ground.iter().map(step_of).fold(u32::MAX, u32::min))).filter(|&step| step > 0.0)
}

/// The distinct heights, unless they are too many to be worth listing.
fn table_of(ground: &[f32]) -> Option<Vec<i32>> {
    let most = ground.len() / 2;
    let mut distinct = HashSet::with_capacity(most + 1);
    for &height in ground {
        if distinct.insert(ordered(height)) && distinct.len() > most {
            return None;
        }
    }
    let mut table = Vec::from_iter(distinct);
    table.sort_unstable();
    Some(table)
}

/// A float's bits, made to sort as it does.
fn ordered(height: f32) -> i32 {
    flip_if_negative(height.to_bits().cast_signed())
}

fn from_ordered(number: i32) -> f32 {
    f32::from_bits(flip_if_negative(number).cast_unsigned())
}

fn flip_if_negative(bits: i32) -> i32 {
    if bits < 0 { bits ^ i32::MAX } else { bits }
}
