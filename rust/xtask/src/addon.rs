//! Building the addon's library, and putting the addon in a project.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::{files, process, workspace};

/// Where the addon lies, in the checkout and in any project.
pub const FOLDER: &str = "addons/quadland";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Profile {
    /// Quick to build, with assertions and overflow checks.
    Debug,
    Release,
}

/// Builds the library for this machine, and gives its path.
pub fn build_library(profile: Profile) -> Result<PathBuf> {
    let (name, folder) = match profile {
        Profile::Debug => ("dev", "debug"),
        Profile::Release => ("release", "release"),
    };
    process::run(&mut workspace::cargo(["build", "--package", "quadland", "--profile", name]))?;
    Ok(workspace::target(folder).join(library_name()))
}

/// Builds a library that only tests use, and gives its path.
pub fn build_example(package: &str, name: &str) -> Result<PathBuf> {
    process::run(&mut workspace::cargo(["build", "--package", package, "--example", name]))?;
    Ok(workspace::target("debug/examples").join(format!("{DLL_PREFIX}{name}{DLL_SUFFIX}")))
}

/// Completes the checkout's own addon with a release library.
pub fn build() -> Result<()> {
    files::copy(&build_library(Profile::Release)?, &library_in(&workspace::path("")))
}

/// Copies the addon into a project, as a user would.
pub fn install(library: &Path, project: &Path) -> Result<()> {
    install_without_library(project)?;
    files::copy(library, &library_in(project))
}

pub fn install_without_library(project: &Path) -> Result<()> {
    let (source, copy) = (workspace::path(FOLDER), project.join(FOLDER));
    let mut names = files::list(&source)?;
    names.retain(|name| !name.starts_with("bin/"));
    for stale in files::list(&copy)?.iter().filter(|name| !names.contains(name)) {
        files::remove(&copy.join(stale))?;
    }
    names.iter().try_for_each(|name| files::copy(&source.join(name), &copy.join(name)))
}

pub fn library_in(project: &Path) -> PathBuf {
    project.join(FOLDER).join(library_place())
}

/// Where in the addon `quadland.gdextension` looks for this machine's library.
pub fn library_place() -> String {
    let platform = match (OS, ARCH) {
        ("macos", _) => "macos".to_owned(),
        (os, "aarch64") => format!("{os}.arm64"),
        (os, arch) => format!("{os}.{arch}"),
    };
    format!("bin/{platform}/{}", library_name())
}

fn library_name() -> String {
    format!("{DLL_PREFIX}quadland{DLL_SUFFIX}")
}
