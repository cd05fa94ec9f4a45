//! What a tool script does to a map in the real editor is saved with the scene, or earns a warning.

use std::path::Path;

use anyhow::Result;

use super::sample_files;
use crate::engine::Engine;
use crate::project::{PATIENCE, Project};
use crate::report::Outcome;
use crate::verdict::Verdict;
use crate::{files, process, workspace};

pub fn check(engine: &Engine, library: &Path) -> Result<Outcome> {
    let project = Project::scratch(engine, "editor_edits")?;
    files::copy_folder(&workspace::path("tests/system/editor/addons"), &project.folder.join("addons"))?;
    project.install_addon(library)?;
    sample_files::write_geotiff(&project.folder.join("mountains.tif"))?;
    project.import()?;

    let mut command = engine.headless(&project.folder);
    command.args(["--editor", "--", "res://edits_test.gd"]);
    let log = process::capture(command, PATIENCE)?;
    let verdict = Verdict::of_tests(&log);
    verdict.require_no_fault(&log)?;
    Ok(Outcome::passed(verdict.passed))
}
