//! Finding test scripts, and running each in an engine of its own so that a leak or a crash has one culprit.

use std::env;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::engine::NO_SCREEN;
use crate::process::{self, Log};
use crate::project::Project;
use crate::report::Outcome;
use crate::verdict::Verdict;
use crate::{files, workspace};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);

/// What the engine prints when the machine has no driver for the renderer that was asked for.
const NO_DRIVER: [&str; 2] = ["Your video card drivers seem not to support", "Unable to create DisplayServer"];

/// One run of one script.
pub struct Scene {
    /// The script's path in its project.
    script: String,
    renderer: Option<String>,
    physics: Option<String>,
    timeout: Duration,
}

impl Scene {
    /// The runs of every script in a folder of `tests/` whose name has this ending.
    pub fn all_in(folder: &str, ending: &str) -> Result<Vec<Self>> {
        let mut scenes = Vec::new();
        for name in files::list(&workspace::path("tests").join(folder))?.iter().filter(|name| name.ends_with(ending)) {
            let script = format!("{folder}/{name}");
            scenes.extend(Self::runs_of(&script, &files::read(&workspace::path("tests").join(&script))?)?);
        }
        Ok(scenes)
    }

    /// One run for each renderer and physics engine that the script's header comments name.
    pub fn runs_of(script: &str, source: &str) -> Result<Vec<Self>> {
        let header = |key: &str| source.lines().find_map(|line| line.strip_prefix(&format!("# {key}: ")));
        let choices = |list: Option<&str>| match list {
            Some(list) => list.split(',').map(|choice| Some(choice.trim().to_owned())).collect(),
            None => vec![None],
        };
        let seconds = header("timeout").map(str::parse).transpose().with_context(|| format!("{script}'s timeout"))?;
        let timeout = seconds.map_or(DEFAULT_TIMEOUT, Duration::from_secs);

        let mut runs = Vec::new();
        for renderer in choices(header("renderers").or(script.starts_with("rendered/").then_some("gl_compatibility"))) {
            for physics in choices(header("physics")) {
                runs.push(Self { script: script.to_owned(), renderer: renderer.clone(), physics, timeout });
            }
        }
        Ok(runs)
    }

    /// Such as `rendered/terrain/cracks [mobile]`.
    pub fn name(&self) -> String {
        let stem = self.script.rsplit_once('_').map_or(self.script.as_str(), |(stem, _)| stem);
        self.renderer.iter().chain(&self.physics).fold(stem.to_owned(), |name, choice| format!("{name} [{choice}]"))
    }

    /// Runs the script's methods whose names contain `case`, and judges the log.
    pub fn run(&self, project: &Project, case: &str) -> Result<Outcome> {
        if self.renderer.is_some() && !project.engine.can_render() {
            return Outcome::for_want_of(NO_SCREEN);
        }
        if self.physics.as_deref() == Some("Jolt Physics") && !project.engine.has_jolt() {
            return Ok(Outcome::skipped("this engine has no Jolt"));
        }
        let log = self.log(project, case)?;
        if self.renderer.is_some() && NO_DRIVER.iter().any(|sign| log.text.contains(sign)) {
            return Outcome::for_want_of("this machine has no driver for the renderer");
        }
        let verdict = Verdict::of_tests(&log);
        verdict.require_no_fault(&log)?;
        let remarks = log.text.lines().filter_map(|line| line.strip_prefix("@test remark ")).map(str::to_owned);
        Ok(Outcome { passed: verdict.passed, skipped: verdict.skipped, remarks: remarks.collect() })
    }

    fn log(&self, project: &Project, case: &str) -> Result<Log> {
        let mut command = match &self.renderer {
            Some(renderer) => {
                let mut command = project.engine.windowed(&project.folder)?;
                command.args(["--rendering-method", renderer]);
                command
            }
            None => project.engine.headless(&project.folder),
        };
        // A fixed step makes frames repeatable, and lets them run as fast as the machine can.
        command.args(["--fixed-fps", "60", "res://harness/runner.tscn", "--", &format!("res://{}", self.script)]);
        command.env("QUADLAND_CASE", case).env("QUADLAND_PICTURES", workspace::target("pictures"));
        command.env("QUADLAND_DATA", env::var_os("QUADLAND_DATA").unwrap_or(workspace::path("../shared/data").into()));

        // The physics engine has no command-line switch.
        let overrides = project.folder.join("override.cfg");
        files::remove(&overrides)?;
        if let Some(physics) = &self.physics {
            files::write(&overrides, format!("[physics]\n3d/physics_engine=\"{physics}\"\n"))?;
        }
        let command = if self.script.starts_with("bench/") { wrapped(command) } else { command };
        let log = process::capture(command, project.engine.allowance(self.timeout));
        files::remove(&overrides)?;
        log
    }
}

/// Puts `QUADLAND_BENCH_WRAPPER`, such as a profiler's command line, in front of a command.
fn wrapped(command: Command) -> Command {
    let wrapper = env::var("QUADLAND_BENCH_WRAPPER").unwrap_or_default();
    process::behind(&Vec::from_iter(wrapper.split_whitespace()), command)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(script: &str, source: &str) -> Vec<String> {
        Scene::runs_of(script, source).unwrap().iter().map(Scene::name).collect()
    }

    #[test]
    fn headers_multiply_the_runs() {
        assert_eq!(names("headless/a/b_c_test.gd", "extends TestCase"), ["headless/a/b_c"]);
        assert_eq!(names("rendered/a_test.gd", "extends TestCase"), ["rendered/a [gl_compatibility]"]);
        assert_eq!(
            names("rendered/a_test.gd", "# renderers: mobile\n# physics: GodotPhysics3D, Jolt Physics"),
            ["rendered/a [mobile] [GodotPhysics3D]", "rendered/a [mobile] [Jolt Physics]"]
        );
    }
}
