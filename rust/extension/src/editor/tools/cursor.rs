//! The brush, as it shows on the ground. It is a mesh, since Compatibility draws no decals.

use glam::{Vec2, Vec3};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, EditorInterface, MeshInstance3D, Shader, ShaderMaterial};
use godot::prelude::*;

use crate::convert::{ToEngine, mesh_arrays};
use crate::terrain::EDITOR_VIEWPORTS;

const QUADS: i32 = 32;

/// Each of the editor's views draws its move gizmo on a render layer of its own, from this one on.
const FIRST_GIZMO_LAYER: i32 = 27;

/// What a tool would act on: a grid of global points, each with a weight from 0 to 1.
#[derive(PartialEq)]
pub struct Footprint {
    points: Vec<(Vec3, f32)>,
    color: Color,
    is_round: bool,
}

impl Footprint {
    /// `point_at` takes places from -1 to 1.
    pub fn new(color: Color, is_round: bool, point_at: impl Fn(Vec2) -> (Vec3, f32)) -> Self {
        Self { points: places().map(point_at).collect(), color, is_round }
    }
}

pub struct Cursor {
    node: Gd<MeshInstance3D>,
    material: Gd<ShaderMaterial>,
    shown: Option<Footprint>,
}

impl Cursor {
    /// The editor's own nodes share their world with the edited scene, so `parent` may be any of them.
    pub fn new(parent: &mut Node) -> Self {
        let (mut node, mut material, mut shader) =
            (MeshInstance3D::new_alloc(), ShaderMaterial::new_gd(), Shader::new_gd());
        shader.set_code(include_str!("cursor.gdshader"));
        material.set_shader(&shader);
        node.set_name("TerrainBrush");
        node.set_material_override(&material);
        node.set_cast_shadows_setting(ShadowCastingSetting::OFF);
        node.hide();
        parent.add_child(&node);
        Self { node, material, shown: None }
    }

    /// The same footprint again changes nothing, so that an idle editor draws no frames.
    pub fn show(&mut self, footprint: Option<Footprint>) {
        if footprint == self.shown {
            return;
        }
        self.node.set_visible(footprint.is_some());
        if let Some(Footprint { points, color, is_round }) = &footprint {
            let middle = points[points.len() / 2].0;
            self.node.set_position(middle.engine());
            self.node.set_mesh(&mesh_of(points, middle));
            self.material.set_shader_parameter("color", &color.to_variant());
            self.material.set_shader_parameter("is_round", &is_round.to_variant());
        }
        self.shown = footprint;
    }
}

/// The editor's arrows and rings would lie over the ground that is being worked, and a brush takes their clicks.
pub fn show_move_gizmo(is_shown: bool) {
    for view in 0..EDITOR_VIEWPORTS {
        let viewport = EditorInterface::singleton().get_editor_viewport_3d_ex().idx(view).done();
        let Some(mut camera) = viewport.and_then(|viewport| viewport.get_camera_3d()) else { continue };
        let (mask, bit) = (camera.get_cull_mask(), 1 << (FIRST_GIZMO_LAYER + view));
        camera.set_cull_mask(if is_shown { mask | bit } else { mask & !bit });
    }
}

fn places() -> impl Iterator<Item = Vec2> {
    let steps = || (0..=QUADS).map(|step| 2.0 * step as f32 / QUADS as f32 - 1.0);
    steps().flat_map(move |y| steps().map(move |x| Vec2::new(x, y)))
}

fn mesh_of(points: &[(Vec3, f32)], origin: Vec3) -> Gd<ArrayMesh> {
    let positions = PackedVector3Array::from_iter(points.iter().map(|(point, _)| (point - origin).engine()));
    let weights = PackedColorArray::from_iter(points.iter().map(|&(_, weight)| Color::WHITE.with_alpha(weight)));
    let corners = (0..QUADS * QUADS).map(|quad| quad + quad / QUADS);
    let indices = corners.flat_map(|corner| [0, 1, QUADS + 1, 1, QUADS + 2, QUADS + 1].map(|step| corner + step));
    let arrays = mesh_arrays([
        (ArrayType::VERTEX, positions.to_variant()),
        (ArrayType::COLOR, weights.to_variant()),
        (ArrayType::TEX_UV, PackedVector2Array::from_iter(places().map(Vec2::engine)).to_variant()),
        (ArrayType::INDEX, PackedInt32Array::from_iter(indices).to_variant()),
    ]);
    let mut mesh = ArrayMesh::new_gd();
    mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
    mesh
}
