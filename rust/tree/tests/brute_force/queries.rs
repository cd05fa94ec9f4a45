use fastrand::Rng;
use glam::{DVec3, Vec3};
use quadland_tree::{Cell, Layer, Limits, QuadTree, Region, Tree};

use crate::{on_random_trees, owns, random_cell, random_point};

on_random_trees!(points, balls, boxes, a_cell_is_inside_its_own_square, rays);

fn widen<const D: usize>(point: [f32; D]) -> Vec3 {
    Vec3::from_array(std::array::from_fn(|axis| point.get(axis).copied().unwrap_or(0.0)))
}

/// A layer, and its cells as found by looking at every cell.
fn random_layer<const D: usize>(tree: &Tree<D>, rng: &mut Rng) -> (Layer, Vec<Cell<D>>) {
    if rng.bool() {
        return (Layer::Leaves, tree.leaves().collect());
    }
    let depth = rng.u8(..tree.depth() + 2);
    (Layer::Depth(depth), tree.cells().filter(|cell| cell.depth() == depth).collect())
}

#[track_caller]
fn assert_picks<const D: usize>(found: impl Iterator<Item = Cell<D>>, from: &[Cell<D>], by: impl Fn(Cell<D>) -> bool) {
    assert_eq!(found.collect::<Vec<_>>(), from.iter().copied().filter(|&cell| by(cell)).collect::<Vec<_>>());
}

fn points<const D: usize>(tree: Tree<D>, rng: &mut Rng) {
    for _ in 0..100 {
        let (point, depth) = (random_point(&tree, rng), rng.u8(..9));
        let owners: Vec<_> = tree.cells().filter(|&cell| owns(&tree, cell, point)).collect();
        assert_eq!(tree.leaf_at(point), owners.last().copied());
        assert_eq!(tree.cell_at(point, depth), owners.get(usize::from(depth)).or(owners.last()).copied());
        assert_eq!(tree.leaf_index_at(point), tree.leaves().position(|leaf| owns(&tree, leaf, point)));
        assert!(owners.iter().all(|&cell| tree.bounds(cell).contains(point)));
    }
}

fn balls<const D: usize>(tree: Tree<D>, rng: &mut Rng) {
    for _ in 0..50 {
        let ((layer, cells), center) = (random_layer(&tree, rng), random_point(&tree, rng));
        let distance_to = |point: Vec3| point.distance(widen(center));
        let radius = distance_to(widen(tree.bounds(random_cell(&tree, rng)).center));

        assert_picks(tree.layer(layer), &cells, |_| true);
        assert_picks(tree.centers_in_ball(layer, center, radius), &cells, |cell| {
            distance_to(widen(tree.bounds(cell).center)) <= radius
        });
        assert_picks(tree.overlapping_ball(layer, center, radius), &cells, |cell| {
            let Region { min, max } = tree.bounds(cell).region;
            distance_to(widen(center).clamp(widen(min), widen(max))) <= radius
        });
    }
}

fn boxes<const D: usize>(tree: Tree<D>, rng: &mut Rng) {
    for _ in 0..50 {
        let (layer, cells) = random_layer(&tree, rng);
        let outer = Region::between(random_point(&tree, rng), random_point(&tree, rng));
        let region = |cell| tree.bounds(cell).region;

        assert_picks(tree.overlapping_box(layer, outer), &cells, |cell| {
            let (min, max) = (widen(region(cell).min), widen(region(cell).max));
            min.max(widen(outer.min)).cmple(max.min(widen(outer.max))).all()
        });
        assert_picks(tree.inside_box(layer, outer), &cells, |cell| {
            outer.contains(region(cell).min) && outer.contains(region(cell).max)
        });
    }
}

fn a_cell_is_inside_its_own_square<const D: usize>(tree: Tree<D>, _: &mut Rng) {
    for cell in tree.cells() {
        let bounds = tree.bounds(cell);
        let square = Region::around(bounds.center, bounds.span);
        let below: Vec<_> = tree.walk(cell, |_| true).collect();
        assert_picks(tree.inside_box(Layer::Leaves, square), &below, |cell| tree.is_leaf(cell));
        assert!(bounds.contains(square.min) && bounds.contains(square.max));
    }
}

fn rays<const D: usize>(tree: Tree<D>, rng: &mut Rng) {
    for _ in 0..50 {
        let origin = random_point(&tree, rng);
        let direction = [(); D].map(|()| [0.0, -0.0, 1.0, -1.0, rng.f32() - 0.5, rng.f32() - 0.5][rng.usize(..6)]);
        let (from, along) = (widen(origin).as_dvec3(), widen(direction).as_dvec3());

        // A ray first meets a box at its own origin, or where it crosses the plane of one of the sides.
        let entry = |leaf| {
            let region = tree.bounds(leaf).region;
            let (min, max) = (widen(region.min).as_dvec3() - from, widen(region.max).as_dvec3() - from);
            let crossings = [min / along, max / along, DVec3::ZERO].map(|times| times.to_array());
            let is_inside = |time: &f64| (along * time).clamp(min, max).distance(along * time) < 1e-11;
            crossings
                .into_iter()
                .flatten()
                .filter(|time| (0.0..f64::MAX).contains(time))
                .filter(is_inside)
                .reduce(f64::min)
        };
        let found = tree.leaves_on_ray(origin, direction);
        let expected: Vec<_> = tree.leaves().filter(|&leaf| along != DVec3::ZERO && entry(leaf).is_some()).collect();
        assert!(found.len() == expected.len() && expected.iter().all(|leaf| found.contains(leaf)));
        assert!(found.iter().map(|&leaf| entry(leaf).unwrap()).is_sorted());
    }
}

#[test]
fn balls_work_where_squared_distances_leave_the_range_of_floats() {
    for span in [1e30, 1e-30] {
        let mut tree = QuadTree::new([0.0; 2], span).unwrap();
        tree.split_where(Limits::depth(2), |_| true).unwrap();
        assert_eq!(tree.centers_in_ball(Layer::Leaves, [0.0; 2], span / 2.0).count(), 4);
    }
}

#[test]
fn a_walk_visits_nothing_below_a_rejected_cell() {
    let mut tree = QuadTree::new([0.0; 2], 1.0).unwrap();
    tree.split_where(Limits::depth(8), |_| true).unwrap();
    let mut visits = 0;
    let towards_point = |cell| {
        visits += 1;
        tree.bounds(cell).contains([0.3, 0.3])
    };
    assert_eq!(tree.walk(Cell::ROOT, towards_point).count(), 9);
    assert_eq!(visits, 1 + 4 * 8);
}
