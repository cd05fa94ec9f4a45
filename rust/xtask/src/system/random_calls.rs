//! Seeded random calls to every method, with odd values, end in nothing worse than an error.

use std::collections::HashSet;
use std::env;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::sample_files::{write_geotiff, write_png16};
use crate::engine::Engine;
use crate::process::{self, Log};
use crate::project::{PATIENCE, Project};
use crate::report::Outcome;
use crate::stand_in::{ENTRY, StandIn};
use crate::{files, verdict, workspace};

/// The first round, and how many. `QUADLAND_ROUNDS` gives others.
const ROUNDS: &str = "0 300";

/// 2 GiB of memory, and 128 MiB to a file at most. Past that a write fails, as on a full disk.
const WITHIN_LIMITS: &str = "ulimit -d 2097152; ulimit -f 131072; trap '' XFSZ; exec \"$0\" \"$@\"";

const CALLS_SHOWN: usize = 6;

pub fn check(engine: &Engine, library: &Path) -> Result<Outcome> {
    let project = Project::scratch(engine, "random_calls")?;
    project.install_addon(library)?;
    write_geotiff(&project.folder.join(".samples/hills.tif"))?;
    write_png16(&project.folder.join(".samples/hills.png"))?;
    let manual = workspace::manual()?;
    let on_threads = manual.split("\n\n").filter(|paragraph| paragraph.replace('\n', " ").contains("any thread"));
    files::write(&project.folder.join("on_threads.txt"), on_threads.collect::<String>())?;
    project.import()?;
    StandIn::Redot.install(&project, ENTRY)?;

    let chosen = env::var("QUADLAND_ROUNDS").ok();
    let mut command = engine.headless(&project.folder);
    command.args(["--fixed-fps", "60", "--script", "res://main.gd", "--"]);
    command.args(chosen.as_deref().unwrap_or(ROUNDS).split(' '));
    if cfg!(target_os = "linux") {
        command = process::behind(&["sh", "-c", WITHIN_LIMITS], command);
    }
    let log = process::capture(command, PATIENCE)?;
    let kept = workspace::target("random_calls.log");
    files::write(&kept, &log.text)?;
    judge(&log, chosen.is_none()).with_context(|| format!("the whole log is {}", kept.display()))
}

/// Shows each kind of fault once, with the round and the calls that led to it.
fn judge(log: &Log, must_call_all: bool) -> Result<Outcome> {
    let lines: Vec<_> = log.text.lines().collect();
    let lead_up = |end: usize| {
        let round = lines[..end].iter().rfind(|line| line.starts_with("@round"));
        let calls: Vec<_> = lines[..end].iter().filter(|line| line.starts_with("@call")).collect();
        let shown = round.into_iter().chain(calls[calls.len().saturating_sub(CALLS_SHOWN)..].iter().copied());
        shown.map(|line| format!("{line:.200}\n")).collect::<String>()
    };
    let (mut faults, mut seen) = (String::new(), HashSet::new());
    for (number, line) in lines.iter().enumerate() {
        let is_fault = verdict::is_defect(line) && *line != "[panic backtrace]" || line.contains("leaked");
        if is_fault && seen.insert(line) {
            faults += &format!("\n{}{}\n", lead_up(number), lines[number..lines.len().min(number + 3)].join("\n"));
        } else if let Some(method) = line.strip_prefix("@missed ").filter(|_| must_call_all) {
            faults += &format!("{method} was never called\n");
        }
    }
    if !lines.contains(&"@finished") || !log.status.is_some_and(|status| status.success()) {
        let end = log.status.map_or("timed out".into(), |status| format!("ended with {status}"));
        faults += &format!("\n{}the engine {end}\n", lead_up(lines.len()));
    }
    ensure!(faults.is_empty(), faults);
    let calls = lines.iter().filter(|line| line.starts_with("@call")).count();
    Ok(Outcome { remarks: vec![format!("{calls} calls")], ..Outcome::passed(1) })
}
