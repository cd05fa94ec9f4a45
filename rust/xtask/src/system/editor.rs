//! The real editor, in a window: a terrain draws there, and opening, saving and closing its scene leaves a clean log.

use std::path::Path;

use anyhow::Result;

use super::sample_files;
use crate::engine::{Engine, NO_SCREEN};
use crate::project::{PATIENCE, Project};
use crate::report::Outcome;
use crate::verdict::Verdict;
use crate::{process, workspace};

pub fn check(engine: &Engine, library: &Path) -> Result<Outcome> {
    if !engine.can_render() {
        return Outcome::for_want_of(NO_SCREEN);
    }
    let project = Project::scratch(engine, "editor")?;
    project.install_addon(library)?;
    sample_files::write_geotiff(&project.folder.join("mountains.tif"))?;
    project.import()?;
    test_in_a_window(&project, "res://editor_test.gd")
}

/// The project's one plugin runs the script, when it is asked to.
pub fn test_in_a_window(project: &Project, script: &str) -> Result<Outcome> {
    let mut command = project.engine.windowed(&project.folder)?;
    command.args(["--editor", "--resolution", "1600x900", "--", script]);
    command.env("QUADLAND_PICTURES", workspace::target("pictures"));
    let log = process::capture(command, PATIENCE)?;
    let verdict = Verdict::of_tests(&log);
    verdict.require_no_fault(&log)?;
    Ok(Outcome::passed(verdict.passed))
}
