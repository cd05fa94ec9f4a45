use std::array;

use fastrand::Rng;
use quadland_tree::Region;

use crate::grid::{World, add, cube};

/// A side of one finest cell: the solid cell, and the step from it to the empty one.
type UnitFace<const D: usize> = ([i32; D], [i32; D]);

fn faces_of_the_grid<const D: usize>(world: &World<D>) -> Vec<UnitFace<D>> {
    let steps = || cube::<D>(-1, 2).filter(|step| step.iter().map(|along| along.abs()).sum::<i32>() == 1);
    let solids = world.cells().filter(|&cell| world.value(cell) != 0);
    let faces = solids.flat_map(|cell| steps().map(move |step| (cell, step)));
    sorted(faces.filter(|&(cell, step)| world.value(add(cell, step)) == 0).collect())
}

/// Cuts a flat box with this outward normal into the sides of finest cells.
fn unit_faces<const D: usize>(flat: Region<D>, normal: [f32; D], side: i32) -> impl Iterator<Item = UnitFace<D>> {
    let step = normal.map(|along| i32::from(along > 0.0) - i32::from(along < 0.0));
    let middle =
        move |cell: [i32; D]| -> [f32; D] { array::from_fn(|axis| cell[axis] as f32 + 0.5 + step[axis] as f32 / 2.0) };
    cube(0, side).filter(move |&cell| flat.contains(middle(cell))).map(move |cell| (cell, step))
}

fn sorted<T: Ord>(mut list: Vec<T>) -> Vec<T> {
    list.sort();
    list
}

/// Checks the whole border, and the border in chunks of any size, before and after needless splits.
fn check<const D: usize>(mut world: World<D>, rng: &mut Rng, cut: impl Fn(&World<D>, Region<D>) -> Vec<UnitFace<D>>) {
    let expected = faces_of_the_grid(&world);
    let size = [world.side / 4, world.side / 2, rng.i32(5..world.side)][rng.usize(..3)];
    let chunk = |at: [i32; D]| Region::between(at.map(|at| (at * size) as f32), at.map(|at| ((at + 1) * size) as f32));
    for _ in 0..2 {
        assert_eq!(sorted(cut(&world, Region::EVERYWHERE)), expected);
        let chunks = cube(-1, world.side / size + 1).flat_map(|at| cut(&world, chunk(at)));
        assert_eq!(sorted(chunks.collect()), expected);
        world.tree.split_where(world.limits, |_| rng.bool()).unwrap();
    }
}

#[test]
fn outlines_are_the_grids_and_closed_and_merged() {
    for seed in 0..40 {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        let world = World::<2>::random(5, rng);
        let outline = world.tree.outline(Region::EVERYWHERE);
        let ends = |end: usize| sorted(outline.iter().map(|segment| segment[end].map(f32::to_bits)).collect());
        assert_eq!(ends(0), ends(1));
        for ([a, b], [c, d]) in outline.iter().flat_map(|first| outline.iter().map(move |second| (first, second))) {
            assert!(
                b != c || (b[0] - a[0]) * (d[0] - c[0]) + (b[1] - a[1]) * (d[1] - c[1]) == 0.0,
                "a run is cut at {b:?}"
            );
        }
        check(world, rng, |world, bounds| {
            let cut = |[a, b]: [[f32; 2]; 2]| unit_faces(Region::between(a, b), [b[1] - a[1], a[0] - b[0]], world.side);
            world.tree.outline(bounds).into_iter().flat_map(cut).collect()
        });
    }
}

#[test]
fn faces_are_the_grids_and_clockwise_from_outside() {
    for seed in 0..20 {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        check(World::<3>::random(4, rng), rng, |world, bounds| {
            let cut = |corners: [[f32; 3]; 4]| {
                let [a, b, c, _] = corners.map(glam::Vec3::from);
                unit_faces(Region::between(a, c), (c - a).cross(b - a).into(), world.side)
            };
            world.tree.faces(bounds).into_iter().flat_map(cut).collect()
        });
    }
}

#[test]
fn a_box_of_any_cells_and_values_has_six_faces() {
    let mut world = World::<3>::empty(5);
    world.fill_box(Region::between([3.0, 1.0, 6.0], [29.0, 14.0, 19.0]), 1);
    world.fill_box(Region::between([3.0, 5.0, 6.0], [12.0, 14.0, 11.0]), 2);
    assert_eq!(world.tree.faces(Region::EVERYWHERE).len(), 6);
    assert_eq!(world.tree.faces(Region::between([0.0; 3], [7.3, 5.1, 9.9])).len(), 3);
}
