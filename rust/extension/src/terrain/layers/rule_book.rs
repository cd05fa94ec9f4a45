//! The rules that place a terrain's layers, gathered from its layers and its material for queries on any thread.

use std::sync::{Arc, Mutex};

use glam::UVec2;
use godot::classes::{ShaderMaterial, Texture2D};
use godot::prelude::*;
use quadland_terrain::layers::{BuiltIn, Rules, Splat};

use super::{LayerSettings, plain_image};
use crate::locks::lock;
use crate::terrain::listener::Watch;
use crate::terrain::registry::SharedRules;

#[derive(Default)]
pub struct RuleBook {
    shared: SharedRules,
    splat: Mutex<Option<ReadSplat>>,
}

struct ReadSplat {
    texture: InstanceId,
    watch: Watch,
    picture: Option<Arc<Splat>>,
}

impl RuleBook {
    pub fn shared(&self) -> SharedRules {
        Arc::clone(&self.shared)
    }

    /// Publishes the rules, with the splat map as it was last read.
    pub fn note(&self, layers: &[LayerSettings], material: Option<&Gd<ShaderMaterial>>) -> Arc<Rules> {
        let usual = BuiltIn::default();
        let built_in = BuiltIn {
            rock_slope: parameter(material, "rock_slope").unwrap_or(usual.rock_slope),
            soil_line: parameter(material, "soil_line").unwrap_or(usual.soil_line),
            snow_line: parameter(material, "snow_line").unwrap_or(usual.snow_line),
            height_range: parameter(material, "height_range")
                .map_or(usual.height_range, |range: Vector2| range.to_array()),
            variation: parameter(material, "variation").unwrap_or(usual.variation),
        };
        let splat = splat_map(material).and_then(|_| lock(&self.splat).as_ref()?.picture.clone());
        let rules = Arc::new(Rules { listed: layers.iter().map(LayerSettings::rule).collect(), built_in, splat });
        *lock(&self.shared) = Arc::clone(&rules);
        rules
    }

    /// Reads the splat map if it has changed. That waits for the GPU, so only a query calls it, and no frame does.
    pub fn read_splat(&self, material: Option<&Gd<ShaderMaterial>>) {
        let texture = splat_map(material);
        let id = texture.as_ref().map(Gd::instance_id);
        let mut splat = lock(&self.splat);
        if splat.as_ref().is_none_or(|read| Some(read.texture) != id || read.watch.has_fired()) {
            *splat = texture.map(|texture| {
                let picture =
                    texture.get_image().and_then(|image| plain_image(&image, "splat_map")).and_then(|image| {
                        let size = UVec2::new(image.get_width() as u32, image.get_height() as u32);
                        Splat::new(size, image.get_data().as_slice().as_chunks().0.to_vec())
                    });
                ReadSplat {
                    texture: texture.instance_id(),
                    watch: Watch::new(&texture),
                    picture: picture.map(Arc::new),
                }
            });
        }
    }
}

fn splat_map(material: Option<&Gd<ShaderMaterial>>) -> Option<Gd<Texture2D>> {
    parameter(material, "splat_map")
}

fn parameter<T: FromGodot>(material: Option<&Gd<ShaderMaterial>>, name: &str) -> Option<T> {
    Some(material?.get_shader_parameter(name)).filter(|value| !value.is_nil())?.try_to_relaxed().ok()
}
