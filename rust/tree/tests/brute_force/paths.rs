use std::array;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;
use quadland_tree::{Ball, Cell, Limits, QuadTree, Region, Tree};

use crate::grid::{World, add, center, cube, distance};

/// A tree whose finest cells are of size 1, and a grid of the same solids. The grid may be only a corner of the root,
/// and the rest is then solid: that gives long trips that brute force can afford.
struct Map<const D: usize> {
    tree: Tree<D>,
    limits: Limits,
    size: [i32; D],
    solids: Vec<bool>,
}

impl<const D: usize> Map<D> {
    /// Rocks and walls in the open, tunnels in rock, or tiles of any size.
    fn random(size: [i32; D], rng: &mut Rng) -> Self {
        let (limits, half) = (Limits::depth(size[0].ilog2() as u8), size[0] as f32 / 2.0);
        let mut tree = Tree::new([half; D], half).unwrap();
        let anywhere = |rng: &mut Rng| size.map(|side| rng.f32() * side as f32);
        let (width, stretches) = (size[1] as f32, (size[0] / size[1]) as usize);
        match rng.u8(..3) {
            0 => {
                for _ in 0..rng.usize(4..16) * stretches {
                    tree.fill(limits, &Ball { center: anywhere(rng), radius: rng.f32() * width / 6.0 }, 1).unwrap();
                    let (corner, thin) = (anywhere(rng), rng.usize(..D));
                    let mut opposite = corner.map(|along| along + (rng.f32() - 0.5) * width);
                    opposite[thin] = corner[thin] + 1.0 + rng.f32() * 2.0;
                    tree.fill(limits, &Region::between(corner, opposite), 2).unwrap();
                }
            }
            1 => {
                tree.set_value(Cell::ROOT, 1);
                for _ in 0..70 * stretches {
                    let radius = width * (0.04 + rng.f32() * 0.08) * (D - 1) as f32;
                    tree.fill(limits, &Ball { center: anywhere(rng), radius }, 0).unwrap();
                }
            }
            _ => {
                let tile = 1 << rng.u32(size[1].ilog2().saturating_sub(7)..size[1].ilog2() - 2);
                for at in cells(size.map(|side| side / tile)).filter(|_| rng.f32() < 0.13 * D as f32) {
                    let [low, high] = [0, 1].map(|end| at.map(|at| ((at + end) * tile) as f32));
                    tree.fill(limits, &Region::between(low, high), 1).unwrap();
                }
            }
        }
        for (axis, side) in size.into_iter().enumerate().skip(1) {
            let mut beyond = Region::EVERYWHERE;
            beyond.min[axis] = side as f32;
            tree.fill(limits, &beyond, 3).unwrap();
        }
        let solids = cells(size).map(|cell| tree.value_at(center(cell)) != Some(0)).collect();
        Self { tree, limits, size, solids }
    }

    fn index(&self, cell: [i32; D]) -> Option<usize> {
        let is_inside = (0..D).all(|axis| (0..self.size[axis]).contains(&cell[axis]));
        is_inside.then(|| (0..D).rev().fold(0, |index, axis| index * self.size[axis] + cell[axis]) as usize)
    }

    fn is_solid(&self, cell: [i32; D]) -> bool {
        let is_in_root = || cell.iter().all(|along| (0..self.size[0]).contains(along));
        self.index(cell).map_or_else(is_in_root, |index| self.solids[index])
    }
}

fn cells<const D: usize>(size: [i32; D]) -> impl Iterator<Item = [i32; D]> {
    let cell = move |index| array::from_fn(|axis| index / size[..axis].iter().product::<i32>() % size[axis]);
    (0..size.iter().product::<i32>()).map(cell)
}

/// How near a segment comes to a finest cell, or how deep it goes into it as a negative number.
fn gap<const D: usize>(a: [f64; D], b: [f64; D], cell: [i32; D]) -> f64 {
    let gap_at = |share: f64| {
        let out: [f64; D] =
            array::from_fn(|axis| (a[axis] + (b[axis] - a[axis]) * share - f64::from(cell[axis]) - 0.5).abs() - 0.5);
        distance(out.map(|out| out.max(0.0)), [0.0; D]) + out.into_iter().fold(f64::MIN, f64::max).min(0.0)
    };
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..60 {
        let third = (high - low) / 3.0;
        if gap_at(low + third) < gap_at(high - third) { high -= third } else { low += third }
    }
    gap_at(low)
}

/// Dijkstra's search over the centres of the grid, by every step of up to `reach` cells that keeps the clearance.
fn shortest_lengths<const D: usize>(map: &Map<D>, from: [i32; D], clearance: f64, reach: i32) -> Vec<f64> {
    let margin = reach + clearance as i32 + 1;
    let swept = |step: [i32; D]| {
        let is_near = |cell: &[i32; D]| gap([0.5; D], center(step).map(f64::from), *cell) < clearance - 1e-9;
        cube(-margin, margin + 1).filter(is_near).collect::<Vec<_>>()
    };
    let is_multiple = |step: &[i32; D]| [2, 3].iter().any(|factor| step.iter().all(|along| along % factor == 0));
    let steps: Vec<_> = cube(-reach, reach + 1).filter(|step| !is_multiple(step)).map(|at| (at, swept(at))).collect();

    let mut lengths = vec![f64::INFINITY; map.solids.len()];
    let mut queue = BinaryHeap::from([Reverse((0, from))]);
    lengths[map.index(from).unwrap()] = 0.0;
    while let Some(Reverse((bits, cell))) = queue.pop() {
        if f64::from_bits(bits) > lengths[map.index(cell).unwrap()] {
            continue;
        }
        for (step, swept) in &steps {
            let length = f64::from_bits(bits) + distance(step.map(f64::from), [0.0; D]);
            if let Some(next) = map.index(add(cell, *step))
                && length < lengths[next]
                && swept.iter().all(|&offset| !map.is_solid(add(cell, offset)))
            {
                lengths[next] = length;
                queue.push(Reverse((length.to_bits(), add(cell, *step))));
            }
        }
    }
    lengths
}

fn length<const D: usize>(path: &[[f32; D]]) -> f64 {
    path.windows(2).map(|leg| distance(leg[0].map(f64::from), leg[1].map(f64::from))).sum()
}

fn assert_keeps_clear<const D: usize>(map: &Map<D>, path: &[[f32; D]], radius: f32) {
    let radius = f64::from(radius);
    for leg in path.windows(2) {
        let [a, b] = [leg[0], leg[1]].map(|end| end.map(f64::from));
        let (count, margin) = (distance(a, b) as i32 + 1, radius as i32 + 1);
        let along =
            |at| array::from_fn(|axis| (a[axis] + (b[axis] - a[axis]) * f64::from(at) / f64::from(count)) as i32);
        let near = (0..=count).flat_map(|at| cube(-margin - 1, margin + 2).map(move |step| add(along(at), step)));
        let solids: std::collections::BTreeSet<_> = near.filter(|&cell| map.is_solid(cell)).collect();
        for cell in solids {
            let gap = gap(a, b, cell);
            assert!(gap > 0.0 && gap >= radius - 1e-4, "{leg:?} is {gap} from {cell:?}, with a radius of {radius}");
        }
    }
}

/// Tries goals from one start. It counts the paths that had to turn, and gives the worst ratio to brute force.
fn check<const D: usize>(map: &Map<D>, radius: f32, reach: i32, rng: &mut Rng) -> (usize, f64) {
    let mut random_cell = || {
        let mut cells = (0..50).map(|_| map.size.map(|side| rng.i32(0..side)));
        cells.find(|&cell| !map.is_solid(cell)).unwrap_or([0; D])
    };
    let from = random_cell();
    let lengths = shortest_lengths(map, from, f64::from(radius) + 0.5, reach);
    let (mut turning, mut worst) = (0, 0.0);
    for to in (0..20).map(|_| random_cell()).filter(|&to| to != from) {
        let path = map.tree.find_path(map.limits, center(from), center(to), radius).unwrap();
        let shortest = lengths[map.index(to).unwrap()];
        let note = format!("from {from:?} to {to:?} with a radius of {radius}");
        if path.is_empty() {
            assert_eq!(shortest, f64::INFINITY, "{note}");
            continue;
        }
        assert_eq!([path[0], path[path.len() - 1]], [center(from), center(to)]);
        assert_keeps_clear(map, &path, radius);
        assert!(length(&path) <= 1.05 * shortest, "{note}: {} against {shortest}", length(&path));
        turning += usize::from(path.len() > 2 && shortest.is_finite());
        worst = f64::max(worst, length(&path) / shortest);
    }
    (turning, worst)
}

fn check_maps<const D: usize>(size: [i32; D], reach: i32, seeds: u64) {
    let (mut turning, mut worst) = (0, 0.0);
    for seed in 0..seeds {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        let map = Map::random(size, rng);
        let radius = [0.0, 0.5, rng.f32(), rng.f32() * (size[1] as f32 / 16.0).min(5.0)][seed as usize % 4];
        let (count, ratio) = check(&map, radius, reach, rng);
        (turning, worst) = (turning + count, ratio.max(worst));
    }
    println!("{size:?}: {turning} paths turned, and the worst was {worst} of the shortest");
    assert!(turning >= 3 * seeds as usize);
}

#[test]
fn paths_on_small_maps_match_brute_force() {
    check_maps([64, 64], 3, 80);
    check_maps([32, 32, 32], 2, 6);
}

#[test]
fn paths_on_large_maps_match_brute_force() {
    check_maps([512, 512], 3, 4);
    check_maps([2048, 128], 3, 4);
    check_maps([256, 16, 16], 2, 8);
}

#[test]
fn a_path_does_not_slip_between_corners_or_along_a_seam() {
    let mut world = World::<2>::empty(4);
    world.fill_box(Region::between([0.0, 8.0], [8.0, 16.0]), 1);
    world.fill_box(Region::between([8.0, 0.0], [16.0, 8.0]), 1);
    let path = |world: &World<2>, from, to| world.tree.find_path(world.limits, from, to, 0.0).unwrap();
    assert!(path(&world, [4.0, 4.0], [12.0, 12.0]).is_empty());

    world.fill_box(Region::EVERYWHERE, 0);
    world.fill_box(Region::between([4.0, 0.0], [12.0, 16.0]), 1);
    assert!(path(&world, [1.0, 8.0], [15.0, 8.0]).is_empty() && path(&world, [1.0, 0.0], [15.0, 0.0]).is_empty());
    assert!(path(&world, [8.0, 8.0], [1.0, 8.0]).is_empty() && path(&world, [-1.0, 8.0], [1.0, 8.0]).is_empty());
}

#[test]
fn an_end_may_touch_a_wall_and_any_point_of_a_path_may_start_another() {
    let mut world = World::<2>::empty(7);
    world.fill_ball([64.0, 60.0], 25.0, 1);
    world.fill_box(Region::between([0.0, 100.0], [128.0, 128.0]), 1);
    for radius in [0.0, 0.3, 4.0] {
        let (from, to) = ([5.3, 100.0 - radius], [120.0, 30.0]);
        let path = world.tree.find_path(world.limits, from, to, radius).unwrap();
        assert!(path.len() > 2);
        for leg in path.windows(2) {
            for start in [leg[0], [0, 1].map(|axis| (leg[0][axis] + leg[1][axis]) / 2.0)] {
                let rest = world.tree.find_path(world.limits, start, to, radius).unwrap();
                assert!(!rest.is_empty() && length(&rest) < 1.02 * length(&path), "from {start:?}");
            }
        }
        assert!(world.tree.find_path(world.limits, [5.3, 100.01 - radius], to, radius).unwrap().is_empty());
    }
}

#[test]
fn a_path_round_a_ball_is_as_short_as_geometry_says() {
    fn check<const D: usize>(depth: u8, radius: f32) {
        let (mut tree, limits) = (Tree::<D>::new([1000.0; D], 100.0).unwrap(), Limits::depth(depth));
        tree.fill(limits, &Ball { center: [1000.0; D], radius: 40.0 }, 1).unwrap();
        let [from, to] = [-1.0, 1.0].map(|side| [1000.0 + side * 80.0 / (D as f32).sqrt(); D]);
        let grown = 40.0 + f64::from(radius);
        let shortest = 2.0 * ((80.0 * 80.0 - grown * grown).sqrt() + grown * (grown / 80.0).asin());
        let ratio = length(&tree.find_path(limits, from, to, radius).unwrap()) / shortest;
        assert!((0.99..1.03).contains(&ratio), "{ratio} with a radius of {radius} in {D}D");
    }
    for radius in [0.0, 1.0, 20.0] {
        check::<2>(12, radius);
        check::<3>(6, radius);
    }
}

/// The memory that a search takes follows the rooms that it has seen.
#[test]
fn a_shut_in_end_is_answered_without_searching_the_map() {
    let (mut tree, limits) = (QuadTree::new([0.0; 2], 2048.0).unwrap(), Limits::depth(12));
    let rng = &mut Rng::with_seed(1);
    for _ in 0..2000 {
        let center = [(); 2].map(|()| rng.f32() * 3800.0 - 1900.0);
        tree.fill(limits, &Ball { center, radius: 15.0 }, 1).unwrap();
    }
    let (open, pocket) = ([-2000.0; 2], [2000.0; 2]);
    for (radius, value) in [(30.0, 1), (20.0, 0)] {
        tree.fill(limits, &Ball { center: pocket, radius }, value).unwrap();
    }
    for (from, to) in [(open, pocket), (pocket, open)] {
        let taken = allocation_counter::measure(|| assert_eq!(tree.find_path(limits, from, to, 2.0), Ok(vec![])));
        assert!(taken.bytes_max < 1_000_000, "{taken:?}");
    }
}

#[test]
fn odd_roots_depths_and_radii_end_without_harm() {
    for (middle, span) in [(0.0, 1e-30), (0.0, 1e30), (1e6, 1.0), (1e9, 1.0), (0.3, 7.0)] {
        let mut tree = QuadTree::new([middle; 2], span).unwrap();
        tree.fill(Limits::depth(3), &Region::around([middle; 2], span / 2.0), 1).unwrap();
        let [from, to] = [-0.9, 0.9].map(|share| [middle + share * span; 2]);
        for (depth, radius) in [0, 8, 255].into_iter().flat_map(|depth| [0.0, 1e-6, 0.05].map(|size| (depth, size))) {
            let path = tree.find_path(Limits::depth(depth), from, to, radius * span).unwrap();
            assert!(path.len() > 2 || middle > 1.0, "span {span}, depth {depth}, radius {radius}");
        }
        assert!(middle > 1.0 || tree.find_path(Limits::default(), from, to, f32::INFINITY) == Ok(vec![]));
    }
}
