//! `cargo xtask test-platforms`: the release libraries and the plain crates, on each platform that Linux can emulate.

use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::json;

use super::{LINUX_ARM64, LINUX_X86_64, Platform, Toolchain, WINDOWS, emulators};
use crate::engine::{EMULATED_SLOWNESS, Engine};
use crate::project::{PATIENCE, Project};
use crate::report::{Outcome, Report};
use crate::scenes::Scene;
use crate::test::{PLAIN_CRATES, Selection, test_crates};
use crate::{addon, files, process, workspace};

pub fn run(selection: &Selection) -> Result<()> {
    let toolchain = Toolchain::fetch()?;
    let mut report = Report::default();

    let loading = format!("{}/loading", WINDOWS.name);
    if selection.has(&loading) {
        report.record(&loading, || load_dll(&toolchain));
    }
    for (platform, emulator) in [(WINDOWS, emulators::wine as fn() -> _), (LINUX_ARM64, emulators::qemu)] {
        let name = format!("{}/rust", platform.name);
        if selection.has(&name) {
            report.record(&name, || test_plain_crates(&toolchain, &platform, &emulator()?, &selection.case));
        }
    }
    for (platform, engine) in [(LINUX_X86_64, Engine::find as fn() -> _), (LINUX_ARM64, emulators::arm64_engine)] {
        let name = |scene: &Scene| format!("{}/{}", platform.name, scene.name());
        let mut scenes = Scene::all_in("headless", "_test.gd")?;
        scenes.retain(|scene| selection.has(&name(scene)));
        if !scenes.is_empty() {
            let engine = engine()?;
            let project = Project::copy_of_tests(&engine, platform.name)?;
            addon::install_without_library(&project.folder)?;
            let place = project.folder.join(addon::FOLDER).join(platform.place());
            files::copy(&toolchain.build_library(&platform)?, &place)?;
            project.import()?;
            for scene in scenes {
                report.record(&name(&scene), || scene.run(&project, &selection.case));
            }
        }
    }
    report.finish()
}

/// Debian has no engine for Windows, so a small program loads the library in its place.
fn load_dll(toolchain: &Toolchain) -> Result<Outcome> {
    let folder = tempfile::Builder::new().prefix("quadland ").tempdir()?;
    files::copy(&toolchain.build_library(&WINDOWS)?, &folder.path().join(WINDOWS.library))?;
    let (source, loader) = (workspace::path("tests/system/windows/load.c"), folder.path().join("load.exe"));
    process::run(toolchain.zig().args(["cc", "-target", "x86_64-windows-gnu", "-o"]).arg(&loader).arg(source))?;

    let log = process::capture(process::behind(&emulators::wine()?, Command::new(loader)), PATIENCE)?;
    ensure!(log.status.is_some_and(|status| status.success()), "{}", log.text);
    Ok(Outcome::passed(1))
}

/// Their tests hold the hashes that must be the same on every platform.
fn test_plain_crates(toolchain: &Toolchain, platform: &Platform, emulator: &[String], case: &str) -> Result<Outcome> {
    let cargo = || {
        let mut command = toolchain.cargo(&["test", "--tests"], platform)?;
        command.arg("--config").arg(format!("target.{}.runner={}", platform.target, json!(emulator)));
        // Some tests start their own program again.
        command.env("QUADLAND_TEST_EMULATOR", emulator.join("\n"));
        Ok(command)
    };
    test_crates(cargo, &PLAIN_CRATES, case, PATIENCE * EMULATED_SLOWNESS)
}
