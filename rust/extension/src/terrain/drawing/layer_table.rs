//! A terrain's own layers, as the rows of numbers that `listed.gdshaderinc` reads.

use glam::{DVec2, Vec4};
use godot::classes::Texture2D;
use godot::prelude::*;
use quadland_terrain::MOST_LAYERS;
use quadland_terrain::layers::{Rule, RuleTable, grain};

use super::material::PrivateMaterial;
use super::sheets::{Ingredients, Sheets, Source};
use crate::terrain::layers::LayerSettings;

/// `_CDLOD_ROWS` in the shader.
const ROWS: usize = 7;

/// A layer with no albedo has grain, which shows as far as a texture of this size would.
const GRAIN_SIZE: f32 = 0.8;

/// What the table depends on, besides the layers.
#[derive(Clone, Copy, PartialEq)]
pub struct Basics {
    /// The map's original range, in local space.
    pub range: [f32; 2],
    /// From the map's centre to the node, in metres at the node's scale.
    pub origin: DVec2,
    /// The side of a sheet.
    pub resolution: u32,
}

#[derive(Default)]
pub struct LayerTable {
    /// What the shader's table was made of. The layers' revisions stand for them, so that no texture is kept alive.
    made_of: Option<(Vec<u64>, Basics)>,
}

impl LayerTable {
    /// Brings the sheets and the table up to date, if anything has changed. Returns the bytes sent.
    pub fn follow(
        &mut self,
        layers: &[LayerSettings],
        basics: Basics,
        sheets: &mut Sheets,
        material: &mut PrivateMaterial,
    ) -> usize {
        let made_of = Some((layers.iter().map(|layer| layer.revision).collect(), basics));
        if self.made_of == made_of && !sheets.has_changed_textures() {
            return 0;
        }
        self.made_of = made_of;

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
        let numbers: Vec<_> = layers.iter().map(|layer| ingredients_of(layer).map(&mut sheet_for)).collect();
        let bytes = sheets.follow(&wanted, basics.resolution);

        let rules: Vec<Option<Rule>> = layers.iter().map(LayerSettings::rule).collect();
        let table = RuleTable::new(&rules, basics.range);
        let mut rows = [[[0.0; 4]; ROWS]; MOST_LAYERS];
        for (index, layer) in layers.iter().enumerate() {
            rows[index] = rows_of(layer, sheets, numbers[index], table.numbers(index), basics);
        }
        material.set("_cdlod_layer_rows", PackedFloat32Array::from(rows.as_flattened().as_flattened()));
        let bands = table.candidates().map(|masks| masks.map(u32::cast_signed));
        material.set("_cdlod_layer_bands", PackedInt32Array::from(bands.as_flattened()));
        bytes
    }
}

/// As `listed.gdshaderinc` describes them. `numbers` are those of the layer's sheets.
fn rows_of(
    layer: &LayerSettings,
    sheets: &Sheets,
    numbers: [Option<usize>; 2],
    (ranges, reaches): ([f32; 4], [f32; 2]),
    Basics { origin, resolution, .. }: Basics,
) -> [[f32; 4]; ROWS] {
    let plain = [Vec4::new(1.0, 1.0, 1.0, 0.5), Vec4::ONE];
    let [color, shape] = [0, 1].map(|kind| numbers[kind].map_or(plain[kind], |number| sheets.list[number].mean));
    let [color_sheet, shape_sheet] = numbers.map(|number| number.map_or(-1.0, |number| number as f32));
    let tinge = Vec4::new(layer.color.r, layer.color.g, layer.color.b, layer.roughness as f32);
    let (size, has_albedo) = (layer.size as f32, layer.albedo_texture.is_some());
    let widest = if has_albedo { size } else { size.max(GRAIN_SIZE) };
    let shift = ((origin - grain::shift(origin)) / layer.size).fract().as_vec2();
    [
        (tinge * color.with_w(shape.z)).to_array(),
        [1.0 / widest, layer.blend_sharpness as f32, color.w, shape.w],
        tinge.to_array(),
        [1.0 / size, layer.detiling as f32, color_sheet, shape_sheet],
        ranges,
        [reaches[0], reaches[1], layer.normal_strength as f32, f32::from(has_albedo)],
        [shift.x, shift.y, (resolution as f32 / size).log2(), 0.0],
    ]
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
