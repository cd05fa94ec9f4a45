use std::collections::BTreeMap;

use fastrand::Rng;
use quadland_tree::{Ball, Cell, Error, Limits, Picture, Pixels, Polygon, QuadTree, Region, Tree};

use crate::grid::{World, center, distance, on_random_worlds};
use crate::{assert_well_formed, random_cell, shape};

on_random_worlds!(
    fills_match_the_grid_with_no_needless_cell,
    children_inherit_and_merges_keep_what_covers_most,
    rays_hit_what_the_grid_has_first,
);

fn assert_minimal<const D: usize>(tree: &Tree<D>) {
    for cell in tree.cells().filter(|&cell| !tree.is_leaf(cell)) {
        let is_leaf_like_parent = |child| tree.is_leaf(child) && tree.value(child) == tree.value(cell);
        assert!(!tree.children(cell).all(is_leaf_like_parent), "{cell:?} could be merged");
    }
}

fn fills_match_the_grid_with_no_needless_cell<const D: usize>(mut world: World<D>, rng: &mut Rng) {
    for _ in 0..5 {
        world.fill_at_random(rng);
        world.assert_same_values();
        assert_minimal(&world.tree);
    }
    assert_well_formed(&world.tree);
    assert_eq!(world.tree.value_at([-1.0; D]), None);
}

fn children_inherit_and_merges_keep_what_covers_most<const D: usize>(mut world: World<D>, rng: &mut Rng) {
    for _ in 0..10 {
        let cell = random_cell(&world.tree, rng);
        let region = world.tree.bounds(cell).region;
        let mut counts = BTreeMap::<u16, usize>::new();
        for at in world.cells().filter(|&at| region.contains(center(at))) {
            *counts.entry(world.value(at)).or_default() += 1;
        }
        let most = *counts.iter().rev().max_by_key(|(_, count)| **count).unwrap().0;
        assert_eq!(world.tree.value(cell), most);

        match rng.u8(..3) {
            0 => drop(world.tree.split(cell, world.limits)),
            1 => {
                world.tree.merge(cell);
                world.set_where(most, |at| region.contains(at));
            }
            _ => {
                let (count, value) = (world.tree.cell_count(), rng.u16(..3));
                world.tree.set_value(cell, value);
                world.set_where(value, |at| region.contains(at));
                assert_eq!(world.tree.cell_count(), count);
            }
        }
    }
    world.assert_same_values();
    rays_hit_what_the_grid_has_first(world, rng);
}

fn rays_hit_what_the_grid_has_first<const D: usize>(world: World<D>, rng: &mut Rng) {
    let solids: Vec<_> = world.cells().filter(|&cell| world.value(cell) != 0).collect();
    for _ in 0..30 {
        let origin = world.random_point(rng);
        let is_straight = rng.bool();
        let direction = [(); D].map(|()| if is_straight { rng.i8(-1..=1).into() } else { rng.f32() - 0.5 });
        let (speed, reach) = (distance(direction.map(f64::from), [0.0; D]), [f64::INFINITY, 7.3][rng.usize(..2)]);
        let entry = |cell: [i32; D]| {
            let (mut entry, mut exit) = (0.0f64, f64::INFINITY);
            for axis in 0..D {
                let [low, high] = [0, 1].map(|side| f64::from(cell[axis] + side) - f64::from(origin[axis]));
                if direction[axis] != 0.0 {
                    let [a, b] = [low, high].map(|side| side / f64::from(direction[axis]));
                    (entry, exit) = (entry.max(a.min(b)), exit.min(a.max(b)));
                } else if low > 0.0 || high < 0.0 {
                    return None;
                }
            }
            (speed > 0.0 && entry <= exit && exit > 0.0 && entry * speed <= reach).then_some(entry * speed)
        };
        let first = solids.iter().filter_map(|&cell| entry(cell)).min_by(f64::total_cmp);
        let hit = world.tree.raycast(origin, direction, reach);
        assert_eq!(hit.map(|hit| hit.distance), first, "from {origin:?} along {direction:?}");

        let Some(hit) = hit else { continue };
        assert!(solids.iter().any(|&cell| entry(cell) == first && world.value(cell) == hit.value));
        assert!((distance(hit.position.map(f64::from), origin.map(f64::from)) - hit.distance).abs() < 1e-4);
        assert!(hit.exit_distance >= hit.distance);
        if hit.distance > 0.0 {
            assert!((0..D).map(|axis| hit.normal[axis] * direction[axis]).sum::<f32>() < 0.0);
        }
    }
}

#[test]
fn a_ray_at_a_seam_of_a_flat_wall_gets_the_walls_normal() {
    let mut world = World::<2>::empty(4);
    world.fill_box(Region::between([0.0, 8.0], [16.0, 16.0]), 1);
    for (origin, direction) in [([4.0, 4.0], [1.0, 1.0]), ([12.0, 4.0], [-1.0, 1.0]), ([8.0, 4.0], [0.0, 1.0])] {
        let hit = world.tree.raycast(origin, direction, f64::INFINITY).unwrap();
        assert_eq!((hit.position, hit.normal), ([8.0, 8.0], [0.0, -1.0]));
    }
    assert_eq!(world.tree.raycast([3.0, 8.0], [1.0, -1.0], f64::INFINITY), None);
    assert_eq!(world.tree.raycast([3.0, 9.0], [1.0, -1.0], f64::INFINITY).unwrap().normal, [0.0; 2]);
}

#[test]
fn polygons_match_the_grid() {
    for seed in 0..200 {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        let mut world = World::<2>::random(6, rng);
        let corners: Vec<_> = (0..rng.usize(..12)).map(|_| world.random_point(rng)).collect();
        world.tree.fill(world.limits, &Polygon(&corners), 7).unwrap();

        let edges = || (0..corners.len()).map(|at| [at, (at + 1) % corners.len()].map(|at| corners[at].map(f64::from)));
        for cell in world.cells() {
            let [x, y] = center(cell).map(f64::from);
            let level = edges().filter(|[a, b]| (a[1] > y) != (b[1] > y));
            let crossings: Vec<_> = level.map(|[a, b]| a[0] + (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1]) - x).collect();
            let is_inside = crossings.iter().filter(|&&ahead| ahead > 0.0).count() % 2 == 1;
            if crossings.iter().all(|ahead| ahead.abs() > 1e-9) {
                let expected = if is_inside { 7 } else { world.value(cell) };
                assert_eq!(world.tree.value_at(center(cell)), Some(expected), "at {cell:?} of {corners:?}");
            }
        }
        assert_minimal(&world.tree);
    }
}

#[test]
fn pictures_match_the_grid_and_come_back_as_pixels() {
    for seed in 0..60 {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        let mut world = World::<2>::random(6, rng);
        let size = [rng.usize(1..150), rng.usize(1..150)];
        let area = Region::around([(); 2].map(|()| rng.f32() * 64.0), 5.0 + rng.f32() * 50.0);
        let alpha = |index: usize| if (index % size[0] / 9 + index / size[0] / 13) % 3 == 1 { 127 } else { 128 };
        let pixels: Vec<_> = (0..size[0] * size[1]).map(|index| [9, 9, 9, alpha(index)]).collect();
        world.tree.fill(world.limits, &Picture::new(Pixels::Rgba8(&pixels), size, area).unwrap(), 7).unwrap();

        let (min, max) = (area.min.map(f64::from), area.max.map(f64::from));
        world.set_where(7, |at| {
            let share = |axis: usize| (f64::from(at[axis]) - min[axis]) / (max[axis] - min[axis]);
            let [column, row] = [0, 1].map(|axis| (share(axis) * size[axis] as f64) as usize);
            area.contains(at) && alpha(row * size[0] + column) == 128
        });
        world.assert_same_values();
        assert_minimal(&world.tree);

        let mut drawn = vec![None; pixels.len()];
        world.tree.rasterize(area, size[0], &mut drawn, Some);
        for (index, value) in drawn.into_iter().enumerate() {
            let pixel = [index % size[0], index / size[0]];
            let at =
                [0, 1].map(|axis| min[axis] + (max[axis] - min[axis]) * (pixel[axis] as f64 + 0.5) / size[axis] as f64);
            assert_eq!(value, world.tree.value_at(at.map(|along| along as f32)));
        }
    }
}

#[test]
fn a_fill_leaves_alone_what_it_does_not_cover_and_what_may_not_be_merged() {
    let mut tree = QuadTree::new([0.0; 2], 8.0).unwrap();
    let limits = Limits::depth(3);
    tree.split_where(limits, |_| true).unwrap();
    tree.fill(limits, &Region::between([0.0; 2], [8.0; 2]), 1).unwrap();
    assert_eq!(tree.cell_count(), 85 - 20);

    let stencil = tree.trace(limits, &Region::EVERYWHERE, 2).unwrap();
    tree.paint(&stencil, |_, cell| cell.coordinates() != [0, 0]);
    assert_eq!((tree.cell_count(), tree.leaves().all(|leaf| tree.value(leaf) == 2)), (13, true));
}

#[test]
fn a_fill_that_is_too_large_changes_nothing_and_a_sliver_ends() {
    let mut tree = QuadTree::new([0.0; 2], 1.0).unwrap();
    let ball = Ball { center: [0.1, 0.2], radius: 0.5 };
    tree.fill(Limits::depth(4), &ball, 1).unwrap();
    let mut unlimited = tree.clone();
    unlimited.fill(Limits::depth(7), &ball, 2).unwrap();

    let before = tree.to_bytes(0);
    assert_eq!(tree.fill(Limits::depth(7).cells(500), &ball, 2), Err(Error::FillTooLarge { limit: 500 }));
    assert!(tree.fill(Limits::depth(31), &ball, 2).is_err());
    assert!(tree.fill(Limits::depth(31), &Polygon(&[[-0.9, -0.3], [0.9, 0.4]]), 2).is_err());
    assert_eq!(tree.to_bytes(0), before);

    tree.fill(Limits::depth(7).cells(5000), &ball, 2).unwrap();
    assert_eq!(shape(&tree), shape(&unlimited));
    tree.fill(Limits::depth(31), &Region::between([-1.0; 2], [1.0; 2]), 3).unwrap();
    assert_eq!((tree.value(Cell::ROOT), tree.memory_usage()), (3, 4));
}

#[test]
fn values_take_no_memory() {
    let mut tree = QuadTree::new([0.0; 2], 1024.0).unwrap();
    let rng = &mut Rng::with_seed(1);
    for _ in 0..300 {
        let ball = Ball { center: [(); 2].map(|()| rng.f32() * 2048.0 - 1024.0), radius: 40.0 };
        tree.fill(Limits::depth(11), &ball, rng.u16(1..)).unwrap();
        assert!(tree.memory_usage() < 10 * tree.cell_count());
    }
}
