use quadland_tree::{Bounds, ZCell};

use crate::grid::{add, center, cube};

fn check_level<const D: usize>(depth: u8) {
    let side = 1 << depth;
    let root = Bounds::new([side as f32 / 2.0; D], side as f32 / 2.0).unwrap();
    let at = |cell| ZCell::at(&root, center(cell), depth);
    let mut codes = Vec::new();
    for place in cube::<D>(0, side) {
        let cell = at(place).unwrap();
        codes.push(cell.code());
        assert_eq!(cell.center(&root), center(place));
        assert_eq!(
            ZCell::at(&root, place.map(|along| along as f32), depth),
            Some(cell),
            "a border is the upper cell's"
        );
        assert_eq!(cell.parent(), ZCell::at(&root, center(place), depth - 1));
        assert!(cell.children().map(ZCell::parent).eq(vec![Some(cell); 1 << D]));
        for step in cube::<D>(-1, 2).filter(|&step| step != [0; D]) {
            assert_eq!(cell.neighbor(step.map(|along| along as i8)), at(add(place, step)));
        }
    }
    codes.sort();
    assert!(ZCell::<D>::level(depth).map(ZCell::code).eq(codes));
}

#[test]
fn codes_agree_with_a_grid() {
    check_level::<2>(4);
    check_level::<3>(3);
}

#[test]
fn x_has_the_lowest_bit() {
    assert_eq!(ZCell::at(&Bounds::new([0.0; 2], 8.0).unwrap(), [-1.0, 3.0], 3).unwrap().code(), 39);
    assert_eq!(ZCell::at(&Bounds::new([2.0; 3], 2.0).unwrap(), [1.5, 2.5, 3.5], 2).unwrap().code(), 53);
}

#[test]
fn the_deepest_cells_are_told_apart_and_the_upper_face_is_inside() {
    let root = Bounds::<2>::default();
    let at = |x: f32| ZCell::at(&root, [x, 0.0], 27).unwrap();
    assert_eq!(at(-1e-30).neighbor([1, 0]), Some(at(0.0)));
    assert_eq!(at(0.0).neighbor([1, 0]), Some(at(2e-8)));
    assert_eq!(ZCell::at(&root, [1.0; 2], 27).unwrap().code(), (1 << 54) - 1);
    assert_eq!((at(0.0).children().count(), ZCell::<2>::new(4, 1), ZCell::<3>::new(0, 20)), (0, None, None));
}

#[test]
fn grid_lines_cross_the_root_through_every_corner_in_order() {
    let root = Bounds::new([2.0; 3], 2.0).unwrap();
    let corners = (0..5).flat_map(|x| (0..5).map(move |z| (x as f32, z as f32)));
    assert!(ZCell::lines(root, 2, [1, 2, 0]).eq(corners.map(|(x, z)| [[x, 0.0, z], [x, 4.0, z]])));
    assert_eq!((ZCell::<3>::line_count_at(2), ZCell::<2>::line_count_at(0)), (25, 2));
}
