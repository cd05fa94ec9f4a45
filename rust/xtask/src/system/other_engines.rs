//! The addon on engines that we do not have, through stand-ins.

use std::path::Path;
use std::thread;

use anyhow::{Context, Result, ensure};

use super::run_script;
use crate::engine::Engine;
use crate::process::{self, Log};
use crate::project::{PATIENCE, Project};
use crate::report::Outcome;
use crate::scenes::Scene;
use crate::stand_in::{ENTRY, ENTRY_WITHOUT_PROXIES, StandIn};

/// One of each kind: a class's method, one with any number of arguments, a built-in type's, and a global function.
const TAKEN_AWAY: [&str; 4] = ["Image.get_width", "Object.call", "PackedVector2Array.size", "@GlobalScope.weakref"];

/// Both stand-ins defeat gdext alone, and the library names what it misses.
pub fn check_loading(engine: &Engine, library: &Path) -> Result<Outcome> {
    let project = Project::scratch(engine, "stand_in")?;
    project.install_addon(library)?;
    project.import()?;
    let log_through = |stand_in: StandIn, entry| {
        stand_in.install(&project, entry)?;
        let mut command = engine.headless(&project.folder);
        command.args(["--script", "res://use_twice.gd"]);
        process::capture(command, PATIENCE)
    };

    for (stand_in, fault) in [(StandIn::Redot, "utility function lerp"), (StandIn::Bare, "Failed to load")] {
        let log = log_through(stand_in, ENTRY_WITHOUT_PROXIES)?.text;
        ensure!(log.contains(fault) && log.contains("not loaded"), "gdext alone did not fail on `{fault}`:\n{log}");
    }

    for name in TAKEN_AWAY {
        let Log { text, status } = log_through(StandIn::Without(name), ENTRY)?;
        let (start, rest) = text.split_once("started").with_context(|| text.clone())?;
        let counts =
            (start.matches(&format!("lacks {name},")).count(), rest.matches(&format!("to {name} did")).count());
        ensure!(counts == (1, 1), "{name} must be named once at start, and once when it is called:\n{text}");
        let is_unharmed = status.is_some_and(|status| status.success()) && rest.contains("1 ball added");
        ensure!(is_unharmed, "without {name}, the rest did not work:\n{text}");
    }

    // Without this function, the library can find none of the methods that it calls by name.
    let log = log_through(StandIn::Without("ClassDB.class_has_method"), ENTRY)?.text;
    ensure!(log.contains("lacks Object.connect,"), "a method that is called by name was not named:\n{log}");

    StandIn::Redot.install(&project, ENTRY)?;
    Ok(Outcome::passed(3 + TAKEN_AWAY.len()) + run_script(&project, "new_type_test.gd")?)
}

/// Every headless scene passes through each stand-in. The two run side by side, to spare CI's time.
pub fn check_scenes(_engine: &Engine, library: &Path) -> Result<Outcome> {
    thread::scope(|scope| {
        let redot = scope.spawn(|| run_scenes(StandIn::Redot, "Redot", library));
        let bare = run_scenes(StandIn::Bare, "a bare engine", library);
        Ok(redot.join().expect("the scenes' thread does not panic")? + bare?)
    })
}

fn run_scenes(stand_in: StandIn, name: &str, library: &Path) -> Result<Outcome> {
    let engine = Engine::find()?;
    let project = Project::copy_of_tests(&engine, name)?;
    project.install_addon(library)?;
    stand_in.install(&project, ENTRY)?;
    project.import().with_context(|| format!("on {name}"))?;

    Scene::all_in("headless", "_test.gd")?.iter().try_fold(Outcome::default(), |total, scene| {
        let outcome = scene.run(&project, "").with_context(|| format!("{} on {name}", scene.name()))?;
        // The scene's own run has shown its remarks and skips.
        Ok(total + Outcome::passed(outcome.passed))
    })
}
