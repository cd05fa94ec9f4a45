//! Copies of the engine's standard materials that fade with distance, or take each instance's colour.

use godot::classes::base_material_3d::{DistanceFadeMode, Flags};
use godot::classes::{BaseMaterial3D, ClassDb, Material, ShaderMaterial, StandardMaterial3D};
use godot::prelude::*;

/// A material tells no one when it changes, so it is compared, a few properties in each frame.
const COMPARED_A_FRAME: usize = 12;

/// What a copy may do that its original does not.
#[derive(Clone, Copy, PartialEq)]
pub struct Extras {
    pub takes_color: bool,
    /// The distances at which it starts to fade, and is gone.
    pub fade: Option<[f32; 2]>,
}

/// The copies that one scatter draws with.
#[derive(Default)]
pub struct Copies {
    list: Vec<Copied>,
    names: Vec<StringName>,
    next_name: usize,
}

struct Copied {
    original: Option<Gd<Material>>,
    extras: Extras,
    copy: Gd<BaseMaterial3D>,
}

impl Copies {
    /// The material itself, or a copy of it with those of the extras that it can take and lacks.
    pub fn adapted(&mut self, original: Option<&Gd<Material>>, extras: Extras) -> Option<Gd<Material>> {
        let standard = match original.map(|material| material.clone().try_cast::<BaseMaterial3D>()) {
            Some(Ok(standard)) => standard,
            Some(Err(other)) => return Some(other),
            None => StandardMaterial3D::new_gd().upcast(),
        };
        let extras = Extras {
            takes_color: extras.takes_color && !standard.get_flag(Flags::ALBEDO_FROM_VERTEX_COLOR),
            fade: extras.fade.filter(|_| can_fade(original)),
        };
        if original.is_some() && !extras.takes_color && extras.fade.is_none() {
            return original.cloned();
        }
        if let Some(known) =
            self.list.iter().find(|known| (known.original.as_ref(), known.extras) == (original, extras))
        {
            return Some(known.copy.clone().upcast());
        }

        let mut copy = standard.duplicate_resource();
        if extras.takes_color {
            copy.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
        }
        if let Some([start, end]) = extras.fade {
            // With its distances the wrong way round, it fades what is far.
            copy.set_distance_fade(DistanceFadeMode::PIXEL_DITHER);
            copy.set_distance_fade_min_distance(end);
            copy.set_distance_fade_max_distance(start);
        }
        if self.names.is_empty() {
            self.names = property_names();
        }
        self.list.push(Copied { original: original.cloned(), extras, copy: copy.clone() });
        Some(copy.upcast())
    }

    /// Passes on some more of what has changed in the originals.
    pub fn follow(&mut self) {
        for name in self.names.iter().cycle().skip(self.next_name).take(COMPARED_A_FRAME) {
            for Copied { original, copy, .. } in &mut self.list {
                let value = original.as_ref().map(|original| original.get(name));
                value.filter(|value| *value != copy.get(name)).inspect(|value| copy.set(name, value));
            }
        }
        self.next_name = (self.next_name + COMPARED_A_FRAME) % self.names.len().max(1);
    }
}

/// Whether instances of this material, or of its copy, fade out at their reach.
pub fn can_fade(material: Option<&Gd<Material>>) -> bool {
    let Some(material) = material else { return true };
    if let Ok(standard) = material.clone().try_cast::<BaseMaterial3D>() {
        return standard.get_distance_fade() == DistanceFadeMode::DISABLED;
    }
    let shader = material.clone().try_cast::<ShaderMaterial>().ok().and_then(|material| material.get_shader());
    shader.is_some_and(|shader| shader.get_code().contains("cdlod_scatter_fade"))
}

/// Those of a standard material, apart from the ones that the extras set.
fn property_names() -> Vec<StringName> {
    let listed = |class: &str| ClassDb::singleton().class_get_property_list_ex(class).no_inheritance(true).done();
    let properties = ["Material", "BaseMaterial3D"].map(listed);
    let name_of = |property: VarDictionary| {
        let is_group = property.get("type")? == VariantType::NIL.ord().to_variant();
        let name = property.get("name")?.to_string();
        let is_ours = name.starts_with("distance_fade") || name == "vertex_color_use_as_albedo";
        (!is_group && !is_ours).then(|| StringName::from(&name))
    };
    properties.iter().flat_map(Array::iter_shared).filter_map(name_of).collect()
}
