//! `cargo xtask lint`: formatters, linters, and the engine's own type check.

use std::process::Command;

use anyhow::{Context, Result};

use crate::addon::{self, Profile};
use crate::engine::Engine;
use crate::project::Project;
use crate::{files, process, workspace};

/// The folders of GDScript. The others in `tests/` are copies of the demo and the addon.
const SCRIPT_FOLDERS: [&str; 9] = [
    "addons",
    "redot-project/common",
    "redot-project/menu",
    "redot-project/pages",
    "tests/bench",
    "tests/harness",
    "tests/headless",
    "tests/rendered",
    "tests/system",
];

pub fn run() -> Result<()> {
    process::run(&mut workspace::cargo(["fmt", "--all", "--check"]))?;
    process::run(&mut workspace::cargo(["clippy", "--workspace", "--all-targets", "--", "--deny", "warnings"]))?;
    gdtoolkit("gdformat", &["--check"])?;
    gdtoolkit("gdlint", &[])?;

    // The demo's settings make an untyped declaration an error, so its scripts only have to load.
    let engine = Engine::find()?;
    let demo = Project::demo(&engine, &addon::build_library(Profile::Debug)?)?;
    let loader = workspace::path("tests/harness/load_scripts.gd");
    demo.run_cleanly(&["--script", &loader.to_string_lossy()]).context("checking the types of the GDScript")?;
    Ok(())
}

fn gdtoolkit(tool: &str, arguments: &[&str]) -> Result<()> {
    let program =
        which::which(tool).with_context(|| format!("{tool} is missing: `pip install gdtoolkit` brings it"))?;
    let mut command = Command::new(program);
    command.current_dir(workspace::path("")).args(arguments);
    for folder in SCRIPT_FOLDERS {
        let names = files::list(&workspace::path(folder))?;
        command.args(names.iter().filter(|name| name.ends_with(".gd")).map(|name| format!("{folder}/{name}")));
    }
    process::run(&mut command)
}
