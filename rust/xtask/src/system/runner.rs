//! The test runner fails on every kind of fault, in the real engine, and for the right reason.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::{install_example, run_script};
use crate::engine::Engine;
use crate::files;
use crate::project::Project;
use crate::report::Outcome;

/// The body of a test, and what the runner must say of it.
const FAULTS: [(&str, &str); 13] = [
    ("check_equal(1, 2)", "expected 2"),
    ("check_near(NAN, 1.0, 0.1)", "expected 1"),
    ("check(true); var nothing = null; nothing.free()", "SCRIPT ERROR"),
    ("check(true) this does not parse", "Parse Error"),
    ("check(true); Panicker.panic()", "[panic"),
    ("check(true); push_error('unforeseen')", "ERROR: unforeseen"),
    ("check(true); push_warning('unforeseen')", "WARNING: unforeseen"),
    ("expect_error('foreseen')", "never came"),
    ("check(true); Object.new()", "leaked"),
    ("check(true); PhysicsServer2D.circle_shape_create()", "leaked"),
    ("check(true); await get_tree().create_timer(1e9).timeout\n# timeout: 5", "timed out"),
    ("check(true); get_tree().quit(); await frames(9)", "quit before"),
    ("pass", "made no assertion"),
];

pub fn check(engine: &Engine, _library: &Path) -> Result<Outcome> {
    let project = Project::scratch(engine, "runner")?;
    install_example(&project, "panicker")?;
    let run = |body: &str| {
        files::write(&project.folder.join("one_test.gd"), format!("extends TestCase\nfunc test_it():\n\t{body}\n"))?;
        run_script(&project, "one_test.gd")
    };

    ensure!(run("expect_error('foreseen'); push_error('foreseen')")?.passed == 1, "a sound test did not pass");
    for (body, reason) in FAULTS {
        let Err(error) = run(body) else { bail!("the runner passed `{body}`") };
        let error = format!("{error:#}");
        let faults = error.split("\n---").next().unwrap_or_default();
        ensure!(faults.contains(reason), "the runner failed `{body}` without saying `{reason}`:\n{error}");
    }
    Ok(Outcome::passed(1 + FAULTS.len()))
}
