//! `cargo xtask bench`: ours and each rival, in one run, on release builds.

mod released;

use std::env;

use anyhow::Result;

use crate::addon::{self, Profile};
use crate::engine::Engine;
use crate::project::Project;
use crate::report::{Outcome, Report};
use crate::scenes::Scene;
use crate::{process, workspace};

/// The benchmark programs of `rust/bench`.
const PROGRAMS: [&str; 3] = ["index", "tree", "terrain"];

#[derive(clap::Args)]
pub struct Options {
    /// Runs only the benchmarks whose names contain this, such as `rust/index`, `bench/tree` or `terrain`
    #[arg(default_value = "", hide_default_value = true)]
    filter: String,
    /// Runs only the jobs, within those benchmarks, whose names contain this
    #[arg(long, default_value = "", hide_default_value = true)]
    case: String,
}

pub fn run(Options { filter, case }: &Options) -> Result<()> {
    let mut report = Report::default();
    for program in PROGRAMS {
        let name = format!("rust/{program}");
        if name.contains(filter) {
            report.record(&name, || run_program(program, case));
        }
    }

    let mut scenes = Scene::all_in("bench", "_bench.gd")?;
    scenes.retain(|scene| scene.name().contains(filter));
    let wants_released = released::NAME.contains(filter);
    if !scenes.is_empty() || wants_released {
        let (engine, library) = (Engine::find()?, addon::build_library(Profile::Release)?);
        let project = Project::tests(&engine, &library)?;
        for scene in scenes {
            report.record(&scene.name(), || scene.run(&project, case));
        }
        if wants_released {
            report.record(released::NAME, || released::compare(&engine, &library));
        }
    }
    report.finish()
}

fn run_program(program: &str, case: &str) -> Result<Outcome> {
    let mut command = workspace::cargo(["bench", "--package", "quadland-bench", "--bench", program]);
    if let Ok(wrapper) = env::var("QUADLAND_BENCH_WRAPPER") {
        command.arg("--config").arg(format!("target.'cfg(all())'.runner = '{wrapper}'"));
    }
    process::run(command.env("QUADLAND_CASE", case))?;
    Ok(Outcome::passed(1))
}
