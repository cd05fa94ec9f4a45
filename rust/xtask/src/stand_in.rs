//! Making the engine at hand answer the library as another would. `tests/system/stand_in/stand_in.rs` does the answering.

use std::env::consts::DLL_SUFFIX;
use std::fs;

use anyhow::Result;
use serde_json::json;

use crate::api::engine_functions;
use crate::project::Project;
use crate::{addon, files, workspace};

/// Where the library starts.
pub const ENTRY: &str = "quadland_init";

/// Where gdext alone would start it.
pub const ENTRY_WITHOUT_PROXIES: &str = "quadland_init_without_proxies";

#[derive(Clone, Copy)]
pub enum StandIn {
    /// Redot 26.3: its version, its three changed functions, and its further type of Variant.
    Redot,
    /// An engine with every class and function compiled out but those on our list.
    Bare,
    /// An engine that lacks this function.
    Without(&'static str),
}

impl StandIn {
    /// Puts the stand-in between the engine and the addon that a project has, or changes the one that is there.
    pub fn install(self, project: &Project, entry: &str) -> Result<()> {
        let (place, real) = (addon::library_in(&project.folder), project.folder.join(format!(".real{DLL_SUFFIX}")));
        if !real.exists() {
            fs::rename(&place, &real)?;
            files::copy(&addon::build_example("xtask", "stand_in")?, &place)?;
        }
        let mut settings = json!({ "library": real, "entry": entry });
        match self {
            Self::Redot => settings["is_redot"] = true.into(),
            Self::Bare => {
                let list = files::read(&workspace::path(engine_functions::LIST))?;
                settings["only"] = list.lines().filter_map(|line| line.split(' ').next()).collect();
            }
            Self::Without(function) => settings["without"] = function.into(),
        }
        files::write(&project.folder.join("stand_in.json"), settings.to_string())
    }
}
