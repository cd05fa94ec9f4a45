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

/// Each folder of `rust/` that has tests, with its package. The extension is tested from inside the engine.
const CRATES: &[(&str, &str)] = &[
    ("tree", "quadland-tree"),
    ("collide", "quadland-collide"),
    ("cdlod", "quadland-cdlod"),
    ("elevation", "quadland-elevation"),
    ("terrain", "quadland-terrain"),
    ("released", "quadland-released"),
    ("xtask", "xtask"),
];

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    selection: Selection,
    /// Runs the scenes on the release library, not on the one with debug assertions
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

    for (folder, package) in CRATES {
        let name = format!("rust/{folder}");
        if selection.has(&name) {
            let command = workspace::cargo(["test", "--quiet", "--package", package]);
            report.record(&name, || run_rust_tests(command, &selection.case, PATIENCE * 3));
        }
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

/// Runs a `cargo test`, and counts what passed.
pub fn run_rust_tests(mut command: Command, case: &str, limit: Duration) -> Result<Outcome> {
    command.args((!case.is_empty()).then_some(case));
    let log = process::capture(command, limit)?;
    ensure!(log.status.is_some(), "timed out\n{}", log.text);
    ensure!(log.status.is_some_and(|status| status.success()), "{}", log.text);
    let counts = log.text.lines().filter_map(|line| line.strip_prefix("test result: ok. ")?.split(' ').next());
    Ok(Outcome::passed(counts.map(str::parse::<usize>).sum::<Result<_, _>>()?))
}
