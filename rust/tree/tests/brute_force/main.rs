//! Compares every operation with brute force, on seeded random trees of both dimensions.

mod borders;
mod bytes;
mod editing;
mod grid;
mod neighbors;
mod paths;
mod pictures;
mod queries;
mod values;
mod z_order;

use fastrand::Rng;
use quadland_tree::{Cell, Limits, Tree};

/// Makes a test of a check that takes a random tree, and runs it on many quadtrees and octrees.
macro_rules! on_random_trees {
    ($($check:ident),+ $(,)?) => {
        mod on_random_trees {
            $(#[test]
            fn $check() {
                for seed in 0..60 {
                    println!("seed {seed}");
                    let rng = &mut fastrand::Rng::with_seed(seed);
                    super::$check(crate::random_tree::<2>(rng), rng);
                    super::$check(crate::random_tree::<3>(rng), rng);
                }
            })+
        }
    };
}
use on_random_trees;

/// An uneven tree that has been both split and merged, whose sides are round numbers only half of the time.
fn random_tree<const D: usize>(rng: &mut Rng) -> Tree<D> {
    let mut tree = if rng.bool() {
        Tree::new([0.0; D], 64.0)
    } else {
        Tree::new([(); D].map(|()| rng.f32() * 200.0 - 100.0), 0.1 + rng.f32() * 100.0)
    }
    .unwrap();
    for _ in 0..rng.usize(..240 >> D) {
        let cell = random_cell(&tree, rng);
        if cell.depth() > 1 && rng.u8(..8) == 0 {
            tree.merge(cell);
        } else {
            tree.split(cell, Limits::depth(7)).unwrap();
        }
    }
    tree
}

fn random_cell<const D: usize>(tree: &Tree<D>, rng: &mut Rng) -> Cell<D> {
    tree.cells().nth(rng.usize(..tree.cell_count())).unwrap()
}

/// A point in or near the tree, which is often exactly on the sides or centres of cells.
fn random_point<const D: usize>(tree: &Tree<D>, rng: &mut Rng) -> [f32; D] {
    let bounds = tree.bounds(random_cell(tree, rng));
    std::array::from_fn(|axis| match rng.u8(..6) {
        0 => bounds.region.min[axis],
        1 => bounds.region.max[axis],
        2 => bounds.center[axis],
        _ => bounds.center[axis] + bounds.span * (rng.f32() * 4.0 - 2.0),
    })
}

/// Whether a point belongs to a cell: on an inner border, it belongs to the lower one.
fn owns<const D: usize>(tree: &Tree<D>, cell: Cell<D>, point: [f32; D]) -> bool {
    let region = tree.bounds(cell).region;
    region.contains(point) && (0..D).all(|axis| point[axis] > region.min[axis] || cell.coordinates()[axis] == 0)
}

/// The tree's cells by place alone, to compare trees that store them differently.
fn shape<const D: usize>(tree: &Tree<D>) -> Vec<(u8, [u32; D])> {
    tree.cells().map(|cell| (cell.depth(), cell.coordinates())).collect()
}

/// Checks that the counts which the tree keeps are true, and that children fill their parents exactly.
fn assert_well_formed<const D: usize>(tree: &Tree<D>) {
    assert_eq!(tree.cell_count(), tree.cells().count());
    assert_eq!(tree.leaf_count(), tree.leaves().count());
    assert_eq!(Some(tree.depth()), tree.cells().map(Cell::depth).max());
    let indices: std::collections::HashSet<_> = tree.cells().map(Cell::index).collect();
    assert_eq!(indices.len(), tree.cell_count());

    for (index, leaf) in tree.leaves().enumerate() {
        assert_eq!(tree.leaf_index_at(tree.bounds(leaf).center), Some(index));
    }
    for (parent, child) in tree.cells().flat_map(|parent| tree.children(parent).map(move |child| (parent, child))) {
        assert_eq!(tree.parent(child), Some(parent));
        let (outer, inner) = (tree.bounds(parent), tree.bounds(child));
        assert_eq!(inner.span, outer.span / 2.0);
        for axis in 0..D {
            let marks = [outer.region.min[axis], outer.center[axis], outer.region.max[axis]];
            let half = child.coordinates()[axis] as usize & 1;
            assert_eq!([inner.region.min[axis], inner.region.max[axis]], marks[half..half + 2]);
        }
    }
}
