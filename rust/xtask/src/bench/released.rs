//! Queries and edits, against the first release, whose map was one array. One engine loads one addon, so they take turns.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::engine::Engine;
use crate::project::Project;
use crate::report::Outcome;
use crate::{files, process, system, workspace};

pub const NAME: &str = "bench/first-release";

const COMMIT: &str = "d1217f6";
const TURNS: usize = 3;
const MOST_RATIO: f64 = 1.25;

/// The least microseconds of each job, on each kind of map.
type Times = BTreeMap<(String, String), f64>;

pub fn compare(engine: &Engine, library: &Path) -> Result<Outcome> {
    let project_with = |library: &Path| {
        let project = Project::scratch(engine, "released")?;
        project.install_addon(library)?;
        project.import().map(|()| project)
    };
    // Ours is copied first, as the other is built in its place.
    let (our_project, first_project) = (project_with(library)?, project_with(&first_library(library)?)?);
    let (mut ours, mut first) = (Times::new(), Times::new());
    for _ in 0..TURNS {
        take_turn(&our_project, &mut ours)?;
        take_turn(&first_project, &mut first)?;
    }
    let line = |((job, map), time): (&(String, String), &f64)| {
        let before = first.get(&(job.clone(), "in memory".to_owned())).context("the first release left out a job")?;
        let (name, ratio) = (format!("{job}, {map}"), time / before);
        let verdict = if ratio <= MOST_RATIO { "met" } else { "MISSED" };
        Ok(format!(
            "{name:58} {time:11.3} against {before:11.3} µs {ratio:5.2} times (at most {MOST_RATIO}: {verdict})"
        ))
    };
    Ok(Outcome { remarks: ours.iter().map(line).collect::<Result<_>>()?, ..Outcome::passed(1) })
}

fn take_turn(project: &Project, times: &mut Times) -> Result<()> {
    for remark in system::run_script(project, "queries.gd")?.remarks {
        let [job, map, time] = remark.split('|').collect::<Vec<_>>()[..] else { continue };
        let least = times.entry((job.to_owned(), map.to_owned())).or_insert(f64::INFINITY);
        *least = least.min(time.parse()?);
    }
    Ok(())
}

/// Builds the first release from the history, once. It shares our build folder, to spare building the bindings again.
fn first_library(ours: &Path) -> Result<PathBuf> {
    let kept = workspace::target("first-release").join(ours.file_name().unwrap_or_default());
    if !kept.exists() {
        let source = tempfile::tempdir()?;
        let git = |arguments: &[&str]| process::run(Command::new("git").current_dir(source.path()).args(arguments));
        git(&["clone", "--quiet", "--no-checkout", &workspace::path("").to_string_lossy(), "."])?;
        git(&["checkout", "--quiet", COMMIT])?;
        let mut build = workspace::cargo(["build", "--release", "--package", "quadland", "--target-dir"]);
        process::run(build.arg(workspace::target("")).current_dir(source.path()))?;
        files::copy(ours, &kept)?;
        // Or cargo would take its crates for ours.
        process::run(&mut workspace::cargo(["clean", "--release", "--workspace"]))?;
    }
    Ok(kept)
}
