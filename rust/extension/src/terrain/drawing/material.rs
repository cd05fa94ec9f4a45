//! The terrain's private copy of its material, so that terrains which share one do not overwrite each other's uniforms.

use std::collections::BTreeMap;

use godot::classes::{Material, RenderingServer, Shader, ShaderMaterial};
use godot::prelude::*;

use super::shaders::{self, Code, Purpose};
use crate::ffi::by_name;
use crate::terrain::listener::Watch;

/// What the copy is made from. When any of it changes, the copy is made again.
#[derive(PartialEq)]
pub struct Recipe {
    /// The user's material and its next passes.
    passes: Vec<(Gd<ShaderMaterial>, Gd<Shader>)>,
    is_debug: bool,
    purpose: Purpose,
}

impl Recipe {
    pub fn new(material: Option<&Gd<ShaderMaterial>>, is_debug: bool, purpose: Purpose) -> Self {
        let first = material.filter(|_| !is_debug).map(|material| material.clone().upcast::<Material>());
        let with_shader = |pass: Gd<Material>| {
            let pass = pass.try_cast::<ShaderMaterial>().ok()?;
            pass.get_shader().map(|shader| (pass, shader))
        };
        let passes = std::iter::successors(first, |pass| pass.get_next_pass()).filter_map(with_shader).collect();
        Self { passes, is_debug, purpose }
    }
}

#[derive(Default)]
pub struct PrivateMaterial {
    recipe: Option<Recipe>,
    passes: Vec<Pass>,
    /// Of each shader, which tells of edits to what it includes too.
    watches: Vec<Watch>,
    /// The terrain's own uniforms, kept for the next copy.
    uniforms: BTreeMap<&'static str, (StringName, Variant)>,
}

impl PrivateMaterial {
    /// Catches up with the user's material. A material tells no one when a parameter is set, so
    /// this compares them all.
    pub fn follow(&mut self, recipe: Recipe) {
        if self.recipe.as_ref() != Some(&recipe) || self.watches.iter().any(Watch::has_fired) {
            self.rebuild(&recipe);
            self.recipe = Some(recipe);
        }
        self.passes.iter_mut().for_each(Pass::mirror);
    }

    /// The copy, once [`Self::follow`] has made one.
    pub fn rid(&self) -> Rid {
        self.passes[0].copy.get_rid()
    }

    pub fn can_batch_shadows(&self) -> bool {
        self.passes.iter().all(|pass| pass.code.can_batch_shadows)
    }

    pub fn has_layers(&self) -> bool {
        self.passes.iter().any(|pass| pass.code.has_layers)
    }

    /// Hands over the references to the user's material. The copy lasts until the next [`Self::follow`].
    pub fn release(&mut self) -> Option<Recipe> {
        self.passes.iter_mut().for_each(|pass| pass.source = None);
        self.recipe.take()
    }

    pub fn get(&self, name: &str) -> Option<&Variant> {
        self.uniforms.get(name).map(|(_, value)| value)
    }

    pub fn parameter(&self, name: &str) -> Option<Variant> {
        let copy = &self.passes.first()?.copy;
        let usual =
            || Some(RenderingServer::singleton().shader_get_parameter_default(copy.get_shader()?.get_rid(), name));
        Some(copy.get_shader_parameter(name)).filter(|value| !value.is_nil()).or_else(usual)
    }

    /// Sets one of the terrain's own uniforms, unless it has that value already.
    pub fn set(&mut self, name: &'static str, value: impl ToGodot) {
        let value = value.to_variant();
        let (name, held) = self.uniforms.entry(name).or_insert_with(|| (name.into(), Variant::nil()));
        if *held != value {
            self.passes.iter_mut().for_each(|pass| pass.copy.set_shader_parameter(&*name, &value));
            *held = value;
        }
    }

    fn rebuild(&mut self, recipe: &Recipe) {
        self.watches = recipe.passes.iter().map(|(_, shader)| Watch::new(shader)).collect();
        let usable = recipe.passes.iter().filter(|(_, shader)| shaders::can_draw_terrain(shader));
        let copy = |(source, shader): &(_, _)| Pass::new(Some(source), Code::of(shader), recipe.purpose);
        let mut passes: Vec<_> = usable.map(copy).collect();
        if passes.is_empty() {
            let built_in = if recipe.is_debug { Code::of_debug_views() } else { Code::of_default_look() };
            passes.push(Pass::new(None, built_in, recipe.purpose));
        }

        let mut next = None;
        for pass in passes.iter_mut().rev() {
            self.uniforms.values().for_each(|(name, value)| pass.copy.set_shader_parameter(name, value));
            pass.copy.set_next_pass(next.as_ref());
            next = Some(pass.copy.clone());
        }
        self.passes = passes;
    }
}

struct Pass {
    source: Option<Gd<ShaderMaterial>>,
    copy: Gd<ShaderMaterial>,
    code: Code,
    purpose: Purpose,
    parameters: Vec<Parameter>,
}

/// One of the user's uniforms.
struct Parameter {
    name: StringName,
    value: Variant,
    /// The uniform `cdlod_has_<name>`, if the shader wants to know whether this one is set.
    presence: Option<StringName>,
}

impl Pass {
    fn new(source: Option<&Gd<ShaderMaterial>>, code: Code, purpose: Purpose) -> Self {
        let names = code.uniform_names();
        let parameter = |name: &String| {
            let presence = Some(format!("cdlod_has_{name}")).filter(|presence| names.contains(presence));
            Parameter { name: name.into(), value: Variant::nil(), presence: presence.as_ref().map(Into::into) }
        };
        let is_users = |name: &&String| !name.trim_start_matches('_').starts_with("cdlod_");
        let parameters = names.iter().filter(is_users).map(parameter).collect();
        let mut pass = Self { source: source.cloned(), copy: ShaderMaterial::new_gd(), code, purpose, parameters };
        pass.choose_shader();
        pass
    }

    fn choose_shader(&mut self) {
        let is_set =
            |name: &str| self.source.as_ref().is_some_and(|source| !source.get_shader_parameter(name).is_nil());
        let shader = self.code.variant(self.purpose, is_set);
        self.copy.set_shader(&shader);
    }

    fn mirror(&mut self) {
        let Some(source) = &self.source else { return };
        if source.get_render_priority() != self.copy.get_render_priority() {
            self.copy.set_render_priority(source.get_render_priority());
        }
        let mut has_other_textures = false;
        for parameter in &mut self.parameters {
            let value = source.get_shader_parameter(&parameter.name);
            if value != parameter.value {
                self.copy.set_shader_parameter(&parameter.name, &value);
                if let Some(presence) = &parameter.presence {
                    self.copy.set_shader_parameter(presence, &(!value.is_nil()).to_variant());
                    has_other_textures |= value.is_nil() != parameter.value.is_nil();
                }
                // Arrays are shared, so a change in place would change the remembered one too.
                let arrays = VariantType::ARRAY.ord()..=VariantType::PACKED_VECTOR4_ARRAY.ord();
                let is_array = arrays.contains(&value.get_type().ord());
                parameter.value = if is_array { value.call(by_name("Array.duplicate"), &[]) } else { value };
            }
        }
        if has_other_textures {
            self.choose_shader();
        }
    }
}
