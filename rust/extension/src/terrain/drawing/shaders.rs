//! The built-in shaders, and each shader's variant for maps with holes.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use godot::classes::Shader;
use godot::prelude::*;

/// The shipped files are compiled in, so the default look works wherever the addon lies and whatever an export leaves out.
macro_rules! shipped {
    ($file:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../addons/quadland/shaders/", $file))
    };
}

const HOLES_DEFINE: &str = "CDLOD_HOLES";

/// The shaders that we have made, by their source's path and their code, for as long as any terrain holds them.
static MADE: Mutex<BTreeMap<(String, String), InstanceId>> = Mutex::new(BTreeMap::new());

pub fn default_shader(has_holes: bool) -> Gd<Shader> {
    built_in(shipped!("terrain.gdshader"), has_holes)
}

pub fn debug_shader(has_holes: bool) -> Gd<Shader> {
    built_in(shipped!("debug.gdshader"), has_holes)
}

/// A user's shader, compiled with `CDLOD_HOLES` defined if the map has holes and the shader asks.
pub fn variant_of(shader: &Gd<Shader>, has_holes: bool) -> Gd<Shader> {
    let code = shader.get_code().to_string();
    if has_holes && code.contains(HOLES_DEFINE) {
        make(shader.get_path().to_string(), code, true)
    } else {
        shader.clone()
    }
}

/// The names of a shader's uniforms. One that does not compile has none.
pub fn uniform_names(shader: &Gd<Shader>) -> Vec<String> {
    let uniforms = shader.clone().get_shader_uniform_list();
    let name_of = |uniform: Variant| Some(uniform.try_to::<VarDictionary>().ok()?.get("name")?.to_string());
    uniforms.iter_shared().filter_map(name_of).collect()
}

/// Whether the shader includes `cdlod.gdshaderinc`. Any other would draw all the patches flat, on top of each other.
pub fn can_draw_terrain(shader: &Gd<Shader>) -> bool {
    uniform_names(shader).iter().any(|name| name == "_cdlod_heights")
}

fn built_in(code: &str, has_holes: bool) -> Gd<Shader> {
    make(String::new(), code.replace("#include \"cdlod.gdshaderinc\"", shipped!("cdlod.gdshaderinc")), has_holes)
}

fn make(source_path: String, code: String, has_holes: bool) -> Gd<Shader> {
    let key = (source_path, if has_holes { format!("#define {HOLES_DEFINE}\n{code}") } else { code });
    let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
    made.retain(|_, id| id.lookup_validity());
    if let Some(shader) = made.get(&key).and_then(|&id| Gd::try_from_instance_id(id).ok()) {
        return shader;
    }

    let (source_path, code) = &key;
    let mut shader = Shader::new_gd();
    let id = shader.instance_id();
    if !source_path.is_empty() {
        // Relative includes are looked up beside the shader's path.
        shader.set_path(&format!("{source_path}::holes_{}", id.to_i64() as u64));
    }
    shader.set_code(code);
    made.insert(key, id);
    shader
}
