//! Engine projects that have the addon in them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::engine::Engine;
use crate::process::{self, Log};
use crate::{addon, files, verdict, workspace};

/// How long one start of the engine may take, on a slow and busy machine.
pub const PATIENCE: Duration = Duration::from_secs(600);

/// The folders of the demo that tests play.
const DEMO_PARTS: [&str; 3] = ["common", "menu", "pages"];

pub struct Project<'a> {
    pub engine: &'a Engine,
    pub folder: PathBuf,
    /// Holds a scratch project's folder until the project is dropped.
    _scratch: Option<TempDir>,
}

impl<'a> Project<'a> {
    /// The demo game, ready to run.
    pub fn demo(engine: &'a Engine, library: &Path) -> Result<Self> {
        Self { engine, folder: workspace::path("redot-project"), _scratch: None }.made_ready(library)
    }

    /// The project in `tests/`, ready to run, with a copy of the demo for the tests that play it.
    pub fn tests(engine: &'a Engine, library: &Path) -> Result<Self> {
        let folder = workspace::path("tests");
        for part in DEMO_PARTS {
            files::remove(&folder.join(part))?;
            files::copy_folder(&workspace::path("redot-project").join(part), &folder.join(part))?;
        }
        Self { engine, folder, _scratch: None }.made_ready(library)
    }

    /// A new project outside the checkout, under a path with a space, that holds the test harness and the files of
    /// `tests/system/<name>`. It has no addon yet, is not imported, and is deleted when dropped.
    pub fn scratch(engine: &'a Engine, name: &str) -> Result<Self> {
        let scratch = tempfile::Builder::new().prefix("quadland ").tempdir()?;
        let folder = scratch.path().join(name);
        files::write(&folder.join("project.godot"), "config_version=5\n")?;
        files::copy_folder(&workspace::path("tests/harness"), &folder.join("harness"))?;
        files::copy_folder(&workspace::path("tests/system").join(name), &folder)?;
        Ok(Self { engine, folder, _scratch: Some(scratch) })
    }

    /// A scratch project with the files of the one in `tests/`, which can run beside that one and other copies.
    pub fn copy_of_tests(engine: &'a Engine, name: &str) -> Result<Self> {
        let project = Self::scratch(engine, "tests")?;
        for (source, parts) in [("tests", &["fixtures", "headless", "rendered"][..]), ("redot-project", &DEMO_PARTS)] {
            for part in parts {
                files::copy_folder(&workspace::path(source).join(part), &project.folder.join(part))?;
            }
        }
        // The project's name is that of its `user://` folder, which they must not share.
        let settings = files::read(&workspace::path("tests/project.godot"))?;
        let settings = settings.replace("tests\"", &format!("tests on {name}\""));
        files::write(&project.folder.join("project.godot"), settings)?;
        Ok(project)
    }

    pub fn install_addon(&self, library: &Path) -> Result<()> {
        addon::install(library, &self.folder)
    }

    /// Has the editor import the project's files and list its script classes, which must leave a clean log.
    pub fn import(&self) -> Result<()> {
        // The engine aborts at exit when it first finds an extension during an import.
        let extensions =
            files::list(&self.folder.join("addons"))?.into_iter().filter(|name| name.ends_with(".gdextension"));
        let list: String = extensions.map(|name| format!("res://addons/{name}\n")).collect();
        files::write(&self.folder.join(".godot/extension_list.cfg"), list)?;
        self.run_cleanly(&["--import"]).context("importing the project")?;
        Ok(())
    }

    /// Runs the engine headless on this project. It must end well and print no error or warning.
    pub fn run_cleanly(&self, arguments: &[&str]) -> Result<Log> {
        let mut command = self.engine.headless(&self.folder);
        command.args(arguments);
        run_cleanly(command)
    }

    /// Installs the addon, and imports unless nothing that an import learns has changed since the last one.
    fn made_ready(self, library: &Path) -> Result<Self> {
        self.install_addon(library)?;
        let stamp = self.folder.join(".godot/imported_state.txt");
        let state = self.imported_state()?;
        if files::read(&stamp).ok().as_ref() != Some(&state) {
            self.import()?;
            files::write(&stamp, state)?;
        }
        Ok(self)
    }

    fn imported_state(&self) -> Result<String> {
        let mut state = self.engine.version().to_owned();
        for name in files::list(&self.folder)? {
            let path = self.folder.join(&name);
            if name.ends_with(".gd") {
                for declaration in files::read(&path)?.lines().filter(|line| line.starts_with("class_name ")) {
                    state += &format!("\n{name} {declaration}");
                }
            } else if [".png", ".jpg", ".svg", ".tif"].iter().any(|ending| name.ends_with(ending)) {
                state += &format!("\n{name} {}", path.metadata()?.len());
            }
        }
        Ok(state)
    }
}

/// Runs an engine or an exported game. It must end well and print no error or warning.
pub fn run_cleanly(command: Command) -> Result<Log> {
    let log = process::capture(command, PATIENCE)?;
    verdict::require_clean(&log)?;
    Ok(log)
}
