//! The engine with little disk or little memory.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use super::run_script;
use crate::engine::Engine;
use crate::files;
use crate::process::{self, Log};
use crate::project::{PATIENCE, Project};
use crate::report::Outcome;
use crate::verdict::Verdict;

const NO_ULIMIT: &str = "only Linux enforces these limits";

/// An import that cannot be written gives an error, and the next one mends it.
pub fn check_full_disk(engine: &Engine, library: &Path) -> Result<Outcome> {
    if !cfg!(target_os = "linux") {
        return Ok(Outcome::skipped(NO_ULIMIT));
    }
    let project = Project::scratch(engine, "limits")?;
    project.install_addon(library)?;
    // An earlier import of other heights must not pass for the new one.
    let source = project.folder.join("rough.r32");
    files::write(&source, [0; 16])?;
    project.import()?;
    let height = |index: u32| (f64::from(index).powi(2).sin() * 100.0) as f32;
    files::write(&source, (0..2049 * 2049).map(height).flat_map(f32::to_le_bytes).collect::<Vec<_>>())?;
    // The editor goes by the times of files, in whole seconds, unless it has no list of them.
    files::remove(&project.folder.join(".godot/editor"))?;

    // 8 MiB is room for the editor's own files, and not for the map.
    let log = run_limited(&project, "-f 16384", &["--import"])?;
    let is_reported = log.text.contains("cannot import \"res://rough.r32\"") && log.text.contains("File too large");
    ensure!(is_reported && log.status.is_some_and(|status| status.success()), "no clean error:\n{}", log.text);
    let left = files::list(&project.folder.join(".godot/imported"))?;
    ensure!(!left.iter().any(|name| name.contains(".qland")), "a failed import left {left:?}");

    project.import()?;
    run_script(&project, "full_disk_test.gd")
}

/// Calls past their limits are refused before they take memory.
pub fn check_memory_cap(engine: &Engine, library: &Path) -> Result<Outcome> {
    if !cfg!(target_os = "linux") {
        return Ok(Outcome::skipped(NO_ULIMIT));
    }
    let project = Project::scratch(engine, "limits")?;
    project.install_addon(library)?;
    project.import()?;
    let log = run_limited(&project, "-d 2000000", &["res://harness/runner.tscn", "--", "res://memory_cap_test.gd"])?;
    let verdict = Verdict::of_tests(&log);
    verdict.require_no_fault(&log)?;
    Ok(Outcome::passed(verdict.passed))
}

/// Runs the engine headless under a `ulimit`. A write past the limit fails, as on a full disk, and does not kill it.
fn run_limited(project: &Project, limit: &str, arguments: &[&str]) -> Result<Log> {
    let engine = project.engine.headless(&project.folder);
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("trap '' XFSZ; ulimit {limit} && exec \"$@\""), "sh"]);
    shell.arg(engine.get_program()).args(engine.get_args()).args(arguments);
    shell.envs(engine.get_envs().filter_map(|(name, value)| Some((name, value?))));
    process::capture(shell, PATIENCE)
}
