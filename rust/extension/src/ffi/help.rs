//! Hands the editor's help to `cargo xtask reference`, since the engine has no way to read an extension's help back.

use std::env;
use std::fs;
use std::path::Path;

/// Writes each class's help as XML into the folder that `QUADLAND_HELP_FOLDER` names, if it is set.
pub fn write_help_if_asked() {
    let Some(folder) = env::var_os("QUADLAND_HELP_FOLDER") else { return };
    for (number, xml) in godot::docs::__gather_xml_docs().enumerate() {
        if let Err(error) = fs::write(Path::new(&folder).join(format!("{number}.xml")), xml) {
            godot::global::godot_error!("QUADLAND_HELP_FOLDER: {error}");
        }
    }
}
