//! `cargo xtask test`: the Rust tests, the engine's scenes, then the whole-product checks.

use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::addon::{self, Profile};
use crate::engine::Engine;
use crate::project::{PATIENCE, Project};
use crate::report::{Outcome, Report};
use crate::scenes::Scene;
use crate::{process, system, workspace};

/// The folders of `rust/` whose crates need no engine. The extension is tested from inside one.
pub const PLAIN_CRATES: [&str; 5] = ["tree", "collide", "cdlod", "elevation", "terrain"];

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    selection: Selection,
    /// Runs the scenes and checks on the release library, not on the one with debug assertions
    #[arg(long)]
    release: bool,
}

#[derive(clap::Args)]
pub struct Selection {
    /// Runs only the suites whose names contain one of these, such as `rust/`, `headless/tree` or `mobile`
    filters: Vec<String>,
    /// Runs only the tests, within those suites, whose names contain this
    #[arg(long, default_value = "", hide_default_value = true)]
    pub case: String,
}

impl Selection {
    pub fn has(&self, suite: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|part| suite.contains(part))
    }
}

pub fn run(Options { selection, release }: &Options) -> Result<()> {
    let mut report = Report::default();

    let mut crates = Vec::from_iter(PLAIN_CRATES.into_iter().chain(["released", "xtask"]));
    crates.retain(|folder| selection.has(&format!("rust/{folder}")));
    if !crates.is_empty() {
        let cargo = || Ok(workspace::cargo(["test"]));
        report.record("rust", || test_crates(cargo, &crates, &selection.case, PATIENCE * 3));
    }

    let mut scenes = Scene::all_in("headless", "_test.gd")?;
    scenes.extend(Scene::all_in("rendered", "_test.gd")?);
    scenes.retain(|scene| selection.has(&scene.name()));
    let checks: Vec<_> =
        system::CHECKS.iter().filter(|(name, _)| selection.has(name) && name.contains(&selection.case)).collect();
    if !scenes.is_empty() || !checks.is_empty() {
        let engine = Engine::find()?;
        println!("Engine {}", engine.version());
        let library = addon::build_library(if *release { Profile::Release } else { Profile::Debug })?;
        let project = Project::tests(&engine, &library)?;
        for scene in scenes {
            report.record(&scene.name(), || scene.run(&project, &selection.case));
        }
        for (name, check) in checks {
            report.record(name, || check(&engine, &library));
        }
    }
    report.finish()
}

/// Runs the tests in these folders of `rust/` by a `cargo test`, and counts what passed.
///
/// They go in one command, so that what they share is compiled once.
pub fn test_crates(
    cargo: impl Fn() -> Result<Command>,
    crates: &[&str],
    case: &str,
    limit: Duration,
) -> Result<Outcome> {
    let packages = crates.iter().map(|&folder| match folder {
        "xtask" => "--package=xtask".to_owned(),
        _ => format!("--package=quadland-{folder}"),
    });
    process::run(cargo()?.args(packages.clone()).arg("--no-run"))?;

    eprintln!("Running the tests of {}", crates.join(", "));
    let mut command = cargo()?;
    command.args(packages).args(["--quiet", "--no-fail-fast"]).args((!case.is_empty()).then_some(case));
    let log = process::capture(command, limit)?;
    ensure!(log.status.is_some(), "timed out\n{}", log.text);
    ensure!(log.status.is_some_and(|status| status.success()), "{}", log.text);
    let counts = log.text.lines().filter_map(|line| line.strip_prefix("test result: ok. ")?.split(' ').next());
    Ok(Outcome::passed(counts.map(str::parse::<usize>).sum::<Result<_, _>>()?))
}
