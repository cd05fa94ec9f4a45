use fastrand::Rng;
use quadland_tree::{Cell, DEPTH_LIMIT, Error, Limits, Links, OcTree, QuadTree, Region, Tree};

use crate::{assert_well_formed, on_random_trees, owns, random_cell, random_point, shape};

on_random_trees!(
    edits_keep_the_tree_well_formed,
    a_split_asks_only_leaves,
    points_split_as_counting_would,
    merging_order_is_bottom_up,
    links_rebuild_the_tree_in_any_order,
    any_changed_link_is_refused,
);

fn edits_keep_the_tree_well_formed<const D: usize>(mut tree: Tree<D>, rng: &mut Rng) {
    for _ in 0..20 {
        let cell = random_cell(&tree, rng);
        let children: Vec<_> = tree.children(cell).collect();
        assert_eq!(tree.merge(cell), !children.is_empty());
        for stale in children {
            assert_eq!(tree.split(stale, Limits::default()), Ok(false));
            assert!(!tree.merge(stale));
        }
        assert_well_formed(&tree);
        tree.split(random_cell(&tree, rng), Limits::default()).unwrap();
        assert_well_formed(&tree);
    }
}

fn a_split_asks_only_leaves<const D: usize>(mut tree: Tree<D>, _: &mut Rng) {
    let expected: Vec<_> = tree.leaves().filter(|leaf| leaf.depth() < 3).map(|leaf| tree.bounds(leaf)).collect();
    let mut asked = Vec::new();
    let note_and_decline = |cell: &_| {
        asked.push(*cell);
        false
    };
    tree.split_where(Limits::depth(3), note_and_decline).unwrap();
    assert_eq!(asked, expected);
}

fn points_split_as_counting_would<const D: usize>(mut tree: Tree<D>, rng: &mut Rng) {
    let points: Vec<_> = (0..rng.usize(..60)).map(|_| random_point(&tree, rng)).collect();
    let (capacity, limits) = (rng.usize(..4), Limits::depth(5));

    let mut expected = tree.clone();
    let mut pending: Vec<_> = expected.leaves().collect();
    while let Some(leaf) = pending.pop() {
        if points.iter().filter(|&&point| owns(&expected, leaf, point)).count() > capacity {
            expected.split(leaf, limits).unwrap();
            pending.extend(expected.children(leaf));
        }
    }
    tree.split_on_points(limits, points, capacity).unwrap();
    assert_eq!(shape(&tree), shape(&expected));
    assert_well_formed(&tree);
}

fn merging_order_is_bottom_up<const D: usize>(tree: Tree<D>, rng: &mut Rng) {
    fn post_order<const D: usize>(tree: &Tree<D>, cell: Cell<D>) -> Vec<Cell<D>> {
        tree.children(cell).flat_map(|child| post_order(tree, child)).chain([cell]).collect()
    }
    let region = Region::between(random_point(&tree, rng), random_point(&tree, rng));
    let mut expected = post_order(&tree, Cell::ROOT);
    expected.retain(|&cell| !tree.is_leaf(cell) && tree.bounds(cell).region.overlaps(&region));
    assert_eq!(tree.inner_cells_bottom_up(region), expected);
}

fn links_rebuild_the_tree_in_any_order<const D: usize>(tree: Tree<D>, rng: &mut Rng) {
    let mut moved_to: Vec<_> = (0..tree.cell_count()).collect();
    rng.shuffle(&mut moved_to[1..]);
    let mut list = vec![Links::new(None, []); moved_to.len()];
    for (position, (_, links)) in tree.links().enumerate() {
        let children = links.children().iter().map(|&child| moved_to[child]);
        list[moved_to[position]] = Links::new(links.parent().map(|parent| moved_to[parent]), children);
    }

    let (rebuilt, cells) = Tree::from_links(tree.bounds(Cell::ROOT), &list).unwrap();
    assert_eq!(shape(&rebuilt), shape(&tree));
    assert!(rebuilt.cells().eq(moved_to.iter().map(|&position| cells[position])));
    assert_well_formed(&rebuilt);
}

fn any_changed_link_is_refused<const D: usize>(tree: Tree<D>, rng: &mut Rng) {
    let good: Vec<_> = tree.links().map(|(_, links)| links).collect();
    for _ in 0..50 {
        let (position, other) = (rng.usize(..good.len()), rng.usize(..good.len() + 2));
        let (mut parent, mut children) = (good[position].parent(), good[position].children().to_vec());
        match rng.u8(..5) {
            0 => parent = rng.bool().then_some(other),
            1 => children.push(other),
            2 => children.truncate(rng.usize(..4)),
            _ => children.iter_mut().skip(rng.usize(..4)).take(1).for_each(|child| *child = other),
        }
        let mut list = good.clone();
        list[position] = Links::new(parent, children);
        assert_eq!(Tree::from_links(tree.bounds(Cell::ROOT), &list).is_ok(), list == good);
    }
}

#[test]
fn a_list_deeper_than_the_limit_is_refused() {
    let chain = |depth: usize| {
        let mut list = vec![Links::new(None, 1..5)];
        for level in 1..=depth {
            let (parent, next) = (Some(4 * level - 4), 4 * level + 1);
            list.extend(vec![Links::new(parent, []); 3]);
            list.push(Links::new(parent, (next..next + 4).filter(|_| level < depth)));
        }
        QuadTree::from_links(Default::default(), &list).map(|(tree, _)| tree.depth())
    };
    assert_eq!(chain(31), Ok(31));
    assert!(matches!(chain(32), Err(Error::Links { .. })));
    assert!(matches!(chain(100_000), Err(Error::Links { .. })));
    assert!(QuadTree::from_links(Default::default(), &[]).is_err());
}

#[test]
fn children_come_in_the_documented_order() {
    let (mut quad, mut oct) = (QuadTree::new([0.0; 2], 2.0).unwrap(), OcTree::new([0.0; 3], 2.0).unwrap());
    quad.split(Cell::ROOT, Limits::default()).unwrap();
    oct.split(Cell::ROOT, Limits::default()).unwrap();
    assert!(quad.leaves().map(Cell::coordinates).map(|[x, y]| 2 * x + y).eq(0..4));
    assert!(oct.leaves().map(Cell::coordinates).map(|[x, y, z]| 4 * y + 2 * x + z).eq(0..8));
}

#[test]
fn a_root_must_be_finite_with_a_positive_span() {
    for span in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(matches!(QuadTree::new([0.0; 2], span), Err(Error::Span(_))));
    }
    for x in [f32::NAN, f32::NEG_INFINITY, 3e38] {
        assert!(matches!(QuadTree::new([x, 0.0], 1e38), Err(Error::Center { .. })));
    }
}

#[test]
fn splitting_stops_at_the_cell_limit_with_a_valid_tree() {
    let mut tree = QuadTree::new([0.0; 2], 1.0).unwrap();
    let outcome = tree.split_where(Limits::depth(40).cells(1000), |_| true);
    assert_eq!(outcome, Err(Error::TooManyCells { count: 997, limit: 1000 }));
    assert_well_formed(&tree);
}

#[test]
fn equal_points_stop_at_the_depth_limit_or_where_floats_end() {
    for (point, depth) in [([0.0, 0.0], DEPTH_LIMIT), ([0.75, 0.75], 24)] {
        let mut tree = QuadTree::new([0.0; 2], 1.0).unwrap();
        tree.split_on_points(Limits::depth(40), vec![point; 10_000], 1).unwrap();
        assert_eq!(tree.depth(), depth);
        assert_well_formed(&tree);
    }
}

#[test]
fn a_cell_takes_under_ten_bytes_and_churn_takes_no_more() {
    let mut tree = QuadTree::new([0.0; 2], 1.0).unwrap();
    for depth in 4..10 {
        tree.split_where(Limits::depth(depth), |_| true).unwrap();
        assert!(tree.memory_usage() < 10 * tree.cell_count());
    }
    let corner = tree.cell_at([1.0, 1.0], 4).unwrap();
    let mut churn = || {
        tree.merge(corner);
        tree.split_where(Limits::depth(9), |_| true).unwrap();
        tree.memory_usage()
    };
    let settled = churn();
    assert!((0..10).all(|_| churn() == settled));
}

#[test]
fn a_local_split_records_only_its_own_cells_in_a_large_tree() {
    let mut tree = QuadTree::new([0.0; 2], 512.0).unwrap();
    tree.split_where(Limits::depth(9), |_| true).unwrap();
    let (outcome, splits) = tree.record_splits(|tree| tree.split_on_points(Limits::depth(12), [[0.1; 2]; 2], 1));
    assert_eq!((outcome, splits.into_iter().map(Cell::depth).collect()), (Ok(()), vec![9, 10, 11]));
}
