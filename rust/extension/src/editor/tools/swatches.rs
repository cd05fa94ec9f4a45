//! A strip of thumbnails, from which the user picks a layer or a scatter.

use godot::classes::control::FocusMode;
use godot::classes::item_list::IconMode;
use godot::classes::{EditorInterface, Gradient, GradientTexture2D, ItemList, Texture2D};
use godot::prelude::*;

use crate::editor::widgets::editor_scale;
use crate::scatter::CdlodScatter;
use crate::terrain::{CdlodTerrain, layer_name};

const THUMBNAIL_SIDE: f32 = 40.0;
const COLUMN_WIDTH: f32 = 76.0;

/// The layers of a terrain that has none of its own: each one's name, and its parameter in the shader.
const BUILT_IN: [(&str, &str); 4] =
    [("Grass", "grass_color"), ("Rock", "rock_color"), ("Snow", "snow_color"), ("Soil", "soil_color")];

#[derive(Clone, PartialEq)]
pub struct Swatch {
    pub name: GString,
    pub texture: Option<Gd<Texture2D>>,
    /// It multiplies the texture.
    pub color: Color,
}

impl Swatch {
    /// One for layer -1, which is called `first`, and then one for each of the terrain's layers.
    pub fn of_layers(terrain: &Gd<CdlodTerrain>, first: &str) -> Vec<Self> {
        let plain = |name: &str, color| Self { name: name.into(), texture: None, color };
        let mut swatches = vec![plain(first, Color::WHITE.with_alpha(0.1))];
        let layers = terrain.get("ground_layers").try_to::<AnyArray>().ok().filter(|layers| !layers.is_empty());
        let Some(layers) = layers else {
            let color_of = |parameter| terrain.bind().drawn_color(parameter).unwrap_or(Color::GRAY);
            swatches.extend(BUILT_IN.map(|(name, parameter)| plain(name, color_of(parameter))));
            return swatches;
        };
        swatches.extend(layers.iter_shared().enumerate().map(|(index, layer)| {
            let unnamed = plain(&format!("Layer {index}"), Color::GRAY);
            let Ok(layer) = layer.try_to::<Gd<Resource>>() else { return unnamed };
            let texture = layer.get("albedo_texture").try_to::<Gd<Texture2D>>().ok();
            let color = layer.get("color").try_to().unwrap_or(Color::WHITE);
            Self { name: layer_name(&layer).unwrap_or(unnamed.name), texture, color }
        }));
        swatches
    }

    pub fn of_scatter(scatter: &Gd<CdlodScatter>) -> Self {
        let theme = EditorInterface::singleton().get_editor_theme();
        let texture = theme.and_then(|theme| theme.get_icon("MultiMeshInstance3D", "EditorIcons"));
        Self { name: GString::from(&scatter.get_name()), texture, color: Color::WHITE }
    }
}

pub struct Swatches {
    pub list: Gd<ItemList>,
    shown: Vec<Swatch>,
    /// What is picked until the user picks another.
    usual: usize,
}

impl Swatches {
    pub fn new(name: &str, usual: usize) -> Self {
        let (mut list, scale) = (ItemList::new_alloc(), editor_scale());
        list.set_name(name);
        list.set_icon_mode(IconMode::TOP);
        list.set_max_columns(0);
        list.set_auto_height(true);
        list.set_fixed_icon_size(Vector2i::splat((THUMBNAIL_SIDE * scale) as i32));
        list.set_fixed_column_width((COLUMN_WIDTH * scale) as i32);
        list.set_focus_mode(FocusMode::NONE);
        Self { list, shown: Vec::new(), usual }
    }

    pub fn show(&mut self, swatches: Vec<Swatch>) {
        if swatches == self.shown {
            return;
        }
        let picked = self.picked();
        self.list.clear();
        for swatch in &swatches {
            let index = self.list.add_item_ex(&swatch.name).icon(&swatch.texture.clone().unwrap_or_else(white)).done();
            self.list.set_item_icon_modulate(index, swatch.color);
        }
        self.shown = swatches;
        self.pick(picked);
    }

    pub fn picked(&mut self) -> usize {
        self.list.get_selected_items().get(0).map_or(self.usual, |index| index as usize)
    }

    /// Picks the last if there are too few.
    pub fn pick(&mut self, index: usize) {
        if let Some(last) = self.shown.len().checked_sub(1) {
            self.list.select(index.min(last) as i32);
        }
    }
}

fn white() -> Gd<Texture2D> {
    let (mut texture, mut gradient) = (GradientTexture2D::new_gd(), Gradient::new_gd());
    gradient.set_color(0, Color::WHITE);
    texture.set_gradient(&gradient);
    texture.upcast()
}
