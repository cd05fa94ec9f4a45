//! Finding an engine, and starting it with or without a picture.

pub mod debian;
mod screen;

use std::cell::OnceCell;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::process;
use screen::Screen;

/// Why nothing can be drawn, for when [`Engine::can_render`] is false.
pub const NO_SCREEN: &str = "there is no display, and Xvfb (Debian's package `xvfb`) is not installed";

/// How many times as long as usual an emulated program may take.
pub const EMULATED_SLOWNESS: u32 = 20;

const OLDEST: (u32, u32) = (4, 3);

/// An editor binary of Redot or Godot.
pub struct Engine {
    program: PathBuf,
    /// The words that go in front of a program for another processor.
    emulator: Vec<String>,
    version: String,
    /// The private prefix, when the engine is the one that we unpacked.
    prefix: Option<debian::Prefix>,
    screen: OnceCell<Option<Screen>>,
}

impl Engine {
    /// `REDOT_BIN`, else `GODOT_BIN`, else `redot` or `godot` on the PATH, else Debian's.
    pub fn find() -> Result<Self> {
        let named = ["REDOT_BIN", "GODOT_BIN"].into_iter().filter_map(env::var_os).find(|value| !value.is_empty());
        if let Some(name) = named {
            let program = which::which(&name)
                .with_context(|| format!("REDOT_BIN or GODOT_BIN names {}, which is no program", name.display()))?;
            return Self::at(program, None);
        }
        for program in ["redot", "godot"].into_iter().filter_map(|name| which::which(name).ok()) {
            match Self::at(program, None) {
                Ok(engine) => return Ok(engine),
                Err(reason) => eprintln!("Passing over an engine on the PATH: {reason:#}"),
            }
        }
        ensure!(
            crate::debian::is_host(),
            "no engine found. Install Redot or Godot, 4.3 or later, and put it on the PATH as `redot` or `godot`, \
             or set REDOT_BIN or GODOT_BIN to its executable"
        );
        let prefix = debian::Prefix::unpack().context("no engine found; set REDOT_BIN or GODOT_BIN to use your own")?;
        Self::at(prefix.editor(), Some(prefix))
    }

    pub fn emulated(emulator: Vec<String>, program: PathBuf) -> Result<Self> {
        Self::new(emulator, program, None)
    }

    fn at(program: PathBuf, prefix: Option<debian::Prefix>) -> Result<Self> {
        Self::new(Vec::new(), program, prefix)
    }

    fn new(emulator: Vec<String>, program: PathBuf, prefix: Option<debian::Prefix>) -> Result<Self> {
        let mut command = process::behind(&emulator, Command::new(&program));
        let printed = process::output(command.args(["--headless", "--version"]))?;
        let version = printed.lines().map(str::trim).rfind(|line| !line.is_empty()).unwrap_or_default().to_owned();
        ensure!(
            major_and_minor(&version).is_some_and(|found| found >= OLDEST),
            "{} is version {version}; Quadland needs 4.3 or later",
            program.display()
        );
        Ok(Self { program, emulator, version, prefix, screen: OnceCell::new() })
    }

    pub fn version(&self) -> &str {
        &self.version
    }

    /// How long to wait for what takes an engine at most `usual` when it is not emulated.
    pub fn allowance(&self, usual: Duration) -> Duration {
        if self.emulator.is_empty() { usual } else { usual * EMULATED_SLOWNESS }
    }

    /// Whether Jolt is built in, as it is from 4.4.
    pub fn has_jolt(&self) -> bool {
        major_and_minor(&self.version) > Some(OLDEST)
    }

    /// The release export template: `EXPORT_TEMPLATE`, else the one that was unpacked with the engine.
    pub fn release_template(&self) -> Option<PathBuf> {
        env::var_os("EXPORT_TEMPLATE").map(PathBuf::from).or_else(|| self.prefix.as_ref().map(|p| p.template()))
    }

    /// The engine on a project, drawing nothing.
    pub fn headless(&self, project: &Path) -> Command {
        let mut command = self.on(project);
        command.arg("--headless");
        command
    }

    /// Whether there is a display, or a virtual one could be started.
    pub fn can_render(&self) -> bool {
        self.screen.get_or_init(Screen::open).is_some()
    }

    /// The engine on a project, in a window of the display or else of a virtual one.
    pub fn windowed(&self, project: &Path) -> Result<Command> {
        let screen = self.screen.get_or_init(Screen::open).as_ref().context(NO_SCREEN)?;
        let mut command = self.on(project);
        command.args(["--audio-driver", "Dummy"]);
        screen.show(&mut command);
        Ok(command)
    }

    fn on(&self, project: &Path) -> Command {
        let mut command = process::behind(&self.emulator, Command::new(&self.program));
        command.arg("--path").arg(project);
        if let Some(prefix) = &self.prefix {
            prefix.lend_drivers(&mut command);
        }
        command
    }
}

/// Whether a person could see a window.
pub fn has_display() -> bool {
    !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY"].into_iter().filter_map(env::var_os).any(|value| !value.is_empty())
}

fn major_and_minor(version: &str) -> Option<(u32, u32)> {
    let mut numbers = version.split('.').map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_of_both_engines_are_understood() {
        assert_eq!(major_and_minor("4.3.stable.official.77dcf97d8"), Some(OLDEST));
        assert!(major_and_minor("26.1.stable.official") > Some(OLDEST));
        assert!(major_and_minor("3.6.stable") < Some(OLDEST));
        assert_eq!(major_and_minor("command not found"), None);
    }
}
