//! The built-in shaders, and the variants of each shader: for holes, for each kind of layers, and without unused textures.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use godot::classes::{ResourceLoader, Shader, ShaderInclude};
use godot::prelude::*;

use crate::locks::lock;

/// The shipped files are compiled in, so the default look works wherever the addon lies and whatever an export leaves out.
macro_rules! shipped {
    ($file:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../addons/quadland/shaders/", $file))
    };
}

macro_rules! named {
    ($($file:literal),+) => {
        [$(($file, shipped!($file))),+]
    };
}

/// The includes of the layered look, each before those that it includes.
const LAYERED_LOOK: [(&str, &str); 7] = named![
    "layers.gdshaderinc",
    "layers/parts.gdshaderinc",
    "layers/marks.gdshaderinc",
    "layers/grain.gdshaderinc",
    "layers/arrays.gdshaderinc",
    "layers/built_in.gdshaderinc",
    "layers/listed.gdshaderinc"
];

/// The material's textures of the built-in four layers.
pub const ARRAYS: [&str; 3] = ["layer_albedo", "layer_normal", "layer_roughness"];

const INCLUDE: &str = "cdlod.gdshaderinc";
const HOLES_DEFINE: &str = "CDLOD_HOLES";

/// With a uniform's name after it, this is defined while the uniform is not used. Even an unused sampler takes a texture unit.
const UNSET_PREFIX: &str = "_CDLOD_NO_";

/// The shaders that we have made, by their source's path and their code, for as long as any terrain holds them.
static MADE: Mutex<BTreeMap<(String, String), InstanceId>> = Mutex::new(BTreeMap::new());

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
    fn define(self) -> Option<&'static str> {
        match self {
            Self::BuiltIn => None,
            Self::Packed => Some("_CDLOD_PACKED"),
            Self::Listed => Some("_CDLOD_LISTED"),
        }
    }
}

/// What a variant is for.
#[derive(Clone, Copy, PartialEq)]
pub struct Purpose {
    pub has_holes: bool,
    pub layering: Layering,
}

/// A shader's code, and what it asks of the terrain.
pub struct Code {
    /// `None` for a built-in one.
    original: Option<Gd<Shader>>,
    text: String,
    asks_for_holes: bool,
    /// Whether it includes the layered look.
    pub has_layers: bool,
    optional_uniforms: BTreeSet<String>,
    /// `INSTANCE_ID` starts again in each batch, and only `cdlod_vertex` can allow for that, by the `VERTEX` that it is given.
    pub can_batch_shadows: bool,
}

impl Code {
    pub fn of_default_look() -> Self {
        Self::built_in(shipped!("terrain.gdshader"))
    }

    pub fn of_debug_views() -> Self {
        Self::built_in(shipped!("debug.gdshader"))
    }

    pub fn of(shader: &Gd<Shader>) -> Self {
        let text = shader.get_code().to_string();
        let own_text = with_includes(&text, &shader.get_path(), &mut BTreeSet::new());
        Self::new(Some(shader.clone()), text, &own_text)
    }

    /// The names of the uniforms that a user's material may set.
    pub fn uniform_names(&self) -> Vec<String> {
        self.original.as_ref().map(uniform_names).unwrap_or_default()
    }

    /// The shader to draw with.
    pub fn variant(&self, Purpose { has_holes, layering }: Purpose, is_set: impl Fn(&str) -> bool) -> Gd<Shader> {
        let holes = (has_holes && self.asks_for_holes).then_some(HOLES_DEFINE);
        let sheets = layering.define().filter(|_| self.has_layers);
        let is_unused = |name: &&String| !is_set(name) || sheets.is_some() && ARRAYS.contains(&name.as_str());
        let unused = self.optional_uniforms.iter().filter(is_unused).map(|name| format!("{UNSET_PREFIX}{name}"));
        let names = holes.into_iter().chain(sheets).map(str::to_owned).chain(unused);
        let defines: String = names.map(|name| format!("#define {name}\n")).collect();
        match &self.original {
            Some(original) if defines.is_empty() => original.clone(),
            Some(original) => make(original.get_path().to_string(), defines + &self.text),
            None => make(String::new(), defines + &self.text),
        }
    }

    fn built_in(text: &str) -> Self {
        let inline = |text: String, (name, code): (&str, &str)| text.replace(&format!("#include \"{name}\""), code);
        let own_text = LAYERED_LOOK.into_iter().fold(text.to_owned(), inline);
        Self::new(None, inline(own_text.clone(), (INCLUDE, shipped!("cdlod.gdshaderinc"))), &own_text)
    }

    /// `own_text` is all that the shader is made of, but for the addon's include.
    fn new(original: Option<Gd<Shader>>, text: String, own_text: &str) -> Self {
        let words = own_text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
        let dense: String = own_text.split_whitespace().collect();
        Self {
            original,
            text,
            asks_for_holes: own_text.contains(HOLES_DEFINE),
            has_layers: own_text.contains("_cdlod_marks"),
            optional_uniforms: words.filter_map(|word| word.strip_prefix(UNSET_PREFIX)).map(str::to_owned).collect(),
            can_batch_shadows: !dense.replace("cdlod_vertex(INSTANCE_ID,VERTEX,", "").contains("INSTANCE_ID"),
        }
    }
}

/// The names of a shader's uniforms. One that does not compile has none.
fn uniform_names(shader: &Gd<Shader>) -> Vec<String> {
    let uniforms = shader.clone().get_shader_uniform_list();
    let name_of = |uniform: Variant| Some(uniform.try_to::<VarDictionary>().ok()?.get("name")?.to_string());
    uniforms.iter_shared().filter_map(name_of).collect()
}

/// Whether the shader includes `cdlod.gdshaderinc`. Any other would draw all the patches flat, on top of each other.
pub fn can_draw_terrain(shader: &Gd<Shader>) -> bool {
    uniform_names(shader).iter().any(|name| name == "_cdlod_heights")
}

/// The text of the file at `path`, and after it that of each file that it includes, apart from the addon's.
fn with_includes(text: &str, path: &GString, visited: &mut BTreeSet<String>) -> String {
    let mut whole = format!("{text}\n");
    for name in text.lines().filter_map(|line| line.trim_start().strip_prefix("#include")?.split('"').nth(1)) {
        let name = GString::from(name);
        let path = if name.is_relative_path() { path.get_base_dir().path_join(&name) } else { name }.simplify_path();
        let is_new = path.get_file() != INCLUDE && visited.insert(path.to_string());
        if is_new
            && ResourceLoader::singleton().exists(&path)
            && let Ok(include) = try_load::<ShaderInclude>(&path)
        {
            whole += &with_includes(&include.get_code().to_string(), &path, visited);
        }
    }
    whole
}

fn make(source_path: String, code: String) -> Gd<Shader> {
    let key = (source_path, code);
    let mut made = lock(&MADE);
    made.retain(|_, id| id.lookup_validity());
    if let Some(shader) = made.get(&key).and_then(|&id| Gd::try_from_instance_id(id).ok()) {
        return shader;
    }

    let (source_path, code) = &key;
    let mut shader = Shader::new_gd();
    let id = shader.instance_id();
    if !source_path.is_empty() {
        // Relative includes are looked up beside the shader's path.
        shader.set_path(&format!("{source_path}::variant_{}", id.to_i64() as u64));
    }
    shader.set_code(code);
    made.insert(key, id);
    shader
}
