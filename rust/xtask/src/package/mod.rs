//! `cargo xtask package`: the zip that unpacks to `addons/quadland/`.

mod notices;

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::{addon, files, workspace};

#[derive(clap::Args)]
pub struct Options {
    /// Builds nothing, and packs the libraries that are already in addons/quadland/bin
    #[arg(long)]
    prebuilt: bool,
}

pub fn run(options: &Options) -> Result<()> {
    if !options.prebuilt {
        addon::build()?;
    }
    println!("Wrote {}", write_zip()?.display());
    Ok(())
}

/// Packs the checkout's addon, and gives the zip's path.
pub fn write_zip() -> Result<PathBuf> {
    let path = workspace::target(&format!("quadland-{}.zip", env!("CARGO_PKG_VERSION")));
    let entries = entries()?;
    files::create_parent(&path)?;
    let mut zip = ZipWriter::new(File::create(&path)?);
    for (name, contents) in entries {
        zip.start_file(format!("{}/{name}", addon::FOLDER), SimpleFileOptions::default())?;
        zip.write_all(&contents)?;
    }
    zip.finish()?;
    Ok(path)
}

fn entries() -> Result<Vec<(String, Vec<u8>)>> {
    let addon = workspace::path(addon::FOLDER);
    let names = files::list(&addon)?;
    ensure!(names.iter().any(|name| name.starts_with("bin/")), "{}/bin holds no library", addon::FOLDER);

    let mut entries = vec![
        ("THIRD-PARTY-NOTICES.md".to_owned(), notices::compose()?.into_bytes()),
        // Keeps the editor from importing the manual's pictures into the user's game.
        ("docs/.gdignore".to_owned(), Vec::new()),
    ];
    for name in names {
        entries.push((name.clone(), fs::read(addon.join(name))?));
    }
    let manual = files::list(&workspace::path("docs"))?.into_iter().map(|name| format!("docs/{name}"));
    for name in manual.chain(["LICENSE".to_owned(), "README.md".to_owned()]) {
        entries.push((name.clone(), fs::read(workspace::path(&name))?));
    }
    entries.sort();
    Ok(entries)
}
