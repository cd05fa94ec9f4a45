//! Checks of the whole product, each in a scratch project made from a folder of `tests/system`.

mod export;
mod import;
mod runner;
mod sample_files;

use std::path::Path;

use anyhow::Result;

use crate::engine::Engine;
use crate::files;
use crate::project::Project;
use crate::report::Outcome;
use crate::scenes::Scene;

/// A check gets the engine, and the path of the library under test.
type Check = fn(&Engine, &Path) -> Result<Outcome>;

pub const CHECKS: &[(&str, Check)] =
    &[("system/runner", runner::check), ("system/import", import::check), ("system/export", export::check)];

/// Runs a `TestCase` script of an imported scratch project, once for each choice in its header.
fn run_script(project: &Project, script: &str) -> Result<Outcome> {
    let mut total = Outcome::default();
    for scene in Scene::runs_of(script, &files::read(&project.folder.join(script))?)? {
        let outcome = scene.run(project, "")?;
        total.passed += outcome.passed;
        total.skipped.extend(outcome.skipped);
    }
    Ok(total)
}
