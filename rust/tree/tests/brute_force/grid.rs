//! A plain grid of values, and a tree that is filled alike.

use std::array;

use fastrand::Rng;
use quadland_tree::{Ball, Limits, Region, Tree};

/// Makes a test of a check that takes a random world, and runs it on many quadtrees and octrees.
macro_rules! on_random_worlds {
    ($($check:ident),+ $(,)?) => {
        mod on_random_worlds {
            $(#[test]
            fn $check() {
                for seed in 0..40 {
                    println!("seed {seed}");
                    let rng = &mut fastrand::Rng::with_seed(seed);
                    super::$check(crate::grid::World::<2>::random(6, rng), rng);
                    super::$check(crate::grid::World::<3>::random(4, rng), rng);
                }
            })+
        }
    };
}
pub(crate) use on_random_worlds;

/// The root is from 0 to `side`, so that the finest cells are of size 1.
pub struct World<const D: usize> {
    pub tree: Tree<D>,
    pub limits: Limits,
    pub side: i32,
    values: Vec<u16>,
}

impl<const D: usize> World<D> {
    pub fn empty(depth: u8) -> Self {
        let side = 1i32 << depth;
        let tree = Tree::new([side as f32 / 2.0; D], side as f32 / 2.0).unwrap();
        Self { tree, limits: Limits::depth(depth), side, values: vec![0; side.pow(D as u32) as usize] }
    }

    pub fn random(depth: u8, rng: &mut Rng) -> Self {
        let mut world = Self::empty(depth);
        for _ in 0..rng.usize(1..25) {
            world.fill_at_random(rng);
        }
        world
    }

    pub fn fill_at_random(&mut self, rng: &mut Rng) {
        let value = [0, 0, 1, 2, u16::MAX][rng.usize(..5)];
        let (center, reach) = (self.random_point(rng), self.side as f32 * rng.f32() * 0.4);
        if rng.bool() {
            self.fill_ball(center, if rng.bool() { reach } else { reach.round() }, value);
        } else {
            self.fill_box(Region::between(center, self.random_point(rng)), value);
        }
    }

    pub fn fill_ball(&mut self, center: [f32; D], radius: f32, value: u16) {
        self.tree.fill(self.limits, &Ball { center, radius }, value).unwrap();
        self.set_where(value, |at| distance(at.map(f64::from), center.map(f64::from)) <= f64::from(radius));
    }

    pub fn fill_box(&mut self, region: Region<D>, value: u16) {
        self.tree.fill(self.limits, &region, value).unwrap();
        self.set_where(value, |at| region.contains(at));
    }

    /// Changes the grid alone.
    pub fn set_where(&mut self, value: u16, is_inside: impl Fn([f32; D]) -> bool) {
        for (cell, slot) in self.cells().zip(&mut self.values) {
            if is_inside(center(cell)) {
                *slot = value;
            }
        }
    }

    /// A point in or near the root, which is often on the sides or centres of cells.
    pub fn random_point(&self, rng: &mut Rng) -> [f32; D] {
        let grain = [1024.0, 2.0, 1.0, 0.25][rng.usize(..4)];
        array::from_fn(|_| ((rng.f32() * 1.2 - 0.1) * self.side as f32 * grain).round() / grain)
    }

    pub fn cells(&self) -> impl Iterator<Item = [i32; D]> + use<D> {
        cube(0, self.side)
    }

    pub fn index(&self, cell: [i32; D]) -> Option<usize> {
        let is_inside = cell.iter().all(|along| (0..self.side).contains(along));
        is_inside.then(|| cell.iter().rev().fold(0, |index, along| index * self.side + along) as usize)
    }

    /// 0 outside the root.
    pub fn value(&self, cell: [i32; D]) -> u16 {
        self.index(cell).map_or(0, |index| self.values[index])
    }

    pub fn assert_same_values(&self) {
        for cell in self.cells() {
            assert_eq!(self.tree.value_at(center(cell)), Some(self.value(cell)), "at {cell:?}");
        }
    }
}

/// The whole points from `first` up to `end` on each axis, with x counting fastest.
pub fn cube<const D: usize>(first: i32, end: i32) -> impl Iterator<Item = [i32; D]> {
    let side = end - first;
    (0..side.pow(D as u32)).map(move |index| array::from_fn(|axis| first + index / side.pow(axis as u32) % side))
}

pub fn center<const D: usize>(cell: [i32; D]) -> [f32; D] {
    cell.map(|along| along as f32 + 0.5)
}

pub fn add<const D: usize>(a: [i32; D], b: [i32; D]) -> [i32; D] {
    array::from_fn(|axis| a[axis] + b[axis])
}

pub fn distance<const D: usize>(a: [f64; D], b: [f64; D]) -> f64 {
    (0..D).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f64>().sqrt()
}
