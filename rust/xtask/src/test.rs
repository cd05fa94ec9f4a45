//! `cargo xtask test`: the Rust tests, the engine's scenes, then the whole-product checks.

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
    /// Runs only the suites whose names contain one of these, such as `rust/`, `headless/tree` or `mobile`
    filters: Vec<String>,
    /// Runs only the tests, within those suites, whose names contain this
    #[arg(long, default_value = "", hide_default_value = true)]
    case: String,
    /// Runs the scenes on the release library, not on the one with debug assertions
    #[arg(long)]
    release: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let is_wanted = |name: &str| options.filters.is_empty() || options.filters.iter().any(|part| name.contains(part));
    let mut report = Report::default();

    for (folder, package) in CRATES {
        let name = format!("rust/{folder}");
        if is_wanted(&name) {
            report.record(&name, || test_crate(package, &options.case));
        }
    }

    let mut scenes = Scene::all_in("headless", "_test.gd")?;
    scenes.extend(Scene::all_in("rendered", "_test.gd")?);
    scenes.retain(|scene| is_wanted(&scene.name()));
    let checks: Vec<_> =
        system::CHECKS.iter().filter(|(name, _)| is_wanted(name) && name.contains(&options.case)).collect();
    if !scenes.is_empty() || !checks.is_empty() {
        let engine = Engine::find()?;
        println!("Engine {}", engine.version());
        let library = addon::build_library(if options.release { Profile::Release } else { Profile::Debug })?;
        let project = Project::tests(&engine, &library)?;
        for scene in scenes {
            report.record(&scene.name(), || scene.run(&project, &options.case));
        }
        for (name, check) in checks {
            report.record(name, || check(&engine, &library));
        }
    }
    report.finish()
}

fn test_crate(package: &str, case: &str) -> Result<Outcome> {
    let mut command = workspace::cargo(["test", "--quiet", "--package", package]);
    command.args((!case.is_empty()).then_some(case));
    let log = process::capture(command, PATIENCE * 3)?;
    ensure!(log.status.is_some(), "timed out\n{}", log.text);
    ensure!(log.status.is_some_and(|status| status.success()), "{}", log.text);
    let counts = log.text.lines().filter_map(|line| line.strip_prefix("test result: ok. ")?.split(' ').next());
    Ok(Outcome::passed(counts.map(str::parse::<usize>).sum::<Result<_, _>>()?))
}
