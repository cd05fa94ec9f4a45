//! The region trees in plain Rust, at the benchmark's size and at ten times it. `tests/bench/tree_bench.gd` has the
//! rivals; this shows how time and memory grow.

use std::hint::black_box;

use fastrand::Rng;
use quadland_bench::{Table, best_of, is_wanted};
use quadland_tree::{Cell, Layer, Limits, Tree};

const FULL_DEPTH_8: usize = 87_381;
const QUERIES: usize = 10_000;

fn main() {
    for cells in [FULL_DEPTH_8, 10 * FULL_DEPTH_8] {
        measure::<2>("QuadTree", cells);
        measure::<3>("OcTree", cells);
    }
}

/// Splits whole levels, and then as much of one more as fits in `cells`.
fn build<const D: usize>(cells: usize) -> Tree<D> {
    let mut tree = Tree::new([0.0; D], 512.0).expect("the span is positive");
    let whole_levels = (cells * (Cell::<D>::CHILDREN - 1) + 1).ilog2() / D as u32 - 1;
    for depth in [whole_levels, whole_levels + 1] {
        // Running out of cells is how the last level ends.
        let _ = tree.split_where(Limits::depth(depth as u8).cells(cells), |_| true);
    }
    tree
}

fn measure<const D: usize>(name: &str, cells: usize) {
    if !is_wanted(name) {
        return;
    }
    let mut tree = build::<D>(cells);
    let table = Table::new(&format!("{name} of {} cells", tree.cell_count()));
    table.figure("Memory", tree.memory_usage() as f64 / tree.cell_count() as f64, "bytes a cell");
    table.time("Split and free", best_of(7, || build::<D>(cells).cell_count()));
    table.time("Leaf adjacency", best_of(7, || tree.leaf_adjacency()));

    let mut rng = Rng::with_seed(1);
    let points: Vec<[f32; D]> = (0..QUERIES).map(|_| [(); D].map(|()| rng.f32() * 1024.0 - 512.0)).collect();
    let per_point = |job: &mut dyn FnMut([f32; D]) -> usize| {
        best_of(7, || points.iter().map(|&point| job(black_box(point))).sum::<usize>()) / QUERIES as f64
    };
    let leaf_at = |tree: &Tree<D>, point| tree.leaf_at(point).expect("the point is inside the root");
    let leaf_span = tree.bounds(leaf_at(&tree, [-512.0; D])).span;

    table.time("Leaf at a point", per_point(&mut |point| leaf_at(&tree, point).index()));
    let in_ball = &mut |point| tree.overlapping_ball(Layer::Leaves, point, 2.0 * leaf_span).count();
    table.time("Leaves in a ball two leaves wide", per_point(in_ball));
    table.time(
        "Leaf, and those at its corner",
        per_point(&mut |at| tree.leaf_neighbors(leaf_at(&tree, at), [1; D]).count()),
    );
    let split_and_merge = &mut |point| {
        let leaf = leaf_at(&tree, point);
        usize::from(tree.split(leaf, Limits::depth(20)) == Ok(true) && tree.merge(leaf))
    };
    table.time("Split and merge a leaf", per_point(split_and_merge));
}
