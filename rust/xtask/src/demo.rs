//! `cargo xtask demo`.

use std::path::{self, PathBuf};

use anyhow::{Result, ensure};

use crate::addon::{self, Profile};
use crate::engine::{self, Engine};
use crate::project::{self, Project};
use crate::{files, process};

#[derive(clap::Args, Default)]
pub struct Options {
    /// The page to open: a folder's name in `redot-project/pages`
    #[arg(long)]
    pub page: Option<String>,
    /// An elevation file to show in place of the built-in mountains, or several tiles to join
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub heightmap: Vec<PathBuf>,
    /// Saves a picture as PNG and quits; needs no display
    #[arg(long, value_name = "FILE")]
    pub screenshot: Option<PathBuf>,
    /// Leaves the menu, keys and statistics out of the picture
    #[arg(long)]
    pub no_overlay: bool,
    #[arg(long, value_parser = ["forward_plus", "mobile", "gl_compatibility"])]
    pub renderer: Option<String>,
    /// Uses the debug library, which builds sooner and runs slower
    #[arg(long)]
    pub debug: bool,
}

pub fn run(options: &Options) -> Result<()> {
    for heightmap in &options.heightmap {
        ensure!(heightmap.is_file(), "--heightmap: there is no file {}", heightmap.display());
    }
    ensure!(
        options.screenshot.is_some() || engine::has_display(),
        "there is no display to open the demo on; `--screenshot out.png` draws it without one"
    );
    let engine = Engine::find()?;
    let library = addon::build_library(if options.debug { Profile::Debug } else { Profile::Release })?;
    open(&Project::demo(&engine, &library)?, options)
}

/// Starts the demo, and waits for it to end.
pub fn open(demo: &Project, options: &Options) -> Result<()> {
    let mut command = demo.engine.windowed(&demo.folder)?;
    command.args(options.renderer.iter().flat_map(|renderer| ["--rendering-method", renderer]));
    if options.screenshot.is_some() {
        command.args(["--fixed-fps", "60"]);
    }
    command.arg("--").args(options.page.iter().map(|page| format!("--page={page}")));
    command.args(options.no_overlay.then_some("--no-overlay"));
    for (flag, files) in
        [("--heightmap", options.heightmap.as_slice()), ("--screenshot", options.screenshot.as_slice())]
    {
        for file in files {
            command.arg(format!("{flag}={}", path::absolute(file)?.display()));
        }
    }

    let Some(screenshot) = &options.screenshot else { return process::run(&mut command) };
    ensure!(!screenshot.is_dir(), "--screenshot: {} is a folder", screenshot.display());
    files::create_parent(screenshot)?;
    project::run_cleanly(command)?;
    println!("Saved {}", screenshot.display());
    Ok(())
}
