//! File operations whose errors name the file.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

pub fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("reading {}", path.display()))
}

/// Writes a file, and the folders above it.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    create_parent(path)?;
    fs::write(path, contents).with_context(|| format!("writing {}", path.display()))
}

/// Copies a file as a new one, so that a program which has the old one loaded is not disturbed.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    create_parent(to)?;
    remove(to)?;
    fs::copy(from, to).with_context(|| format!("copying {} to {}", from.display(), to.display()))?;
    Ok(())
}

/// Copies every source file under `from` to the same place under `to`.
pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    list(from)?.iter().try_for_each(|name| copy(&from.join(name), &to.join(name)))
}

/// Removes a file or a whole folder, if it is there.
pub fn remove(path: &Path) -> Result<()> {
    let removal = match path.symlink_metadata() {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    };
    removal.with_context(|| format!("removing {}", path.display()))
}

/// The files under a folder, sorted, relative and with forward slashes. Hidden ones and the engine's side files are
/// left out.
pub fn list(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    if folder.is_dir() {
        for entry in fs::read_dir(folder).with_context(|| format!("listing {}", folder.display()))? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with('.') || name.ends_with(".uid") || name.ends_with(".import") {
                continue;
            }
            if entry.path().is_dir() {
                names.extend(list(&entry.path())?.iter().map(|inner| format!("{name}/{inner}")));
            } else {
                names.push(name);
            }
        }
    }
    names.sort();
    Ok(names)
}

pub fn create_parent(path: &Path) -> Result<()> {
    let Some(parent) = path.parent() else { return Ok(()) };
    fs::create_dir_all(parent).with_context(|| format!("creating {}", parent.display()))
}
