//! Where things are in the checkout, and how to call cargo there.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::files;

/// A path in the checkout.
pub fn path(relative: &str) -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("xtask lies two folders deep");
    root.join(relative)
}

/// A path among the build products.
pub fn target(relative: &str) -> PathBuf {
    env::var_os("CARGO_TARGET_DIR").map_or_else(|| path("target"), |folder| path("").join(folder)).join(relative)
}

/// The text of the manual's pages, without the class reference.
pub fn manual() -> Result<String> {
    let pages = files::list(&path("docs"))?.into_iter().filter(|name| name.ends_with(".md") && !name.contains('/'));
    pages.map(|name| Ok(files::read(&path("docs").join(name))? + "\n")).collect()
}

/// Cargo, at the root of the checkout.
pub fn cargo<'a>(arguments: impl IntoIterator<Item = &'a str>) -> Command {
    let mut command = in_checkout(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args(arguments);
    command
}

/// One of Rust's tools, at the root of the checkout.
pub fn in_checkout(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    // `cargo run` describes xtask in these; build scripts that watch them would run again, and recompile their crates.
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")) {
            command.env_remove(name);
        }
    }
    command.current_dir(path(""));
    command
}

/// Whether this is a CI run, where nothing may skip for want of a tool.
pub fn in_ci() -> bool {
    env::var("CI").is_ok_and(|value| !matches!(value.as_str(), "" | "0" | "false"))
}
