//! Downloaded tools, kept in the user's cache so that every checkout shares them.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files;

/// Gives a folder of the cache, after having `fill` make it if no earlier call got that far.
pub fn folder(name: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let cache = env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .filter(|folder| folder.is_absolute())
        .or_else(|| Some(env::home_dir()?.join(".cache")))
        .context("there is no home folder to keep tools in")?
        .join("quadland");
    fs::create_dir_all(&cache)?;
    let only_filler = File::create(cache.join(format!("{name}.lock")))?;
    only_filler.lock()?;

    let folder = cache.join(name);
    let complete = folder.join("complete");
    if !complete.exists() {
        eprintln!("Fetching {name} into {}", cache.display());
        files::remove(&folder)?;
        fill(&folder).with_context(|| format!("fetching {name}"))?;
        files::write(&complete, "")?;
    }
    Ok(folder)
}
