//! What `layers.gdshaderinc` needs: paint and tint, the layers' settings, and their packed textures.

use glam::{UVec2, Vec4};
use godot::classes::image::Format;
use godot::classes::{EditorInterface, RenderingServer, ShaderMaterial, Texture2D, Texture2DArray, TextureLayered};
use godot::prelude::*;
use quadland_terrain::draw::MarkUploads;
use quadland_terrain::layers::{MAX_LAYERS, Rule, RuleTable, grain, layer_count};
use quadland_terrain::{Placement, Snapshot};

use super::material::PrivateMaterial;
use super::sheets::{Ingredients, Sheets, Source};
use super::textures::{array_of, image};
use crate::ffi::SendBytes;
use crate::terrain::layers::LayerSettings;

/// The material's textures of the built-in four layers.
pub const ARRAYS: [&str; 3] = ["layer_albedo", "layer_normal", "layer_roughness"];

/// Compatibility may leave 7 texture units, and the terrain takes 4 of them.
const SPARE_UNITS: usize = 3;

/// The width of a cell in most elevation data, in metres.
const SURVEY_CELL: f32 = 30.0;

/// A layer with no albedo has grain, which shows as far as a texture of this size would.
const GRAIN_SIZE: f32 = 0.8;

/// In sRGB. It makes the ground as bright under the editor's preview sun and sky as on the other renderers.
const PREVIEW_EXPOSURE: f32 = 0.73;

/// `_CDLOD_ROWS` in the shader.
const ROWS: usize = 6;

/// Where the layers' textures come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Layering {
    /// The material's arrays, if it has any.
    BuiltIn,
    /// The same, packed into one, since the material has more textures than there may be units.
    Packed,
    /// The terrain's own layers.
    Listed,
}

impl Layering {
    /// What tells the shader.
    pub fn define(self) -> Option<&'static str> {
        match self {
            Self::BuiltIn => None,
            Self::Packed => Some("_CDLOD_PACKED"),
            Self::Listed => Some("_CDLOD_LISTED"),
        }
    }
}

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

    /// `range` is the map's original one, in local space. Returns the bytes sent.
    pub fn follow_layers(&mut self, settings: &LookSettings, range: [f32; 2], material: &mut PrivateMaterial) -> usize {
        let bytes = match settings.material.as_ref().filter(|_| settings.layering() == Layering::Packed) {
            Some(source) => self.follow_arrays(source),
            None => self.follow_list(settings, range, material),
        };
        material.set("_cdlod_sheets", self.sheets.texture.clone());
        material.set("_cdlod_layer_count", layer_count(settings.layers.len()) as i32);
        bytes
    }

    pub fn texture_bytes(&self) -> usize {
        self.mark_bytes + self.sheets.bytes()
    }

    fn follow_arrays(&mut self, source: &Gd<ShaderMaterial>) -> usize {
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

    fn follow_list(&mut self, settings: &LookSettings, range: [f32; 2], material: &mut PrivateMaterial) -> usize {
        // Layers that differ only in their colour or place share their sheets.
        let mut wanted = Vec::new();
        let mut sheet_for = |ingredients: Ingredients| {
            let known = wanted.iter().position(|other| *other == ingredients);
            if known.is_some() || ingredients.is_empty() {
                return known;
            }
            wanted.push(ingredients);
            Some(wanted.len() - 1)
        };
        let sheets: Vec<_> = settings.layers.iter().map(|layer| ingredients_of(layer).map(&mut sheet_for)).collect();
        let bytes = self.sheets.follow(&wanted, settings.resolution);
        if settings.layers.is_empty() {
            return bytes;
        }

        let rules: Vec<Option<Rule>> = settings.layers.iter().map(LayerSettings::rule).collect();
        let table = RuleTable::new(&rules, range);
        let mut rows = [[[0.0; 4]; ROWS]; MAX_LAYERS];
        for (index, layer) in settings.layers.iter().enumerate() {
            rows[index] = self.rows_of(layer, sheets[index], table.numbers(index));
        }
        material.set("_cdlod_layer_rows", PackedFloat32Array::from(rows.as_flattened().as_flattened()));
        let bands = table.candidates().map(|masks| masks.map(u32::cast_signed));
        material.set("_cdlod_layer_bands", PackedInt32Array::from(bands.as_flattened()));
        bytes
    }

    /// As `listed.gdshaderinc` describes them.
    fn rows_of(
        &self,
        layer: &LayerSettings,
        sheets: [Option<usize>; 2],
        (ranges, reaches): ([f32; 4], [f32; 2]),
    ) -> [[f32; 4]; ROWS] {
        let plain = [Vec4::new(1.0, 1.0, 1.0, 0.5), Vec4::ONE];
        let [color, shape] = [0, 1].map(|kind| sheets[kind].map_or(plain[kind], |index| self.sheets.list[index].mean));
        let [color_sheet, shape_sheet] = sheets.map(|sheet| sheet.map_or(-1.0, |index| index as f32));
        let tinge = Vec4::new(layer.color.r, layer.color.g, layer.color.b, layer.roughness as f32);
        let (size, has_albedo) = (layer.size as f32, layer.albedo_texture.is_some());
        let widest = if has_albedo { size } else { size.max(GRAIN_SIZE) };
        [
            (tinge * color.with_w(shape.z)).to_array(),
            [1.0 / widest, layer.blend_sharpness as f32, color.w, shape.w],
            tinge.to_array(),
            [1.0 / size, layer.detiling as f32, color_sheet, shape_sheet],
            ranges,
            [reaches[0], reaches[1], layer.normal_strength as f32, f32::from(has_albedo)],
        ]
    }
}

/// The level on which the shader also looks for hollows, or 0. A refined or generated map has valleys far wider than its
/// cells, which should be shaded as they are in a survey.
pub fn valley_level(map: &Snapshot, placement: &Placement) -> i32 {
    if map.nature().is_computed {
        (SURVEY_CELL / placement.cell_width()).log2().round().clamp(0.0, 8.0) as i32
    } else {
        0
    }
}

/// What the shader multiplies colours by. Compatibility adds a light with shadows after it has converted to sRGB, which
/// about doubles it. A game's own lights are left so, since every other material has the same and their energy can be
/// lowered. The editor's preview sun is known, and is the first light that a terrain is seen in.
pub fn exposure() -> f32 {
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

fn ingredients_of(layer: &LayerSettings) -> [Ingredients; 2] {
    let source = |texture: &Option<Gd<Texture2D>>| texture.clone().map(Source::Whole);
    [
        Ingredients::Color { albedo: source(&layer.albedo_texture), height: source(&layer.height_texture) },
        Ingredients::Shape {
            normal: source(&layer.normal_texture),
            roughness: source(&layer.roughness_texture),
            ao: source(&layer.ao_texture),
        },
    ]
}
