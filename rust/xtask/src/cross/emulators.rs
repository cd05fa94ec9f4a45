//! Debian's qemu and Wine, and its Godot for arm64. An emulator is given as the words that go in front of a program.

use std::env::consts::ARCH;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::engine::{self, Engine};
use crate::{cache, debian, files, process};

/// The first whose Wine has all that Rust's standard library asks of Windows.
const SUITE: &str = "trixie";

const WINE: &str = "usr/lib/wine/wine64";
const WINE_SERVER: &str = "usr/lib/wine/wineserver64";

pub fn wine() -> Result<Vec<String>> {
    let prefix = emulators()?;
    let path = |name: &str| prefix.join(name).display().to_string();
    Ok(vec![
        "env".into(),
        "--unset=DISPLAY".into(),
        "WINEDEBUG=-all".into(),
        // Or the first start offers to download .NET and a browser.
        "WINEDLLOVERRIDES=mscoree,mshtml=".into(),
        format!("WINEPREFIX={}", path("windows")),
        format!("WINESERVER={}", path(WINE_SERVER)),
        path(WINE),
    ])
}

pub fn qemu() -> Result<Vec<String>> {
    let path = |path: PathBuf| path.display().to_string();
    Ok(vec![path(emulators()?.join("usr/bin/qemu-aarch64")), "-L".into(), path(arm64_system()?)])
}

pub fn arm64_engine() -> Result<Engine> {
    Engine::emulated(qemu()?, arm64_system()?.join(engine::debian::EDITOR))
}

fn emulators() -> Result<PathBuf> {
    ensure!(debian::is_host() && ARCH == "x86_64", "the emulators need Debian on x86-64");
    cache::folder(&format!("emulators-{SUITE}"), |prefix| {
        debian::unpack(prefix, SUITE, None, &["qemu-user", "wine64", "patchelf"])?;
        debian::relocate(prefix, &[WINE, WINE_SERVER])?;
        // Installing the package would have done this.
        let zlib = debian::libraries(prefix).join("wine/x86_64-windows/zlib1.dll");
        files::copy(&prefix.join("usr/x86_64-w64-mingw32/lib/zlib1.dll"), &zlib)?;
        // Away from `/usr`, Wine looks for its server and its data under these names.
        link("wineserver64", &prefix.join("usr/lib/wine/wineserver"))?;
        link(".", &prefix.join("usr/share/wine/wine"))
    })
}

/// Godot, and the libraries that it and our test programs load.
fn arm64_system() -> Result<PathBuf> {
    cache::folder(&format!("godot-{}-arm64", engine::debian::SUITE), |prefix| {
        debian::unpack(prefix, engine::debian::SUITE, Some("arm64"), &["godot"])?;
        // Programs name their loader by way of `/lib`.
        link("usr/lib", &prefix.join("lib"))
    })
}

fn link(target: &str, path: &Path) -> Result<()> {
    process::run(Command::new("ln").args(["--symbolic", "--force", "--no-dereference", target]).arg(path))
}
