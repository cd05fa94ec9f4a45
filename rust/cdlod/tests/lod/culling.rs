//! Frustum culling, against the vertices themselves.

use glam::{DAffine3, DQuat, DVec3, DVec4, Vec3};
use proptest::prelude::*;
use quadland_cdlod::Frustum;

use crate::scenes::{cases, scenes};

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn a_patch_is_culled_when_its_box_is_outside_and_never_when_a_vertex_is_inside(
        scene in scenes(),
        turn in 0.0..7.0,
        normals in prop::collection::vec(prop::array::uniform3(-1.0..1.0), 1..=8),
    ) {
        let to_world = DAffine3::from_rotation_translation(DQuat::from_rotation_y(turn), DVec3::new(1e5, -20.0, 1e5));
        let cell_size = scene.field.cell_size().as_dvec2();
        let map_to_world = to_world * DAffine3::from_scale(DVec3::new(cell_size.x, 1.0, cell_size.y));
        let eye = to_world.transform_point3(scene.positions[0].as_dvec3());
        let planes: Vec<_> = normals.into_iter().map(DVec3::from).map(|n| n.extend(n.dot(eye) + 20.0)).collect();
        let frustum = Frustum::new(planes.iter().copied(), map_to_world);
        let beyond = |plane: &DVec4, point: Vec3| plane.dot(to_world.transform_point3(point.as_dvec3()).extend(-1.0));

        for mesh in scene.cdlod.build_meshes(scene.camera(), &scene.field, Vec3::ZERO, 1.0) {
            let is_kept = frustum.may_see(&mesh.patch, &scene.field);
            let shows = mesh.positions.iter().any(|&point| planes.iter().all(|plane| beyond(plane, point) < -0.01));
            prop_assert!(is_kept || !shows);

            let heights = scene.field.bounds(mesh.patch.origin, mesh.patch.size.max_element()).unwrap();
            let diagonal = (mesh.patch.size.as_vec2() * scene.field.cell_size()).extend(heights.max - heights.min).length();
            let is_far = |plane: &DVec4| beyond(plane, mesh.positions[0]) > f64::from(diagonal) * plane.truncate().length();
            prop_assert!(!is_kept || !planes.iter().any(is_far));
        }
    }

    #[test]
    fn a_plane_of_nan_culls_nothing(scene in scenes()) {
        let frustum = Frustum::new([DVec4::NAN], DAffine3::IDENTITY);
        prop_assert!(scene.cdlod.select(scene.camera()).iter().all(|patch| frustum.may_see(patch, &scene.field)));
    }
}
