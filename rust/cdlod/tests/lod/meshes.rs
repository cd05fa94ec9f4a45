//! The morphed meshes.

use std::collections::HashMap;

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use proptest::prelude::*;
use quadland_cdlod::{Cdlod, CdlodConfig, Heightfield, PatchMesh, Region, SampleRect, Viewer};

use crate::scenes::{cases, config, rough_map, scenes};

fn triangles(meshes: &[PatchMesh]) -> impl Iterator<Item = [Vec3; 3]> {
    meshes
        .iter()
        .flat_map(|mesh| mesh.indices.as_chunks().0.iter().map(|ids| ids.map(|id| mesh.positions[id as usize])))
}

/// Edges that no triangle runs back along, bit for bit, other than those on the map's rim.
fn open_edges(meshes: &[PatchMesh], extent: Vec2) -> Vec<[Vec3; 2]> {
    let mut balance = HashMap::<_, i32>::new();
    for [a, b, c] in triangles(meshes).map(|corners| corners.map(|corner| corner.to_array().map(f32::to_bits))) {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *balance.entry([from.min(to), from.max(to)]).or_default() += from.cmp(&to) as i32;
        }
    }
    let on_rim =
        |[a, b]: &[Vec3; 2]| [Vec2::ZERO, extent].iter().any(|&rim| (a.xz().cmpeq(rim) & b.xz().cmpeq(rim)).any());
    let open = balance.into_iter().filter(|&(_, count)| count != 0);
    open.map(|(ends, _)| ends.map(|bits| Vec3::from(bits.map(f32::from_bits)))).filter(|edge| !on_rim(edge)).collect()
}

fn extent(field: &Heightfield) -> Vec2 {
    (field.size() - 1).as_vec2() * field.cell_size()
}

/// Positive when clockwise from above.
fn flat_area([a, b, c]: [Vec3; 3]) -> f64 {
    (b.as_dvec3() - a.as_dvec3()).xz().perp_dot((c.as_dvec3() - a.as_dvec3()).xz()) / 2.0
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn meshes_are_watertight_along_every_shared_edge(scene in scenes()) {
        let meshes = scene.cdlod.build_meshes(scene.camera(), &scene.field, Vec3::ZERO, 1.0);
        prop_assert_eq!(open_edges(&meshes, extent(&scene.field)), Vec::<[Vec3; 2]>::new());
    }

    #[test]
    fn triangles_face_up_and_cover_the_map_to_its_corners(scene in scenes()) {
        let meshes = scene.cdlod.build_meshes(scene.camera(), &scene.field, Vec3::ZERO, 1.0);
        prop_assert!(meshes.iter().map(|mesh| mesh.patch).eq(scene.cdlod.select(scene.camera())));

        let extent = extent(&scene.field);
        let flipped = triangles(&meshes).find(|&corners| flat_area(corners) < -1e-3);
        prop_assert_eq!(flipped, None);
        let covered = triangles(&meshes).map(flat_area).sum::<f64>() / extent.as_dvec2().element_product();
        prop_assert!((covered - 1.0).abs() < 1e-6);
        for corner in SampleRect::new(UVec2::ZERO, UVec2::splat(2)).samples() {
            let place = corner.as_vec2() * extent;
            let expected = Vec3::new(place.x, scene.field.sample(corner * (scene.field.size() - 1)), place.y);
            prop_assert!(triangles(&meshes).flatten().any(|vertex| vertex == expected), "{expected} is missing");
        }
    }
}

#[test]
fn meshes_built_for_two_cameras_are_not_watertight_together() {
    let field = rough_map(UVec2::splat(129), 1);
    let cdlod = Cdlod::new(Region::of(&field), config(4, 20.0, 0.3));
    let build = |x| cdlod.build_meshes(Viewer::new(Vec2::new(x, 60.5), 1.0).into(), &field, Vec3::ZERO, 1.0);
    let west = build(60.5).into_iter().filter(|mesh| mesh.patch.origin.x < 64);
    let east = build(60.6).into_iter().filter(|mesh| mesh.patch.origin.x >= 64);
    assert!(!open_edges(&west.chain(east).collect::<Vec<_>>(), extent(&field)).is_empty());
}

#[test]
fn nothing_pops_when_squares_give_way_to_their_parent() {
    let field = rough_map(UVec2::new(30, 24), 2);
    let cdlod = Cdlod::new(Region::of(&field), CdlodConfig::default());
    let shape_from = |clearance| {
        let meshes = cdlod.build_meshes(Viewer::new(Vec2::ONE, clearance).into(), &field, Vec3::ZERO, 1.0);
        let bits = |corners: [Vec3; 3]| corners.map(|corner| corner.to_array().map(f32::to_bits));
        let mut shape: Vec<_> = triangles(&meshes).filter(|&corners| flat_area(corners) > 0.0).map(bits).collect();
        shape.iter_mut().for_each(|corners| corners.sort());
        shape.sort();
        (meshes.len(), shape)
    };
    let ((children, before), (parents, after)) = (shape_from(96.0), shape_from(96.01));
    assert_eq!((children, parents), (4, 1));
    assert_eq!(before, after);
}

#[test]
fn a_ramp_is_placed_scaled_and_lit_truly() {
    let size = UVec2::new(50, 21);
    let heights = SampleRect::new(UVec2::ZERO, size).samples().map(|at| at.x as f32 - 2.0 * at.y as f32);
    let mut field = Heightfield::new(size, heights.collect()).unwrap();
    field.set_cell_size(Vec2::new(2.0, 0.5)).unwrap();
    let cdlod = Cdlod::new(Region::of(&field), config(4, 0.0, 0.3));
    let origin = Vec3::new(-7.0, 100.0, 3.0);

    for mesh in cdlod.build_meshes(Viewer::new(Vec2::ZERO, 1.0).into(), &field, origin, 3.0) {
        for ((position, normal), uv) in mesh.positions.iter().zip(&mesh.normals).zip(&mesh.uvs) {
            let cell = uv * Vec2::new(49.0, 20.0);
            let expected = origin + Vec3::new(cell.x * 2.0, 3.0 * (cell.x - 2.0 * cell.y), cell.y * 0.5);
            assert!(position.abs_diff_eq(expected, 1e-3), "{position} is not {expected}");
            assert!(normal.abs_diff_eq(Vec3::new(-1.5, 1.0, 12.0).normalize(), 1e-5));
        }
    }
}

#[test]
fn the_six_triangles_round_a_hole_are_left_out() {
    let mut heights = vec![1.0; 81];
    heights[40] = f32::NAN;
    let field = Heightfield::new(UVec2::splat(9), heights).unwrap();
    let cdlod = Cdlod::new(Region::of(&field), CdlodConfig::default());
    let meshes = cdlod.build_meshes(Viewer::new(Vec2::ZERO, 1.0).into(), &field, Vec3::ZERO, 1.0);
    assert_eq!(triangles(&meshes).count(), 128 - 6);
    assert!(triangles(&meshes).flatten().all(|corner| corner.xz() != Vec2::splat(4.0)));
    assert!(meshes[0].positions.iter().chain(&meshes[0].normals).all(|vector| vector.is_finite()));
}
