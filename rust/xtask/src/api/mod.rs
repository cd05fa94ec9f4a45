//! The addon's API for scripts and shaders: the snapshot that keeps it from changing, and the reference that describes it.

mod class;
pub mod engine_functions;
mod markdown;
mod shaders;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::addon::{self, Profile};
use crate::engine::Engine;
use crate::project::{self, Project};
use crate::report::Outcome;
use crate::{files, workspace};
use class::Class;

const SNAPSHOT: &str = "tests/api.txt";
const REFERENCE: &str = "docs/reference";

/// Rewrites the reference and the list of engine functions, and adds to the snapshot. Nothing is ever taken out of the snapshot.
pub fn update() -> Result<()> {
    engine_functions::update()?;
    let classes = ask(&Engine::find()?)?;
    let reference = workspace::path(REFERENCE);
    files::remove(&reference)?;
    markdown::pages(&classes).iter().try_for_each(|(name, page)| files::write(&reference.join(name), page))?;

    let mut lines = promised()?;
    lines.extend(offered(&classes)?);
    files::write(&workspace::path(SNAPSHOT), lines.into_iter().map(|line| line + "\n").collect::<String>())
}

/// The promised API is all there, and every part of it has help, an icon and a current reference page.
pub fn check(engine: &Engine, _library: &Path) -> Result<Outcome> {
    let classes = ask(engine)?;
    let (promised, offered) = (promised()?, offered(&classes)?);
    let undocumented = classes.iter().flat_map(Class::undocumented).collect();
    let stale = markdown::pages(&classes).into_iter().filter_map(|(name, page)| {
        (files::read(&workspace::path(REFERENCE).join(&name)).ok() != Some(page)).then_some(name)
    });
    let findings: [(&str, Vec<String>); 5] = [
        ("removed or changed, which breaks programs", promised.difference(&offered).cloned().collect()),
        ("not in the snapshot; run `cargo xtask reference`", offered.difference(&promised).cloned().collect()),
        ("without help", undocumented),
        ("without an icon", without_icon(&classes)?),
        ("out of date; run `cargo xtask reference`", stale.collect()),
    ];
    let faults = findings.iter().flat_map(|(fault, names)| names.iter().map(move |name| format!("{name}: {fault}\n")));
    let faults: String = faults.collect();
    ensure!(faults.is_empty(), faults);
    Ok(Outcome::passed(findings.len()))
}

/// Asks the engine for every class's signatures, and the library for its help.
fn ask(engine: &Engine) -> Result<Vec<Class>> {
    let project = Project::scratch(engine, "api")?;
    project.install_addon(&addon::build_library(Profile::Debug)?)?;
    project.import()?;
    let (signatures, help) = (project.folder.join(".signatures"), project.folder.join(".help"));
    std::fs::create_dir(&signatures)?;
    std::fs::create_dir(&help)?;
    let mut command = engine.headless(&project.folder);
    command.arg("--doctool").arg(&signatures).arg("--gdextension-docs").env("QUADLAND_HELP_FOLDER", &help);
    project::run_cleanly(command)?;

    let parse_all = |folder: &Path| -> Result<Vec<Class>> {
        files::list(folder)?.iter().map(|name| Class::parse(&files::read(&folder.join(name))?)).collect()
    };
    let (mut classes, help) = (parse_all(&signatures)?, parse_all(&help)?);
    let defaults = project.run_cleanly(&["--script", "res://print_defaults.gd"])?;
    for class in &mut classes {
        class.take_help(&help);
        class.take_defaults(&defaults.text);
    }
    Ok(classes)
}

fn promised() -> Result<BTreeSet<String>> {
    Ok(files::read(&workspace::path(SNAPSHOT))?.lines().map(str::to_owned).collect())
}

fn offered(classes: &[Class]) -> Result<BTreeSet<String>> {
    Ok(classes.iter().flat_map(Class::snapshot).chain(shaders::snapshot()?).collect())
}

fn without_icon(classes: &[Class]) -> Result<Vec<String>> {
    let addon = workspace::path(addon::FOLDER);
    let manifest = files::read(&addon.join("quadland.gdextension"))?;
    let has_icon = |name: &str| {
        let mut rows = manifest.lines().filter_map(|line| line.split_once(" = "));
        rows.any(|(class, icon)| class == name && addon.join(icon.trim_matches('"')).is_file())
    };
    Ok(classes.iter().map(|class| class.name.clone()).filter(|name| !has_icon(name)).collect())
}
