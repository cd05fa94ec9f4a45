//! The zip, unpacked into an empty project, does all three jobs with no plugin to enable, and does them on Redot's stand-in.

use std::path::Path;

use anyhow::{Result, ensure};
use zip::ZipArchive;

use super::run_script;
use super::sample_files::write_geotiff;
use crate::engine::Engine;
use crate::project::Project;
use crate::report::Outcome;
use crate::stand_in::{ENTRY, StandIn};
use crate::{addon, files, package};

pub fn check(engine: &Engine, library: &Path) -> Result<Outcome> {
    let file = tempfile::NamedTempFile::new()?;
    package::write_zip(file.path(), &[(addon::library_place(), library.to_owned())])?;
    let mut zip = ZipArchive::new(file)?;
    let project = Project::scratch(engine, "package")?;
    let before = files::list(&project.folder)?;
    zip.extract(&project.folder)?;

    let mut strays = files::list(&project.folder)?;
    strays.retain(|name| !before.contains(name) && !name.starts_with(addon::FOLDER));
    ensure!(strays.is_empty(), "the zip has files outside the addon: {strays:?}");
    let addon = project.folder.join(addon::FOLDER);
    for name in ["LICENSE", "README.md", "icons/terrain.svg"] {
        ensure!(addon.join(name).is_file(), "the zip lacks {name}");
    }
    ensure!(files::read(&addon.join("THIRD-PARTY-NOTICES.md"))?.contains("| MPL-2.0 |"), "the notices omit gdext");

    project.import()?;
    let outcome = run_script(&project, "jobs_test.gd")? + run_script(&project, "picture_test.gd")?;

    StandIn::Redot.install(&project, ENTRY)?;
    write_geotiff(&project.folder.join("hills.tif"))?;
    project.import()?;
    Ok(outcome + run_script(&project, "first_steps_test.gd")?)
}
