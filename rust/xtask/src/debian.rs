//! Debian's packages, unpacked into a folder without root.
//!
//! They may come from a newer suite than the host's and need that suite's C library, so the folder gets everything that
//! they load.

use std::env::{self, consts::ARCH};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{files, process};

const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

pub fn is_host() -> bool {
    fs::read_to_string("/etc/os-release").is_ok_and(|release| release.lines().any(|line| line == "ID=debian"))
}

/// Unpacks packages for the host's processor, or for another by Debian's name for it.
///
/// It runs apt on a state of its own, in which nothing is installed, so that it fetches every dependency.
pub fn unpack(prefix: &Path, suite: &str, architecture: Option<&str>, packages: &[&str]) -> Result<()> {
    let state = prefix.join("apt");
    files::write(&state.join("status"), "")?;
    files::write(&state.join("sources.list"), format!("deb [signed-by={KEYRING}] {} {suite} main\n", mirror()?))?;
    for folder in ["lists/partial", "cache/archives/partial", "no-parts"] {
        fs::create_dir_all(state.join(folder))?;
    }
    let apt = || {
        let mut command = Command::new("apt-get");
        for (option, name) in [
            ("Etc::SourceList", "sources.list"),
            ("Etc::SourceParts", "no-parts"),
            ("State::Lists", "lists"),
            ("State::status", "status"),
            ("Cache", "cache"),
        ] {
            command.arg("-o").arg(format!("Dir::{option}={}", state.join(name).display()));
        }
        if let Some(name) = architecture {
            command.args(["-o", &format!("APT::Architecture={name}"), "-o", &format!("APT::Architectures={name}")]);
        }
        command
    };
    process::output(apt().arg("update"))?;
    process::output(apt().args(["install", "--yes", "--download-only", "--no-install-recommends"]).args(packages))?;

    let archives = state.join("cache/archives");
    for package in files::list(&archives)?.iter().filter(|name| name.ends_with(".deb")) {
        process::run(Command::new("dpkg").arg("--extract").arg(archives.join(package)).arg(prefix))?;
    }
    files::remove(&state)
}

/// Where a prefix for the host's processor has its libraries.
pub fn libraries(prefix: &Path) -> PathBuf {
    prefix.join(format!("usr/lib/{ARCH}-linux-gnu"))
}

/// Writes a prefix, which must have `patchelf`, into its programs. `LD_LIBRARY_PATH` would also reach, and break, the
/// programs that they start.
pub fn relocate(prefix: &Path, programs: &[&str]) -> Result<()> {
    let libraries = libraries(prefix);
    let in_libraries = |starts: &[&str]| -> Result<Vec<PathBuf>> {
        let wanted = |path: &Path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            !path.is_symlink() && path.is_file() && starts.iter().any(|start| name.starts_with(start))
        };
        Ok(fs::read_dir(&libraries)?.flatten().map(|entry| entry.path()).filter(|path| wanted(path)).collect())
    };
    let loader = in_libraries(&["ld-linux"])?.pop().context("Debian's C library came without a loader")?;
    let patchelf = || {
        let mut command = Command::new(&loader);
        command.arg("--library-path").arg(&libraries).arg(prefix.join("usr/bin/patchelf"));
        command
    };

    let search_path = env::join_paths([&libraries, &libraries.join("pulseaudio")])?;
    for program in programs {
        let mut command = patchelf();
        command.arg("--set-interpreter").arg(&loader).args(["--force-rpath", "--set-rpath"]).arg(&search_path);
        process::run(command.arg(prefix.join(program)))?;
    }
    // These carry search paths of their own, which would hide the program's.
    in_libraries(&["libpulse", "libLLVM"])?
        .iter()
        .try_for_each(|library| process::run(patchelf().arg("--remove-rpath").arg(library)))
}

/// The mirror that the host's own packages come from.
fn mirror() -> Result<String> {
    let arguments = ["indextargets", "--no-release-info", "--format", "$(REPO_URI)"];
    let sources = process::output(Command::new("apt-get").args(arguments))?;
    let mirror = sources.lines().find(|source| source.trim_end_matches('/').ends_with("/debian"));
    mirror.map(str::to_owned).context("apt has no Debian mirror")
}
