use fastrand::Rng;
use quadland_tree::{Cell, Error, Limits, QuadTree, Tree};

use crate::{assert_well_formed, on_random_trees, random_cell, shape};

on_random_trees!(neighbors_in_every_direction, adjacency, balance_makes_only_the_splits_that_it_must);

/// The 8 or 26 directions.
fn directions<const D: usize>() -> impl Iterator<Item = [i8; D]> {
    (0..3_i8.pow(D as u32))
        .map(|number| std::array::from_fn(|axis| number / 3_i8.pow(axis as u32) % 3 - 1))
        .filter(|&direction| direction != [0; D])
}

/// Whether `other` fills some of the space just beyond that side, edge or corner of `cell`.
fn lies_against<const D: usize>(tree: &Tree<D>, cell: Cell<D>, direction: [i8; D], other: Cell<D>) -> bool {
    let (a, b) = (tree.bounds(cell).region, tree.bounds(other).region);
    (0..D).all(|axis| match direction[axis] {
        1 => b.min[axis] <= a.max[axis] && a.max[axis] < b.max[axis],
        -1 => b.min[axis] < a.min[axis] && a.min[axis] <= b.max[axis],
        _ => b.min[axis] < a.max[axis] && a.min[axis] < b.max[axis],
    })
}

/// The positions in `leaves` of each pair that shares a side, in order.
fn pairs_sharing_a_side<const D: usize>(tree: &Tree<D>, leaves: &[Cell<D>]) -> Vec<[usize; 2]> {
    let regions: Vec<_> = leaves.iter().map(|&leaf| tree.bounds(leaf).region).collect();
    let pairs = (0..leaves.len()).flat_map(|a| (a + 1..leaves.len()).map(move |b| [a, b]));
    pairs
        .filter(|pair| {
            let [a, b] = pair.map(|index| regions[index]);
            a.overlaps(&b)
                && (0..D).filter(|&axis| a.min[axis] == b.max[axis] || a.max[axis] == b.min[axis]).count() == 1
        })
        .collect()
}

fn neighbors_in_every_direction<const D: usize>(tree: Tree<D>, rng: &mut Rng) {
    assert_eq!(directions::<D>().count(), if D == 2 { 8 } else { 26 });
    for cell in (0..40).map(|_| random_cell(&tree, rng)).chain([Cell::ROOT]) {
        for direction in directions() {
            let against: Vec<_> = tree.cells().filter(|&other| lies_against(&tree, cell, direction, other)).collect();
            let against = || against.iter().copied();

            let no_deeper = against().filter(|other| other.depth() <= cell.depth());
            assert_eq!(tree.neighbor(cell, direction), no_deeper.max_by_key(|other| other.depth()));
            let equal = against().find(|other| other.depth() == cell.depth());
            assert_eq!(tree.neighbor_of_equal_depth(cell, direction), equal);
            assert!(tree.leaf_neighbors(cell, direction).eq(against().filter(|&other| tree.is_leaf(other))));
        }
        assert_eq!(tree.neighbor(cell, [0; D]), None);
    }
}

fn adjacency<const D: usize>(tree: Tree<D>, _: &mut Rng) {
    let mut found: Vec<_> = tree.leaf_adjacency().into_iter().map(|pair| pair.map(|index| index as usize)).collect();
    found.sort_unstable();
    assert_eq!(found, pairs_sharing_a_side(&tree, &tree.leaves().collect::<Vec<_>>()));
}

fn balance_makes_only_the_splits_that_it_must<const D: usize>(mut tree: Tree<D>, _: &mut Rng) {
    let mut expected = tree.clone();
    loop {
        let leaves: Vec<_> = expected.leaves().collect();
        for pair in pairs_sharing_a_side(&expected, &leaves) {
            let [a, b] = pair.map(|index| leaves[index]);
            if a.depth().abs_diff(b.depth()) > 1 {
                expected.split(if a.depth() < b.depth() { a } else { b }, Limits::default()).unwrap();
            }
        }
        if expected.leaf_count() == leaves.len() {
            break;
        }
    }
    tree.balance(usize::MAX).unwrap();
    assert_eq!(shape(&tree), shape(&expected));
    assert_well_formed(&tree);
}

#[test]
fn neighbors_and_balance_reach_the_deepest_level() {
    let mut tree = QuadTree::new([0.0; 2], 1.0).unwrap();
    tree.split_on_points(Limits::depth(31), [[0.0, 0.0]], 0).unwrap();
    let deepest = tree.leaf_at([0.0, 0.0]).unwrap();
    assert_eq!(tree.neighbor(deepest, [1, 0]).map(Cell::depth), Some(1));

    assert!(matches!(tree.balance(tree.cell_count() + 8), Err(Error::TooManyCells { .. })));
    tree.balance(usize::MAX).unwrap();
    assert_eq!(tree.neighbor(deepest, [1, 0]).map(Cell::depth), Some(30));
}
