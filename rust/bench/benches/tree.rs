//! The region trees in plain Rust, at the benchmark's size and at ten times it. `tests/bench/tree_bench.gd` and
//! `tree_world_bench.gd` have the rivals; this shows how time and memory grow.

use std::hint::black_box;

use fastrand::Rng;
use quadland_bench::{Table, best_of, is_wanted};
use quadland_tree::{Ball, Cell, Layer, Limits, OcTree, QuadTree, Region, Tree};

const FULL_DEPTH_8: usize = 87_381;
const QUERIES: usize = 10_000;
const CAVE_ENDS: [[f32; 2]; 2] = [[40.5; 2], [2000.5; 2]];

fn main() {
    for cells in [FULL_DEPTH_8, 10 * FULL_DEPTH_8] {
        measure::<2>("QuadTree", cells);
        measure::<3>("OcTree", cells);
    }
    if is_wanted("Caves") {
        measure_world("Caves", &caves(), CAVE_ENDS, 4.0);
    }
    if is_wanted("Town") {
        measure_world("Town", &town(), [[4.5, 12.5, 4.5], [250.5, 30.5, 240.5]], 1.5);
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

/// 2,048² of rock, with caverns, boulders and a winding tunnel from corner to corner.
fn caves() -> QuadTree {
    let mut tree = QuadTree::new([1024.0; 2], 1024.0).expect("the span is positive");
    tree.set_value(Cell::ROOT, 1);
    let mut fill =
        |center, radius, value| tree.fill(Limits::depth(11), &Ball { center, radius }, value).expect("it fits");
    let mut rng = Rng::with_seed(1);
    for (count, radii, value) in [(34, 60..200, 0), (16, 20..60, 2)] {
        for _ in 0..count {
            fill([(); 2].map(|()| rng.f32() * 2048.0), rng.u8(radii.clone()).into(), value);
        }
    }
    for share in (0..=800).map(|step| step as f32 / 800.0) {
        let along = CAVE_ENDS[0][0] + (CAVE_ENDS[1][0] - CAVE_ENDS[0][0]) * share;
        let sway = 150.0 * (2.0 * std::f32::consts::TAU * share).sin();
        fill([along + sway, along - sway], 16.0, 0);
    }
    tree
}

/// 36 towers on a slab, in 256³.
fn town() -> OcTree {
    let mut tree = OcTree::new([128.0; 3], 128.0).expect("the span is positive");
    let mut fill = |min, max| tree.fill(Limits::depth(8), &Region { min, max }, 1).expect("it fits");
    fill([0.0; 3], [256.0, 8.0, 256.0]);
    let mut rng = Rng::with_seed(1);
    for [x, z] in (0..36u8).map(|plot| [plot % 6, plot / 6].map(|row| f32::from(12 + 40 * row))) {
        let [width, height, depth] = [16..31, 38..119, 16..31].map(|range| f32::from(rng.u8(range)));
        fill([x, 0.0, z], [x + width, height, z + depth]);
    }
    tree
}

fn measure_world<const D: usize>(name: &str, tree: &Tree<D>, [from, to]: [[f32; D]; 2], radius: f32) {
    let table = Table::new(&format!("{name} of {} cells", tree.cell_count()));
    table.figure("Memory", tree.memory_usage() as f64 / tree.cell_count() as f64, "bytes a cell");
    let bytes = tree.to_bytes(0);
    table.time("To bytes", best_of(7, || tree.to_bytes(0)));
    table.time("From bytes", best_of(7, || Tree::<D>::from_bytes(&bytes)));
    for radius in [0.0, radius, 2.0 * radius] {
        let find = || tree.find_path(Limits::depth(tree.depth()), from, to, radius).expect("the search is small");
        let path = find();
        let length = |leg: &[[f32; D]]| (0..D).map(|axis| (leg[0][axis] - leg[1][axis]).powi(2)).sum::<f32>().sqrt();
        let length: f32 = path.windows(2).map(length).sum();
        table.time(&format!("A path of {length:.0}, radius {radius}"), best_of(7, find));
    }
    let (mut rng, side) = (Rng::with_seed(2), 2.0 * tree.bounds(Cell::ROOT).span);
    let origins = std::iter::repeat_with(|| [(); D].map(|()| rng.f32() * side));
    let origins: Vec<_> = origins.filter(|&origin| tree.value_at(origin) == Some(0)).take(QUERIES + 1).collect();
    let cast = |pair: &[[f32; D]]| tree.raycast(pair[0], pair[1].map(|along| along - side / 2.0), f64::INFINITY);
    table.time("A ray", best_of(7, || origins.windows(2).filter_map(cast).count()) / QUERIES as f64);
}
