//! `cargo xtask package`: the zip that unpacks to `addons/quadland/`.

mod notices;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::cross::{PLATFORMS, Toolchain};
use crate::{addon, files, workspace};

#[derive(clap::Args)]
pub struct Options {
    /// Builds for Windows, macOS and Linux, on Linux, and fetches the tools that this takes
    #[arg(long, conflicts_with = "prebuilt")]
    all_platforms: bool,
    /// Builds nothing, and packs the libraries that are already in addons/quadland/bin
    #[arg(long)]
    prebuilt: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let mut libraries = Vec::new();
    if options.all_platforms {
        let toolchain = Toolchain::fetch()?;
        for platform in PLATFORMS {
            libraries.push((platform.place(), toolchain.build_library(&platform)?));
        }
    } else if !options.prebuilt {
        addon::build()?;
    }
    let path = workspace::target(&format!("quadland-{}.zip", env!("CARGO_PKG_VERSION")));
    write_zip(&path, &libraries)?;
    println!("Wrote {}", path.display());
    Ok(())
}

/// Packs the checkout's addon, with each of `libraries` at the place that goes with it.
pub fn write_zip(path: &Path, libraries: &[(String, PathBuf)]) -> Result<()> {
    let entries = entries(libraries)?;
    files::create_parent(path)?;
    let mut zip = ZipWriter::new(File::create(path)?);
    for (name, contents) in entries {
        zip.start_file(format!("{}/{name}", addon::FOLDER), SimpleFileOptions::default())?;
        zip.write_all(&contents)?;
    }
    zip.finish()?;
    Ok(())
}

fn entries(libraries: &[(String, PathBuf)]) -> Result<BTreeMap<String, Vec<u8>>> {
    let addon = workspace::path(addon::FOLDER);
    let mut entries = BTreeMap::from([
        ("THIRD-PARTY-NOTICES.md".to_owned(), notices::compose()?.into_bytes()),
        // Keeps the editor from importing the manual's pictures into the user's game.
        ("docs/.gdignore".to_owned(), Vec::new()),
    ]);
    for name in files::list(&addon)? {
        entries.insert(name.clone(), fs::read(addon.join(name))?);
    }
    for (place, library) in libraries {
        entries.insert(place.clone(), fs::read(library)?);
    }
    ensure!(entries.keys().any(|name| name.starts_with("bin/")), "{}/bin holds no library", addon::FOLDER);

    let manual = files::list(&workspace::path("docs"))?.into_iter().map(|name| format!("docs/{name}"));
    for name in manual.chain(["LICENSE".to_owned(), "README.md".to_owned()]) {
        entries.insert(name.clone(), fs::read(workspace::path(&name))?);
    }
    Ok(entries)
}
