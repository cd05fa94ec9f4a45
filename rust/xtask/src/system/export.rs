//! A game exported with the release template has its heightmaps, with the project gone.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::sample_files::{import_as_heightmap, write_geotiff, write_png16};
use crate::engine::Engine;
use crate::project::{PATIENCE, Project};
use crate::report::Outcome;
use crate::verdict::Verdict;
use crate::{files, process};

pub fn check(engine: &Engine, library: &Path) -> Result<Outcome> {
    let project = Project::scratch(engine, "export")?;
    project.install_addon(library)?;
    write_geotiff(&project.folder.join("hills.tif"))?;
    write_png16(&project.folder.join("texture.png"))?;
    write_png16(&project.folder.join("chosen.png"))?;
    import_as_heightmap(&project.folder.join("chosen.png"), "height_range=Vector2(200, 600)")?;
    project.import()?;
    project.run_cleanly(&["--script", "record_heights.gd"])?;
    export_and_test(project, "res://export_test.gd")
}

/// Exports the project, deletes it, and has the game run a test script.
pub fn export_and_test(project: Project, script: &str) -> Result<Outcome> {
    let Some(template) = project.engine.release_template() else {
        return Outcome::for_want_of("there is no release export template: set EXPORT_TEMPLATE to one");
    };
    let platform = match OS {
        "linux" => "Linux",
        "windows" => "Windows Desktop",
        _ => return Ok(Outcome::skipped("only Linux and Windows games are exported and run")),
    };
    files::write(&project.folder.join("export_presets.cfg"), preset(platform, &template))?;
    let elsewhere = tempfile::Builder::new().prefix("quadland game ").tempdir()?;
    let game = elsewhere.path().join(format!("game{EXE_SUFFIX}"));
    project.run_cleanly(&["--export-release", "Game", &game.to_string_lossy()])?;
    drop(project);

    let mut command = Command::new(game);
    command.current_dir(elsewhere.path()).args(["--headless", "--", script]);
    let log = process::capture(command, PATIENCE)?;
    let verdict = Verdict::of_tests(&log);
    verdict.require_no_fault(&log)?;
    Ok(Outcome::passed(verdict.passed))
}

fn preset(platform: &str, template: &Path) -> String {
    let architecture = if ARCH == "aarch64" { "arm64" } else { ARCH };
    format!(
        r#"[preset.0]
name="Game"
platform="{platform}"
runnable=true
export_filter="all_resources"
include_filter="*.bin"
exclude_filter=""

[preset.0.options]
custom_template/release={template:?}
binary_format/architecture="{architecture}"
application/modify_resources=false
"#
    )
}
