//! A terrain's list of layers.

mod images;
mod layer;
mod rule_book;

use std::sync::Arc;

use godot::prelude::*;
pub use images::{is_linear, plain_image};
pub use layer::{CdlodLayer, LayerSettings};
use quadland_terrain::MOST_LAYERS;
use quadland_terrain::layers::Rules;
pub use rule_book::RuleBook;

use super::CdlodTerrain;
use super::registry::PlacedMap;
use super::typed_list::TypedList;

pub type LayerList = TypedList<CdlodLayer>;

impl CdlodTerrain {
    /// The layers as they are now. An empty slot is a plain layer, so that those after it keep their numbers.
    pub(super) fn layer_settings(&self) -> Vec<LayerSettings> {
        let settings_of = |slot: Option<Gd<CdlodLayer>>| slot.map(|layer| layer.bind().settings()).unwrap_or_default();
        self.ground_layers.slots().take(MOST_LAYERS).map(settings_of).collect()
    }

    /// The colour that a parameter of the shader has as it is drawn, such as that of a built-in layer.
    pub fn drawn_color(&self, parameter: &str) -> Option<Color> {
        self.drawing.parameter(parameter)?.try_to().ok()
    }

    /// Tells workers of the rules. A script may change the list, a layer or the material without a word to the terrain.
    pub(super) fn note_rules(&self) -> Arc<Rules> {
        self.rule_book.note(&self.layer_settings(), self.material.as_ref())
    }
}

/// What the editor calls a layer: the name that the user gave it or its albedo texture, or else that of their file.
pub fn layer_name(layer: &Gd<Resource>) -> Option<GString> {
    let name_of = |resource: &Gd<Resource>| {
        let file = (!resource.get_path().contains("::")).then(|| resource.get_path().get_file().get_basename());
        [Some(resource.get_name()), file].into_iter().flatten().find(|name| !name.is_empty())
    };
    name_of(layer).or_else(|| name_of(&layer.get("albedo_texture").try_to().ok()?))
}

/// What places a terrain's layers: as it is now on the main thread, and as that last saw it on any other.
pub fn layer_rules(terrain: &Gd<CdlodTerrain>) -> Arc<Rules> {
    if !godot::init::is_main_thread() {
        return PlacedMap::and_rules_of(terrain).map(|(_, rules)| rules).unwrap_or_default();
    }
    let terrain = terrain.bind();
    terrain.rule_book.read_splat(terrain.material.as_ref());
    terrain.note_rules()
}
