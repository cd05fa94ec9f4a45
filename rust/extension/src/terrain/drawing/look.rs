//! What `layers.gdshaderinc` needs: paint and tint, the layers' settings, and their packed textures.

use glam::{DVec2, UVec2, Vec3Swizzles};
use godot::classes::image::Format;
use godot::classes::{EditorInterface, RenderingServer, ShaderMaterial, Texture2DArray, TextureLayered};
use godot::prelude::*;
use quadland_terrain::draw::MarkUploads;
use quadland_terrain::layers::{grain, layer_count, octave_shifts, original_range};
use quadland_terrain::{Placement, Snapshot};

use super::layer_table::{Basics, LayerTable};
use super::material::PrivateMaterial;
use super::shaders::{ARRAYS, Layering};
use super::sheets::{Ingredients, Sheets, Source};
use super::textures::{array_of, image};
use crate::convert::ToEngine;
use crate::ffi::SendBytes;
use crate::terrain::layers::LayerSettings;

/// Compatibility may leave 7 texture units, and the terrain takes 4 of them.
const SPARE_UNITS: usize = 3;

/// The width of a cell in most elevation data, in metres.
const SURVEY_CELL: f32 = 30.0;

/// In sRGB. It makes the ground as bright under the editor's preview sun and sky as on the other renderers.
const PREVIEW_EXPOSURE: f32 = 0.73;

/// The node's settings for its look.
pub struct LookSettings {
    pub material: Option<Gd<ShaderMaterial>>,
    pub layers: Vec<LayerSettings>,
    pub resolution: u32,
}

impl LookSettings {
    pub fn layering(&self) -> Layering {
        let is_crowded = |material: &Gd<ShaderMaterial>| {
            let is_set = |name: &&str| !material.get_shader_parameter(*name).is_nil();
            is_compatibility()
                && ARRAYS.into_iter().chain(["color_map", "splat_map"]).filter(is_set).count() > SPARE_UNITS
        };
        match self.layers.is_empty() {
            false => Layering::Listed,
            true if self.material.as_ref().is_some_and(is_crowded) => Layering::Packed,
            true => Layering::BuiltIn,
        }
    }
}

#[derive(Default)]
pub struct Look {
    marks: Option<Gd<Texture2DArray>>,
    mark_bytes: usize,
    sheets: Sheets,
    table: LayerTable,
}

impl Look {
    /// Returns the bytes sent.
    pub fn upload_marks(&mut self, uploads: MarkUploads<SendBytes>, material: &mut PrivateMaterial) -> usize {
        let Some(layer_bytes) = uploads.layers.first().map(|(_, bytes)| bytes.0.len()) else { return 0 };
        let image_of = |bytes: &SendBytes| image(UVec2::splat(grain::SIDE as u32), Format::RGBA8, true, &bytes.0);
        let images: Vec<_> = uploads.layers.iter().map(|(layer, bytes)| (*layer, image_of(bytes))).collect();
        if let Some(capacity) = uploads.fresh_capacity {
            (self.marks, self.mark_bytes) = (Some(array_of(capacity, &images)), capacity * layer_bytes);
            material.set("_cdlod_marks", self.marks.clone());
        } else if let Some(marks) = &mut self.marks {
            images.iter().for_each(|(layer, image)| marks.update_layer(image, *layer as i32));
        }
        images.len() * layer_bytes
    }

    /// Returns the bytes sent.
    pub fn follow_layers(
        &mut self,
        settings: &LookSettings,
        map: &Snapshot,
        placement: &Placement,
        material: &mut PrivateMaterial,
    ) -> usize {
        let (range, origin) = place(map, placement, material);
        let basics = Basics { range, origin, resolution: settings.resolution };
        let bytes = match settings.material.as_ref().filter(|_| settings.layering() == Layering::Packed) {
            Some(source) => self.follow_arrays(source),
            None => self.table.follow(&settings.layers, basics, &mut self.sheets, material),
        };
        material.set("_cdlod_sheets", self.sheets.texture.clone());
        material.set("_cdlod_layer_count", layer_count(settings.layers.len()) as i32);
        bytes
    }

    pub fn texture_bytes(&self) -> usize {
        self.mark_bytes + self.sheets.bytes()
    }

    fn follow_arrays(&mut self, source: &Gd<ShaderMaterial>) -> usize {
        self.table = LayerTable::default();
        let arrays = ARRAYS.map(|name| {
            let array = source.get_shader_parameter(name).try_to::<Gd<TextureLayered>>().ok();
            array.filter(|array| array.get_layers() > 0)
        });
        let slice = |kind: usize, layer: i32| {
            arrays[kind].as_ref().map(|array| Source::Slice(array.clone(), layer.min(array.get_layers() - 1)))
        };
        let colors = (0..4).map(|layer| Ingredients::Color { albedo: slice(0, layer), height: None });
        let shapes = (0..4).map(|at| Ingredients::Shape { normal: slice(1, at), roughness: slice(2, at), ao: None });
        let side = arrays.iter().flatten().map(|array| array.get_width().max(array.get_height())).max();
        self.sheets.follow(&Vec::from_iter(colors.chain(shapes)), side.unwrap_or_default().clamp(1, 4096) as u32)
    }
}

/// Tells the shader how the node lies on the map. Returns the range and the origin of [`Basics`].
fn place(map: &Snapshot, placement: &Placement, material: &mut PrivateMaterial) -> ([f32; 2], DVec2) {
    let (frame, scale) = (placement.frame, placement.node_scale());
    let cell = frame.cell_size.as_dvec2() * scale.xz().as_dvec2();
    let (range, origin) = (original_range(map, frame.height_scale), frame.origin_cell.as_dvec2() * cell);
    let [x, y, z] =
        [0, 1, 2].map(|axis| Vector3::from_array((placement.transform.matrix3.col(axis) / scale[axis]).into()));
    let shift = grain::shift(origin).as_vec2();
    let octaves = octave_shifts(origin / cell.x).map(|shift| shift.as_vec2().engine());
    material.set("_cdlod_original_range", Vector2::from_array(range));
    material.set("_cdlod_node_scale", scale.engine());
    material.set("_cdlod_node_axes", Basis::from_cols(x, y, z));
    material.set("_cdlod_pattern_shift", Vector3::new(shift.x, 0.0, shift.y));
    material.set("_cdlod_octave_shifts", PackedVector2Array::from_iter(octaves));
    material.set("_cdlod_valley_level", valley_level(map, placement));
    material.set("_cdlod_exposure", exposure());
    (range, origin)
}

/// The level on which the shader also looks for hollows, or 0. A refined or generated map has valleys far wider than its
/// cells, which should be shaded as they are in a survey.
fn valley_level(map: &Snapshot, placement: &Placement) -> i32 {
    if map.nature().is_computed {
        (SURVEY_CELL / placement.cell_width()).log2().round().clamp(0.0, 8.0) as i32
    } else {
        0
    }
}

/// What the shader multiplies colours by. Compatibility adds a light with shadows after it has converted to sRGB, which
/// about doubles it. A game's own lights are left so, since every other material has the same and their energy can be
/// lowered. The editor's preview sun is known, and is the first light that a terrain is seen in.
fn exposure() -> f32 {
    let has_preview_sun = || {
        let viewport = EditorInterface::singleton().get_editor_viewport_3d()?;
        let editor = std::iter::successors(viewport.get_parent(), |node| node.get_parent())
            .find(|node| node.is_class("Node3DEditor"))?;
        editor.get_children().iter_shared().find(|child| child.is_class("DirectionalLight3D"))
    };
    if godot::init::is_editor_hint() && is_compatibility() && has_preview_sun().is_some() {
        PREVIEW_EXPOSURE
    } else {
        1.0
    }
}

fn is_compatibility() -> bool {
    RenderingServer::singleton().get_rendering_device().is_none()
}
