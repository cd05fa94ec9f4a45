//! What users' shaders and materials may rely on: the `cdlod_` functions, and every uniform that is not private.

use std::path::Path;

use anyhow::Result;

use crate::{addon, files, workspace};

/// One line for each such name, in each shader or include that the manual speaks of.
pub fn snapshot() -> Result<Vec<String>> {
    let (folder, manual) = (workspace::path(addon::FOLDER).join("shaders"), workspace::manual()?);
    let mut lines = Vec::new();
    for file in files::list(&folder)?.iter().filter(|file| manual.contains(*file)) {
        // An include promises nothing on behalf of another that has a list of its own.
        let is_part = |included: &str| !(file.ends_with(".gdshaderinc") && manual.contains(included));
        let mut declarations = public_in(&code_of(&folder, file, &is_part)?);
        // Nothing can include a whole shader, and so nothing can call its functions.
        declarations.retain(|declaration| file.ends_with(".gdshaderinc") || declaration.starts_with("uniform "));
        lines.extend(declarations.iter().map(|declaration| format!("{file}: {declaration}")));
    }
    Ok(lines)
}

/// A file with the includes that are part of it, less the comments and the preprocessor's lines.
fn code_of(folder: &Path, file: &str, is_part: &dyn Fn(&str) -> bool) -> Result<String> {
    let mut code = String::new();
    for line in files::read(&folder.join(file))?.lines().map(str::trim) {
        if let Some(path) = line.strip_prefix("#include") {
            let included = path.trim_matches([' ', '"']).trim_start_matches("res://addons/quadland/shaders/");
            if is_part(included) {
                code += &code_of(folder, included, is_part)?;
            }
        } else if !line.starts_with('#') {
            code.extend([line.split("//").next().unwrap_or_default(), " "]);
        }
    }
    Ok(code)
}

/// Each uniform's type and name, and each function's signature. Arguments go by position, so their names are left out.
fn public_in(code: &str) -> Vec<String> {
    let public = |statement: &str| {
        let statement = statement.trim();
        if statement.starts_with("uniform ") {
            let declaration = statement.split([':', '=']).next()?.trim_end();
            return (!declaration.contains(" _")).then(|| declaration.to_owned());
        }
        let (head, arguments) = statement.strip_suffix(')')?.split_once('(')?;
        let (result, name) = head.split_once(' ')?;
        let types: Vec<_> =
            arguments.split(',').filter_map(|argument| Some(argument.trim().rsplit_once(' ')?.0)).collect();
        (name.starts_with("cdlod_") && !name.contains(' ') && result != "return")
            .then(|| format!("{head}({})", types.join(", ")))
    };
    code.split([';', '{', '}']).filter_map(public).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn declarations_are_kept_without_calls_or_private_names() {
        let code = "uniform vec3 cdlod_scale = vec3(1.0); uniform int _cdlod_view; uniform sampler2D map : source_color; \
                    float _cdlod_own(int a) { return cdlod_morph(a, b); } \
                    void cdlod_vertex(int id, inout vec3 position) { float cdlod_x = cdlod_level(id); }";
        assert_eq!(
            public_in(code),
            ["uniform vec3 cdlod_scale", "uniform sampler2D map", "void cdlod_vertex(int, inout vec3)"]
        );
    }
}
