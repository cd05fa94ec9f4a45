//! Checks of the whole product, each in a scratch project made from a folder of `tests/system`.

mod attachment;
mod editor;
mod editor_edits;
mod editor_tools;
mod export;
mod import;
mod limits;
mod other_engines;
mod package;
mod random_calls;
mod runner;
mod sample_files;
mod samples;

use std::path::Path;

use anyhow::Result;

use crate::engine::Engine;
use crate::project::Project;
use crate::report::Outcome;
use crate::scenes::Scene;
use crate::{addon, api, files};

/// A check gets the engine, and the path of the library under test.
type Check = fn(&Engine, &Path) -> Result<Outcome>;

pub const CHECKS: &[(&str, Check)] = &[
    ("system/runner", runner::check),
    ("system/attachment", attachment::check),
    ("system/api", api::check),
    ("system/engine-functions", api::engine_functions::check),
    ("system/loading", other_engines::check_loading),
    ("system/stand-ins", other_engines::check_scenes),
    ("system/random-calls", random_calls::check),
    ("system/samples", samples::check),
    ("system/import", import::check),
    ("system/editor", editor::check),
    ("system/editor_edits", editor_edits::check),
    ("system/editor_tools", editor_tools::check),
    ("system/full_disk", limits::check_full_disk),
    ("system/memory_cap", limits::check_memory_cap),
    ("system/export", export::check),
    ("system/package", package::check),
];

/// Runs a `TestCase` script of an imported scratch project, once for each choice in its header.
pub fn run_script(project: &Project, script: &str) -> Result<Outcome> {
    let runs = Scene::runs_of(script, &files::read(&project.folder.join(script))?)?;
    runs.iter().try_fold(Outcome::default(), |total, scene| Ok(total + scene.run(project, "")?))
}

/// Builds one of the extension's examples, each an extension of its own, into `addons/<name>`, and imports the project.
fn install_example(project: &Project, name: &str) -> Result<()> {
    let library = addon::build_example("quadland", name)?;
    files::copy(&library, &project.folder.join("addons").join(name).join(library.file_name().unwrap_or_default()))?;
    project.import()
}
